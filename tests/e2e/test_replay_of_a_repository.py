import json
import shutil

import pytest

from kata.dojo.shell.disk import write_tree
from kata.dojo.steps.history import LoggedCommit, tagged
from tests.commands import git, kata
from tests.terminal import Terminal

TEST = "from fares import fare\n\n\ndef test_fare():\n    assert fare() == 2\n"
STORY = [
    ("Begin \x1b[2J[red]", {"app/README": "Fares.\n", "app/logo.png": "\0\1"}),
    ("red: a fare", {"app/tests/test_fares.py": TEST}),
    ("Guess at it\n\nOne, perhaps.", {"app/src/fares.py": "def fare():\n    return 1\n"}),
    ("Elsewhere", {"notes.txt": "Nothing to do with it.\n"}),
    ("Mend it", {"app/src/fares.py": "def fare():\n    return 2\n"}),
]
ME = ("-c", "user.name=Ada", "-c", "user.email=ada@example.org")


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    root = tmp_path_factory.mktemp("mon café")
    git("init", "--quiet", cwd=root)
    for message, files in STORY:
        write_tree(root, files)
        git("add", "--all", cwd=root)
        git(*ME, "commit", "--quiet", "--message", message, cwd=root)
    git("tag", "v1", "HEAD~2", cwd=root)
    git(*ME, "tag", "--message", "The second", "v2", cwd=root)
    write_tree(root, {"app/src/fares.py": "uncommitted"})
    return root


def rows(*words, **options):
    return json.loads(kata("replay", *words, "--json", **options).stdout)


def everything_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_each_commit_of_a_subfolder_really_runs_and_the_repository_is_untouched(repository):
    before = everything_in(repository)
    found = rows(repository / "app")
    assert [(row["tag"], row["move"], row["heading"], row["verdict"]) for row in found] == [
        (None, None, STORY[0][0], "amber"),
        (None, "red", "a fare", "amber"),
        ("v1", None, "Guess at it", "red"),
        ("v2", None, "Mend it", "green"),
    ]
    assert found[-1]["commit"] == git("rev-parse", "HEAD", cwd=repository)
    assert everything_in(repository) == before


@pytest.mark.slow
def test_piped_it_prints_the_tags_of_a_bare_repository_with_the_change_between(
    repository, tmp_path
):
    git("clone", "--quiet", "--bare", repository, "bare.git", cwd=tmp_path)
    text = kata("replay", tmp_path / "bare.git", "--tags").stdout
    order = ["v1", "One, perhaps.", "app/logo.png (not text)", "+def test_fare", "RED"]
    order += ["v2", "Mend it", "-    return 1", "notes.txt", "GREEN"]
    assert [text.index(each) for each in order] == sorted(text.index(each) for each in order)


def test_a_message_is_shown_without_the_verdict_that_a_practice_noted_in_it():
    assert LoggedCommit("", None, "", "", "red: a\n\nWhy.\n\nKata-Verdict: red\n").body == "Why."


def test_a_tag_is_measured_from_the_tag_before_it_or_from_where_the_range_begins():
    tags = {"b": ["v1"], "d": ["v2"]}
    commits = [LoggedCommit(h, p, "", "", "", tags.get(h, [])) for p, h in ("_a", "ab", "bc", "cd")]
    assert [each[:2] for each in tagged(commits)] == [("b", "_"), ("d", "b")]


@pytest.mark.slow
def test_a_guess_comes_before_the_message_and_quitting_says_how_to_go_on(repository):
    words = ("replay", "app", "--guess", "--range", "HEAD~3..v2")
    with Terminal(*words, cwd=repository, size=(50, 100)) as terminal:
        assert "Guess at it" not in terminal.shows("commit 1 of 2", "+def fare", "Red or green?")
        terminal.press("r").shows("Right.", "Guess at it", "assert 1 == 2", "Enter go on")
        start = git("rev-parse", "HEAD~1", cwd=repository)[:9]
        terminal.press("\rq").shows("1 of 1 right", f"kata replay app --range {start}..v2")
        assert terminal.exit_code() == 0


