"""Varying, shrinking and writing, on any plain value."""

import ast
from itertools import islice
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as some

from kata.dojo.examples.kin import kins_of
from kata.dojo.examples.questions import HOLE, Answer, Form, Got, Looks, Question
from kata.dojo.examples.shrinking import shrunk
from kata.dojo.examples.spice import spiked
from kata.dojo.examples.varying import varied
from kata.dojo.examples.writing import claim_of, file_of

FORM = Form(
    "test_it.py", "from it import echo", f"echo({HOLE})", Looks.AT_THE_VALUE, (("echo", 0),)
)
TEXTS = some.text(some.sampled_from("a1 ,\n\\'\"{♠\0\ud800"), max_size=8)
FLOATS = some.floats(allow_nan=False, allow_infinity=False)
ATOMS = some.none() | some.booleans() | some.integers() | FLOATS | TEXTS | some.binary(max_size=3)
VALUES = some.recursive(
    ATOMS,
    lambda inner: some.lists(inner) | some.tuples(inner, inner) | some.dictionaries(TEXTS, inner),
    max_leaves=5,
)


@settings(max_examples=60)
@given(VALUES)
def test_a_test_says_just_what_the_value_holds(value):
    claim = claim_of(Question(FORM, [value]), Answer(Got.VALUE, "1"))
    assertion = ast.parse(file_of(claim, "test_it").encode()).body[-1].body[0]
    assert repr(ast.literal_eval(assertion.test.left.args[0])) == repr(value)


@settings(max_examples=60)
@given(some.lists(VALUES, min_size=1, max_size=3), ATOMS)
def test_whatever_the_tests_give_its_variations_are_plain_values_too(values, pinch):
    kin, dice = kins_of([Question(FORM, [each]) for each in values], [])["echo", 0], Random(0)
    near = [varied(values, [kin] * len(values), dice) for _ in range(10)]
    for inputs in (*near, *islice(shrunk(values), 20), *islice(spiked(values, pinch), 20)):
        assert ast.literal_eval(repr(inputs)) == inputs
        assert len(inputs) == len(values)


def test_a_hand_keeps_its_length_and_a_roll_its_range():
    hands = kins_of([Question(FORM, [each]) for each in ("KK677", "32T3K")], [])["echo", 0]
    assert [hands.admits(each) for each in ("KKK77", "KK67", "KK6 7")] == [True, False, False]
    rolls = kins_of([Question(FORM, [each]) for each in ([0, 10], [3])], [])["echo", 0]
    assert [rolls.admits(each) for each in ([7, 1, 2], [11], [-1])] == [True, False, False]
