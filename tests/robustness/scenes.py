"""A scene for each command that writes: how to set it up, and what must hold if it is cut short."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from kata.dojo.core.tree import Script, under
from kata.dojo.practice.state import FILE, read_state
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.git import Git
from kata.dojo.shell.library import Library
from kata.dojo.steps.journal import journal
from tests import projects
from tests.commands import KATA, git, kata, run
from tests.practice import RUNNERS, Practice
from tests.sample import BUZZ, CODE, FAKE, FIZZ_KATA, LOUD_KATA, TESTS, THREE, TIDY, write_steps

MARK = "# an hour of my life\n"
FIVE = THREE + '\n\ndef test_five():\n    assert say(5) == "Buzz"\n'


class Scene(NamedTuple):
    folder: str  # Where the command runs.
    words: list[str]
    set_up: Callable[[Path], None]
    holds: Callable[[Path], None]


def stage(scene, root, master):
    """Set a scene in `root`, and return a function that sets it afresh from a master copy."""
    os.environ.update(KATA_STEPS=str(root / "steps"), XDG_CACHE_HOME=str(root / "cache"))
    write_steps(root / "steps")
    write_tree(root, under(LOUD_KATA.tree, "kata/", "tests/"))
    write_tree(root, {"JOURNAL.md": journal([FIZZ_KATA, LOUD_KATA], "steps")})
    git("init", "--quiet", "--bare", "hub.git", cwd=root)
    scene.set_up(root)
    shutil.copytree(root, master)

    def afresh():
        shutil.rmtree(root)
        shutil.copytree(master, root)

    return afresh


def practising(*options, code=TIDY + MARK, then=()):
    def set_up(root):
        kata("start", "fizz", "mine", "--at", "1", "--remote", "hub.git", *options, cwd=root)
        write_tree(root / "mine", {CODE: code})
        for command in then:
            kata(command, cwd=root / "mine")

    return set_up


def behind_the_hub(root):
    practising(then=["handoff"], code=FAKE)(root)
    kata("join", "hub.git", "theirs", cwd=root)
    kata("skip", cwd=root / "theirs")
    kata("handoff", cwd=root / "theirs")
    write_tree(root / "mine", {CODE: TIDY + MARK})


def card_solved(root):
    kata("start", "fizz", "mine", "--feature", "buzz", cwd=root)
    write_tree(root / "mine", {CODE: BUZZ + MARK, TESTS: FIVE})


def move_edited(root):
    kata("edit", "fizz/1", "mine", cwd=root)
    write_tree(root / "mine", {CODE: MARK + FAKE})


def check(folder):
    with RUNNERS:
        Practice(folder, None).check()


def works(*words, cwd):
    done = run(*KATA, *words, cwd=cwd)
    assert done.returncode in (0, 1), done.stderr
    assert "Traceback" not in done.stderr, done.stderr


def work_is_kept(root):
    """The next command works, and the marked code is in the folder or within undo's reach."""
    mine = root / "mine"
    check(mine)
    assert git("status", "--porcelain", cwd=mine) == ""
    points = (Git(mine).ask("rev-list", "refs/kata/undo") or "").split()
    versions = [(mine / CODE).read_text(), *(Git(mine).tree(point)[CODE] for point in points)]
    assert any(MARK in version for version in versions)


def can_hand_over(root):
    work_is_kept(root)
    works("handoff", cwd=root / "mine")


def steps_are_whole(root):
    """All as they were, or all as they should be. Then a second record sees it through."""
    before = Library(root / "steps").kata("fizz")
    kata("record", "--yes", cwd=root / "mine")
    library = Library(root / "steps")
    assert before in (FIZZ_KATA, library.kata("fizz"))
    assert MARK in (root / CODE).read_text() == library.kata("fizz").tree[CODE]
    assert (root / "JOURNAL.md").read_text() == journal(library.katas(), "steps")
    work_is_kept(root)


def folder_is_usable(*words):
    def holds(root):
        if not (root / "new/.git").exists():
            kata(*words, cwd=root)
        check(root / "new")
        assert (root / "new/pyproject.toml").exists()
        assert Library(root / "steps").has(read_state((root / "new" / FILE).read_text()).kata)

    return holds


