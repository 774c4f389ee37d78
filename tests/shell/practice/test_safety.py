"""The rule above all others: the user's work is never lost."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from kata.dojo.core.errors import AnswerIsNo, UsageError
from kata.dojo.practice.partner import next_move, skip
from kata.dojo.practice.undo import undo
from tests.commands import KATA, kata, posix_only
from tests.practice import said
from tests.sample import CLUMSY, CODE, FAKE, TESTS, TIDY, TWO

# When git is asked for $KILL_AT, it holds its locks for a moment, and our process group is killed.
DEADLY_GIT = """#!/bin/sh
case "$*" in *"$KILL_AT"*)
    case "$GIT_INDEX_FILE" in "") locks="index HEAD";; *) locks="kata/index";; esac
    for lock in $locks; do touch .git/$lock.lock; done
    kill -9 -$PPID
    sleep 0.2
    for lock in $locks; do rm .git/$lock.lock; done;;
esac
exec {git} "$@"
"""


def test_start_leaves_a_folder_that_has_files_alone(practice, steps):
    practice.write("thesis.txt", "years of work")
    with pytest.raises(UsageError, match="has files in it"):
        practice.start(steps)
    assert [path.name for path in practice.root.iterdir()] == ["thesis.txt"]


def test_undo_after_a_check_goes_back_a_move_and_any_point_can_be_reached(practice, steps):
    with pytest.raises(AnswerIsNo, match="no command to undo"):
        practice.start(steps, at="1").run(undo)
    practice.write(CODE, TIDY).check()
    practice.write(CODE, CLUMSY).check()
    practice.run(undo)
    assert practice.read(CODE) == TIDY
    practice.run(undo, 1)
    assert practice.read(CODE) == FAKE
    with pytest.raises(UsageError, match="there is no point 9"):
        practice.run(undo, 9)


def test_undo_mends_a_spoilt_practice_file(practice, steps):
    practice.start(steps).do(next_move)
    practice.write("practice.toml", "oops").run(undo)
    assert practice.state.kata == "fizz"


@posix_only
def test_binaries_links_and_modes_come_back_and_ignored_files_are_left_alone(practice, steps):
    practice.start(steps, at="1").do(skip)
    (practice.root / "data.bin").write_bytes(b"\xff\0\r\n")
    (practice.root / "data.bin").chmod(0o755)
    (practice.root / "link").symlink_to("data.bin")
    practice.write("env/pyvenv.cfg", "").write("env/lib.py", "").write("notes~", "draft")
    practice.run(undo)
    assert not (practice.root / "data.bin").exists()
    assert (practice.read("notes~"), practice.read("env/lib.py")) == ("draft", "")
    practice.run(undo)
    assert (practice.root / "link").read_bytes() == b"\xff\0\r\n"
    assert (practice.root / "link").is_symlink()
    assert os.access(practice.root / "data.bin", os.X_OK)
    assert "env/" not in practice.git("ls-files")


def test_a_save_made_while_a_command_runs_is_not_overwritten(practice, steps):
    def skip_during_a_save(session):
        practice.write(CODE, FAKE + "# typed just now")
        session.do(skip)

    practice.start(steps, at="1").run(skip_during_a_save)
    assert (practice.read(CODE), practice.read(TESTS)) == (FAKE + "# typed just now", TWO)


@pytest.mark.parametrize("switch", [["--create", "mine"], ["--detach"]])
def test_the_users_own_commits_branch_or_detached_head_are_built_on(practice, steps, switch):
    practice.start(steps, at="1").git("switch", *switch)
    practice.write(TESTS, TWO).git("commit", "--all", "--message=my own")
    practice.check()
    practice.do(skip)
    assert practice.log()[1:] == ["my own", "red: two is two", "skip: format the number"]
    assert practice.git("rev-list", "--count", "main") == "1"


def test_nothing_is_committed_in_the_middle_of_the_users_merge(practice, steps):
    practice.start(steps, at="1").git("switch", "--create", "other")
    practice.write(CODE, TIDY).check()
    practice.git("switch", "main")
    practice.git("merge", "--no-ff", "--no-commit", "other")
    assert practice.check().move is None
    with pytest.raises(UsageError, match="middle of a merge"):
        practice.do(skip)


@posix_only
def test_no_identity_forced_signing_and_global_hooks_are_no_obstacle(
    practice, steps, tmp_path, monkeypatch
):
    for hook in ("pre-commit", "commit-msg", "reference-transaction", "post-index-change"):
        (tmp_path / hook).write_text(f"#!/bin/sh\ntouch '{tmp_path}/hooked'; exit 1\n")
        (tmp_path / hook).chmod(0o755)
    (tmp_path / "config").write_text(
        f"[core]\nhooksPath = {tmp_path}\nautocrlf = true\n[commit]\ngpgSign = true\n"
        "[gpg]\nprogram = false\n[user]\nuseConfigOnly = true\n"
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    practice.start(steps, at="1").do(skip)
    assert (practice.log("%an"), practice.read(CODE)) == (["Learner"] * 2, CLUMSY)
    assert not (tmp_path / "hooked").exists()


def test_two_commands_at_once_take_turns(practice, steps):
    practice.start(steps)
    with ThreadPoolExecutor() as both:
        list(both.map(lambda _: kata("skip", cwd=practice.root / "tests/fizz"), range(2)))
    assert practice.log()[1:] == ["skip: fake it", "skip: format the number"]


@posix_only
@pytest.mark.parametrize(
    "moment", ["commit-tree", "checkout-index", "update-ref -m kata", "--refresh"]
)
def test_after_a_kill_the_next_command_works_and_nothing_is_lost(practice, steps, tmp_path, moment):
    (tmp_path / "git").write_text(DEADLY_GIT.format(git=shutil.which("git")))
    (tmp_path / "git").chmod(0o755)
    practice.start(steps, at="1").write(CODE, FAKE + "# my idea")
    deadly = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "KILL_AT": moment}
    options = {"cwd": practice.root, "env": os.environ | deadly, "start_new_session": True}
    assert subprocess.run([*KATA, "skip"], **options).returncode == -9
    practice.check()
    assert practice.git("status", "--porcelain") == ""
    if moment != "commit-tree":
        assert (practice.read(CODE), practice.read(TESTS)) == (CLUMSY, TWO)
        practice.run(undo)
    assert practice.read(CODE) == FAKE + "# my idea"


def test_an_ignored_file_is_never_overwritten(practice, steps):
    practice.start(steps, at="1").write("notes.txt", "first").check()
    practice.git("rm", "--cached", "notes.txt")
    practice.write(".gitignore", "notes.txt\n").check()
    assert "Not changed" in said(practice.write("notes.txt", "precious").run(undo))
    assert practice.git("ls-files", "notes.txt") == ""
    assert practice.read("notes.txt") == "precious"


def test_a_file_may_become_a_folder_and_come_back(practice, steps):
    practice.start(steps, at="1").write("kata/fizz/more", "a file").check()
    (practice.root / "kata/fizz/more").unlink()
    practice.write("kata/fizz/more/a.py", "").write("kata/fizz/more/__pycache__/a.pyc", "").check()
    practice.run(undo)
    assert practice.read("kata/fizz/more") == "a file"
    practice.run(undo)
    assert practice.read("kata/fizz/more/a.py") == ""


def test_a_virtual_environment_in_the_root_is_not_committed(practice, steps):
    practice.start(steps, at="1").write("pyvenv.cfg", "").write("lib/x/y.py", "")
    assert practice.check().move is None


def test_the_advice_on_a_lost_practice_file_works(practice, steps):
    practice.start(steps, at="1").git("rm", "practice.toml")
    practice.git("commit", "--message=oops")
    with pytest.raises(UsageError, match="is missing") as refusal:
        practice.check()
    practice.git(*str(refusal.value).partition(": git ")[2].split())
    assert practice.check().run.green
