"""The pytest plugin that notes which of the project's functions each test calls."""

import sys
import time
from collections.abc import Generator, Sequence
from types import CodeType, FrameType

import pytest

from .layout import Layout
from .witness import Note

MOST_EVENTS = 5000  # In one test, so that a long one is hardly slowed.


class Chart:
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
