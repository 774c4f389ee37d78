import pytest

from kata.dojo.steps.colours import fault
from kata.dojo.steps.model import Kind, Move
from tests.sample import CLUMSY, CODE, FAKE, FIZZ_KATA, FOUR, ONE, TESTS, TIDY, TWO

RED, GREEN, REFACTOR, PIN = Kind
TABLE = ONE + "\nCASES = [1]\n\ndef test_all():\n    assert all(say(n) == str(n) for n in CASES)\n"


def tree(code, tests):
    return {**FIZZ_KATA.start, CODE: code, TESTS: tests}


@pytest.mark.parametrize(
    ("kind", "before", "after", "follows_red", "expected"),
    [
        (RED, (FAKE, ONE), (FAKE, TWO), False, None),
        (RED, ("", ""), ("", ONE), False, None),
        (RED, (FAKE, TABLE), (FAKE, TABLE.replace("[1]", "[1, 2]")), False, None),
        (GREEN, (FAKE, TWO), (TIDY, TWO), True, None),
        (REFACTOR, (CLUMSY, TWO), (TIDY, TWO), False, None),
        (PIN, (TIDY, TWO), (TIDY, FOUR), False, None),
        (RED, (TIDY, TWO), (TIDY, FOUR), False, "it should be red, but is green"),
        (RED, (FAKE, ONE), (FAKE, ONE + "def ("), False, "it should be red, but is amber"),
        (RED, (TIDY, TWO), (FAKE, TWO), False, "test_two_is_two fails, which it did not add"),
        (RED, (FAKE, ONE), ("", ONE), False, "test_say.py fails, which it did not add"),
        (GREEN, ("", TWO), (FAKE, TWO), True, "it should be green, but is red: 1 failed"),
        (GREEN, (FAKE, TWO), (TIDY, FOUR), True, "a green move changes no test"),
        (GREEN, (CLUMSY, TWO), (TIDY, TWO), False, "no red move asks for it"),
        (REFACTOR, (FAKE, TWO), (TIDY, TWO), True, "it answers a red move"),
        (PIN, (CLUMSY, TWO), (TIDY, TWO), False, "a pin adds a test, but it changes none"),
        (REFACTOR, (TIDY, TWO), (TIDY, TWO), False, "it changes nothing"),
    ],
)
def test_a_move_is_held_to_its_colour(runner, kind, before, after, follows_red, expected):
    move = Move("fizz/01-one", kind, "", "", tree(*before), tree(*after))
    found = fault(move, runner.run(move.tree), follows_red, ends_step=False)
    assert expected in found if expected else found is None


def test_a_step_ends_green(runner):
    move = FIZZ_KATA.moves[0]
    assert fault(move, runner.run(move.tree), False, ends_step=True) == "a step must end green"
