"""A room's data in SQLite: a few named values, the pairs, and their moves, each as JSON."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from kata.dojo.core.errors import UsageError

FILE = "room.sqlite"
VERSION = 1
SCHEMA = f"""
    BEGIN;
    CREATE TABLE room (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE pairs (number INTEGER PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE moves (pair INTEGER, number INTEGER, value TEXT, PRIMARY KEY (pair, number));
    PRAGMA user_version = {VERSION};
    COMMIT;
"""


class Database:
    """One process holds it at a time. What a method has written outlives a kill."""

    def __init__(self, folder: Path) -> None:
        if not folder.exists():
            folder.mkdir(mode=0o700, parents=True)
            (folder / ".gitignore").write_text("*\n", encoding="utf-8")
        if not (file := folder / FILE).exists():
            file.touch(mode=0o600)  # It holds the secrets. SQLite gives its log the same mode.
        try:
            self._sql = sqlite3.connect(file, timeout=1)
            self._prepare(file)
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise UsageError(
                    f"another room is open on {folder}. End it, or name another folder with --data."
                ) from None
            raise UsageError(f"{file} cannot be used as a room's database: {error}.") from None

    def _prepare(self, file: Path) -> None:
        self._sql.execute("PRAGMA locking_mode = EXCLUSIVE")
        (version,) = self._sql.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            self.close()
            raise UsageError(
                f"{file} is in format {version}, and this kata-dojo reads up to {VERSION}. "
                "Upgrade it, or name another folder with --data."
            )
        if not version:
            self._sql.executescript(SCHEMA)
        self._sql.execute("PRAGMA journal_mode = WAL")
        self._sql.execute("PRAGMA synchronous = NORMAL")

    def close(self) -> None:
        self._sql.close()

    def get(self, name: str, default: Any = None) -> Any:
        row = self._sql.execute("SELECT value FROM room WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else default

    def set(self, name: str, value: object) -> None:
        with self._sql:
            self._sql.execute("REPLACE INTO room VALUES (?, ?)", [name, json.dumps(value)])

    def pairs(self) -> Iterator[Any]:
        rows = self._sql.execute("SELECT value FROM pairs ORDER BY number")
        return (json.loads(value) for (value,) in rows.fetchall())

    def moves(self, pair: int, first: int) -> Iterator[Any]:
        query = "SELECT value FROM moves WHERE pair = ? AND number >= ? ORDER BY number"
        rows = self._sql.execute(query, [pair, first])
        return (json.loads(value) for (value,) in rows.fetchall())

    def write(self, number: int, pair: object, first: int, moves: Sequence[object]) -> None:
        """A pair and its new moves: all of that, or nothing."""
        rows = [(number, at, json.dumps(move)) for at, move in enumerate(moves, first)]
        with self._sql:
            self._sql.execute("REPLACE INTO pairs VALUES (?, ?)", [number, json.dumps(pair)])
            self._sql.executemany("INSERT INTO moves VALUES (?, ?, ?)", rows)
