"""A terminal's side of a room: the moves that wait on disk, and the process that sends them.

A command only writes to the outbox and starts a sender, so it never waits for the room. The sender
ends when the room has all the moves. An outbox lies in git's own folder, where no commit takes it.
"""

import json
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from hashlib import sha256
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from kata.dojo.core.errors import UsageError
from kata.dojo.core.verdict import Run, Trouble
from kata.dojo.practice.events import Event, RoomNews
from kata.dojo.practice.history import Entry
from kata.dojo.practice.room_reports import (
    Report,
    SentMove,
    Settings,
    Standing,
    batch,
    new_moves,
    read_report,
    read_settings,
    report_json,
    standing_of,
)
from kata.dojo.practice.saved import Json
from kata.dojo.practice.session import Session
from kata.dojo.practice.state import State
from kata.dojo.practice.status import latest_findings, status
from kata.dojo.shell import system
from kata.dojo.shell.disk import write_whole
from kata.dojo.shell.store.repository import Repository, since_the_start
from kata.dojo.worker.processes import own_group

JOINING, SENDING = 2, 10  # Seconds to wait for an answer.
PAUSE = 2  # Seconds between tries.
PATIENCE = 12 * 60 * 60  # Seconds. After that, the next command starts a new sender.
LONGEST_ANSWER = 100_000
ANSWERS = {"settings": {"kata", "full"}, "reports": {"moves", "warning"}}  # Keys, for each route.
AWAY = "The room does not answer. Your moves wait here, and go by themselves when it is back."


class RoomUnreachable(Exception):
    """A later try may get one."""


class KeyIsTaken(Exception):
    """A copy of the practice has gone another way, under the same key."""


def room_address(text: str) -> str:
    """From the pairs' address, or from that of the practice page which it opens.

    >>> room_address("10.0.0.5:8000/room/abc/"), room_address("http://a/slug/play.html?room=abc")
    ('http://10.0.0.5:8000/room/abc', 'http://a/room/abc')
    """
    with suppress(ValueError):
        url = urlsplit(text.strip() if "://" in text else f"http://{text.strip()}")
        in_the_query = (f"/room/{secret}" for secret in parse_qs(url.query).get("room", []))
        path = next(in_the_query, url.path.rstrip("/"))
        address = f"{url.scheme}://{url.netloc}{path}"
        if re.fullmatch(r"https?://[\w.:\[\]-]+/room/\w+", address, re.ASCII) and url.port != 0:
            return address
    raise UsageError(
        "--room takes the coach's `Pairs:` address, as in http://HOST:PORT/room/SECRET"
    )


def _ask(address: str, route: str, seconds: float, body: Json | None = None) -> Json:
    """Straight to the room: `http.client` uses no proxy, and follows no redirect."""
    url = urlsplit(f"{address}/{route}")
    connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
    try:
        with closing(connect(url.netloc, timeout=seconds)) as connection:
            if body is None:
                connection.request("GET", url.path)
            else:
                headers = {"Content-Type": "application/json"}
                connection.request("POST", url.path, json.dumps(body).encode(), headers)
            response = connection.getresponse()
            text = response.read(LONGEST_ANSWER)
    except (OSError, HTTPException, UnicodeError):
        raise RoomUnreachable from None
    if response.status == HTTPStatus.TOO_MANY_REQUESTS or response.status >= 500:
        raise RoomUnreachable
    if response.status == HTTPStatus.CONFLICT and body:
        raise KeyIsTaken
    with suppress(ValueError, TypeError, KeyError):
        answer = dict(json.loads(text))
        if response.status == HTTPStatus.OK and answer.keys() >= ANSWERS[route]:
            return answer
        raise UsageError(f"the room refuses: {answer['error']}")
    raise UsageError(f"what answers at {url.netloc} is not a room. Ask the coach for the address.")


def coachs_settings(address: str) -> Settings | None:
    """For a pair that is about to join. None if the room does not answer at once."""
    with suppress(RoomUnreachable):
        answer = _ask(address, "settings", JOINING)
        if answer["full"]:
            raise UsageError("the room is full. Tell the coach, or leave out --room.")
        return read_settings(answer)
    return None


class Queue(NamedTuple):
    """All that a practice has for its room, sent or not."""

    address: str
    key: str
    moves: Sequence[SentMove] = ()
    standing: Standing | None = None


