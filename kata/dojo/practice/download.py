"""The browser's download: a zip of a practice's files, with its history beside them.

A zip may come from anywhere. Reading one checks all of it, before anything is written.
"""

import json
import re
import stat
import unicodedata
import zlib
from collections.abc import Collection, Mapping
from datetime import datetime
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from kata.dojo.core.errors import UsageError
from kata.dojo.core.excluded import is_litter
from kata.dojo.core.tree import LARGEST, Tree, folders_above, path_fault, to_bytes, to_text
from kata.dojo.practice.saved import HISTORY, Damaged, practice_json, read_practice
from kata.dojo.practice.state import FILE, State, read_state
from kata.dojo.practice.store import MemoryStore

MOST_BYTES = 32 * 2**20  # Of a zip, and of all that is in it.
MOST_FILES = 1_000  # In a zip, and in the whole of its history.
MOST_COMMITS = 10_000  # With the undo points.
MOST_IN_ALL = 1_000_000  # Files times commits, since each commit holds a whole tree.
LONGEST_PATH = 200  # Bytes.
ENCRYPTED = 1  # Among a zip entry's flags.
NO_BYTES = re.compile("[\ud800-\udc7f\udd00-\udfff]")  # A browser's text may have half a character.


def download(store: MemoryStore) -> bytes:
    """All lies in one folder, which has the kata's name."""
    folder, packed = _first_state(store).kata, BytesIO()
    files = {**store.files, HISTORY: json.dumps(practice_json(store))}
    with ZipFile(packed, "w") as archive:
        for path, text in sorted(files.items()):
            member = ZipInfo(f"{folder}/{path}", store.now.timetuple()[:6])
            member.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(member, encoded(text), ZIP_DEFLATED)
    return packed.getvalue()


def encoded(text: str) -> bytes:
    return to_bytes(NO_BYTES.sub("\ufffd", text))


def _first_state(store: MemoryStore) -> State:
    first = store.history()[0]
    state = read_state(store.tree(first).get(FILE, ""))
    if first.kind != "start" or not state.is_a_kata or state.home:
        raise Damaged("its first commit is not the start of a kata")
    return state


def paths_fault(paths: Collection[str]) -> str | None:
    """Why one folder cannot have all these files on every system, if it cannot.

    >>> paths_fault(["kata/hands.py", "kata/Hands.py"])
    "the paths 'kata/Hands.py' and 'kata/hands.py' clash"
    """
    for path in paths:
        is_long = len(encoded(path)) > LONGEST_PATH
        if fault := "is too long" if is_long else path_fault(path):
            return f"the path {path[:LONGEST_PATH]!r} {fault}"
    folders = {f"{folder}/" for path in paths for folder in folders_above(path)}
    seen: dict[str, str] = {}
    for name in sorted([*paths, *folders]):
        if (plain := unicodedata.normalize("NFC", name).casefold().rstrip("/. ")) in seen:
            return f"the paths {seen[plain]!r} and {name!r} clash"
        seen[plain] = name
    return None


# Reading


def too_big(what: str = f"{MOST_BYTES // 2**20} MB") -> UsageError:
    return UsageError(f"it is too big: it holds over {what}.")


def unzipped(data: bytes) -> Tree:
    """The files beside the history. It may have been unzipped and zipped again."""
    try:
        with ZipFile(BytesIO(data), metadata_encoding="utf-8") as archive:
            members = _members(archive.infolist())
            # A zip may lie about a size. So no more than that is read, and the checksum then fails.
            files = {p: to_text(archive.open(m).read(m.file_size + 1)) for p, m in members.items()}
    except (BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError):
        raise UsageError("it is no zip, or a broken one. Download it again.") from None
    histories = [path for path in files if path.rpartition("/")[2] == HISTORY]
    if not histories:
        raise UsageError(f"it is no download from a practice page: it lacks {HISTORY}.")
    folder = min(histories, key=len).removesuffix(HISTORY)
    if stray := [path for path in files if not (path.startswith(folder) or is_litter(path))]:
        raise UsageError(f"the path {stray[0]!r} is outside the practice's folder.")
    return {path.removeprefix(folder): files[path] for path in files if path.startswith(folder)}


def _members(members: Collection[ZipInfo]) -> Mapping[str, ZipInfo]:
    """The files, by their paths."""
    if len(members) > MOST_FILES:
        raise too_big(f"{MOST_FILES:,} files")
    if sum(member.file_size for member in members) > MOST_BYTES:
        raise too_big()
    named = [(member.orig_filename.replace("\\", "/"), member) for member in members]
    for path, member in named:
        if fault := path_fault(path.removesuffix("/")) or _member_fault(member):
            raise UsageError(f"the path {path[:LONGEST_PATH]!r} {fault}.")
    files = [(path, member) for path, member in named if not path.endswith("/")]
    _require_to_fit([path for path, _ in files])
    return dict(files)


def _member_fault(member: ZipInfo) -> str | None:
    if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
        return "is a link, or is no plain file"
    if member.flag_bits & ENCRYPTED:
        return "needs a password"
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        return "is packed by another method than Deflate"
    return None


def _require_to_fit(paths: Collection[str]) -> None:
    if fault := paths_fault(paths):
        raise UsageError(f"{fault}.")


def read_download(files: Tree, now: datetime) -> MemoryStore:
    """The files are the work, so an edit that was made after the download is kept."""
    try:
        saved = read_practice(json.loads(files[HISTORY]))
    except (ValueError, RecursionError):
        raise Damaged(f"{HISTORY} is not JSON") from None
    records = [*saved.commits, *(point for point, _ in saved.points)]
    if len(records) > MOST_COMMITS:
        raise too_big(f"{MOST_COMMITS:,} commits and undo points")
    paths = {*files, *(path for record in records for path in record.files)}
    if len(paths) > MOST_FILES:
        raise too_big(f"{MOST_FILES:,} files")
    if len(paths) * len(records) > MOST_IN_ALL:
        raise too_big(f"{MOST_IN_ALL // len(paths):,} commits of {len(paths):,} files")
    store = saved.store(now)
    work = {
        path: text for path, text in files.items() if path in store.files or not is_litter(path)
    }
    del work[HISTORY]
    if HISTORY in store.files:  # The practice has a file of its own with that name.
        work[HISTORY] = store.files[HISTORY]
    store.files = work
    trees = [store.files, *map(store.tree, [*store.history(), *store.undo_points()])]
    for names in dict.fromkeys(map(frozenset, trees)):
        _require_to_fit(names)
    if any(len(encoded(text)) > LARGEST for text in {t for tree in trees for t in tree.values()}):
        raise too_big(f"{LARGEST // 2**20} MB in one file")
    _first_state(store)
    return store
