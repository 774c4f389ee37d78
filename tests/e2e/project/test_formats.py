"""What a release has stored opens in every later one. The files under format-N/ never change."""

from datetime import UTC, datetime
from pathlib import Path

from kata.dojo.practice import positions as partner
from kata.dojo.practice.history import read_entry
from kata.dojo.practice.saved import load
from kata.dojo.practice.state import read_state
from kata.dojo.shell.library import Library
from tests.commands import git, kata
from tests.sample import CODE

FORMAT_1 = Path(__file__).parent / "format-1"
MOVES_1 = ["Ada red: one is one", "Bo green: one is one", "Bo red: two is two"]
COMMIT_1 = "red: two\n\nWhy.\n\nKata-Move: red\nKata-Passed: 1\nKata-Phase: failing\n"


def test_a_steps_folder_of_format_1_opens():
    library = Library(FORMAT_1 / "steps")
    fizz = library.kata("fizz")
    assert [len(step.moves) for step in fizz.steps] == [2, 4, 2]
    assert fizz.moves[1].hints == ["Look at the test.", "Try to fake it."]
    assert fizz.tree["kata/fizz/__init__.py"].endswith("if n % 3 == 0 else str(n)\n")
    assert library.card("fizz", "buzz").examples == ["test_five", "test_six"]


def test_a_practice_of_format_1_opens():
    state = read_state((FORMAT_1 / "practice.toml").read_text())
    assert all(state[: state._fields.index("rules")]), "every setting is read"
    assert partner.position(Library(FORMAT_1 / "steps").kata("fizz"), state, {}) == 2
    entry = read_entry(COMMIT_1)
    assert (entry.subject, entry.number("Passed"), entry.facts["Phase"]) == (
        "red: two",
        1,
        "failing",
    )


def test_a_saved_practice_of_format_1_opens():
    store = load((FORMAT_1 / "saved.txt").read_text(), datetime.now(UTC))
    assert [f"{entry.author} {entry.subject}" for entry in store.history()][1:] == MOVES_1
    assert store.tree(store.undo_points()[-1])[CODE].endswith("# A save.\n")
    assert store.files[CODE].endswith("# Unfinished.\n")
    assert store.recall()["hints_given"] == 1


def test_a_download_of_format_1_is_played_on(tmp_path):
    root = tmp_path / "mine"
    kata("--steps", FORMAT_1 / "steps", "join", FORMAT_1 / "download.zip", root)
    assert git("log", "--reverse", "--format=%an %s", cwd=root).splitlines()[1:] == MOVES_1
    assert (root / CODE).read_text().endswith("# Unfinished.\n")
    assert "Hint 2 of 2" in kata("hint", cwd=root).stdout
