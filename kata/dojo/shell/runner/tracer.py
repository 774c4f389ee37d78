"""The pytest plugin that notes which lines of some files each test runs."""

import sys
from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from types import FrameType
from typing import Any

import pytest


class Tracer:
    def __init__(
        self, root: Path, paths: Sequence[str], note: Callable[[str, object], None]
    ) -> None:
        self.paths = {str(root / path): path for path in paths}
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
            self.note("reached", [item.nodeid, sorted(self.lines)])

    def on_call(self, frame: FrameType, *_: object) -> Any:
        return self.on_line if frame.f_code.co_filename in self.paths else None

    def on_line(self, frame: FrameType, *_: object) -> Any:
        self.lines.add((self.paths[frame.f_code.co_filename], frame.f_lineno or 0))
        return self.on_line
