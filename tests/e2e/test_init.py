"""`kata init` and `done`, as a guest in somebody's repository and in a folder that has none."""

import json

import pytest

from kata.dojo.shell.disk import write_tree
from tests.commands import git, kata, posix_only
from tests.projects import (
    ADULT,
    CHILD,
    CODE,
    FAIR,
    FLAT,
    ME,
    TESTS,
    commit,
    environment,
    repository,
)

PAIR = ["--with", "Ada <ada@example.org>", "--with", "Bo <bo@example.org>"]


@pytest.fixture
def project(tmp_path):
    return repository(tmp_path / "mon café", {"README.md": "one\n" + "\n" * 9 + "two\n"})


def checked(folder, code=0):
    return json.loads(kata("check", "--json", cwd=folder, code=code).stdout)


def status(folder):
    return git("status", "--porcelain", "--branch", cwd=folder).splitlines()


@posix_only
def test_two_clones_play_ping_pong_in_their_own_environments_and_hand_the_work_back(tmp_path):
    needy = {"tests/conftest.py": "import tariffs\n", ".gitignore": ".venv/\n"}
    ada, bo, hub = repository(tmp_path / "ada", needy), tmp_path / "bo", tmp_path / "hub.git"
    git("clone", "--quiet", "--bare", ada, hub, cwd=tmp_path)
    git("clone", "--quiet", hub, bo, cwd=tmp_path)
    git("remote", "add", "origin", hub, cwd=ada)
    for clone in (ada, bo):
        environment(clone / ".venv", {"tariffs.py": ""})
    first, settings = git("rev-parse", "trunk", cwd=ada), (ada / ".git/config").read_text()

    assert "1 test passed" in kata("init", *PAIR, cwd=ada).stdout
    write_tree(ada, {TESTS: CHILD})
    assert "Bo drives" in kata("handoff", cwd=ada).stdout
    assert "RED" in kata("join", "--as", "Bo", cwd=bo).stdout
    write_tree(bo, {CODE: FAIR})
    assert checked(bo)["move"] == "green"
    assert "would not notice" in kata("challenge", cwd=bo).stdout
    assert "2 passed" in kata("pytest", "-q", cwd=bo).stdout
    kata("handoff", cwd=bo)
    assert "Bo, green: a child" in kata("join", cwd=ada).stdout
    assert "1 cycle" in kata("retro", cwd=ada).stdout
    kata("done", cwd=ada)

    assert status(ada) == ["## trunk", f"M  {CODE}", f"M  {TESTS}"]
    assert {git("rev-parse", "trunk", cwd=each) for each in (ada, bo, hub)} == {first}
    assert (ada / ".git/config").read_text() == settings
    git(*ME, "commit", "--no-edit", cwd=ada)
    assert "Co-authored-by: Bo <bo@example.org>" in git("log", "-1", cwd=ada)
    assert "green: a child" in git("log", "dojo/trunk", cwd=ada)
    assert "not a practice folder" in kata("check", cwd=ada, code=2).stderr


def test_uncommitted_work_comes_along_and_goes_back_and_the_stash_is_left_alone(project):
    write_tree(project, {CODE: "stashed"})
    git(*ME, "stash", cwd=project)
    write_tree(project, {CODE: FLAT + "# staged\n"})
    git("add", CODE, cwd=project)
    write_tree(project, {CODE: FAIR, "idea.py": "# new", ".env": "TOKEN=1"})
    assert "idea.py" in kata("init", cwd=project).stdout
    assert status(project) == ["## dojo/trunk", "?? .env"]
    assert "as staged" in kata("undo", "--list", cwd=project).stdout
    kata("done", cwd=project)
    assert status(project) == ["## trunk", "A  idea.py", f"M  {CODE}", "?? .env"]
    assert git("show", f"stash:{CODE}", cwd=project) == "stashed"
    assert "dojo/trunk-2" in kata("init", cwd=project).stdout
    assert "no command to undo" in kata("undo", cwd=project, code=1).stderr


def test_a_project_in_a_subfolder_is_practised_there_and_can_be_joined_afresh(tmp_path):
    top = repository(tmp_path / "top", {"tests/cert.pem": "a fixture"}, folder="apps/fares")
    here = top / "apps/fares"
    git("init", "--quiet", "--bare", hub := tmp_path / "hub.git", cwd=tmp_path)
    git("push", "--quiet", hub, "trunk", cwd=top)
    kata("init", "--tcr", "--remote", hub, cwd=here)
    write_tree(here, {CODE: "def fare(age):\n    return 0\n"})
    assert (checked(here / "tests", code=1)["move"], (here / CODE).read_text()) == ("revert", FLAT)
    write_tree(here, {TESTS: CHILD})
    kata("handoff", cwd=here)
    assert "RED" in kata("join", hub, "other", cwd=tmp_path).stdout
    for folder in (here, tmp_path / "other/apps/fares"):
        assert "newer hand-over" not in kata("done", cwd=folder).stdout
        assert status(folder) == ["## trunk", f"M  apps/fares/{TESTS}"]


