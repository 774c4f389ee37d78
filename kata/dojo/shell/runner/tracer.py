"""The pytest plugin that notes which of the project's functions each test calls."""

import sys
import time
from collections.abc import Generator, Sequence
from types import CodeType

import pytest

from .layout import Layout
from .witness import Note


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
