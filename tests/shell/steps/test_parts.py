"""A long kata falls into parts, which its kata.toml names."""

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.steps.formats import read_about
from kata.dojo.steps.model import Part
from tests.commands import kata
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


@pytest.fixture
def parted(steps):
    (steps / "fizz/kata.toml").write_text(f"format = 2\n{PARTS}")
    return steps


def in_order(text, *pieces):
    places = [text.index(piece) for piece in pieces]
    return places == sorted(places)


def test_list_puts_each_part_above_its_steps(parted):
    shown = kata("list", "fizz").stdout
    assert in_order(shown, "Part 1: Counting", "01-one", "02-numbers", "Part 2: Twists", "03-fizz")


def test_replay_closes_one_part_and_opens_the_next(parted):
    shown = kata("replay", "fizz/2..3").stdout
    assert in_order(shown, "four is four", "End of part 1", "It counts.", "Part 2: Twists", "Three")
    assert "Part 1" not in shown


@pytest.mark.slow
def test_the_site_names_the_parts_and_closes_them(parted, tmp_path):
    kata("site", tmp_path / "site", "--no-mutation")
    contents, step = (tmp_path / f"site/fizz/{page}.html" for page in ("index", "02-numbers"))
    assert in_order(contents.read_text("utf-8"), "Part 1: Counting", "Any number", "Part 2: Twists")
    assert in_order(step.read_text("utf-8"), "Part 1: Counting", "four is four", "It counts.")
