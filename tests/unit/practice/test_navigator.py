"""What the partner tells a navigator, and how it fakes an answer."""

import pytest

from kata.dojo.core.moves import Kind
from kata.dojo.practice.navigator import fakes, names_to_use
from kata.dojo.steps.model import Move
from tests.sample import FIZZ_KATA


@pytest.mark.parametrize(
    ("recorded", "asserted", "answers"),
    [
        ("Card(2)", "f('9♥').value == 9", ["Card(9)"]),
        ("(5,)", "(3, 2) == f('AAAKK')", ["(3, 2)"]),
        ("True", "not f([])", ["False"]),
        ("Ranking.LOW", "f(1) is Ranking.PAIR", ["Ranking.PAIR"]),
        ("Pose('é', 2)", "f(1) == Pose('é', 4)", ["Pose('é', 4)"]),
        ("Pose('é', 2)", "f(1).column == 4", ["Pose('é', 4)"]),
        ("0", "f(1) > f(2)", []),
        ("x + 1", "f(1) == 3", []),
    ],
)
def test_a_fake_is_given_the_values_that_the_tests_expect(recorded, asserted, answers):
    code = "def f(x):\n    return {}\n".format
    move = Move("a/01-a", Kind.GREEN, "fake it", "", {}, {"a.py": code(recorded)})
    faked = fakes(move, {"test_a.py": f"def test_it():\n    assert {asserted}\n"})
    assert [tree["a.py"] for tree in faked] == list(map(code, answers))


@pytest.mark.parametrize("at", [-1, 1, len(FIZZ_KATA.moves) - 1])
def test_the_names_to_use_come_with_their_arguments(at):
    assert names_to_use(FIZZ_KATA, at) == [("fizz", "tests/fizz/", ["say(n)"])]
