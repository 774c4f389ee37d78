from datetime import date
from functools import partial

import pytest

from kata.reminders import Fault, remind
from tests.reminders.inbox import fake_post

LATE = "Ada,ada@example.org,Emma,2020-03-09\n"


def clock():
    return date(2020, 3, 10)


def test_the_borrower_of_a_late_book_is_written_to():
    sent = []
    remind(lambda: LATE, clock, sent.append)
    assert [letter.to for letter in sent] == ["ada@example.org"]


def test_a_book_is_not_late_on_the_day_it_is_due():
    sent = []
    remind(lambda: LATE, lambda: date(2020, 3, 9), sent.append)
    assert sent == []


def test_a_bad_line_is_reported_and_nobody_is_written_to():
    sent = []
    fault = remind(lambda: LATE + "Bob,bob@example.org,Dracula,soon", clock, sent.append)
    assert isinstance(fault, Fault)
    assert (fault.line, sent) == (2, [])


def test_the_run_says_who_was_written_to():
    assert remind(lambda: LATE, clock, lambda letter: None).sent == ["ada@example.org"]


def test_one_failure_does_not_stop_the_others():
    inbox = []
    outcome = remind(
        lambda: "Bob,bob,Dracula,2020-03-01\n" + LATE, clock, partial(fake_post, inbox)
    )
    assert (outcome.sent, outcome.unsent) == (["ada@example.org"], ["bob"])
    assert [to for to, _ in inbox] == ["ada@example.org"]


def test_a_bug_is_not_a_failed_letter():
    with pytest.raises(ZeroDivisionError):
        remind(lambda: LATE, clock, lambda letter: 1 / 0)
