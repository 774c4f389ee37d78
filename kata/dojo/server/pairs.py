"""The pairs' routes: the address that they open, the coach's settings, and their reports."""

import json
import time
from http import HTTPStatus
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from kata.dojo.core.errors import UsageError
from kata.dojo.pages.render import render
from kata.dojo.practice.room_reports import LARGEST_REPORT, Report, read_report
from kata.dojo.server.room import Refusal, Room, matches_secret

BURST, RATE = 60, 10  # A pair may send so many reports at once, and then so many each second.


class RateLimit:
    """A token bucket for each pair."""

    def __init__(self) -> None:
        self._buckets: dict[int, tuple[float, float]] = {}

    def allows(self, pair: int, now: float) -> bool:
        tokens, then = self._buckets.get(pair, (BURST, now))
        tokens = min(tokens + (now - then) * RATE, BURST)
        self._buckets[pair] = tokens - 1 if tokens >= 1 else tokens, now
        return tokens >= 1


def routes(room: Room, has_a_site: bool) -> list[BaseRoute]:
    rate = RateLimit()

    def require_the_secret(request: Request) -> None:
        if not matches_secret(request.path_params["secret"], room.pairs_secret):
            why = "There is no room at this address. Ask the coach for the right one."
            raise Refusal(HTTPStatus.NOT_FOUND, why)

    async def door(request: Request) -> Response:
        require_the_secret(request)
        if has_a_site and (kata := room.settings.kata):
            return RedirectResponse(f"/{quote(kata)}/play.html?room={room.pairs_secret}")
        return HTMLResponse(render("waiting.html", kata=room.settings.kata, address=request.url))

    async def settings(request: Request) -> Response:
        require_the_secret(request)
        return JSONResponse(room.settings._asdict() | {"full": room.is_full})

    async def reports(request: Request) -> Response:
        require_the_secret(request)
        report = _parsed(await _body(request))
        pair = room.number_of(report.key)
        if pair and not rate.allows(pair, time.monotonic()):
            why = f"The room takes {RATE} reports a second from a pair."
            raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, why)
        return JSONResponse(room.receive(report, time.time())._asdict())

    return [
        Route("/room/{secret}", door),
        Route("/room/{secret}/settings", settings),
        Route("/room/{secret}/reports", reports, methods=["POST"]),
    ]


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_REPORT:
            why = f"A report may have {LARGEST_REPORT:,} bytes."
            raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, why)
    return bytes(body)


def _parsed(body: bytes) -> Report:
    try:
        return read_report(json.loads(body))
    except (ValueError, RecursionError, UsageError) as fault:
        raise Refusal(HTTPStatus.BAD_REQUEST, f"The room cannot read this: {fault}") from None
