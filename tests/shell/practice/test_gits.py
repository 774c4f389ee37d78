"""Git as people have it."""

import os

import pytest

from kata.dojo.practice.history import Entry, message
from kata.dojo.practice.partner import next_move, skip
from kata.dojo.practice.undo import undo
from kata.dojo.shell.git import Git, version
from kata.dojo.shell.library import Library
from kata.dojo.shell.practising.pairing import catch_up, clone, handoff
from kata.dojo.shell.store.repository import entries
from tests.commands import git, kata, posix_only
from tests.practice import Practice, said
from tests.sample import CLUMSY, CODE, FAKE


@posix_only
def test_a_git_that_is_too_old_is_named_with_the_lowest_that_will_do(steps, tmp_path):
    (tmp_path / "git").write_text("#!/bin/sh\necho git version 2.7.4\n")
    (tmp_path / "git").chmod(0o755)
    done = kata("start", "fizz", "x", cwd=tmp_path, env={"PATH": tmp_path}, code=2)
    assert "needs git 2.17 or later, and found 'git version 2.7.4'" in done.stderr
    assert not (tmp_path / "x").exists()


@pytest.mark.parametrize(
    ("setting", "value", "since"),
    [("GIT_DEFAULT_HASH", "sha256", (2, 29)), ("GIT_DEFAULT_REF_FORMAT", "reftable", (2, 45))],
)
def test_other_hashes_and_ref_formats_work(
    practice, steps, tmp_path, monkeypatch, setting, value, since
):
    if version() < since:
        pytest.skip(f"this git has no {value}")
    with monkeypatch.context() as patch:
        patch.setenv(setting, value)
        git("init", "--quiet", "--bare", hub := tmp_path / "hub.git", cwd=tmp_path)
        practice.start(steps, at="1", remote=str(hub)).run(handoff)
    theirs = Practice(clone(str(hub), tmp_path / "theirs", Library(steps)), practice.runner)
    theirs.do(skip)
    theirs.run(handoff)
    practice.run(catch_up)
    assert practice.read(CODE) == CLUMSY
    practice.run(undo)
    assert practice.read(CODE) == FAKE
    kata("tags", cwd=hub)
    assert "fizz/01-one" in git("tag", cwd=hub)


def test_a_remote_that_was_made_with_a_readme_keeps_it_and_takes_the_practice(
    practice, steps, tmp_path
):
    git("init", "--quiet", "--bare", hub := tmp_path / "hub.git", cwd=tmp_path)
    host = Practice(tmp_path / "host", None).write("README.md", "hello")
    for words in (
        ["init"],
        ["add", "."],
        ["commit", "-mhello"],
        ["push", hub, "HEAD:refs/heads/main"],
    ):
        host.git(*words)
    assert "The remote is not empty" in said(practice.start(steps, remote=str(hub)).run(handoff))
    theirs = Practice(clone(str(hub), tmp_path / "theirs", Library(steps)), practice.runner)
    theirs.do(next_move)
    theirs.run(handoff)
    assert "red: one is one" in said(practice.run(catch_up))
    assert git("log", "--format=%s", "main", cwd=hub) == "hello"


def test_a_rename_of_letter_case_alone_is_seen(practice, steps):
    practice.start(steps, at="1").git("config", "core.ignoreCase", "true")
    practice.write("kata/fizz/words.py", "").check()
    os.rename(practice.root / "kata/fizz/words.py", practice.root / "kata/fizz/Words.py")
    practice.check()
    assert practice.git("ls-files", "kata/fizz").split() == ["kata/fizz/Words.py", CODE]
    practice.run(undo)
    assert "words.py" in os.listdir(practice.root / "kata/fizz")


def test_entries_come_oldest_first_and_leave_out_what_a_merge_brought_in(tmp_path):
    git = Git(tmp_path).with_env(
        GIT_AUTHOR_NAME="Bo One", GIT_AUTHOR_EMAIL="bo@x", GIT_AUTHOR_DATE="@1000000000 +0000"
    )
    git("init")
    tree, red = git("write-tree"), Entry("red", "a pair", "  Why.", {"Failed": "1"})
    first = git("commit-tree", tree, stdin=message(red, []))
    aside = git("commit-tree", tree, "-m", "aside")
    merge = git("commit-tree", tree, "-m", "merge", "-p", first, "-p", aside)
    (tmp_path / merge).touch()  # A file that git could take for the revision.
    by_bo = {"author": "Bo One", "mail": "bo@x", "time": 1_000_000_000, "git_tree": tree}
    assert entries(git, merge) == [
        red._replace(hash=first, text=message(red, []), **by_bo),
        Entry("", "merge", hash=merge, text="merge\n", **by_bo),
    ]