def founding(*words, set_up=lambda root: None):
    return Scene(".", list(words), set_up, folder_is_usable(*words))


def tags_are_all_or_none(root):
    assert len(git("tag", cwd=root / "hub.git").split()) in (0, 4)
    kata("tags", cwd=root / "hub.git")
    assert len(git("tag", cwd=root / "hub.git").split()) == 4


def writing(*words, file):
    def holds(root):
        kata(*words, cwd=root)
        assert "izz" in (root / file).read_text(encoding="utf-8")

    return Scene(".", list(words), lambda root: None, holds)


def at_work(*commands, in_git=True):
    """Somebody's own project, with uncommitted work in it."""

    def set_up(root):
        projects.repository(root / "own")
        (root / "trunk").write_text(git("rev-parse", "trunk", cwd=root / "own"))
        if not in_git:
            shutil.rmtree(root / "own/.git")
        for command in commands:
            kata(command, cwd=root / "own")
        write_tree(root / "own", {projects.CODE: projects.FAIR + MARK})

    return set_up


def with_a_hook(root):
    at_work()(root)
    write_tree(root / "own", {".git/hooks/pre-commit": Script("#!/bin/sh\ngit add --update\n")})


def is_begun(root):
    """A second `init` begins the practice, or finds that the first one has."""
    again = run(*KATA, "init", cwd=root / "own")
    assert again.returncode == 0 or "a practice already" in again.stderr, again.stderr
    check(root / "own")
    assert MARK in git("show", f"HEAD:{projects.CODE}", cwd=root / "own") + "\n"
    assert git("status", "--porcelain", cwd=root / "own") == ""


def is_handed_back(root):
    own = root / "own"
    again = run(*KATA, "done", cwd=own)
    assert again.returncode == 0 or "not a practice" in again.stderr, again.stderr
    assert git("status", "--porcelain", "--branch", cwd=own) == f"## trunk\nM  {projects.CODE}"
    assert git("rev-parse", "trunk", cwd=own) == (root / "trunk").read_text()
    assert MARK in (own / projects.CODE).read_text()


def can_be_ended(root):
    is_begun(root)
    is_handed_back(root)


SCENES = {
    "init": Scene("own", ["init"], at_work(), can_be_ended),
    "init, hook": Scene("own", ["init"], with_a_hook, can_be_ended),
    "init, plain": Scene("own", ["init"], at_work(in_git=False), is_begun),
    "done": Scene("own", ["done"], at_work("init"), is_handed_back),
    "start": founding("start", "fizz", "new", "--at", "2"),
    "new": founding("new", "fresh", "new"),
    "edit": founding("edit", "fizz/2", "new"),
    "join URL": founding("join", "hub.git", "new", set_up=practising(then=["handoff"])),
    "check": Scene("mine", ["check"], practising(), work_is_kept),
    "check, tcr": Scene("mine", ["check"], practising("--tcr", code=MARK), work_is_kept),
    "next": Scene("mine", ["next"], practising(), work_is_kept),
    "skip": Scene("mine", ["skip"], practising(), work_is_kept),
    "undo": Scene("mine", ["undo"], practising(then=["check"]), work_is_kept),
    "people": Scene("mine", ["people", "--add", "Cy"], practising(), work_is_kept),
    "challenge": Scene("mine", ["challenge"], practising(code=BUZZ + MARK), work_is_kept),
    "handoff": Scene("mine", ["handoff"], practising(), can_hand_over),
    "join": Scene("mine", ["join"], behind_the_hub, can_hand_over),
    "record": Scene("mine", ["record", "--yes"], card_solved, steps_are_whole),
    "record, edit": Scene("mine", ["record", "--yes"], move_edited, steps_are_whole),
    "tags": Scene("hub.git", ["tags"], lambda root: None, tags_are_all_or_none),
    "site": writing("site", "public", "--no-mutation", file="public/index.html"),
    "mutate": writing("mutate", "fizz", "--html", "page.html", file="page.html"),
    "journal": writing("journal", file="JOURNAL.md"),
}
