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
from collections.abc import Generator, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import pytest

from .. import system
from .effects import ANY_CODE, ANYTHING, Effects
from .plain import is_plain
from .witness import Note

STARTERS = ("popen_spawn_posix.py", "popen_spawn_win32.py", "popen_forkserver.py")  # Unheard.


class Tracker:
    def __init__(self, effects: Effects, note: Note, post: Path) -> None:
        self.effects, self.note, self.post = effects, note, post
        self.is_a_fork = False
        self.traced: Sequence[str] = ()
        self.by_line = self.follows = True
        self.tracers: dict[int, Any] = {}  # By the id of the code, which is slow to hash.
        self.met: list[CodeType] = []  # While code lives, no other has its id.
        self.lines: set[tuple[str, int]] = set()
        self.test = ""
        self.since = time.monotonic(), time.process_time()

    def start(self, traced: Sequence[str] | None = None, by_call: bool = True) -> None:
        """Before any request, as in a worker that collects first, every line is of interest.

        Following calls slows pytest's collection threefold. Without it, any code may have run.
        """
        if not self.met:
            random.seed(0)
            sys.addaudithook(self.effects.hear)
            self.since = time.monotonic(), time.process_time()
            if system.can_fork():
                os.register_at_fork(after_in_child=self.on_fork)
        self.traced, self.by_line = traced or (), traced is None or bool(traced)
        self.effects.listen(None if self.by_line else self.note)
        self.follows = by_call or self.by_line
        if self.follows:
            threading.settrace(self.on_call)
            sys.settrace(self.on_call)
        else:
            self.effects.use(*ANY_CODE)

    def stop(self) -> None:
        if self.effects.is_listening:
            self.keep_watch()
            sys.settrace(None)
            self.effects.is_listening = False
            self.tracers = {}

    def keep_watch(self) -> None:
        """Another tracer may have put this one out, and so may a RecursionError."""
        if self.follows and sys.gettrace() != self.on_call:
            self.effects.use(*ANYTHING)
            sys.settrace(self.on_call)

    def on_call(self, frame: FrameType, _event: str, _: object) -> Any:
        try:
            return self.tracers[id(frame.f_code)]
        except KeyError:
            return self.meet(frame.f_code)

    def meet(self, code: CodeType) -> Any:
        if code.co_filename.endswith(STARTERS):
            return self.effects.use(*ANYTHING)
        path = self.effects.place(code.co_filename)
        is_own = bool(path) and not os.path.isabs(path)
        if path:
            self.effects.use(path, code.co_name if is_own else "")
        self.met.append(code)
        self.tracers[id(code)] = tracer = self.on_line if is_own and self.by_line else None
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
        if not self.test:
            self.note_footprint()
        self.test, plain = self.effects.layout.name(item.nodeid), is_plain(item)
        try:
            return (yield)
        finally:
            self.keep_watch()
            self.note_footprint(plain)

    def note_footprint(self, plain: bool = False) -> None:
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
            "footprint", [self.test, traced, *effects, plain, *spent, system.peak_megabytes()]
        )
