"""The pytest plugins that note what each test reaches: lines, or just functions."""

import sys
import time
from collections.abc import Callable, Generator, Sequence
from types import CodeType, FrameType
from typing import Any

import pytest

from .layout import Layout

Note = Callable[[str, object], None]


class Tracer:
    def __init__(self, layout: Layout, paths: Sequence[str], note: Note) -> None:
        self.layout = layout
        self.paths = {str(layout.root / path): path for path in paths}
        self.note = note
        self.lines: set[tuple[str, int]] = set()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self.lines.clear()
        sys.settrace(self.on_call)
        try:
            return (yield)
        finally:
            sys.settrace(None)
            self.note("reached", [self.layout.name(item.nodeid), sorted(self.lines)])

    def on_call(self, frame: FrameType, *_: object) -> Any:
        return self.on_line if frame.f_code.co_filename in self.paths else None

    def on_line(self, frame: FrameType, *_: object) -> Any:
        self.lines.add((self.paths[frame.f_code.co_filename], frame.f_lineno or 0))
        return self.on_line


class Chart:
    def __init__(self, layout: Layout, known: Sequence[str], note: Note) -> None:
        self.layout, self.known, self.note = layout, set(known), note

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, object, object]:
        test = self.layout.name(item.nodeid)
        if test in self.known or sys.gettrace():  # Coverage, or a debugger, was there first.
            return (yield)
        seen: set[CodeType] = set()
        started = time.monotonic()
        sys.settrace(lambda frame, *_: seen.add(frame.f_code))
        try:
            return (yield)
        finally:
            sys.settrace(None)
            own = (code for code in seen if self.layout.is_own(code.co_filename))
            called = {(self.layout.relative(code.co_filename), code.co_name) for code in own}
            self.note("called", [test, sorted(called), time.monotonic() - started])
