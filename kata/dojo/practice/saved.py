"""A practice outside git: a commit as a record, and a whole practice as one saved text.

The browser keeps that text, a download holds the same JSON, and a room is sent the records. All of
them may come from anywhere, so reading checks every value. docs/formats.md describes the JSON.
"""

import json
import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple, cast

from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import Opaque, Tree, changed, path_fault
from kata.dojo.practice.history import Entry, committed
from kata.dojo.practice.situation import Notes
from kata.dojo.practice.state import Person
from kata.dojo.practice.store import MemoryStore, Store

FORMAT = 1
HISTORY = "kata-history.json"  # In a download.
LAST_TIME = 2**32 - 1  # Git takes no later one on every system.
NOT_IN_A_NAME = re.compile("[<>\n\0]")
MOST_HINTS = 1_000_000
# Only these notes travel. The others name folders and programs of one machine.
NOTES: dict[str, Any] = {
    "me": str | None,
    "hints_for": str,
    "hints_given": int,
    "hints_unreported": int,
    "leap": str,
    "weak": str,
    "impurities_told": list,
}

Changes = Mapping[str, str | None]  # Each file's new text, or None if it was deleted.
Json = dict[str, Any]


class Record(NamedTuple):
    """A commit, with the files that it changed. The first of a practice has all of them."""

    message: str  # With its trailers.
    author: Person
    time: int  # Seconds since 1970.
    files: Changes

    @property
    def entry(self) -> Entry:
        return committed(self.message, self.author, self.time)


def changes(before: Tree, after: Tree) -> Changes:
    """Without the files that are not read, and those whose path not every system can have.

    >>> changes({"a": "1", "b": "2"}, {"b": "2", "c": "3", "why?": "4"})
    {'a': None, 'c': '3'}
    """
    files = {path: after.get(path) for path in changed(before, after) if not path_fault(path)}
    return {path: None if isinstance(text, Opaque) else text for path, text in files.items()}


def applied(tree: Tree, files: Changes) -> dict[str, str]:
    """
    >>> applied({"a": "1", "b": "2"}, {"a": None, "c": "3"})
    {'b': '2', 'c': '3'}
    """
    return {path: text for path, text in {**tree, **files}.items() if text is not None}


def records(store: Store, first: int = 0) -> Iterator[Record]:
    """The commits from this number on. The practice's start is number 0."""
    history = store.history()
    before = store.tree(history[first - 1]) if 0 < first <= len(history) else {}
    for entry in history[first:]:
        yield record_of(entry, changes(before, tree := store.tree(entry)))
        before = tree


def record_of(entry: Entry, files: Changes) -> Record:
    return Record(entry.text, Person(entry.author, entry.mail), entry.time, files)


def store_of(commits: Iterable[Record], now: datetime) -> MemoryStore:
    """A practice with these commits, and with the last one's files."""
    store = MemoryStore(now)
    for record in commits:
        store.files = applied(store.files, record.files)
        store.add_commit(record.entry, store.files)
    return store


# To JSON


def record_json(record: Record) -> Json:
    return record._asdict() | {"author": record.author._asdict(), "files": dict(record.files)}


def practice_json(store: MemoryStore) -> Json:
    trees = [store.tree(entry) for entry in store.history()]

    def point_json(point: Entry) -> Json:
        files = changes(trees[store.tip(point)], store.tree(point))
        return record_json(record_of(point, files)) | {"tip": store.tip(point)}

    return {
        "format": FORMAT,
        "commits": [record_json(record) for record in records(store)],
        "points": [point_json(point) for point in store.undo_points()],
        "notes": {key: value for key, value in store.recall().items() if key in NOTES},
        "work": changes(trees[-1], store.files),
    }


# From JSON


class Damaged(UsageError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"this practice is damaged: {cause}.")


def read_record(value: object) -> Record:
    message, author = _field(value, "message", str), _field(value, "author", dict)
    name, mail = _field(author, "name", str), _field(author, "mail", str)
    if "\0" in message or NOT_IN_A_NAME.search(name + mail):
        raise Damaged("a commit's message or author has a character that git does not allow")
    time = _number(value, "time", LAST_TIME)
    return Record(message, Person(name, mail), time, _changes(value, "files"))


class Saved(NamedTuple):
    """A whole practice, as it was read."""

    commits: Sequence[Record]
    points: Sequence[tuple[Record, int]]  # Each with its tip, from which its files differ.
    notes: Notes
    work: Changes

    def store(self, now: datetime) -> MemoryStore:
        store = store_of(self.commits, now)
        trees = [store.tree(entry) for entry in store.history()]
        for point, tip in self.points:
            store.add_point(point.entry, applied(trees[tip], point.files), tip)
        store.remember(**self.notes)
        store.files = applied(store.files, self.work)
        return store


def read_practice(value: object) -> Saved:
    if (version := _field(value, "format", int)) > FORMAT:
        raise UsageError(
            f"this practice was saved by a newer kata-dojo, in format {version}. "
            f"This one reads up to format {FORMAT}. Use the newer one."
        )
    if not (commits := [read_record(each) for each in _field(value, "commits", list)]):
        raise Damaged("it has no commit")
    points = [
        (read_record(each), _number(each, "tip", len(commits) - 1))
        for each in _field(value, "points", list)
    ]
    return Saved(commits, points, _notes(_field(value, "notes", dict)), _changes(value, "work"))


def _field(table: object, key: str, kind: Any) -> Any:
    value = table.get(key, ...) if isinstance(table, dict) else ...
    if isinstance(value, bool) or not isinstance(value, kind):
        raise Damaged(f"`{key}` is missing or has a bad type")
    return value


def _number(table: object, key: str, largest: int) -> int:
    if not 0 <= (number := _field(table, key, int)) <= largest:
        raise Damaged(f"`{key}` is not between 0 and {largest}")
    return int(number)


def _changes(table: object, key: str) -> Changes:
    files = _field(table, key, dict)
    for path in files:
        if fault := path_fault(path):
            raise Damaged(f"the path {path[:200]!r} {fault}")
    return {path: _field(files, path, str | None) for path in files}


def _notes(table: Json) -> Notes:
    notes = {key: _field(table, key, kind) for key, kind in NOTES.items() if key in table}
    if not all(isinstance(each, str) for each in notes.get("impurities_told", ())):
        raise Damaged("`impurities_told` has a bad type")
    for key in notes.keys() & {"hints_given", "hints_unreported"}:
        _number(notes, key, MOST_HINTS)
    return cast(Notes, notes)


# As text for a browser's storage. Most commits repeat a file, so the JSON shrinks a great deal.


def save(store: MemoryStore) -> str:
    return b64encode(zlib.compress(json.dumps(practice_json(store)).encode())).decode()


def load(text: str, now: datetime) -> MemoryStore:
    try:
        value = json.loads(zlib.decompress(b64decode(text)))
    except (ValueError, zlib.error):
        raise Damaged("what was saved cannot be read") from None
    return read_practice(value).store(now)