@pytest.mark.slow
def test_a_long_diff_can_be_skipped_and_a_message_stays_text(repository):
    with Terminal("replay", ".", "--range", "..HEAD~4", cwd=repository, size=(9, 80)) as terminal:
        terminal.shows(r"Begin \x1b[2J[red]", "s skip the rest")
        assert "logo.png" not in terminal.press("s").shows("AMBER", "no test ran")


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ((".", "--range", "v1..v9"), "no commit, tag or branch 'v9'"),
        ((".", "--range", "--all.."), "no commit, tag or branch '--all'"),
        ((".", "--range", "v1"), "'v1' is no range"),
        ((".", "--range", "v2..v1"), "no commit in the range v2..v1"),
        ((".", "--tags", "--range", "..v1~"), "no tagged commit"),
        (("notes.txt",), "notes.txt is a file"),
        (("./nowhere",), "no kata or folder './nowhere'"),
        (("..",), "has no history to read"),
        (("poker", "--tags"), "are for a repository's folder"),
    ],
)
def test_bad_input_is_named(repository, words, why):
    assert why in kata("replay", *words, cwd=repository, code=2).stderr


@pytest.mark.slow
def test_a_katas_name_wins_over_a_folder(steps, tmp_path):
    git("init", "--quiet", "loud", cwd=tmp_path)
    assert "kata replay ./loud" in kata("replay", "loud", "--json", cwd=tmp_path).stderr
    assert "has no commit yet" in kata("replay", "./loud", cwd=tmp_path, code=2).stderr


def commit_each(root, *changes):
    for files in changes:
        write_tree(root, files)
        git("add", "--all", cwd=root)
        git(*ME, "commit", "--quiet", "--message", "Change", cwd=root)


def test_a_commit_has_its_own_git_and_its_own_neighbours(tmp_path):
    test = """import subprocess
def test_it():
    count = subprocess.check_output(["git", "rev-list", "--count", "HEAD"], text=True)
    assert count.strip() == open("../count").read() == open("count").read()
"""
    git("init", "--quiet", cwd=tmp_path)
    commit_each(tmp_path, *({"app/test_it.py": test, "count": n, "app/count": n} for n in "12"))
    assert [row["verdict"] for row in rows(tmp_path / "app")] == ["green", "green"]


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs git-lfs")
def test_a_commit_has_the_contents_of_its_large_files(tmp_path):
    git("init", "--quiet", cwd=tmp_path)
    git("lfs", "install", "--local", cwd=tmp_path)
    git("lfs", "track", "*.csv", cwd=tmp_path)
    test = "def test_it():\n    assert open('data.csv').read() == '{}'\n"
    commit_each(tmp_path, *({"test_it.py": test.format(n), "data.csv": n} for n in "12"))
    assert [row["verdict"] for row in rows(tmp_path)] == ["green", "green"]


def test_a_commit_has_its_submodules_as_they_were_even_if_they_are_gone_now(tmp_path):
    app, lib, inner = (tmp_path / name for name in ("app", "lib", "inner"))
    submodule = ("-c", "protocol.file.allow=always", "submodule", "--quiet")
    for folder in (app, lib, inner):
        git("init", "--quiet", folder, cwd=tmp_path)
    commit_each(inner, {"base.py": "BASE = 10\n"})
    git(*submodule, "add", inner, "inner", cwd=lib)
    rate = "from .inner.base import BASE\nRATE = BASE + {}\n"
    test = "from my_lib.rate import RATE\ndef test_it():\n    assert RATE == {}\n"
    commit_each(lib, {"rate.py": rate.format(1)})
    git(*submodule, "add", "--name", "the lib.v1", lib, "my_lib", cwd=app)
    git(*submodule, "update", "--init", "--recursive", cwd=app)
    commit_each(app, {"test_it.py": test.format(11)})
    commit_each(app / "my_lib", {"rate.py": rate.format(2)})
    commit_each(app, {"test_it.py": test.format(12)})
    shutil.rmtree(lib)
    assert [row["verdict"] for row in rows(app)] == ["green", "green"]
    git("rm", "--quiet", "--force", "my_lib", cwd=app)
    commit_each(app, {})
    assert [row["verdict"] for row in rows(app)] == ["green", "green", "amber"]
