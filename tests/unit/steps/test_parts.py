"""A long kata falls into parts, which its kata.toml names."""

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.steps.formats import read_about
from kata.dojo.steps.model import Part
from tests.sample import FIZZ_KATA

PARTS = """
[[part]]
title = "Counting"
first = 1
closing = "It counts."

[[part]]
title = "Twists"
first = 3
"""
COUNTING, TWISTS = Part(1, "Counting", 1, "It counts."), Part(2, "Twists", 3)


def fizz(parts=PARTS):
    return FIZZ_KATA._replace(about=read_about("kata.toml", f"format = 2\n{parts}", "fizz"))


def test_a_part_runs_from_its_first_step_to_the_one_before_the_next_part():
    told = fizz()
    assert [told.about.part_of(step) for step in told.steps] == [COUNTING, COUNTING, TWISTS]
    assert [told.part_opened_by(step) for step in told.steps] == [COUNTING, None, TWISTS]
    assert [told.part_ended_by(step) for step in told.steps] == [None, COUNTING, TWISTS]


def test_a_part_whose_first_step_is_gone_opens_with_the_next():
    told = fizz()._replace(steps=FIZZ_KATA.steps[1:])
    assert told.part_opened_by(told.steps[0]) == COUNTING


def test_a_kata_needs_no_parts():
    told, step = fizz(""), FIZZ_KATA.steps[0]
    assert (told.part_opened_by(step), told.part_ended_by(step)) == (None, None)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ("part = [1]", "part 1 needs"),
        (PARTS.replace('title = "Twists"', ""), "part 2 needs"),
        (PARTS.replace("first = 3", 'first = "fizz"'), "part 2 needs"),
        (PARTS.replace("closing", "ending"), "part 1 needs"),
        (PARTS.replace('"It counts."', "3"), "part 1 needs"),
        (PARTS.replace("first = 3", "first = 1"), "part 2 must begin after part 1"),
    ],
)
def test_a_bad_part_is_refused_by_its_number(parts, message):
    with pytest.raises(UsageError, match=f"kata.toml: {message}"):
        fizz(parts)
