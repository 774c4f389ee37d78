"""The commands show where the parts of a long kata begin and end."""

import pytest

from tests.commands import kata
from tests.unit.steps.test_parts import PARTS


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
