"""What a release has stored opens in every later one. The files under format-N/ never change."""

from pathlib import Path

from kata.dojo.practice import recording as partner
from kata.dojo.practice.history import read_entry
from kata.dojo.practice.state import read_state
from kata.dojo.shell.library import Library

FORMAT_1 = Path(__file__).parent / "format-1"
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
