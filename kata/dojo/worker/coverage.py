"""Noting what a run uses: the project's lines and functions, and all that it reads.

That tells which tests reach a mutant, and for how long a cached result stays true. A use is a pair
of strings, as `core.verdict.Use` describes it.
"""

import builtins
import json
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, wraps
from types import CodeType, FrameType
from typing import Any

import pytest

from . import internals, processes
from .compiling import CALLS, LINES
from .confinement import replace_in_os
from .layout import Layout, is_installed, is_standard, loaded_modules
from .selection import is_simple
from .unpatched import Note, lies_in, os, time, to_json

UNKNOWN, ANY_CODE, COMPILED, SERVER = ("*", ""), ("*.py", ""), ("*.so", ""), ("@", "connect")
VARIABLE, EVERY_VARIABLE, LISTING, EXISTS = "$", "*", "/", "?"

STARTS = {"os.system", "os.exec", "os.posix_spawn", "os.spawn", "subprocess.Popen"}
CHANGES = {"os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.truncate"}
LISTS = {"os.listdir", "os.scandir"}
SOCKETS = {"socket.bind", "socket.connect"}
HEARD = {
    "open",
    "import",
    "exec",
    "sqlite3.connect",
    "object.__getattr__",
    *SOCKETS,
    *STARTS,
    *CHANGES,
    *LISTS,
}
SPAWNERS = ("multiprocessing.popen_spawn", "multiprocessing.popen_forkserver")  # Seen by import.
GO_BETWEENS = {"linecache", "tokenize", "inspect", "pathlib", "traceback", "genericpath", "os"}
LOADERS = {"_dojo", internals.PACKAGE, "importlib", "doctest", "warnings", "hypothesis"}
WORKER = os.path.dirname(__file__)
MOST_EVENTS = 5000  # Of the profiler, in one test, so that a long test is hardly slowed.


