"""Keeping wrong code from doing harm: a mutant, a varied input or an old commit.

It may write only in its own folders, and connect only where the unchanged suite connected. Two
layers see to that. Python's audit events work on every system, and tell what was tried. Landlock
holds compiled code and child programs too. Without Landlock, the first layer does more: see
`Confinement.stand_in_for_landlock`.

This guards against mistakes. It is no sandbox for hostile code.
"""

import errno
import glob
import re
import shutil
import sys
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial, wraps
from pathlib import Path
from typing import Any

from . import landlock
from .orders import CONNECT, START, WRITE, Rules
from .unpatched import Note, event_log, lies_in, os, read_bytes, to_json

DEVICES = [f"/dev/{name}" for name in ("null", "zero", "full", "tty", "ptmx", "pts", "urandom")]
SHARED_MEMORY = "/dev/shm"  # multiprocessing makes its locks there, in C.
SHARED_VALUES = f"{SHARED_MEMORY}/pym-"  # It makes these in Python, and removes them at once.
WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
FREE_PORTS = 32768  # The system hands out ports from here on to whoever asks for any.
ANY_PORT, OWN_SOCKET = "*", "a socket of its own"

# For each audit event that changes a file: which arguments are a path, and its folder's descriptor.
CHANGES_A_NAME = {
    "os.remove": [(0, 1)],
    "os.rmdir": [(0, 1)],
    "os.rename": [(0, 2), (1, 3)],
    "os.symlink": [(1, 2)],
    "os.link": [(1, 3)],
}
CHANGES_A_FILE: dict[str, list[tuple[int, int | None]]] = {  # These follow a link.
    "os.chflags": [(0, None)],
    "os.chmod": [(0, 2)],
    "os.chown": [(0, 3)],
    "os.link": [(0, 2)],
    "os.removexattr": [(0, None)],
    "os.setxattr": [(0, None)],
    "os.truncate": [(0, None)],
    "os.utime": [(0, 3)],
    "shutil.rmtree": [(0, None)],
}
CHANGES = {*CHANGES_A_NAME, *CHANGES_A_FILE}
UNSEEN_BY_LANDLOCK = {"chgrp", "chmod", "chown", "touch"}  # They change a file's mode or dates.
WORD = re.compile(r"[^\s'\"`=,;:|&<>()]+")
DENIED = re.compile("(?i).*permission denied.*")
DATABASE_DENIED = re.compile("readonly database|unable to open database")

# Audit hooks that must hear of an action even if it is then refused.
listeners: list[Callable[[str, tuple[Any, ...]], None]] = []

# Where there is no Landlock, each Python that a test starts runs this first.
SITE_CUSTOMIZE = """\
import importlib, sys
sys.modules["_dojo"] = type(sys)("_dojo")
sys.modules["_dojo"].__path__ = [{worker!r}]
importlib.import_module("_dojo.confinement").confine_a_child({folder!r}, {rules!r})
"""


def confine(rules: Rules, scratch: str, note: Note) -> "Confinement":
    confinement = Confinement(rules, note)
    logs = [os.path.join(scratch, name) for name in ("events", "output", "report")]
    allowed = [*rules.own, *logs, *DEVICES, SHARED_MEMORY, *map(_for_the_kernel, rules.writable)]
    if not landlock.write_only_in(allowed):
        confinement.stand_in_for_landlock()
        _confine_child_pythons(rules, scratch)
    confinement.writable += logs
    sys.addaudithook(confinement.hear)
    return confinement


def _for_the_kernel(path: str) -> str:
    """A rule needs a path that exists, and a database needs room for its journal."""
    if os.path.isfile(path) and read_bytes(path, most=15) == b"SQLite format 3":
        return os.path.dirname(path)
    return path if os.path.exists(path) else _for_the_kernel(os.path.dirname(path))


def _confine_child_pythons(rules: Rules, scratch: str) -> None:
    os.makedirs(folder := os.path.join(scratch, "site"), exist_ok=True)
    worker = os.path.dirname(__file__)
    text = SITE_CUSTOMIZE.format(worker=worker, folder=folder, rules=to_json(rules))
    Path(folder, "sitecustomize.py").write_text(text, "utf-8")
    paths = filter(None, [folder, os.environ.get("PYTHONPATH")])
    os.environ["PYTHONPATH"] = os.pathsep.join(paths)