class Outbox:
    """Commands write the queue. The sender writes the receipt, any new key and any news."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._queue, self._receipt = folder / "queue.json", folder / "receipt.json"
        self._news, self._lock = folder / "news.txt", folder / "lock"
        self._new_key = folder / "key.txt"

    @classmethod
    def of(cls, rooms: Path, start: Entry) -> "Outbox":
        """Each practice has its own, since one repository may have several in turn."""
        return cls(rooms / sha256(ascii((start.time, start.text)).encode()).hexdigest()[:16])

    def create(self, address: str) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.write(Queue(address, secrets.token_hex(16)))

    def exists(self) -> bool:
        return self._queue.exists()

    def read(self) -> Queue:
        table = json.loads(self._queue.read_bytes())
        key, _, _, moves, standing = read_report(table)
        if self._new_key.exists():
            key = self._new_key.read_text(encoding="utf-8")
        return Queue(table["address"], key, moves, standing)

    def write(self, queue: Queue) -> None:
        report = Report(queue.key, 0, 0, queue.moves, queue.standing)
        write_whole(self._queue, json.dumps({"address": queue.address} | report_json(report)))

    def delivered(self) -> int:
        """How many moves the room had when it last answered."""
        with suppress(OSError, ValueError):
            return int(self._receipt.read_bytes())
        return 0

    def has_more(self) -> bool:
        return self.exists() and self.delivered() < len(self.read().moves)

    def start_a_sender(self) -> None:
        """It outlives this command and its terminal."""
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(self.folder)],
            cwd=self.folder.anchor,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **own_group(),
        )

    def send(self) -> None:
        """One sender works at a time. It looks again at the end, for a command's latest move."""
        deadline = time.time() + PATIENCE
        while self.has_more() and time.time() < deadline:
            with system.lock(self._lock, waits=False) as is_ours:
                if not is_ours:
                    return
                self._send_until(deadline)

    def _send_until(self, deadline: float) -> None:
        """Even a refusal may pass, as when a network's login page answers in the room's place."""
        told = None
        while self.has_more() and time.time() < deadline:
            try:
                news, pause = self._send_some(), 0
            except RoomUnreachable:
                news, pause = AWAY, PAUSE
            except KeyIsTaken:
                self._receipt.unlink(missing_ok=True)
                write_whole(self._new_key, secrets.token_hex(16))
                news, pause = "", PAUSE
            except UsageError as refusal:
                news, pause = f"Your moves wait here, since {refusal}", 3 * PAUSE
            if news != told and self.exists():
                write_whole(self._news, told := news)
            time.sleep(pause)

    def _send_some(self) -> str:
        address, key, moves, standing = self.read()
        _ask(address, "settings", SENDING)  # On another network, a stranger may have the address.
        first = self.delivered()
        report = Report(key, time.time(), first, batch(moves[first:]), standing)
        receipt = _ask(address, "reports", SENDING, report_json(report))
        write_whole(self._receipt, str(receipt["moves"]))
        return str(receipt["warning"])

    def take_news(self) -> str:
        with suppress(OSError):
            news = self._news.read_text(encoding="utf-8")
            self._news.unlink()
            return news
        return ""


# A practice joins a room, and after each command queues its new commits for it


def join_room(repository: Repository, address: str) -> None:
    Outbox.of(repository.rooms, since_the_start(repository.git)[0]).create(address)


def report(
    repository: Repository, state: State, afresh: Callable[[], Session], events: Sequence[Event]
) -> None:
    """The practice's own branch is read, since `done` has left that by now."""
    history = since_the_start(repository.git, state.branch or "HEAD")
    if not (outbox := Outbox.of(repository.rooms, history[0])).exists():
        return
    queue = outbox.read()
    new = list(
        new_moves(
            history, lambda each: repository.tree(each.git_tree), queue.moves, state.is_a_kata
        )
    )
    if new:
        standing = _standing(afresh, events, queue.standing or Standing())
        outbox.write(queue._replace(moves=[*queue.moves, *new], standing=standing))
    if outbox.delivered() < len(queue.moves) + len(new):
        outbox.start_a_sender()


def _standing(afresh: Callable[[], Session], events: Sequence[Event], known: Standing) -> Standing:
    """It runs nothing: what the command has not found out stays as it was."""
    with suppress(UsageError):
        situation = afresh().situation
        names = [each.name for each in situation.state.people or [situation.author]]
        runs = [each for each in events if isinstance(each, Run)]
        if not runs and "Asked" in situation.history[-1].facts:  # No verdict is told before a test.
            runs = [Run(trouble=Trouble.NO_TESTS)]
        if runs:
            return standing_of(names, status(situation, runs[-1], latest_findings(events, None)))
        is_the_same_step = known.step == situation.state.step
        return known._replace(names=names) if is_the_same_step else Standing(names)
    return known


def news(repository: Repository) -> list[RoomNews]:
    """What the senders have to tell. Each piece is told once."""
    told = (Outbox(folder).take_news() for folder in repository.rooms.iterdir())
    return [RoomNews(text) for text in told if text]


if __name__ == "__main__":
    Outbox(Path(sys.argv[1])).send()
