import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.steps.model import Step, find, kata_name, select
from tests.sample import FIZZ_KATA


@pytest.mark.parametrize(
    ("target", "numbers"),
    [
        ("fizz", [1, 2, 3]),
        ("fizz/02-numbers", [2]),
        ("fizz/2", [2]),
        ("fizz/02", [2]),
        ("fizz/numbers", [2]),
        ("fizz/num", [2]),
        ("fizz/1..2", [1, 2]),
        ("fizz/numbers..", [2, 3]),
        ("fizz/..2", [1, 2]),
        ("fizz/2..2", [2]),
    ],
)
def test_a_step_has_several_names(target, numbers):
    assert [step.number for step in select(FIZZ_KATA.steps, target)] == numbers
    assert kata_name(target) == "fizz"


def test_an_exact_name_wins_over_a_part_of_one():
    steps = [Step("poker/01-two-pair", "", ""), Step("poker/02-pair", "", "")]
    assert select(steps, "poker/pair") == steps[1:]


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("fizz/numbres", "no step 'fizz/numbres'. Nearest: fizz/02-numbers"),
        ("fizz/9", "no step 'fizz/9'. Nearest: fizz/"),
        ("fizz/e", "could be fizz/01-one or fizz/02-numbers"),
        ("fizz/3..1", "runs backwards. Try fizz/1..3"),
    ],
)
def test_an_unknown_step_names_the_nearest(target, message):
    with pytest.raises(UsageError, match=message):
        select(FIZZ_KATA.steps, target)


def test_a_kata_may_have_one_step_or_none():
    assert select(FIZZ_KATA.steps[:1], "fizz/1") == [FIZZ_KATA.steps[0]]
    with pytest.raises(UsageError, match="fizz has no steps yet"):
        select((), "fizz")
    with pytest.raises(UsageError, match="There are none here"):
        find((), "1")
