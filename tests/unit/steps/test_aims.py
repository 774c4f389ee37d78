"""Aims, as a step file states them."""

import re

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.steps.aims import Aim
from kata.dojo.steps.formats import read_moves, render_step
from kata.dojo.steps.model import Step
from tests.aims import CODE, START, aiming

BEFORE = {**START, CODE: "a = 1\nb = 1\n"}


def read(words, intro="Why."):
    move = aiming(before=BEFORE, after={**START, CODE: "a = b = 1\n"})._replace(text=words)
    text = render_step(Step(move.tag, "Tidy", intro, (move,)))
    [found] = read_moves("01-tidy.md", text, move.tag, BEFORE, ("kata/demo/",))
    return found


def test_aims_are_neither_dialogue_nor_hints():
    move = read("Talk.\n\n> Hint: Look.\n> Aim: Keep it\n> short.\n> Check: `max_lines(f,\n> 5)`")
    assert move.aims == [Aim("Keep it short.", "max_lines", "f", (5,))]
    assert (move.dialogue, move.hints) == ("Talk.", ["Look."])


def test_a_stop_can_say_that_it_has_nothing_to_check():
    move = read("Talk.\n\n> No aim: Names are\n> taste.")
    assert (move.dialogue, move.aims, move.no_aim) == ("Talk.", [], "Names are taste.")


def test_in_a_step_with_no_aims_a_line_that_looks_like_one_is_dialogue():
    assert read("> Aim: be brief").dialogue == "> Aim: be brief"


@pytest.mark.parametrize(
    ("check", "cause"),
    [
        ("no_loops(f)", "no_loop"),
        ("no loop", "one call"),
        ("max_lines(f, n=3)", "no keywords"),
        ("max_lines(f)", "max_lines([NAME], N)"),
        ("max_lines(f, -1)", "max_lines([NAME], N)"),
        ("fold()", "fold(NAME)"),
        ("lazy(f, [])", "lazy(NAME, ITEMS, ARGUMENT...)"),
        ("lazy(f, [1], open('x'))", "lazy(NAME"),
        ("kills('c', 'd')", "0 times"),
        ("kills('1', '2')", "2 times"),
        ("kills('a', 'c', 'b')", "does not come after"),
        ("kills('a', '(')", "is not Python"),
    ],
)
def test_a_bad_check_is_named_with_its_file_and_line(check, cause):
    with pytest.raises(UsageError, match=rf"01-tidy.md, line 8, .*{re.escape(cause)}"):
        read(f"> Aim: Words.\n> Check: `{check}`")


def test_half_an_aim_is_refused():
    with pytest.raises(UsageError, match=r"line 10, .*Check: CALL"):
        read("> Aim: Words.\n> Check: `no_loop()`\n\n> Aim: More words.")


def test_an_aim_outside_a_move_is_refused():
    with pytest.raises(UsageError, match="line 3: an aim goes in a move"):
        read("Talk.", intro="> Aim: Words.\n> Check: `no_loop()`")
