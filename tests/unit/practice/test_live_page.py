"""What the coach's page is sent."""

import asyncio
import re
from types import SimpleNamespace

from kata.dojo.pages.room import Row, scales_of
from kata.dojo.pages.room_live import Lobby, Page
from kata.dojo.practice.retro import Account
from kata.dojo.practice.room_reports import Settings
from kata.dojo.practice.status import AimStatus
from kata.dojo.server.coach import Board
from kata.dojo.server.room import Pair
from tests.rooms import CODE, GREEN, told

LOBBY = Lobby("http://127.0.0.1:8000/room/abc", [])


def pins(*seconds):
    return told(*((each, "pin", GREEN, "Ada", {CODE: "\n" * each}) for each in seconds)).commits


def update(page, rows, others=()):
    return page.update(rows, scales_of([row.account for row in (*rows, *others)]), Settings())


def drawn(html):
    return re.findall(r'id="at-(\d+-\d+)"', html)


def test_a_page_gets_all_at_first_and_then_only_what_is_new():
    *first, last = pins(*range(1, 501))
    page, row = Page(LOBBY), Row(1, Account("Ada", first))
    assert "/room/abc" in (whole := update(page, [row]))
    assert len(drawn(whole)) == 499
    row.account.add(last)
    assert drawn(news := update(page, [row])) == ["1-500"]
    assert len(news) < 4000
    assert update(page, [], [row]) == ""


def test_a_new_cut_in_the_axis_places_every_row_anew():
    page, ada, bo = Page(LOBBY), Row(1, Account("Ada", pins(5))), Row(2, Account("Bo", pins(9)))
    update(page, [ada, bo])
    ada.account.add(pins(9000)[-1])
    assert drawn(update(page, [ada], [bo])) == ["1-1", "1-2", "2-1"]


def test_an_alert_stays_while_other_rows_are_sent():
    page, aims = Page(LOBBY), [AimStatus("No `loop`.", False)]
    ada = Row(1, Account("Ada", pins(5)), "sums/01", aims, "Cy", "red for 6 min")
    first = update(page, [ada])
    for words in ("sums/01", "not met", "<code>loop</code>", "Cy drives"):
        assert words in first
    assert "Ada (red for 6 min)" in update(page, [Row(2, Account("Bo", pins(9)))], [ada])


def test_a_commit_that_cannot_be_taken_in_is_left_out_and_the_rest_keep_their_numbers(caplog):
    start, first, second = pins(5, 9)
    broken = first._replace(files=None)
    room = SimpleNamespace(
        pairs={1: Pair(1, "")},
        moves=lambda _, at: [(each, {}) for each in (start, broken, second)[at:]],
    )
    account = asyncio.run(Board(room).row(1)).account
    assert ([move.commit for move in account.moves], account.commits) == ([2], 3)
    assert "A move is left out" in caplog.text
