"""The web application: the site's files, behind the routes of a room if there is one."""

import json
from collections.abc import Sequence
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles

from kata.dojo.server.room import Refusal


def application(site: Path | None, routes: Sequence[BaseRoute] = ()) -> Starlette:
    files = [Mount("/", StaticFiles(directory=site, html=True))] if site else []
    return Starlette(routes=[*routes, *files], exception_handlers={Refusal: _refuse})


async def _refuse(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    body = json.dumps({"error": str(refusal)})
    return Response(body, refusal.status, media_type="application/json")
