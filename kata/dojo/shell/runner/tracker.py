"""The pytest plugin that notes what a run uses: functions, lines, files and other processes.

A watched run tells of each use at once, so that a hang loses none. A traced one tells more, in a
footprint for each test.
"""

import json
import os
import random
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import pytest

from .. import system
from .effects import ANY_CODE, ANYTHING, Effects
from .plain import is_plain
from .tripwires import Tripwires
from .witness import Note


class Tracker:
    def __init__(self, effects: Effects, note: Note, post: Path) -> None:
        self.effects, self.note, self.post = effects, note, post
        self.is_a_fork = False
        self.traced: Sequence[str] = ()
        self.by_line = self.has_started = self.is_plain = False
        self.wires = Tripwires(self.trip)
        self.tracers: dict[int, Any] = {}  # By the id of the code, which is slow to hash.
        self.met: list[CodeType] = []  # While code lives, no other has its id.
        self.lines: set[tuple[str, int]] = set()
        self.test = ""
        self.since = time.monotonic(), time.process_time()

    def start(self, traced: Sequence[str] | None, is_wired: bool) -> None:
        """Before any request, as in a worker that collects first, every line is of interest."""
        if not self.has_started:
            random.seed(0)
            sys.addaudithook(self.effects.hear)
            self.since, self.has_started = (time.monotonic(), time.process_time()), True
            if system.can_fork():
                os.register_at_fork(after_in_child=self.on_fork)
        self.traced, self.by_line = traced or (), traced is None or bool(traced)
        self.effects.listen(None if self.by_line else self.note)
        if is_wired:
            self.wires.arm()
        if self.by_line:
            threading.settrace(self.on_call)
            sys.settrace(self.on_call)
        elif not is_wired:
            self.effects.use(*ANY_CODE)

    def pause(self) -> None:
        """Until the fork has been made."""
        self.keep_watch()
        sys.settrace(None)
        threading.settrace(None)
        self.effects.is_listening = False

    def keep_watch(self) -> None:
        """Another tracer may have put this one out, and so may a RecursionError."""
        if sys.gettrace() != self.on_call:
            self.effects.use(*ANYTHING)
            sys.settrace(self.on_call)

    def trip(self, path: str, name: str) -> None:
        self.effects.use(self.effects.place(os.path.join(self.effects.layout.root, path)), name)

    def on_call(self, frame: FrameType, _event: str, _: object) -> Any:
        try:
            return self.tracers[id(frame.f_code)]
        except KeyError:
            return self.meet(frame.f_code)

    def meet(self, code: CodeType) -> Any:
        path = self.effects.place(code.co_filename)
        is_own = bool(path) and not os.path.isabs(path)
        if path:
            self.effects.use(path, code.co_name if is_own else "")
        self.met.append(code)
        self.tracers[id(code)] = tracer = self.on_line if is_own else None
        return tracer

    def on_line(self, frame: FrameType, _event: str, _: object) -> Any:
        line = frame.f_code.co_filename, frame.f_lineno or 0
        if self.is_a_fork and line not in self.lines:
            self.send_home("line", line)
        self.lines.add(line)
        return self.on_line

    def on_fork(self) -> None:
        """A test's own fork is traced too, and tells its parent by way of a file."""
        if self.by_line and self.effects.is_listening:
            self.is_a_fork = True
            self.effects.listen(self.send_home)

    def send_home(self, kind: str, what: object) -> None:
        with open(self.post, "a") as post:
            post.write(json.dumps([kind, what]) + "\n")

    def hear_from_forks(self) -> None:
        with suppress(FileNotFoundError), open(self.post) as post:
            os.unlink(self.post)
            for kind, what in map(json.loads, post):
                (self.lines if kind == "line" else self.effects.used).add(tuple(what))

    def count_as_run(self, codes: Iterable[CodeType]) -> None:
        for code in codes:
            self.meet(code)
            self.lines |= {(code.co_filename, line or 0) for *_, line in code.co_lines()}

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        """Pytest's own part in a plain test runs no code of the project's, and is not traced."""
        self.keep_watch()
        sys.settrace(None)
        if not self.test:
            self.note_footprint()
        self.test, self.is_plain = self.effects.layout.name(item.nodeid), is_plain(item)
        try:
            with self.tracing(not self.is_plain):
                return (yield)
        finally:
            self.note_footprint()
            sys.settrace(self.on_call)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_pyfunc_call(self) -> Generator[None, object, object]:
        with self.tracing(self.is_plain):
            return (yield)

    @contextmanager
    def tracing(self, is_wanted: bool) -> Iterator[None]:
        if is_wanted:
            sys.settrace(self.on_call)
        try:
            yield
        finally:
            if is_wanted:
                self.keep_watch()
                sys.settrace(None)

    def note_footprint(self) -> None:
        self.hear_from_forks()
        lines, self.lines = self.lines, set()
        by_path = defaultdict(list)
        for file, line in sorted(lines.copy()):
            by_path[self.effects.place(file)].append(line)
        traced = {path: its for path, its in by_path.items() if path in self.traced}
        before, self.since = self.since, (time.monotonic(), time.process_time())
        spent = (max(0, now - then) for now, then in zip(self.since, before, strict=True))
        effects = self.effects.taken()
        self.note(
            "footprint",
            [self.test, traced, *effects, self.is_plain, *spent, system.peak_megabytes()],
        )
