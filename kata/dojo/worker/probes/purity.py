"""The probe that sees a line change an argument or a global, print, write, or change its mind."""

import builtins
import inspect
import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any

import pytest

from ..layout import Layout
from ..seeding import abridge
from .calls import Call, Dossier
from .effects import on_effects

EXAMPLES = 8  # For a property test.
PRINTS = "prints"


class Probe:
    def __init__(self, layout: Layout, note: Callable[[object], None], code: Sequence[str]) -> None:
        self.layout, self.note = layout, note
        self.code = {str(layout.root / path) for path in code}
        self.dossiers: dict[int, Dossier] = {}
        self.faults: Counter[str] = Counter()  # How often a guilty line has run, by its kind.
        self.has_written = False
        on_effects(self.on_effect)

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, object, object]:
        with self.hearing():
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, object, object]:
        """A test that needs nothing set up is run twice, which asks each of its questions again."""
        abridge(item, EXAMPLES)
        self.has_written = False
        with self.hearing(), self.following():
            outcome = yield
        if _is_self_contained(item) and not self.has_written:
            with self.following(), suppress(Exception, pytest.fail.Exception):
                item.runtest()
        return outcome

    @contextmanager
    def following(self) -> Iterator[None]:
        for dossier in self.dossiers.values():
            dossier.calls = 0
        sys.settrace(self.on_call)
        try:
            yield
        finally:
            sys.settrace(None)

    def on_call(self, frame: FrameType, *_: object) -> Any:
        code = frame.f_code
        if code.co_filename not in self.code or code.co_name[0] == "<":
            return None
        if frame.f_trace:  # A generator goes on where it was.
            return frame.f_trace
        if not (dossier := self.dossiers.get(id(code))):
            dossier = self.dossiers[id(code)] = Dossier(code, self.layout.is_own)
        dossier.calls += 1
        return Call(dossier, frame, self.faults, self.blame).on_event if dossier.is_open else None

    def blame(self, frame: FrameType, line: int, kind: str, what: str) -> None:
        while frame.f_code.co_name in ("<listcomp>", "<genexpr>") and frame.f_back:
            frame = frame.f_back
        path = self.layout.relative(frame.f_code.co_filename)
        if not self.faults[key := f"{path}:{line} {kind}"]:
            self.note([path, line, kind, frame.f_code.co_name, what])
        self.faults.update([key, kind])

    def on_effect(self, deed: str) -> None:
        """It is the deed of the project's innermost line, which may be a test's."""
        frame: FrameType | None = sys._getframe()
        while frame and not self.is_the_projects(frame):
            frame = frame.f_back
        self.has_written |= bool(frame) and deed != PRINTS
        if frame and frame.f_code.co_filename in self.code:
            self.blame(frame, frame.f_lineno, "output", deed)

    def is_the_projects(self, frame: FrameType) -> bool:
        is_ours = frame.f_globals.get("__package__") == __package__
        return not is_ours and self.layout.is_own(frame.f_code.co_filename)

    @contextmanager
    def hearing(self) -> Iterator[None]:
        """`print` is heard too, since a test may have put a stream of its own in place."""
        printer = builtins.print

        def heard_print(*words: Any, file: Any = None, **more: Any) -> None:
            if file is None:
                self.on_effect(PRINTS)
            printer(*words, file=file, **more)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(builtins, "print", heard_print)
            for name in ("stdout", "stderr"):
                patch.setattr(sys, name, _Heard(getattr(sys, name), self.on_effect))
            yield


def _is_self_contained(item: pytest.Item) -> bool:
    """All its arguments are parameters, and none is a fixture."""
    given = getattr(getattr(item, "callspec", None), "params", {})
    if type(item) is not pytest.Function:
        return False
    arguments = inspect.signature(item.obj).parameters.values()
    return all(each.name in given or each.default is not each.empty for each in arguments)


class _Heard:
    def __init__(self, stream: Any, tell: Callable[[str], None]) -> None:
        self._stream, self._tell = stream, tell

    def __getattr__(self, name: str) -> Any:
        if name in ("write", "writelines", "buffer"):
            self._tell(PRINTS)
        return getattr(self._stream, name)
