"""Every commit meets the project's hooks."""

import subprocess

import pytest

from kata.dojo.shell.git import version
from tests.commands import KATA, posix_only
from tests.projects import ADULT, CODE, FAIR, FLAT, TESTS

pytestmark = posix_only
WRONG = "def fare(age):\n    return 0\n"


def rewrite(path, script):
    return f"sed '{script}' {path} > .git/formatted && cat .git/formatted > {path}"


def test_each_commit_of_each_command_meets_each_hook_on_the_practices_branch(host):
    names = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"]
    for name in names:
        host.hook(name, f"echo {name} $(git symbolic-ref --short HEAD) >> .git/met")
    host.kata("init", "--tcr")
    host.write({CODE: WRONG}).kata("check", code=1)
    host.kata("undo")
    host.write({CODE: FAIR}).kata("people", "--add", "Cy")
    host.kata("done")
    commits = int(host.git("rev-list", "--count", "trunk..dojo/trunk"))
    assert host.read(".git/met").splitlines() == [f"{name} dojo/trunk" for name in names] * commits


def test_a_refusal_leaves_no_trace_of_init(host):
    before = host.hook("pre-commit", "echo Not today.; exit 1").write({CODE: FAIR}).everything()
    assert "Not today." in host.kata("init", code=2)
    assert host.everything() == before
    host.kata("init", KATA_HOOKS="off")


def test_under_tcr_the_hook_sees_the_reverted_code_and_a_refusal_reverts_nothing(host):
    host.kata("init", "--tcr")
    host.hook("pre-commit", f"cp {CODE} .git/seen; ! git diff --cached | grep TOKEN")
    before = host.write({CODE: WRONG, TESTS: ADULT + "TOKEN = 1\n"}).everything()
    assert "hook refused" in host.kata("check", code=2)
    assert (host.read(".git/seen"), host.everything()) == (FLAT, before)


def test_a_kill_during_a_hook_loses_nothing(host):
    host.kata("init", "--tcr")
    before = host.hook("pre-commit", "kill -9 0").write({CODE: WRONG}).everything()
    assert subprocess.run([*KATA, "check"], cwd=host.root, start_new_session=True).returncode == -9
    host.kata("people")
    assert host.everything() == before


@pytest.mark.parametrize("then", ["", f"git add {CODE}", "git add --all"])
def test_what_a_hook_formats_is_committed_and_what_is_left_out_stays_out(guest, then):
    guest.hook("pre-commit", f"{rewrite(CODE, 's/ *$//')}\n{then}")
    guest.write({CODE: FAIR.replace("\n", "  \n"), ".env": "", "pay.csv": ""}).kata("check")
    assert guest.git("show", f"HEAD:{CODE}") + "\n" == guest.read(CODE) == FAIR
    assert guest.git("status", "--porcelain") == "?? .env\n?? pay.csv"
    assert "Nothing to commit" in guest.kata("check")


def test_a_verdict_that_a_hook_has_made_false_is_not_committed(guest):
    guest.hook("pre-commit", rewrite(CODE, "s/9/8/")).write({CODE: FAIR})
    assert "a hook changed" in guest.kata("check", code=2)
    guest.kata("check", code=1)
    assert "Kata-Verdict: red" in guest.git("log", "-1")
    assert guest.git("rev-list", "--count", "trunk..") == "2"


def test_a_hook_may_add_to_the_message_but_not_drop_the_trailers(guest):
    guest.hook("commit-msg", 'echo "Change-Id: I1" >> "$1"').write({CODE: FAIR}).kata("check")
    assert "Change-Id: I1" in guest.git("log", "-1")
    guest.hook("commit-msg", 'echo Mine > "$1"').write({CODE: FLAT}).kata("check")
    assert "Kata-Move: refactor" in guest.git("log", "-1")


def test_a_commit_made_while_a_command_runs_stays_on_the_branch(guest):
    theirs = guest.git("commit-tree", "-p", "HEAD", "-m", "Theirs", "HEAD^{tree}")
    guest.hook("pre-commit", f"git update-ref HEAD {theirs}").write({CODE: FAIR})
    assert "moved HEAD" in guest.kata("check", code=2)
    assert guest.git("rev-parse", "HEAD") == theirs


@pytest.mark.skipif(version() < (2, 56), reason="needs a newer git")
@pytest.mark.parametrize("event", ["pre-commit", "pre-push"])
def test_a_hook_in_gits_settings_is_asked_and_can_be_turned_off(guest, event):
    guest.remote()
    guest.git("config", "hook.lint.command", "echo Not today.; false")
    guest.git("config", "hook.lint.event", event)
    assert "Not today." in guest.write({CODE: FAIR}).kata("handoff", code=2)
    guest.git("config", "--add", "hook.lint.event", "reference-transaction")
    guest.kata("handoff", KATA_HOOKS="off")


def test_a_save_made_while_the_tests_run_is_not_taken_for_the_hooks_work(guest):
    saving = ADULT + "    open('notes.txt', 'w').write('half typed')\n"
    guest.hook("pre-commit", "true").write({TESTS: saving}).kata("check")
    assert guest.git("status", "--porcelain") == "M notes.txt"
