"""The web application: the site's files, behind the routes of a room if there is one."""

import gzip
import json
import mimetypes
from collections.abc import Sequence
from functools import cache
from http import HTTPStatus
from pathlib import Path
from threading import Lock

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from kata.dojo.server.room import Refusal

# On every answer. A page's address may hold a secret, so no link may pass that on.
HEADERS = [("Referrer-Policy", "no-referrer"), ("X-Content-Type-Options", "nosniff")]
TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}
# What lies in play/ is named by its contents. A page can restart Python while the server is away.
FOR_EVER = "public, max-age=31536000, immutable"


def application(site: Path | None, routes: Sequence[BaseRoute] = ()) -> Starlette:
    for suffix, kind in TYPES.items():  # Windows may have other ideas.
        mimetypes.add_type(kind, suffix)
    files = [Mount("/", SiteFiles(directory=site, html=True))] if site else []
    handlers = {Refusal: _refuse, ClientDisconnect: _hang_up}
    return Starlette(routes=[*routes, *files], exception_handlers=handlers)


class SiteFiles(StaticFiles):
    """Each file is compressed once, since a whole room asks for the same ones at the same time."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        takes_gzip = "gzip" in Headers(scope=scope).get("Accept-Encoding", "")
        if isinstance(response, FileResponse) and takes_gzip:
            body = await run_in_threadpool(_compressed, Path(response.path))
            headers = {name: response.headers[name] for name in ("Content-Type", "ETag")}
            response = Response(body, headers=headers | {"Content-Encoding": "gzip"})
        is_fixed = Path(path).parts[:1] == ("play",)
        response.headers["Cache-Control"] = FOR_EVER if is_fixed else "no-cache"
        response.headers["Vary"] = "Accept-Encoding"
        return response


_ONE_AT_A_TIME = Lock()


def _compressed(file: Path) -> bytes:
    with _ONE_AT_A_TIME:
        return _compress(file)


@cache
def _compress(file: Path) -> bytes:
    return gzip.compress(file.read_bytes(), compresslevel=6)


async def _refuse(request: Request, refusal: Exception) -> Response:
    """As plain text to a person who has opened an address, and as JSON to a program."""
    assert isinstance(refusal, Refusal)
    if "text/html" in request.headers.get("Accept", ""):
        return PlainTextResponse(str(refusal), refusal.status)
    body = json.dumps({"error": str(refusal)})
    return Response(body, refusal.status, media_type="application/json")


async def _hang_up(request: Request, _: Exception) -> Response:
    return Response(status_code=HTTPStatus.BAD_REQUEST)
