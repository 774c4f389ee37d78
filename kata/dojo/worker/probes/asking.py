"""The probe that runs no test. It answers questions: some statements, and then an expression."""

import builtins
import os
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from opcode import opname
from types import CodeType, FrameType
from typing import Any

import pytest

from ..layout import Layout
from .effects import on_effects
from .spelling import Speller

PATIENCE = 0.6  # Processor seconds for a question. There is less after each that has used them up.
LEAST_PATIENCE, PATIENCE_TO_LOAD = 0.02, 20
STRIKES = 3  # After so many answers that never came, a form's other questions are passed over.
MOST_ITEMS = 100

Answer = tuple[str, ...]  # A kind, a text, a lens and a message. The last may be left off.


class Stop(BaseException):
    """The question has run too long, or was about to have an effect."""


class Probe:
    def __init__(
        self,
        layout: Layout,
        note: Callable[[object], None],
        forms: Sequence[tuple[str, str]],
        questions: Sequence[tuple[int, str, str]],
        by_name: Sequence[Sequence[Any]],
        aim: Sequence[tuple[str, int, int]],
    ) -> None:
        """A form is a path and a preamble. An aim is a path, a first line and a last."""
        self.layout, self.note, self.by_name = layout, note, by_name
        self.forms, self.questions = forms, questions
        self.aim = {
            (str(layout.root / path), line): (path, line)
            for path, first, last in aim
            for line in range(first, last + 1)
        }
        self.is_aimed_at = cache(self.has_a_line_aimed_at)
        self.reached: set[tuple[str, int] | None] = set()
        self.namespaces: dict[tuple[str, str], dict[str, Any]] = {}
        self.strikes: Counter[int] = Counter()
        self.is_asking, self.stopped, self.patience = False, "", PATIENCE

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> bool:
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self) -> bool:
        sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115 (for good)
        on_effects(lambda _: self.stop("effect"))
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGVTALRM, lambda *_: self.stop("none"))
        for form, setup, expression in self.questions:
            self.reached.clear()
            answer = () if self.strikes[form] >= STRIKES else self.guarded(form, setup, expression)
            self.note([answer, sorted(filter(None, self.reached))])
        return True

    def stop(self, why: str) -> None:
        if self.is_asking:
            self.stopped = self.stopped or why  # In case the code catches everything.
            raise Stop

    def guarded(self, form: int, setup: str, expression: str) -> Answer:
        self.is_asking, self.stopped = True, ""
        try:
            names = dict(self.namespace(*self.forms[form]))
            _allow(self.patience)
            answer = self.answer(names, setup, expression)
            self.is_asking = False
        except BaseException:
            self.is_asking, self.stopped = False, self.stopped or "none"
        _allow(0)
        if not self.stopped:
            return answer
        self.strikes[form] += 1
        self.patience = max(self.patience / 4, LEAST_PATIENCE)
        return (self.stopped,)

    def namespace(self, path: str, preamble: str) -> dict[str, Any]:
        if (path, preamble) not in self.namespaces:
            _allow(PATIENCE_TO_LOAD)
            file = self.layout.root / path
            sys.path.append(str(next(f for f in file.parents if not (f / "__init__.py").exists())))
            names = {"__name__": __name__, "__file__": str(file), "pytest": pytest}
            exec(preamble, names)
            self.namespaces[path, preamble] = names
        return self.namespaces[path, preamble]

    def answer(self, names: dict[str, Any], setup: str, expression: str) -> Answer:
        sys.settrace(self.on_call if self.aim else None)
        try:
            if setup:
                exec(setup, names)
            return self.seen(eval(expression, names), names) if expression else ("value",)
        except (Stop, MemoryError, RecursionError):
            raise
        except BaseException as error:
            return self.raised(error, names)
        finally:
            sys.settrace(None)

    def seen(self, value: Any, names: dict[str, Any]) -> Answer:
        """A value, through the first lens that shows it as something that a test can write."""
        if isinstance(value, bool):
            return "value", repr(value)
        others = {name: each for name, each in names.items() if each is not value}
        speller = Speller(others, self.by_name)
        for lens, view in _views(value):
            if (text := speller.attempt(view)) and " at 0x" not in text:
                return "value", text, lens
        return ()

    def raised(self, error: BaseException, names: dict[str, Any]) -> Answer:
        kinds = type(error).__mro__
        known = (k for k in kinds if k is names.get(k.__name__, vars(builtins).get(k.__name__)))
        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        assert trace
        code = trace.tb_frame.f_code
        is_raised = opname[code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"
        is_meant = is_raised and self.layout.is_own(code.co_filename)
        kind = "refusal" if is_meant and isinstance(error, Exception) else "crash"
        return kind, next(known).__name__, "{}", str(error)[:1000]

    def on_call(self, frame: FrameType, *_: object) -> Any:
        return self.on_line if self.is_aimed_at(frame.f_code) else None

    def has_a_line_aimed_at(self, code: CodeType) -> bool:
        return any((code.co_filename, line) in self.aim for _, _, line in code.co_lines())

    def on_line(self, frame: FrameType, *_: object) -> Any:
        self.reached.add(self.aim.get((frame.f_code.co_filename, frame.f_lineno)))
        return self.on_line


def _views(value: Any) -> Iterator[tuple[str, object]]:
    if isinstance(value, Iterator):
        items = list(islice(value, MOST_ITEMS))
        is_whole = len(items) < MOST_ITEMS
        listed = "list({})" if is_whole else "[item for _, item in zip(range(10), {})]"
        yield listed, items if is_whole else items[:10]
        yield f"repr({listed})", repr(items if is_whole else items[:10])
    else:
        yield "{}", value
        yield "repr({})", repr(value)
        if not callable(value) and getattr(value, "__dict__", None):
            yield "vars({})", vars(value)
        yield "type({}).__name__", type(value).__name__


def _allow(seconds: float) -> None:
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds and LEAST_PATIENCE)