def test_the_rule_pure_also_sees_what_only_a_run_can_show(project):
    kata("init", "--rule", "pure", cwd=project)
    sly = "SEEN = []\n\n\ndef fare(age):\n    log = SEEN\n    log.append(age)\n"
    write_tree(project, {CODE: sly + FLAT.partition("\n")[2]})
    said = kata("check", cwd=project).stdout
    assert "GREEN" in said
    assert f"{CODE}:6" in said


def test_a_new_folder_gets_a_first_test_that_runs(tmp_path):
    assert (
        "1 test passed" in kata("init", "game of life", "--rule", "no-loops", cwd=tmp_path).stdout
    )
    write_tree(here := tmp_path / "game of life", {"game_of_life.py": "'Life.'\nwhile 0: pass\n"})
    assert "game_of_life.py:2" in checked(here)["remarks"][-1]
    assert "already" in kata("init", cwd=here, code=2).stderr
    assert "no branch to go back to" in kata("done", cwd=here, code=2).stderr


def test_a_repository_with_no_commit_is_left_with_none(tmp_path):
    write_tree(tmp_path, {CODE: FLAT, TESTS: ADULT})
    git("init", "--quiet", cwd=tmp_path)
    kata("init", cwd=tmp_path)
    kata("done", cwd=tmp_path)
    assert status(tmp_path)[1:] == [f"A  {CODE}", f"A  {TESTS}"]
    assert "No commits yet" in status(tmp_path)[0]


def test_done_follows_a_first_branch_that_has_moved_on_or_says_how_to(project):
    def on_trunk(files):
        git("checkout", "--quiet", "trunk", cwd=project)
        write_tree(project, files)
        commit(project, "Meanwhile")
        git("checkout", "--quiet", "dojo/trunk", cwd=project)

    kata("init", cwd=project)
    readme = (project / "README.md").read_text()
    write_tree(project, {"README.md": readme.replace("one", "ours")})
    checked(project)
    on_trunk({"README.md": readme.replace("one", "theirs")})
    assert "git merge trunk" in kata("done", cwd=project, code=1).stderr
    on_trunk({"README.md": readme.replace("two", "theirs"), "new.txt": ""})
    kata("done", cwd=project)
    assert status(project) == ["## trunk", "M  README.md"]
    assert (project / "README.md").read_text().split() == ["ours", "theirs"]


@posix_only
@pytest.mark.parametrize(("hook", "command"), [("pre-commit", "check"), ("pre-push", "handoff")])
def test_a_hook_that_refuses_is_heard_in_its_own_words(project, tmp_path, hook, command):
    git("init", "--quiet", "--bare", hub := tmp_path / "hub.git", cwd=tmp_path)
    kata("init", "--remote", hub, cwd=project)
    write_tree(
        project, {f".git/hooks/{hook}": "#!/bin/sh\necho Not on a Friday.; exit 1\n", CODE: FAIR}
    )
    (project / ".git/hooks" / hook).chmod(0o755)
    assert "Not on a Friday." in kata(command, cwd=project, code=2).stderr
    assert (project / CODE).read_text() == FAIR
    kata(command, cwd=project, env={"KATA_HOOKS": "off"})


def test_done_says_when_it_lacks_a_newer_hand_over(project, tmp_path):
    git("init", "--quiet", "--bare", hub := tmp_path / "hub.git", cwd=tmp_path)
    kata("init", "--remote", hub, cwd=project)
    kata("handoff", cwd=project)
    newer = git(*ME, "commit-tree", "-p", "dojo/trunk", "-mlater", "dojo/trunk^{tree}", cwd=hub)
    git("update-ref", "refs/heads/dojo/trunk", newer, cwd=hub)
    assert "It lacks a newer hand-over" in " ".join(kata("done", cwd=project).stdout.split())


def test_nothing_is_committed_on_a_branch_of_the_users(project):
    kata("init", cwd=project)
    git("checkout", "--quiet", "-b", "mine", cwd=project)
    write_tree(project, {CODE: FAIR})
    assert "commits only on dojo/trunk" in kata("check", cwd=project, code=2).stderr


