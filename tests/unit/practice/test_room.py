"""The room's page, of histories whose answers are known."""

import re

import pytest

from kata.dojo.pages.room import axis_of, room_page
from kata.dojo.practice.retro import PAUSE, Account
from kata.dojo.practice.state import FILE
from tests.rooms import BEGAN, CODE, GREEN, RED, TESTS, logs, told

SKIPPED = told(
    (30, "red", RED, "Ada", {TESTS: "1\n"}),
    (50, "green", GREEN, "Ada", {CODE: "1\n"}),
    (60, "red", RED, "Ada", {TESTS: "2\n"}),
    (400, "skip", GREEN, "Ada", {CODE: "2\n"}),
    (410, "red", RED, "Ada", {TESTS: "3\n"}),
)
HOUR = 3600
LUNCH = told((60, "red", RED, "Ada", {}), (2 * HOUR, "green", GREEN, "Bo", {}))


def page_of(practices, now):
    return "".join(room_page(practices, now))


def bars(page):
    found = re.findall(r'class="bar (\w+)" style="--at:(\d+);--to:(\d+)"', page)
    return sorted((int(at), int(to), colour) for colour, at, to in found)


def test_time_is_drawn_in_the_colour_that_the_tests_had_up_to_now():
    assert bars(page_of(logs(SKIPPED), BEGAN + 500)) == [
        (0, 30, "green"),
        (30, 50, "red"),
        (50, 60, "green"),
        (60, 400, "red"),
        (400, 410, "green"),
        (410, 500, "red"),
    ]


def test_the_longest_red_links_to_the_move_that_began_it():
    assert '#move-1-3">longest 5:40</a> (ended by skip)' in page_of(logs(SKIPPED), BEGAN + 500)
    assert '#move-1-5">longest 9:50</a> (still open)' in page_of(logs(SKIPPED), BEGAN + 1000)


def test_whoever_never_typed_is_named():
    assert "Bo: <b>never typed</b>" in page_of(logs(SKIPPED), BEGAN)


def test_after_a_pause_the_axis_names_the_true_time_at_the_moves_place():
    page = page_of(logs(LUNCH), BEGAN)
    assert (60, 1200, "red") in bars(page)
    assert '<span style="--at:1200">2:00:00</span>' in page
    assert "A pause, from 20:00 to 2:00:00" in page


def test_only_the_time_in_which_no_practice_went_on_is_cut():
    working = told(*((second, "pin", GREEN, "Ada", {}) for second in range(600, HOUR + 1, 600)))
    assert axis_of([Account(*LUNCH), Account(*working)]).cuts == [(HOUR + PAUSE, 2 * HOUR)]
    assert axis_of([Account(*working)]).cuts == []


def test_a_practice_with_no_move_has_a_page():
    assert "no red yet" in page_of(logs(told()), BEGAN)


def test_a_generated_file_does_not_swamp_the_page():
    page = page_of(logs(told((9, "green", GREEN, "Ada", {CODE: "x\n" * 5000}))), BEGAN)
    assert page.count("<ins") == 300
    assert "changed 5,000 lines" in page


DEEP = "[" * 3000 + "]" * 3000
OWN = 'format = 2\nrole = "own"\n'


@pytest.mark.parametrize(
    ("facts", "files"),
    [
        ({"Hints": "9" * 5000, "Failed": "²", "Verdict": "red"}, {}),
        ({}, {FILE: f"people = {DEEP}"}),
        ({}, {FILE: OWN + "turn_began = 0001-01-01T00:00:00+23:00"}),
        ({}, {FILE: OWN + "rules = [{}]\npeople = [1]"}),
        ({}, {FILE: OWN, "pyproject.toml": f"a = {DEEP}"}),
        ({}, {FILE: OWN, "pyproject.toml": "tool.pytest = 1"}),
        ({}, {CODE: "def f(a):\n    a" + ".b" * 2000 + " = 1\n"}),
        ({}, {CODE: "x = " + "-" * 9000 + "1"}),
        ({}, {CODE: "# coding: nope\rfor x in y: pass\r"}),
        ({}, {CODE: "\x0c\r\nfor x in y: pass\rwhile 1: '\ud800'"}),
        ({}, {CODE: "\0", TESTS: "\udcff"}),
    ],
)
def test_no_commit_is_so_odd_that_the_room_has_no_page(facts, files):
    odd = told((9, "wip", facts, "Ada", files), rules=("pure", "no-loops"))
    assert "wip:</b> at 9" in page_of(logs(odd), BEGAN)
