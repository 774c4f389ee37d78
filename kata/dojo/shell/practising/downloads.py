"""`join FILE.zip DIR`: a download from the browser becomes a practice. None of its code is run."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import NoReturn
from zipfile import is_zipfile

from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import Tree, to_text
from kata.dojo.core.verdict import Run
from kata.dojo.practice.download import (
    MOST_BYTES,
    encoded,
    read_download,
    too_big,
    unzipped,
)
from kata.dojo.practice.history import Entry
from kata.dojo.practice.people import introduce
from kata.dojo.practice.saved import HISTORY
from kata.dojo.practice.session import Session
from kata.dojo.practice.state import BRANCH
from kata.dojo.practice.store import MemoryStore
from kata.dojo.shell.disk import walk, write_tree
from kata.dojo.shell.library import Library
from kata.dojo.shell.practising.starting import creating, prepare_ide, require_empty
from kata.dojo.shell.store.committing import points_ref


def is_a_download(source: Path) -> bool:
    """Some browsers unzip what they download."""
    if source.is_dir():
        return (source / HISTORY).is_file() and not (source / ".git").exists()
    return source.suffix.lower() == ".zip" or (source.is_file() and is_zipfile(source))


def unpack(source: Path, root: Path, library: Library, name: str | None = None) -> None:
    require_empty(root)
    now = datetime.now(UTC).replace(microsecond=0)
    try:
        store = read_download(_in_folder(source) if source.is_dir() else _in_zip(source), now)
    except UsageError as why:
        raise UsageError(f"{source}: {why} Nothing was written.") from None
    if name:
        Session(store, lambda *_: Run(), _no_recording, now).do(partial(introduce, name=name))
    with creating(root, library, remote=None) as repository:
        commands = _fast_import(store, points_ref(repository))
        repository.git.raw("fast-import", "--quiet", stdin=b"".join(commands))
        repository.git("read-tree", "HEAD")
        repository.remember(**store.recall())
        # A checkout would run the filters that the zip's .gitattributes names.
        write_tree(repository.root, {p: to_text(encoded(t)) for p, t in store.files.items()})
        prepare_ide(repository.root)


def _no_recording(_: str) -> NoReturn:
    raise UsageError("the recording is not needed.")


def _in_zip(file: Path) -> Tree:
    if not file.is_file():
        raise UsageError("there is no such file.")
    if file.stat().st_size > MOST_BYTES:
        raise too_big()
    return unzipped(file.read_bytes())


def _in_folder(folder: Path) -> Tree:
    files = {path: folder / path for path in (HISTORY, *walk(folder))}
    if links := [path for path, file in files.items() if file.is_symlink()]:
        raise UsageError(f"the path {links[0]!r} is a link.")
    if sum(file.stat().st_size for file in files.values()) > MOST_BYTES:
        raise too_big()
    return {path: to_text(file.read_bytes()) for path, file in files.items()}


def _fast_import(store: MemoryStore, points: str) -> Iterator[bytes]:
    """What `git fast-import` reads. A mark is a number for a commit, or for a file's text."""
    history, marks = store.history(), count(1)
    commits = [next(marks) for _ in history]
    entries = [*history, *store.undo_points()]
    texts = dict.fromkeys(text for entry in entries for text in store.tree(entry).values())
    blobs = dict(zip(texts, marks, strict=False))

    def commit(ref: str, mark: int, entry: Entry, parents: str = "") -> bytes:
        who = f"{entry.author} <{entry.mail}> {entry.time} +0000"
        files = "".join(f"M 644 :{blobs[t]} {path}\n" for path, t in store.tree(entry).items())
        head = encoded(f"commit {ref}\nmark :{mark}\ncommitter {who}\n")
        return head + _data(entry.text) + encoded(f"{parents}deleteall\n{files}")

    for text, mark in blobs.items():
        yield f"blob\nmark :{mark}\n".encode() + _data(text)
    for entry, mark in zip(history, commits, strict=True):
        yield commit(f"refs/heads/{BRANCH}", mark, entry)
    for point in store.undo_points():
        yield commit(points, next(marks), point, f"merge :{commits[store.tip(point)]}\n")


def _data(text: str) -> bytes:
    return b"data %d\n%b\n" % (len(data := encoded(text)), data)
