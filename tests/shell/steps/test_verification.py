import pytest

from kata.dojo.core.moves import Kind
from kata.dojo.steps.model import Move
from kata.dojo.steps.verification import verified
from tests.sample import CLUMSY, CODE, FAKE, FIZZ_KATA, FOUR, ONE, TESTS, TIDY, TWO

RED, GREEN, REFACTOR, PIN, PARK = Kind
ROMAN = FAKE.replace('"1"', '"I"')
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
        (RED, (TIDY, TWO), (FAKE, TWO), False, "it adds or changes no test that fails"),
        (RED, (FAKE, ONE), ("", ONE), False, "it adds or changes no test that fails"),
        (RED, (FAKE, ONE), (ROMAN, TWO), False, "test_one_is_one fails, which it did not add"),
        (GREEN, ("", TWO), (FAKE, TWO), True, "it should be green, but is red: 1 failed"),
        (GREEN, (FAKE, TWO), (TIDY, FOUR), True, "a green move changes no test"),
        (GREEN, (CLUMSY, TWO), (TIDY, TWO), False, "no red move asks for it"),
        (REFACTOR, (FAKE, TWO), (TIDY, TWO), True, "`kata check` would call it green"),
        (REFACTOR, (FAKE, ONE), (ROMAN, ONE.replace('"1"', '"I"')), False, "with what its tests"),
        (PIN, (TIDY, ONE), (TIDY, ONE + "def test_a():\n    return 0"), False, "asserts nothing"),
        (PARK, (FAKE, TWO), (FAKE, ONE), True, None),
        (PARK, (TIDY, TWO), (TIDY, ONE), False, "it sets no red test aside"),
        (PIN, (CLUMSY, TWO), (TIDY, TWO), False, "but it adds none"),
        (REFACTOR, (TIDY, TWO), (TIDY, TWO), False, "it changes nothing"),
    ],
)
def test_a_move_is_held_to_its_colour(runner, kind, before, after, follows_red, expected):
    red = Move("fizz/01-one", RED, "", "", tree(before[0], ""), tree(*before))
    move = Move("fizz/01-one", kind, "", "", tree(*before), tree(*after))
    found = last_fault(runner, [red] * follows_red + [move], whole=False)
    assert expected in found if expected else found is None


def last_fault(runner, moves, whole):
    runs = [runner.run(move.tree) for move in moves]
    return list(verified(moves, runs, runner.run, whole))[-1].fault


def test_a_step_ends_green(runner):
    assert last_fault(runner, FIZZ_KATA.moves[:1], whole=True) == "a step must end green"
