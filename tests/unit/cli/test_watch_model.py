"""`watch`'s update and view, with plain values."""

from datetime import UTC, datetime
from functools import reduce

import pytest

from kata.cli.views.screen import Screen
from kata.cli.watch.model import Answered, Model, Pressed, RunEnded, Saved, update, view
from kata.dojo.core.finding import Example
from kata.dojo.core.verdict import Failure, Progress, Run
from kata.dojo.practice.events import Arrived, Hint, MutantWaits, News, Searched
from kata.dojo.practice.state import Challenge, Role, State

STATE = State("fizz")
FAILURE = Failure("test_a.py::test_it", "AssertionError", "assert 1 == 2")
GREEN, RED = Run(("a",)), Run((), (FAILURE,))
LONG = Hint("\n\n".join(["words"] * 30), 1, 1)


def after(*inputs, state=STATE):
    return reduce(update, inputs, Model(state, datetime.now(UTC)))


def waiting(model):
    return [key.name for key in model.queue]


def shown(model):
    screen = Screen()
    screen.size = 80, 24
    return "\n".join(row.plain for row in view(model, screen).rows)


def test_keys_wait_in_a_queue_and_none_is_taken_after_q():
    model = after(*map(Pressed, "cxnqu"))
    assert (waiting(model), model.is_over) == (["check", "next"], True)
    assert waiting(update(model, Answered([], STATE))) == ["next"]


def test_skip_wants_two_presses_with_nothing_between():
    assert waiting(after(Pressed("s"), Pressed("s"))) == ["skip"]
    assert waiting(after(Pressed("s"), Saved(STATE), Pressed("s"))) == []


@pytest.mark.parametrize(
    ("role", "keys"), [(Role.DRIVER, "nds"), (Role.REVEAL, "n"), (Role.OWN, "")]
)
def test_only_the_keys_that_can_do_something_are_offered(role, keys):
    assert "".join(key for key in after(state=State(role=role)).keys if key in "ndspoj") == keys


def test_red_shows_as_soon_as_it_is_known_and_green_waits_for_the_whole_suite():
    running = after(RunEnded(GREEN), Saved(STATE), Progress(120, 400))
    assert "running 120 of 400" in shown(running)
    assert "GREEN" not in shown(running)
    failing = reduce(update, [Progress(failure=FAILURE), Progress(130, 400)], running)
    assert all(text in shown(failing) for text in ("RED", "130 of 400", "assert 1 == 2"))


def test_the_failing_assertion_is_on_screen_however_much_the_partner_says():
    assert "assert 1 == 2" in shown(after(Answered([LONG, RED], STATE)))


def test_what_a_command_said_outlasts_the_run_that_follows_it_but_not_a_save():
    model = after(Answered([LONG], STATE, has_written=True), RunEnded(GREEN))
    assert "words" in shown(model)
    assert "words" not in shown(update(model, Saved(STATE)))


def test_scrolling_stops_at_both_ends():
    assert [after(Pressed(key, hidden=4)).scroll for key in ("up", "down", "space")] == [0, 1, 4]


def test_a_counter_example_can_be_landed_while_it_is_on_screen():
    found = Answered([Searched(Example("test_it.py", "def test_it(): ..."), 9)], STATE)
    assert waiting(after(Pressed("l"), Pressed("r"))) == ["review"]
    assert waiting(after(found, Pressed("l"))) == ["land"]


def test_a_waiting_mutant_is_shown_once_whatever_else_is_said():
    challenge = Challenge("a.py", 1, "x = 1", "x = 2")
    state = STATE._replace(challenge=challenge)
    replies = [Arrived([], [], "")], [News.NOTHING_HANDED_OVER], [MutantWaits(challenge)], "No."
    for given in [Saved(state), *(Answered(reply, state) for reply in replies)]:
        assert shown(after(RunEnded(GREEN), given)).count("x = 2") == 1
