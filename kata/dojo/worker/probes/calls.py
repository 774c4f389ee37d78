"""Following a call line by line, to see what it changes and what it answers.

Looking is slow, and a guilty line soon shows itself. So each line gets a few looks in each test.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from inspect import CO_GENERATOR, CO_OPTIMIZED, getargs
from types import CodeType, FrameType, ModuleType
from typing import Any

from .fingerprints import PLAIN, fingerprint, is_whole, snapshot

CALLS_IN_A_TEST, CALLS_TO_FIND_A_LINE = 2, 60
LOOKS_IN_A_CALL, LOOKS_IN_ALL = 3, 30
CONSTRUCTORS = ("__init__", "__post_init__", "__new__", "__setstate__", "__init_subclass__")
CHANGES = ("argument", "global")

Blame = Callable[[FrameType, int, str, str], None]


class Dossier:
    """What is known of one function."""

    def __init__(self, code: CodeType, is_own: Callable[[str], bool]) -> None:
        self.code, self.is_own = code, is_own
        self.names = list(dict.fromkeys(_names_in(code)))
        self.parameters = getargs(code)
        self.unseen = {
            line for _, _, line in code.co_lines() if line and line > code.co_firstlineno
        }
        self.looks: Counter[int] = Counter()
        self.guilty: dict[int, str] = {}  # Lines, and of which kind of change.
        self.answers: dict[object, object] = {}
        self.calls = 0  # In this test.

    @property
    def is_open(self) -> bool:
        most = CALLS_TO_FIND_A_LINE if self.unseen else CALLS_IN_A_TEST
        return bool(self.code.co_flags & CO_OPTIMIZED and (self.calls <= most or self.guilty))

    def globals_of(self, frame: FrameType, subject: object) -> Iterator[tuple[str, object]]:
        """What it names: in its module, and in the project's modules, classes and functions."""
        owners = {type(subject).__name__: type(subject)} if subject is not None else {}
        for name in filter(frame.f_globals.__contains__, self.names):
            value = frame.f_globals[name]
            if not (callable(value) or isinstance(value, ModuleType)):
                yield name, value
            elif callable(value) or self.is_own(vars(value).get("__file__") or ""):
                owners[name] = value
        for owner, value in owners.items():
            fields = getattr(value, "__dict__", {})
            yield from ((f"{owner}.{name}", fields[name]) for name in fields.keys() & self.names)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    yield from (n for each in code.co_consts if isinstance(each, CodeType) for n in _names_in(each))


class Call:
    def __init__(self, dossier: Dossier, frame: FrameType, faults: Counter[str], blame: Blame):
        """`faults` counts the guilty lines that run, here and further in."""
        self.dossier, self.faults, self.blame = dossier, faults, blame
        (names, rest, keywords), values, code = dossier.parameters, frame.f_locals, dossier.code
        self.arguments = {name: values[name] for name in (*names, rest) if name}
        self.arguments |= values[keywords] if keywords else {}
        self.subject = values.get("self")
        self.is_early = dossier.calls <= CALLS_IN_A_TEST
        is_a_constructor = code.co_name in CONSTRUCTORS and names
        is_a_function = not (is_a_constructor or code.co_flags & CO_GENERATOR or code.co_freevars)
        self.question = fingerprint(self.arguments) if self.is_early and is_a_function else None
        if is_a_constructor:
            del self.arguments[names[0]]
        self.doubts = faults["unrepeatable"]
        self.visits: list[int] = []
        self.before: tuple[int, dict[tuple[str, str], object]] | None = None

    def on_event(self, frame: FrameType, event: str, result: object) -> Any:
        if self.before:
            self.compare(frame, *self.before)
        if event == "line":
            self.on_line(frame, frame.f_lineno)
        elif event == "exception":
            self.question = None
        elif event == "return" and self.question and is_whole(self.question):
            self.on_answer(frame, fingerprint(result))
        return self.on_event

    def on_line(self, frame: FrameType, line: int) -> None:
        dossier = self.dossier
        is_due = self.is_early and dossier.looks[line] < LOOKS_IN_ALL
        if line in dossier.guilty:
            self.faults[dossier.guilty[line]] += 1
        elif line in dossier.unseen or (is_due and self.visits.count(line) < LOOKS_IN_A_CALL):
            dossier.unseen.discard(line)
            dossier.looks[line] += 1
            self.visits.append(line)
            self.before = self.changes(), self.watched(frame)

    def changes(self) -> int:
        return sum(map(self.faults.__getitem__, CHANGES))

    def watched(self, frame: FrameType) -> dict[tuple[str, str], object]:
        arguments = (each for each in self.arguments.items() if type(each[1]) not in PLAIN)
        both = zip(CHANGES, (arguments, self.dossier.globals_of(frame, self.subject)), strict=True)
        return {(kind, name): snapshot(value) for kind, named in both for name, value in named}

    def compare(
        self, frame: FrameType, changes: int, before: dict[tuple[str, str], object]
    ) -> None:
        """A line is not blamed for what a guilty line, further in, has done."""
        after, line, self.before = self.watched(frame), self.visits[-1], None
        if after != before and changes == self.changes():
            kind, name = next(key for key in after | before if before.get(key) != after.get(key))
            self.dossier.guilty[line] = kind
            self.blame(frame, line, kind, name)

    def on_answer(self, frame: FrameType, answer: object) -> None:
        is_alone = self.faults["unrepeatable"] == self.doubts
        if self.dossier.answers.setdefault(self.question, answer) != answer and is_alone:
            self.blame(frame, frame.f_lineno, "unrepeatable", "")
