"""A room: the coach's settings, and each pair's moves. It runs none of their code.

All of it is used from one thread, that of the server's event loop.
"""

import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import to_bytes
from kata.dojo.practice import turns
from kata.dojo.practice.room_reports import (
    LARGEST_FILES,
    LONGEST_MESSAGE,
    LONGEST_NAME,
    MOST_FILES,
    MOST_MOVES,
    TOO_LARGE,
    Report,
    SentMove,
    Settings,
    Standing,
    clock_error,
    cut_down,
    move_json,
    read_move,
    read_settings,
    read_standing,
    size_of,
    standing_json,
    true_time,
    without_files,
)
from kata.dojo.practice.saved import Json
from kata.dojo.practice.state import FILE, State, read_state
from kata.dojo.server.database import Database

EASY_TO_TYPE = "abcdefghjkmnpqrstuvwxyz23456789"
CUT_DOWN = (
    f"A move was too large, so the coach sees only a part of it. The room keeps {MOST_FILES} files "
    f"and {LARGEST_FILES:,} bytes of each move."
)
NO_MORE_FILES = "The room has no space for more of your files. It keeps your moves without them."


class Limits(NamedTuple):
    pairs: int = 300
    moves: int = 2_000  # Of one pair.
    pair_bytes: int = 5_000_000  # Beyond this, a pair's moves are kept without their files.
    room_bytes: int = 200_000_000


LIMITS = Limits()


class Refusal(Exception):
    def __init__(self, status: HTTPStatus, why: str) -> None:
        super().__init__(why)
        self.status = status


class Pair(NamedTuple):
    """One row of the coach's page. Its times are by the server's clock."""

    number: int  # From 1, in the order of joining.
    key_hash: str
    standing: Standing = Standing()
    moves: int = 0  # How many the room has, the practice's start included.
    moved: int = 0  # When the last was made.
    size: int = 0  # Of all its moves, in bytes.
    clock_error: int = 0
    practice_toml: str = ""

    @property
    def name(self) -> str:
        return " & ".join(self.standing.names) or f"Pair {self.number}"

    @property
    def state(self) -> State:
        with suppress(UsageError):  # People may edit that file.
            return read_state(self.practice_toml)
        return State()

    def driver(self, now: float) -> str:
        driver = turns.driver(self.state, datetime.fromtimestamp(now + self.clock_error, UTC))
        return driver.name[:LONGEST_NAME] if driver else ""


class Receipt(NamedTuple):
    moves: int  # How many of the pair's moves the room has now.
    warning: str = ""


class Room:
    def __init__(self, folder: Path, limits: Limits = LIMITS) -> None:
        self.database, self._limits = Database(folder), limits
        if not self.database.get("secrets"):
            for_pairs = "".join(secrets.choice(EASY_TO_TYPE) for _ in range(12))
            self.database.set("secrets", [for_pairs, secrets.token_hex(16)])
        self.pairs_secret, self.coach_secret = map(str, self.database.get("secrets"))
        self.settings = read_settings(self.database.get("settings", {}))
        self.pairs = {pair.number: pair for pair in map(_read_pair, self.database.pairs())}
        self._numbers = {pair.key_hash: pair.number for pair in self.pairs.values()}

    def pick(self, settings: Settings) -> None:
        self.database.set("settings", settings._asdict())
        self.settings = settings

    def moves(self, pair: int, first: int = 0) -> Iterator[SentMove]:
        """From this number on. Each has its time by the server's clock."""
        return map(read_move, self.database.moves(pair, first))

    @property
    def is_full(self) -> bool:
        return len(self.pairs) >= self._limits.pairs

    def number_of(self, key: str) -> int | None:
        return self._numbers.get(_hash(key))

    def receive(self, report: Report, now: float) -> Receipt:
        """A pair's first report is its joining. Moves that the room has already are passed over."""
        if len(report.moves) > MOST_MOVES:
            why = f"A report may have {MOST_MOVES} moves."
            raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, why)
        number = self.number_of(report.key)
        known = self.pairs[number] if number else self._newcomer(report.key)
        self._require_the_same_history(known, report)
        new = report.moves[known.moves - report.first :] if report.first <= known.moves else []
        error = clock_error(report.now, now, known.clock_error if number else None)
        pair = known._replace(standing=report.standing or known.standing, clock_error=error)
        rows, warning = [], ""
        for sent in new:
            move, why = self._fitted(sent, pair)
            time = true_time(move.record.time, [error, known.clock_error], pair.moved, now)
            rows.append(move_json(move._replace(record=move.record._replace(time=time))))
            pair = pair._replace(
                moves=pair.moves + 1,
                moved=time,
                size=pair.size + size_of(move),
                practice_toml=_state_file(sent) or pair.practice_toml,
            )
            warning = why or warning
        if new:
            self._require_space(pair)
        self._keep(pair, rows)
        return Receipt(pair.moves, warning)

    def _newcomer(self, key: str) -> Pair:
        if self.is_full:
            why = f"The room is full: it takes {self._limits.pairs:,} pairs."
            raise Refusal(HTTPStatus.FORBIDDEN, why)
        return Pair(len(self.pairs) + 1, _hash(key))

    def _require_the_same_history(self, pair: Pair, report: Report) -> None:
        """A copy of a practice has its key too. Once they part, each needs a row of its own."""
        has = self.moves(pair.number, report.first) if report.first < pair.moves else ()
        for sent, kept in zip(map(cut_down, report.moves), has, strict=False):
            files = kept.record.files or sent.record.files  # It may have been kept without them.
            if (sent.record.message, sent.record.files) != (kept.record.message, files):
                raise Refusal(HTTPStatus.CONFLICT, "A copy of this practice has made other moves.")

    def _fitted(self, sent: SentMove, pair: Pair) -> tuple[SentMove, str]:
        """The move as the room keeps it, and what to tell the pair if that is less."""
        move = cut_down(sent)
        if pair.size + size_of(move) > self._limits.pair_bytes:
            return without_files(move), NO_MORE_FILES
        files = move.record.files
        return move, CUT_DOWN if files != sent.record.files or TOO_LARGE in files.values() else ""

    def _require_space(self, pair: Pair) -> None:
        _, moves, _, room_bytes = self._limits
        if pair.moves > moves:
            raise Refusal(HTTPStatus.FORBIDDEN, f"The room takes {moves:,} moves from a pair.")
        if sum(each.size for each in (self.pairs | {pair.number: pair}).values()) > room_bytes:
            raise Refusal(HTTPStatus.FORBIDDEN, f"The room is full: it keeps {room_bytes:,} bytes.")

    def _keep(self, pair: Pair, new: Sequence[Json]) -> None:
        try:
            self.database.write(pair.number, _pair_json(pair), pair.moves - len(new), new)
        except sqlite3.OperationalError as error:
            why = f"The room cannot write to its disk: {error}."
            raise Refusal(HTTPStatus.INSUFFICIENT_STORAGE, why) from None
        self.pairs[pair.number], self._numbers[pair.key_hash] = pair, pair.number

    def close(self) -> None:
        self.database.close()


def matches_secret(given: str, secret: str) -> bool:
    return secrets.compare_digest(to_bytes(given), to_bytes(secret))


def _hash(key: str) -> str:
    return sha256(key.encode()).hexdigest()


def _state_file(move: SentMove) -> str:
    return (move.record.files.get(FILE) or "")[:LONGEST_MESSAGE]


def _pair_json(pair: Pair) -> Json:
    return pair._asdict() | {"standing": standing_json(pair.standing)}


def _read_pair(table: Json) -> Pair:
    return Pair(**table)._replace(standing=read_standing(table["standing"]))