def test_a_missing_dependency_is_named_with_the_python_that_lacks_it(project):
    write_tree(project, {CODE: "import tariffs\n"})
    told = " ".join(kata("init", cwd=project).stdout.split())
    assert all(words in told for words in ("No module named 'tariffs'", "kata-dojo's own"))


def detached(project):
    git("checkout", "--quiet", "--detach", cwd=project)


def merging(project):
    (project / ".git/MERGE_HEAD").write_text(git("rev-parse", "HEAD", cwd=project))


@pytest.mark.parametrize(
    ("set_up", "words", "message"),
    [
        (detached, [], "git checkout -b NAME"),
        (merging, [], "Finish or abort it"),
        (lambda project: kata("init", cwd=project), [], "is a practice already"),
        (
            lambda project: environment(project / "../bare", {}, False),
            ["--python", "../bare"],
            "has no pytest",
        ),
        (bool, [".."], "too much to commit"),
        (bool, ["README.md"], "is a file"),
        (bool, ["--rule", "no-gotos"], "pure, no-loops, no-ifs"),
        (bool, ["new", "--reveal"], "no tests to reveal"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(project, set_up, words, message):
    set_up(project)
    before = status(project), git("for-each-ref", cwd=project)
    done = kata("init", *words, cwd=project, code=2, env={"HOME": project.parent})
    assert (message in done.stderr, done.stderr.count("\n")) == (True, 1), done.stderr
    assert (status(project), git("for-each-ref", cwd=project)) == before


EXERCISE = """\
import unittest

from leap import leap_year


class LeapTest(unittest.TestCase):
    def test_odd(self):
        self.assertIs(leap_year(2015), False)

    def test_even(self):
        self.assertIs(leap_year(1970), False)

    def test_by_four(self):
        self.assertIs(leap_year(1996), True)

    def test_a_century(self):
        self.assertIs(leap_year(2100), False)
"""


def test_an_exercises_tests_are_revealed_in_the_files_order_and_a_hand_over_keeps_the_place(
    tmp_path,
):
    write_tree(mine := tmp_path / "leap", {"leap.py": "", "leap_test.py": EXERCISE})
    git("init", "--quiet", "--bare", hub := tmp_path / "hub.git", cwd=tmp_path)
    kata("init", "--reveal", "--remote", hub, cwd=mine)
    assert "test_odd" in kata("next", cwd=mine).stdout
    write_tree(mine, {"leap.py": "def leap_year(year):\n    return False\n"})
    assert checked(mine).items() >= {"move": "green", "passed": 1, "skipped": 0}.items()
    assert "killed" in kata("mutate", cwd=mine).stdout
    assert "Revealed: test_by_four. Before it, 1 test passed" in kata("next", cwd=mine).stdout
    kata("undo", cwd=mine)
    assert "test_by_four" in kata("next", cwd=mine).stdout
    kata("next", cwd=mine, code=1)
    kata("handoff", cwd=mine)
    theirs = tmp_path / "theirs"
    assert "1 failed, 2 passed" in kata("join", hub, theirs).stdout
    write_tree(theirs, {"leap.py": "def leap_year(year):\n    return year % 4 == 0 < year % 100\n"})
    assert "Every test has been revealed" in kata("next", cwd=theirs).stdout
    assert (theirs / "leap_test.py").read_text() == EXERCISE
    assert json.loads(kata("replay", theirs, "--json").stdout)[2]["verdict"] == "green"


@pytest.mark.parametrize("mark", ["skip", "xfail"])
def test_a_revealed_test_that_is_skipped_has_not_passed(tmp_path, mark):
    tests = f"import pytest\n\n@pytest.mark.{mark}\ndef test_a():\n    assert len('a') == 2\n"
    write_tree(tmp_path, {"test_it.py": tests + "\ndef test_b():\n    assert len('b') == 1\n"})
    kata("init", "--reveal", cwd=tmp_path)
    told = [kata("next", cwd=tmp_path, code=code).stdout for code in (0, 0, 1)]
    assert all("not passed: test_a" in each for each in told)
    assert not any("passed at once" in each or "all pass" in each for each in told)
    write_tree(
        tmp_path,
        {
            "test_it.py": (tmp_path / "test_it.py")
            .read_text()
            .replace(f"@pytest.mark.{mark}", "")
            .replace("2", "1")
        },
    )
    assert "all pass" in kata("next", cwd=tmp_path).stdout
