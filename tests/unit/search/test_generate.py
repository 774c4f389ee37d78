"""Varying, shrinking and writing, on any plain value."""

import ast
from itertools import islice
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as some

from kata.dojo.mutation.generate import generate
from kata.dojo.search.candidates import (
    HOLE,
    Candidate,
    CheckKind,
    Evaluation,
    ResultKind,
    Template,
)
from kata.dojo.search.corpus import corpora_of
from kata.dojo.search.generate import bounds_at, shrunk, varied, with_constant
from kata.dojo.search.writing import claim_of, file_text

TEMPLATE = Template(
    "test_it.py", "from it import echo", f"echo({HOLE})", CheckKind.VALUE, (("echo", 0),)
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
    claim = claim_of(Candidate(TEMPLATE, [value]), Evaluation(ResultKind.VALUE, "1"))
    assertion = ast.parse(file_text(claim, "test_it").encode()).body[-1].body[0]
    assert repr(ast.literal_eval(assertion.test.left.args[0])) == repr(value)


@settings(max_examples=60)
@given(some.lists(VALUES, min_size=1, max_size=3), ATOMS)
def test_whatever_the_tests_give_its_variations_are_plain_values_too(values, constant):
    corpus, rng = (
        corpora_of([Candidate(TEMPLATE, [each]) for each in values], [])["echo", 0],
        Random(0),
    )
    near = [varied(values, [corpus] * len(values), rng) for _ in range(10)]
    for inputs in (
        *near,
        *islice(shrunk(values), 20),
        *islice(with_constant(values, constant), 20),
    ):
        assert ast.literal_eval(repr(inputs)) == inputs
        assert len(inputs) == len(values)


def test_a_hand_keeps_its_length_and_a_roll_its_range():
    hands = corpora_of([Candidate(TEMPLATE, [each]) for each in ("KK677", "32T3K")], [])["echo", 0]
    assert [hands.admits(each) for each in ("KKK77", "KK67", "KK6 7")] == [True, False, False]
    rolls = corpora_of([Candidate(TEMPLATE, [each]) for each in ([0, 10], [3])], [])["echo", 0]
    assert [rolls.admits(each) for each in ([7, 1, 2], [11], [-1])] == [True, False, False]


def test_the_bounds_of_a_comparison_are_found_after_any_text():
    source = "def f(n):\n    return '♠♥♦♣', n < 7\n"
    [mutant] = [each for each in generate("a.py", source) if "<=" in each.new]
    assert bounds_at(source, *mutant.place_in({"a.py": source})) == [7, 6, 8]


def test_a_great_constant_is_tried_as_a_length_only_while_a_test_could_hold_the_value():
    def lengths(items):
        return {len(each) for [each] in with_constant([items], 1000) if isinstance(each, list)}

    assert 1000 in lengths([7, 12])
    assert 1000 not in lengths(["32T3K 765"])
