"""The coach's routes: the live page, its stream of updates, and what it fetches on demand.

The page comes as an empty frame, and server-sent events fill it. Each new stream begins with all
that there is, so a page catches up after any break by the same path as it first loads.
"""

import asyncio
import json
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from copy import copy
from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response, StreamingResponse
from starlette.routing import BaseRoute, Route
from toolz import partition_all

from kata.dojo.core.errors import UsageError
from kata.dojo.core.text import counted
from kata.dojo.pages import room_live
from kata.dojo.pages.room import Row, Scales, saved_page, scales_of
from kata.dojo.practice.retro import Account, Changeset, alert, details
from kata.dojo.practice.room_reports import Settings, read_settings
from kata.dojo.server.room import Pair, Refusal, Room, matches_secret
from kata.dojo.shell.library import Library
from kata.dojo.steps.model import find

BEAT = 0.2  # Seconds between two looks at the room.
REFRESH = 5  # Seconds after which a row is sent again, since its clock has run on.
BATCH = 40  # Rows in one event.
NO_STORE = {"Cache-Control": "no-store"}
PAGE_HEADERS = NO_STORE | {"Content-Security-Policy": f"{room_live.POLICY}; frame-ancestors 'none'"}

Endpoint = Callable[[Request], Awaitable[Response]]


class Board:
    """An account of each pair. It takes in each move once, however many pages are open."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self._accounts: dict[int, Account] = {}

    def commits(self, number: int, first: int = 0) -> Iterator[Changeset]:
        for record, before in self.room.moves(number, first):
            yield Changeset(record.entry, record.files, before)

    async def row(self, number: int) -> Row:
        if number not in self.room.pairs:
            raise Refusal(HTTPStatus.NOT_FOUND, "The room has no such pair.")
        account = await self._account(number)
        pair, now = self.room.pairs[number], time.time()
        account.name, standing = pair.name, pair.standing
        is_finished = 0 < standing.total == standing.done and not account.open_red
        is_going_on = not (is_finished or self._has_begun_again(pair))
        account.run_until([int(now)] if is_going_on else [])
        step = standing.step or account.state.step
        if standing.total:
            step = f"{step} ({standing.done} of {counted(standing.total, 'step')} done)"
        return Row(number, account, step, standing.aims, pair.driver(now), alert(account))

    async def _account(self, number: int) -> Account:
        """After a restart there is much to read, so the pairs' requests get their turns."""
        account = self._accounts.get(number) or self._accounts.setdefault(number, Account(""))
        for index, commit in enumerate(self.commits(number, account.commits), account.commits):
            if index == account.commits:  # Another page may have got here first.
                _take_in(commit, account)
            await asyncio.sleep(0)
        return account

    def _has_begun_again(self, pair: Pair) -> bool:
        """Have the same people left this practice for a new one?"""
        return bool(pair.standing.names) and any(
            account.name == pair.name and number > pair.number and account.began >= pair.moved
            for number, account in self._accounts.items()
        )

    def scales(self) -> Scales:
        return scales_of(list(self._accounts.values()))


def _take_in(commit: Changeset, account: Account) -> None:
    """A fault of ours over one pair's commit must not take the page away from the whole room."""
    try:
        account.add(commit)
    except Exception:
        logging.getLogger(__name__).exception("A move is left out of the coach's page.")
        account.commits += 1


async def updates(board: Board, lobby: room_live.Lobby) -> AsyncIterator[str]:
    """Events for one page. One that is empty tells it that the room is still there."""
    page, room = room_live.Page(lobby), board.room
    sent: dict[int, tuple[Pair, float]] = {}
    while True:
        now = time.monotonic()
        due = [
            pair
            for number, pair in room.pairs.items()
            if number not in sent or sent[number][0] is not pair or now > sent[number][1] + REFRESH
        ]
        sent |= {pair.number: (pair, now) for pair in due}
        for batch in partition_all(BATCH, due) if due else [()]:
            rows = [await board.row(pair.number) for pair in batch]
            yield f"data: {json.dumps(page.update(rows, board.scales(), room.settings))}\n\n"
        await asyncio.sleep(BEAT)


async def saved(board: Board) -> AsyncIterator[str]:
    """The page that `kata retro --html` writes. Moves that arrive meanwhile are left out."""
    rows = [_as_it_stands(await board.row(number)) for number in list(board.room.pairs)]
    sheets = (
        (row, detail)
        for row in rows
        for detail in details(row.account.moves, board.commits(row.number))
    )
    for piece in saved_page(rows, sheets):
        yield piece
        await asyncio.sleep(0)


def _as_it_stands(row: Row) -> Row:
    account = copy(row.account)
    account.moves = list(account.moves)
    return row._replace(account=account, alert="")


def routes(room: Room, library: Library, pairs_address: str) -> list[BaseRoute]:
    board = Board(room)
    choices = [room_live.Choice(about, library.outline(about.name)) for about in library.abouts()]
    lobby = room_live.Lobby(pairs_address, choices)

    async def frame(_: Request) -> Response:
        return HTMLResponse(room_live.frame(), headers=PAGE_HEADERS)

    async def events(_: Request) -> Response:
        return StreamingResponse(updates(board, lobby), 200, NO_STORE, "text/event-stream")

    async def move(request: Request) -> Response:
        row, number = await board.row(request.path_params["pair"]), request.path_params["move"]
        if not 1 <= number <= len(row.account.moves):
            raise Refusal(HTTPStatus.NOT_FOUND, "This pair has no such move.")
        [detail] = details([row.account.moves[number - 1]], board.commits(row.number))
        return HTMLResponse(room_live.sheet(row, detail), headers=PAGE_HEADERS)

    async def code(request: Request) -> Response:
        row = await board.row(request.path_params["pair"])
        return HTMLResponse(room_live.code(row), headers=PAGE_HEADERS)

    async def download(_: Request) -> Response:
        headers = NO_STORE | {"Content-Disposition": 'attachment; filename="room.html"'}
        return StreamingResponse(saved(board), 200, headers, "text/html")

    async def pick(request: Request) -> Response:
        try:
            room.pick(_checked(read_settings(await request.json()), lobby))
        except (ValueError, RecursionError, UsageError) as fault:
            raise Refusal(HTTPStatus.BAD_REQUEST, f"Nothing was changed: {fault}") from None
        return Response(status_code=HTTPStatus.NO_CONTENT)

    def secret(path: str, endpoint: Endpoint, method: str = "GET") -> Route:
        async def guarded(request: Request) -> Response:
            if not matches_secret(request.path_params["secret"], room.coach_secret):
                why = "This is not the coach's address. `kata serve --room` prints it."
                raise Refusal(HTTPStatus.NOT_FOUND, why)
            return await endpoint(request)

        return Route(f"/coach/{{secret}}{path}", guarded, methods=[method])

    return [
        Route("/board", frame),  # What the address bar shows. The frame holds nothing of the room.
        secret("", frame),
        secret("/", frame),
        secret("/events", events),
        secret("/move-{pair:int}-{move:int}", move),
        secret("/code-{pair:int}", code),
        secret("/room.html", download),
        secret("/settings", pick, "POST"),
    ]


def _checked(settings: Settings, lobby: room_live.Lobby) -> Settings:
    """With the step's full name."""
    if not (choice := lobby.choice(settings.kata)):
        raise UsageError(f"there is no kata {settings.kata!r}.")
    return settings._replace(at=find(choice.steps, settings.at).tag) if settings.at else settings
