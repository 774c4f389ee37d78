"""A real `kata serve` on the loopback address, and a simulated pair to talk to it."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from kata.dojo.practice.room_reports import Settings
from kata.dojo.server.room import Room
from tests.commands import KATA

LOOPBACK = "127.0.0.1"
# The command as it is, but that it serves a site which is built already, and may have fewer katas.
WITH_A_SITE = """
import pathlib, sys
from kata.cli.commands import serve
from kata.cli.main import main
site = pathlib.Path(sys.argv.pop(1))
serve.cached_site = lambda library: site
main()
"""


class Server:
    """With no `site`, it finds no npm."""

    def __init__(self, *words, site=None, cwd=None):
        self._words, self._site, self._cwd = [str(word) for word in words], site, cwd

    def start(self, *more):
        given = [sys.executable, "-P", "-c", WITH_A_SITE, str(self._site)]
        self._errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*(given if self._site else KATA), "serve", *self._words, *more],
            cwd=self._cwd,
            env=os.environ | {"PATH": _without_npm()},
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
        )
        self.lines = [self.process.stdout.readline() for _ in range(1 + ("--room" in self._words))]
        assert all(self.lines), self.errors()
        self.pairs, self.coach = (self.lines[at].split()[-1] for at in (0, -1))
        self.port = urlsplit(self.pairs).port
        self.url = f"http://{LOOPBACK}:{self.port}"
        return self

    def errors(self):
        self._errors.seek(0)
        return self._errors.read()

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self.start("--port", "0")

    def __exit__(self, *_):
        self.kill()
        errors = self.errors()
        self._errors.close()
        assert "Traceback" not in errors, errors


def _without_npm():
    folders = os.environ["PATH"].split(os.pathsep)
    return os.pathsep.join(each for each in folders if not shutil.which("npm", path=each))


def served(data, site=None, **settings):
    """`with served(folder, kata="slug") as room`: it has `pairs`, `coach`, `kill` and `start`."""
    if settings:
        with closing(Room(Path(data))) as room:
            room.pick(Settings(**settings))
    return Server("--room", "--host", LOOPBACK, "--data", data, site=site)


@contextmanager
def kept(data):
    """The room of a server that has ended."""
    with closing(Room(Path(data))) as room:
        yield room


def fetch(address, body=None, **headers):
    """The response, with its `body` read. What is not bytes is posted as JSON."""
    url = urlsplit(address)
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    with closing(HTTPConnection(url.netloc, timeout=30)) as connection:
        path = address.removeprefix(f"http://{url.netloc}")
        connection.request("GET" if data is None else "POST", path, data, headers)
        response = connection.getresponse()
        response.body = response.read()
    return response


class SimulatedPair:
    """It speaks the API as docs/room.md describes it."""

    def __init__(self, *names, kata="slug", clock=time.time):
        self.names, self.clock, self.key = list(names), clock, secrets.token_hex(16)
        self.moves, self.delivered = [], 0
        people = json.dumps(self.names)
        state = f'format = 1\nkata = "{kata}"\nrole = "driver"\npeople = {people}\n'
        self.move("start", kata, {"practice.toml": state})

    def move(self, kind, heading, files=None):
        phase, verdict = ("failing", "red") if kind == "red" else ("passing", "green")
        trailers = f"Kata-Move: {kind}\nKata-Verdict: {verdict}\nKata-Phase: {phase}\n"
        self.moves.append(
            {
                "message": f"{kind}: {heading}\n\n{trailers}",
                "author": {"name": self.names[0], "mail": "pair@example.org"},
                "time": int(self.clock()),
                "files": files or {},
            }
        )

    def report(self):
        moves, status = self.moves[self.delivered :][:50], {"names": self.names}
        now = self.clock()
        first = self.delivered
        return {"key": self.key, "now": now, "first": first, "moves": moves, "status": status}

    def send(self, address):
        response = fetch(f"{address}/reports", self.report())
        answer = json.loads(response.body)
        self.delivered = answer.get("moves", self.delivered)
        return response.status, answer