class Uses:
    """What the process reads and whom it meets, as Python's audit events tell it."""

    def __init__(self, layout: Layout, ours: Sequence[str], homes: tuple[str, str]) -> None:
        """`ours` are the tool's folders. `homes` are the run's home folder, and the user's."""
        self.layout, self.homes = layout, homes
        self.ignored_prefixes = *map(os.path.realpath, ours), "/dev/", "/proc/", "/sys/"
        self.place = cache(self.place_of)
        self.note: Note | None = None
        self.is_listening = self.has_stray_python = False
        self.used: set[tuple[str, str]] = set()
        self.shared: set[str] = set()  # Files outside the copy that it wrote to, and sockets.
        self.variables: set[str] = set()  # Those that were read before it began to listen.

    def listen(self, note: Note | None) -> None:
        """With `note`, each use is told as it comes, so that a hang loses none."""
        self.note, self.is_listening = note, True

    def use(self, path: str, name: str) -> None:
        if self.note and (path, name) not in self.used:
            self.note("used", [path, name])
        self.used.add((path, name))

    def take(self) -> tuple[list[tuple[str, str]], list[str], bool]:
        """All since the last time."""
        used, shared, has_stray_python = self.used, self.shared, self.has_stray_python
        self.used, self.shared, self.has_stray_python = set(), set(), False
        return sorted(used.copy()), sorted(shared.copy()), has_stray_python

    def place_of(self, file: str) -> str:
        """A file's path in the project, or its whole path outside. Empty for the tools' own."""
        if file.startswith((WORKER, "<")) or is_standard(file) or "__pycache__" in file:
            return ""
        if is_installed(file) and not lies_in(file, str(self.layout.root)):
            return file
        if self.layout.is_own(real := os.path.realpath(file)):
            return self.layout.relative(real)
        own_home, users_home = self.homes
        if os.path.dirname(real) == own_home:
            return users_home + real.removeprefix(own_home)
        return "" if real.startswith(self.ignored_prefixes) else real

    def use_the_start(self) -> None:
        """All that Python, pytest and the plugins have read so far."""
        for _, file in loaded_modules():
            if os.path.isabs(path := self.place(file)):
                self.use(path, "")
        for folder in filter(os.path.isabs, map(self.place, sys.path)):
            self.use(folder, LISTING)
        for name in self.variables:
            self.use(VARIABLE, name)

    def watch_variables(self) -> None:
        """No audit event tells of these."""
        kind: Any = type(os.environ)
        get, listed = kind.__getitem__, kind.__iter__

        def heard_get(variables: Any, name: Any) -> Any:
            self.on_variable(os.fsdecode(name) if isinstance(name, bytes) else str(name))
            return get(variables, name)

        def heard_listed(variables: Any) -> Any:
            self.on_variable(EVERY_VARIABLE)
            return listed(variables)

        kind.__getitem__, kind.__iter__ = heard_get, heard_listed

    def on_variable(self, name: str) -> None:
        if self.is_listening:
            self.use(VARIABLE, name)
        elif name != EVERY_VARIABLE:
            self.variables.add(name)

    def watch_files(self) -> None:
        """Nor does one tell of a test that asks whether a file exists."""

        @wraps(os.stat)
        def heard_stat(path: Any, **options: Any) -> Any:
            if self.is_listening and not _is_loading(sys._getframe(1)):
                with suppress(TypeError, ValueError, OSError):
                    self.on_file(path, EXISTS)
            return os.stat(path, **options)

        replace_in_os("stat", heard_stat)
        sys.addaudithook(self.hear)

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in HEARD and self.is_listening:
            with suppress(TypeError, ValueError, OSError, AttributeError):  # It may be no path.
                self.on_event(event, *arguments)

    def on_event(self, event: str, first: Any = None, *rest: Any) -> None:
        if event == "object.__getattr__":
            if rest[0] in ("__defaults__", "__kwdefaults__"):
                self.on_defaults(first.__code__)
        elif event in STARTS:
            self.use(*UNKNOWN)
            if event == "subprocess.Popen":
                env = os.environ if rest[2] is None else rest[2]
                self.has_stray_python |= self.is_stray_python(rest[0], env)
        elif event == "import":
            if first.startswith(SPAWNERS):
                self.use(*UNKNOWN)
            elif rest[0] and (path := self.place(rest[0])):  # Only an extension names its file.
                self.use(path, "")
                self.use(*COMPILED)
        elif event == "exec":
            self.on_code(first)
        elif event in SOCKETS:
            self.on_socket(event, rest[0])
        elif event in LISTS:
            self.on_file(os.curdir if first is None else first, LISTING)
        elif event in CHANGES or (event == "open" and rest[1] & os.O_WRONLY):
            self.on_change(first)
        elif event == "sqlite3.connect":
            database = os.fsdecode(first).removeprefix("file:").partition("?")[0]
            self.on_change(database)
            self.on_file(database, "")
            self.on_file(f"{database}-wal", "")
        elif not (os.fsdecode(first).endswith(".py") and _is_loading(sys._getframe(2))):
            self.on_file(first, "")
            if rest[1] & os.O_RDWR:
                self.on_change(first)

    def on_file(self, file: Any, how: str) -> None:
        if path := self.place(os.path.abspath(os.fsdecode(file))):
            self.use(path, how)

    def on_change(self, file: Any) -> None:
        if os.path.isabs(path := self.place(os.path.abspath(os.fsdecode(file)))):
            self.shared.add(path)
        elif path:
            self.use(path, "")

    def on_code(self, code: CodeType) -> None:
        """A file that runs with no markers in it might as well have been read: all of it counts."""
        if CALLS not in code.co_names and (path := self.place(code.co_filename)):
            self.use(path, "")
            if not os.path.isabs(path) or self.layout.is_original(path):
                self.use(path, "<module>")

    def on_defaults(self, code: CodeType) -> None:
        """As `inspect.signature` looks at them. That is noted as a negative line."""
        if self.layout.is_own(code.co_filename):
            getattr(builtins, LINES)[self.layout.relative(code.co_filename), -code.co_firstlineno]

    def on_socket(self, event: str, address: Any) -> None:
        if event == "socket.connect":
            self.use(*SERVER)
        if isinstance(address, str | bytes) or address[1]:  # Port 0 is any port.
            self.shared.add(str(address))

    def is_stray_python(self, command: str | Sequence[Any], env: Mapping[Any, Any]) -> bool:
        """Is this a Python that may meet the original code, and not the copy's?"""
        words = command.split() if isinstance(command, str) else list(map(os.fsdecode, command))
        script = os.path.join(os.path.dirname(sys.executable), os.path.basename("".join(words[:1])))
        is_python = any("python" in os.path.basename(w) for w in words) or os.path.isfile(script)
        is_told = str(self.layout.root) in str(env.get("PYTHONPATH"))
        return is_python and not (is_told and {"-I", "-E"}.isdisjoint(words))


def _is_loading(frame: FrameType | None) -> bool:
    """Is a file being looked at only in order to collect it, run it or quote it?"""
    while frame:
        if (package := str(frame.f_globals.get("__name__")).partition(".")[0]) not in GO_BETWEENS:
            return package in LOADERS
        frame = frame.f_back
    return False


class FirstVisits(dict[tuple[str, Any], None]):
    """A table for markers to look into. Only the first look for each key costs a call."""

    def __init__(self, tell: Callable[[str, Any], object]) -> None:
        self.tell = tell

    def __missing__(self, key: tuple[str, Any]) -> None:
        self[key] = None
        self.tell(*key)


