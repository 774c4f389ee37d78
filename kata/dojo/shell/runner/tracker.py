"""The pytest plugin that notes what a run uses: functions, lines, files and other processes.

A watched run tells of each use at once, so that a hang loses none. A traced one tells more, in a
footprint for each test.
"""

import builtins
import json
import os
import random
import sys
import time
from collections import defaultdict
from collections.abc import Generator, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from types import CodeType

import pytest

from .. import system
from .effects import ANY_CODE, ANYTHING, Effects
from .plain import is_plain
from .tripwires import CALLS, LINES, Tripwires
from .witness import Note


class Tracker:
    def __init__(self, effects: Effects, note: Note, post: Path) -> None:
        self.effects, self.note, self.post = effects, note, post
        self.traced: Sequence[str] = ()
        self.by_line = self.has_started = self.is_plain = False
        self.lines: dict[tuple[str, int], object] = defaultdict(bool)  # A look-up adds its key.
        self.test = ""
        self.since, self.before_the_fork = _clocks(), (0.0, 0.0)

    def start(self, traced: Sequence[str] | None, is_wired: bool) -> None:
        """Before any request, as in a worker that collects first, every file is of interest."""
        if not self.has_started:
            random.seed(0)
            sys.addaudithook(self.effects.hear)
            vars(builtins).update({CALLS: Tripwires(self.trip), LINES: self.lines})
            if system.can_fork():
                os.register_at_fork(after_in_child=self.on_fork)
        self.since, self.has_started = _minus(_clocks(), self.before_the_fork), True
        self.traced, self.by_line = traced or (), traced is None or bool(traced)
        self.effects.listen(None if self.by_line else self.note)
        if not is_wired:
            self.effects.use(*ANYTHING if self.by_line else ANY_CODE)

    def pause(self, suspended: Iterable[CodeType]) -> None:
        """Until the fork has been made. A generator that has been made counts as run."""
        for code in suspended:
            path = self.effects.place(code.co_filename)
            self.lines |= {(path, line): True for *_, line in code.co_lines() if line}
            if path and not os.path.isabs(path):
                self.effects.use(path, code.co_name)
        self.before_the_fork = _minus(_clocks(), self.since)
        self.effects.is_listening = False

    def afresh(self, path: str, name: str) -> None:
        """As if nothing had been used but this function."""
        self.effects.taken()
        self.effects.listen(self.note)
        getattr(builtins, CALLS).clear()
        self.effects.use(path, name)

    def has_seen_files(self) -> bool:
        """Has one been read, written or imported, or another process met?"""
        effects = self.effects
        return bool(effects.shared) or any(name in ("", "<module>") for _, name in effects.used)

    def trip(self, path: str, name: str) -> None:
        self.effects.use(self.place(path), name)

    def place(self, path: str) -> str:
        """A file may be a link."""
        return self.effects.place(os.path.join(self.effects.layout.root, path))

    def on_fork(self) -> None:
        """A test's own fork is traced too, and tells its parent by way of a file."""
        if self.by_line and self.effects.is_listening:
            setattr(builtins, LINES, Tripwires(lambda *line: self.send_home("line", line)))
            self.effects.listen(self.send_home)

    def send_home(self, kind: str, what: object) -> None:
        with open(self.post, "a") as post:
            post.write(json.dumps([kind, what]) + "\n")

    def hear_from_forks(self) -> None:
        with suppress(FileNotFoundError), open(self.post) as post:
            os.unlink(self.post)
            for kind, what in map(json.loads, post):
                if kind == "line":
                    self.lines[tuple(what)] = True
                else:
                    self.effects.use(*what)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        if not self.test:
            self.note_footprint()
        self.test, self.is_plain = self.effects.layout.name(item.nodeid), is_plain(item)
        try:
            return (yield)
        finally:
            self.note_footprint()

    def note_footprint(self) -> None:
        self.hear_from_forks()
        lines, self.lines = self.lines, defaultdict(bool)
        setattr(builtins, LINES, self.lines)
        by_path = defaultdict(list)
        for path, line in sorted(lines.copy()):
            by_path[path].append(line)
        traced = {
            at: its for path, its in by_path.items() if (at := self.place(path)) in self.traced
        }
        before, self.since = self.since, _clocks()
        spent, effects = _minus(self.since, before), self.effects.taken()
        self.note(
            "footprint",
            [self.test, traced, *effects, self.is_plain, *spent, system.peak_megabytes()],
        )


def _clocks() -> tuple[float, float]:
    return time.monotonic(), time.process_time()


def _minus(these: tuple[float, float], those: tuple[float, float]) -> tuple[float, float]:
    return these[0] - those[0], these[1] - those[1]
