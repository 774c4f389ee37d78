"""The coach's live page: the frame of a room's page, and the parts that fill it and keep it true.

An update is HTML. Each `<template>` in it names a place, and holds parts that have ids. The page's
script puts a part in the place of the one with that id, or else adds it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import segno
from markupsafe import Markup

from kata.dojo.pages.render import render
from kata.dojo.pages.room import HELPERS, Row, Scales, policy, scales_of
from kata.dojo.practice.constraints import RULES
from kata.dojo.practice.retro import Detail
from kata.dojo.practice.room_reports import Settings
from kata.dojo.practice.state import LONGEST_TURN
from kata.dojo.steps.model import ROLES, About, Step

POLICY = policy("room.js", "room_live.js")


class Choice(NamedTuple):
    """A kata that the coach may pick."""

    about: About
    steps: Sequence[Step]


class Lobby(NamedTuple):
    """What the page needs before any pair has come."""

    address: str  # The pairs'.
    choices: Sequence[Choice]

    def choice(self, kata: str) -> Choice | None:
        return next((each for each in self.choices if each.about.name == kata), None)

    @property
    def qr_code(self) -> Markup:
        """Black on white in the dark theme too, since not every camera reads it inverted."""
        code = segno.make_qr(self.address)
        return Markup(code.svg_inline(omitsize=True, light="white", title="The pairs' address"))


class Page:
    """What one open page has been sent. An update costs as much as its news, and no more."""

    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._settings: Settings | None = None
        self._cuts: Sequence[tuple[int, int]] = []
        self._rows: dict[int, Row] = {}
        self._drawn: dict[int, int] = {}  # How many of each row's moves it has.

    def update(self, rows: Sequence[Row], scales: Scales, settings: Settings) -> str:
        html = ""
        if settings != self._settings:
            choices = {"roles": ROLES, "rules": RULES, "longest_turn": LONGEST_TURN}
            html += render("room_lobby.html", lobby=self._lobby, settings=settings, **choices)
            self._settings = settings
        return html + self._update_rows(rows, scales) if rows else html

    def _update_rows(self, rows: Sequence[Row], scales: Scales) -> str:
        self._rows |= {row.number: row for row in rows}
        if scales.axis.cuts != self._cuts:  # Moves that are drawn already have new places.
            self._cuts, self._drawn, rows = scales.axis.cuts, {}, list(self._rows.values())
        values = {"rows": rows, "drawn": self._drawn, "everyone": self._rows.values()}
        html = render("room_update.html", scales=scales, **values, **HELPERS)
        self._drawn |= {row.number: len(row.account.moves) for row in rows}
        return html


def frame() -> str:
    values = {"rows": [], "sheets": [], "scales": scales_of([]), "policy": POLICY}
    return render("room_live.html", **values, **HELPERS)


def sheet(row: Row, detail: Detail) -> str:
    return render("room_fetched.html", row=row, detail=detail, **HELPERS)


def code(row: Row) -> str:
    return render("room_fetched.html", row=row, detail=None, **HELPERS)