class Tracer:
    """A pytest plugin that notes each test's coverage. A mutant's run only starts it."""

    def __init__(self, uses: Uses, note: Note, mailbox: str) -> None:
        self.uses, self.note, self.mailbox = uses, note, mailbox
        self.files: Sequence[str] = ()  # Those whose lines are of interest.
        self.by_test = self.has_started = self.is_simple = False
        self.lines: dict[tuple[str, int], object] = defaultdict(bool)  # A look-up adds its key.
        self.test = ""
        self.since, self.before_the_fork = _clocks(), (0.0, 0.0)

    def start(self, by_test: bool, is_instrumented: bool) -> None:
        if not self.has_started:
            random.seed(0)
            self.uses.watch_files()
            vars(builtins).update({CALLS: FirstVisits(self.on_call), LINES: self.lines})
            if processes.can_fork():
                os.register_at_fork(after_in_child=self.on_fork)
        self.uses.listen(None if by_test else self.note)
        if by_test and not self.has_started:
            self.uses.use_the_start()
        if not is_instrumented:
            self.uses.use(*UNKNOWN if by_test else ANY_CODE)
        self.since = _minus(_clocks(), self.before_the_fork)
        self.by_test, self.has_started = by_test, True

    def pause(self, suspended: Iterable[CodeType]) -> None:
        """Until the worker has forked. A generator that has been made counts as run."""
        for code in suspended:
            path = self.uses.place(code.co_filename)
            if path and not os.path.isabs(path):
                self.lines |= {(path, line): True for *_, line in code.co_lines() if line}
                self.uses.use(path, code.co_name)
        self.before_the_fork = _minus(_clocks(), self.since)
        self.uses.is_listening = False

    def start_afresh(self, used: Iterable[tuple[str, str]]) -> None:
        """As if nothing had been used but this."""
        self.uses.take()
        self.uses.listen(self.note)
        getattr(builtins, CALLS).clear()
        for use in used:
            self.uses.use(*use)

    def has_seen_files(self) -> bool:
        """Has one of the project's been read, written or imported, or another process met?"""
        own = (name for path, name in self.uses.used if not os.path.isabs(path))
        return bool(self.uses.shared) or not {"", "<module>"}.isdisjoint(own)

    def on_call(self, path: str, name: str) -> None:
        self.uses.use(self.place(path), name)

    def place(self, path: str) -> str:
        """A file may be a link."""
        return self.uses.place(os.path.join(self.uses.layout.root, path))

    def on_fork(self) -> None:
        """A test's own fork is traced too, and tells its parent by way of a file."""
        if self.by_test and self.uses.is_listening:
            setattr(builtins, LINES, FirstVisits(lambda *line: self.send_to_parent("line", line)))
            self.uses.listen(self.send_to_parent)

    def send_to_parent(self, kind: str, what: object) -> None:
        with open(self.mailbox, "a") as mailbox:
            mailbox.write(to_json([kind, what]) + "\n")

    def mail_from_forks(self) -> Iterator[Any]:
        with suppress(FileNotFoundError), open(self.mailbox) as mailbox:
            os.unlink(self.mailbox)
            yield from map(json.loads, mailbox)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        if not self.test:
            self.note_coverage()
        self.test, self.is_simple = self.uses.layout.name(item.nodeid), is_simple(item)
        try:
            return (yield)
        finally:
            self.note_coverage()

    def note_coverage(self) -> None:
        for kind, what in self.mail_from_forks():
            if kind == "line":
                self.lines[tuple(what)] = True
            else:
                self.uses.use(*what)
        lines, self.lines = self.lines, defaultdict(bool)
        setattr(builtins, LINES, self.lines)
        by_file = defaultdict(list)
        for path, line in sorted(lines.copy()):
            if (file := self.place(path)) in self.files:
                by_file[file].append(line)
        before, self.since = self.since, _clocks()
        cost = *_minus(self.since, before), processes.peak_megabytes()
        self.note("coverage", [self.test, by_file, *self.uses.take(), self.is_simple, *cost])


def _clocks() -> tuple[float, float]:
    return time.monotonic(), time.process_time()


def _minus(these: tuple[float, float], those: tuple[float, float]) -> tuple[float, float]:
    return these[0] - those[0], these[1] - those[1]


class Profiler:
    """A pytest plugin that notes which functions each test calls, so that `watch` can order them.

    It needs no instrumented code.
    """

    def __init__(self, layout: Layout, known: Sequence[str], note: Note) -> None:
        self.layout, self.known, self.note = layout, set(known), note

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, object, object]:
        test = self.layout.name(item.nodeid)
        if test in self.known or sys.getprofile():
            return (yield)
        seen: list[CodeType] = []

        def on_event(frame: FrameType, *_: object) -> None:
            seen.append(frame.f_code)
            if len(seen) > MOST_EVENTS:
                sys.setprofile(None)

        started = time.monotonic()
        sys.setprofile(on_event)  # Coverage may have taken `settrace`.
        try:
            return (yield)
        finally:
            sys.setprofile(None)
            own = (code for code in set(seen) if self.layout.is_own(code.co_filename))
            called = {(self.layout.relative(code.co_filename), code.co_name) for code in own}
            self.note("called", [test, sorted(called), time.monotonic() - started])