def confine_a_child(folder: str, rules: str) -> None:
    """Then it goes on to the sitecustomize.py that ours has hidden, if there is one."""
    import json

    note = event_log(os.path.join(os.path.dirname(folder), "events"))
    confinement = Confinement(Rules(*json.loads(rules)), note)
    confinement.stand_in_for_landlock()
    sys.addaudithook(confinement.hear)
    sys.path.remove(folder)
    ours = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError:
        sys.modules["sitecustomize"] = ours


class Confinement:
    """It hears of an action just before it is done, and refuses it with a PermissionError.

    An action that must fail anyway is left to fail, since a test may expect that very error.
    """

    def __init__(self, rules: Rules, note: Note) -> None:
        self.note, self.own = note, rules.own
        self.writable = [*rules.writable, *DEVICES]
        self.allowed = None if rules.allowed is None else set(map(tuple, rules.allowed))
        self.attempts: set[tuple[str, str]] = set()
        self.databases: set[str] = set()  # Those that it has opened, and may only read.
        self.sockets: weakref.WeakSet[Any] = weakref.WeakSet()  # Those that it has bound.
        self.has_landlock = True
        self.is_offline = self.may_have_a_server = False
        self.handlers: dict[str, Callable[..., None]] = {
            **{event: partial(self.on_change, event) for event in CHANGES},
            "open": self.on_open,
            "os.mkdir": self.on_mkdir,
            "sqlite3.connect": self.on_database,
            "socket.bind": self.on_bind,
            "socket.getaddrinfo": self.on_lookup,
            **dict.fromkeys(("socket.connect", "socket.sendto", "socket.sendmsg"), self.on_connect),
            "subprocess.Popen": lambda _, words, folder, env: self.on_start(words, folder),
            "os.system": self.on_start,
            "os.startfile": lambda path, _: self.on_start([path]),
            "os.spawn": lambda _, path, words, env: self.on_start([path, *words[1:]]),
            **dict.fromkeys(("os.exec", "os.posix_spawn"), self.on_exec),
        }

    def begin(self, is_offline: bool) -> None:
        """At the start of a run. What the worker's imports tried counts for each of its runs."""
        for attempt in sorted(self.attempts):
            self.note("attempt", attempt)
        if is_offline:
            self.is_offline = True
            landlock.connect_nowhere()

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        for listener in listeners:
            listener(event, arguments)
        if event in self.handlers:
            self.handlers[event](*arguments)

    def tell(self, kind: str, what: str) -> None:
        if (kind, what) not in self.attempts:
            self.attempts.add((kind, what))
            self.note("attempt", (kind, what))

    def require(self, kind: str, what: str) -> None:
        """It may do this only if the unchanged suite did."""
        if self.allowed is None:
            self.tell(kind, what)
        elif (kind, what) not in self.allowed:
            self.tell(kind, what)
            why = "kata stopped this, since the tests do not do it on your own code"
            raise PermissionError(errno.EACCES, why, what)

    # Files

    def may_write(self, path: str) -> bool:
        """Its own folders must stay where they are."""
        is_own = any(path.startswith(folder + os.sep) for folder in self.own)
        is_allowed = any(lies_in(path, each) for each in self.writable)
        return is_own or is_allowed or path.startswith(SHARED_VALUES)

    def require_writable(self, path: str) -> None:
        if not self.may_write(path):
            self.tell(WRITE, path)
            why = "kata runs this code in a copy, and lets it write nowhere else"
            raise PermissionError(errno.EACCES, why, path)

    def on_open(self, path: Any, _mode: object, flags: int) -> None:
        if flags & WRITING and not isinstance(path, int) and not _is_a_stream(path):
            real = _real(path)
            is_a_file = os.path.exists(real) and not os.path.isdir(real)
            if is_a_file or (
                flags & os.O_CREAT and _can_be_made(real) and not os.path.exists(path)
            ):
                self.require_writable(real)

    def on_mkdir(self, path: Any, _mode: object, folder: int) -> None:
        if _can_be_made(name := _name(path, folder)):
            self.require_writable(name)

    def on_change(self, event: str, *arguments: Any) -> None:
        if event == "os.truncate" and isinstance(arguments[0], int):
            return  # It was opened for writing, and may have no name.
        for path, folder in CHANGES_A_NAME.get(event, ()):
            name = _name(arguments[path], arguments[folder])
            is_needed = path == 0  # The first name must be there. The second is made.
            if not (os.path.lexists(name) or (_can_be_made(name) and not is_needed)):
                return
            self.require_writable(name)
        for path, folder_if_any in CHANGES_A_FILE.get(event, ()):
            file = _real(arguments[path], folder_if_any and arguments[folder_if_any])
            if os.path.exists(file) and file not in self.own:
                self.require_writable(file)

    def on_database(self, name: Any) -> None:
        """SQLite opens its files in C. If it may not write to one, it opens that to be read."""
        path, is_read_only = _database(name)
        if path and not self.may_write(path):
            self.databases.add(path)
            if not (self.has_landlock or is_read_only):
                self.require_writable(path)

    def explain(self, failure: str) -> None:
        """Landlock refuses in silence, so what compiled code tried is read from the failure."""
        named = (word for line in DENIED.findall(failure) for word in WORD.findall(line))
        paths = {_real(word.strip("‘’")) for word in named if "/" in word}  # noqa: RUF001
        for path in sorted(paths | self.databases if DATABASE_DENIED.search(failure) else paths):
            is_a_program = os.path.isfile(path) and os.access(path, os.X_OK)
            if not (self.may_write(path) or is_a_program):
                self.tell(WRITE, path)

    # The network

    def on_bind(self, socket: Any, address: Any) -> None:
        if isinstance(address, tuple):
            self.may_have_a_server = True
            with suppress(TypeError):
                self.sockets.add(socket)
        elif _is_a_file(address):
            self.require_writable(_name(address))

    def on_lookup(self, host: Any, port: Any, *_: object) -> None:
        """A host's name may stand for another address in every run."""
        name = f"{host.decode() if isinstance(host, bytes) else host} port {port}"
        if host and self.allowed is None:
            self.tell("look up", name)
        elif self.allowed and ("look up", name) in self.allowed:
            self.allowed.add((CONNECT, f"any host port {port}"))

    def on_connect(self, _socket: object, address: Any) -> None:
        if not isinstance(address, tuple):
            if address and not (_is_a_file(address) and self.may_write(_real(address))):
                self.require(CONNECT, _real(address) if _is_a_file(address) else repr(address))
            return
        host, port = address[:2]
        if _is_loopback(host) and port in self.own_ports():
            if self.is_offline or self.allowed is None:
                self.require(CONNECT, OWN_SOCKET)
        elif self.may_have_a_server and _is_loopback(host) and port >= FREE_PORTS:
            self.require(CONNECT, f"{host} port {ANY_PORT}")
        elif (CONNECT, f"any host port {port}") not in (self.allowed or ()):
            self.require(CONNECT, f"{host} port {port}")

    def own_ports(self) -> Iterator[int]:
        for socket in list(self.sockets):
            with suppress(OSError):
                yield socket.getsockname()[1]

    # Programs

    def on_exec(self, path: Any, words: Sequence[Any], _env: object) -> None:
        self.on_start([path, *words[1:]])

    def on_start(self, command: Any, folder: Any = None) -> None:
        """Unless Landlock holds it, a program and each outside path for it must be known."""
        self.may_have_a_server = True
        parts = [command] if isinstance(command, str | bytes) else command
        words = [word for text in map(os.fsdecode, parts) for word in (text, *WORD.findall(text))]
        if self.has_landlock and UNSEEN_BY_LANDLOCK.isdisjoint(map(os.path.basename, words)):
            return
        folder = _real(folder or os.curdir)
        programs = {_real(found) for found in map(shutil.which, words) if found}
        for name in sorted({*programs, folder, *_paths_among(words, folder)}):
            if not (self.may_write(name) or name in self.own):
                self.require(START, name)

    def stand_in_for_landlock(self) -> None:
        """Close the two gaps in the audit events: a folder's descriptor, and SQLite."""
        self.has_landlock = False
        self.check_opening_by_descriptor()
        with suppress(ImportError):
            import sqlite3.dbapi2

            checked = partial(self.open_database, sqlite3.connect)
            for module in sqlite3, sqlite3.dbapi2:
                vars(module)["connect"] = wraps(sqlite3.connect)(checked)

    def check_opening_by_descriptor(self) -> None:
        @wraps(os.open)
        def checked(path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> int:
            if dir_fd is not None and flags & WRITING:
                self.require_writable(_real(path, dir_fd))
            return os.open(path, flags, mode, dir_fd=dir_fd)

        replace_in_os("open", checked)

    def open_database(self, connect: Any, database: Any, *more: Any, **named: Any) -> Any:
        path, is_read_only = _database(database)
        if path and not (is_read_only or self.may_write(path)):
            database, named["uri"] = f"{Path(path).as_uri()}?mode=ro", True
        connection = connect(database, *more, **named)
        connection.set_authorizer(self.on_statement)
        return connection

    def on_statement(self, action: int, name: str | None, *_: object) -> int:
        """ATTACH opens one more file. If its name is a parameter, we are not told it."""
        import sqlite3

        if action == sqlite3.SQLITE_ATTACH:
            path = "an attached database" if name is None else _database(name)[0]
            if path and not self.may_write(path):
                self.tell(WRITE, path)
                return sqlite3.SQLITE_DENY
        return sqlite3.SQLITE_OK


def replace_in_os(name: str, function: Callable[..., Any]) -> None:
    """`os` also lists which of its functions take which arguments."""
    real = vars(sys.modules["os"])
    for functions in (real[each] for each in real if each.startswith("supports_")):
        if isinstance(functions, set) and real[name] in functions:
            functions.add(function)
    real[name], function.__module__ = function, "os"  # Pickle finds a function by its module.


def _real(path: Any, folder: int | None = None) -> str:
    """The file that a path leads to, through every link."""
    if isinstance(path, int):
        return _of_descriptor(path)
    return os.path.realpath(_joined(path, folder))


def _name(path: Any, folder: int | None = None) -> str:
    """As `_real`, but a link at the end stands for itself."""
    above, name = os.path.split(_joined(path, folder))
    if name in ("", os.curdir, os.pardir):
        return _real(path, folder)
    return os.path.join(os.path.realpath(above), name)


def _joined(path: Any, folder: int | None) -> str:
    is_given = folder is not None and folder >= 0
    return os.path.join(_of_descriptor(folder or 0) if is_given else "", os.fsdecode(path))


def _of_descriptor(number: int) -> str:
    if sys.platform == "darwin" and not os.path.isdir("/proc"):  # A test may patch the platform.
        import fcntl

        return os.fsdecode(fcntl.fcntl(number, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    return os.path.realpath(f"/proc/self/fd/{number}")


def _can_be_made(name: str) -> bool:
    return os.path.isdir(os.path.dirname(name)) and not os.path.lexists(name)


def _is_a_stream(path: Any) -> bool:
    return os.fsdecode(path) in (os.devnull, "/dev/stdout", "/dev/stderr")


def _is_a_file(address: Any) -> bool:
    """A Unix socket has a file, unless its name is abstract."""
    return isinstance(address, str | bytes) and os.fsdecode(address)[:1] not in ("", "\0")


def _is_loopback(host: object) -> bool:
    return str(host).startswith("127.") or host in ("", "localhost", "::1", "::", "0.0.0.0")


def _database(name: Any) -> tuple[str, bool]:
    """The file that SQLite would open for this name, if any, and whether only to read it."""
    from urllib.parse import unquote, urlsplit

    path, query = os.fsdecode(name), ""
    if path.startswith("file:"):
        path, query = unquote(urlsplit(path).path), urlsplit(path).query
    if path in ("", ":memory:") or "mode=memory" in query:
        return "", False
    return _real(path), "mode=ro" in query.split("&")


def _paths_among(words: Iterable[str], folder: str) -> Iterator[str]:
    """The files that these words may name, as a shell would expand them."""
    for word in words:
        path = os.path.join(folder, os.path.expanduser(os.path.expandvars(word)))
        if "\0" not in path:
            yield from map(_real, glob.glob(path) or [path])
