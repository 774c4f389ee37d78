"""What a run said. The verdict is a pure function of pytest's own reports."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from itertools import pairwise
from typing import Any, NamedTuple

from kata.dojo.core.text import counted

WorkerEvent = Mapping[str, Any]
FunctionId = tuple[str, str]  # A path, and a name that is defined there.

# Something that a run has used. It is one of:
#   (path, name)     a function of the project's; `<module>` is the rest of its file
#   (path, "")       a whole file. The path is absolute if it lies outside the project
#   (path, LISTING)  the names in a folder
#   (path, EXISTS)   whether a file exists, and how large it is
#   (VARIABLE, name) an environment variable
Use = tuple[str, str]
LISTING, EXISTS, VARIABLE = "/", "?", "$"
EVERY_VARIABLE: Use = VARIABLE, "*"
ANY_CODE: Use = "*.py", ""
COMPILED: Use = "*.so", ""  # An extension module, whose reading of files is not seen.
SERVER: Use = "@", "connect"
UNKNOWN: Use = "*", ""  # What is used out of sight, as by another program.

NO_TESTS_COLLECTED = 5  # An exit code of pytest's.


class Place(NamedTuple):
    path: str
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class Verdict(StrEnum):
    GREEN = "green"  # At least one test ran, and none failed.
    RED = "red"  # A test failed.
    AMBER = "amber"  # The suite could not judge.


class Trouble(StrEnum):
    """Why a run is amber."""

    IMPORT = "the tests could not be loaded"
    NO_TESTS = "no test ran"
    TIME = "the time ran out"
    FLOOD = "the output passed its limit"
    DIED = "the process ended before the tests did"
    OUTSIDE = "the tests imported code from outside this folder"
    OBJECTION = "every test passed, but a plugin failed the run"


class Attempt(NamedTuple):
    """Something outside its copy that a confined run has tried to do."""

    kind: str  # One of `worker.orders`: write, connect or start.
    what: str

    def __str__(self) -> str:
        """
        >>> print(Attempt("connect", "127.0.0.1 port 5432"))
        connect to 127.0.0.1 port 5432
        """
        action = "start a program with" if self.kind == "start" else f"{self.kind} to"
        return f"{action} {self.what}"


class Failure(NamedTuple):
    test: str  # A pytest node id; a file's path if the file could not be loaded.
    error: str  # The exception's class.
    message: str
    place: Place | None = None  # The innermost one inside the tree.
    source: str = ""  # The statement there.
    missing: str = ""  # The name that an import from the tree's own code did not find.
    output: str = ""  # What this test printed.
    is_assertion: bool = False  # A check failed: an assert, an approval, a snapshot or a doctest.
    refused: Attempt | None = None  # What its confinement had just refused it.

    @property
    def gist(self) -> str:
        """
        >>> Failure("test_it", "KeyError", "'Zs'").gist
        "KeyError: 'Zs'"
        """
        first_line = self.message.partition("\n")[0]
        return f"{self.error}: {first_line}" if first_line else self.error


class PytestWarning(NamedTuple):
    """A warning that pytest would show."""

    category: str
    message: str
    place: Place | None = None


class Calls(NamedTuple):
    """What one test called, and how long it took."""

    functions: frozenset[FunctionId]
    seconds: float


class Coverage(NamedTuple):
    """What one test did. With no test named, it is what the imports and the collecting did."""

    test: str
    lines: Mapping[str, Sequence[int]]  # That it ran, in the traced files.
    used: Sequence[Use]  # Of the functions, only those that no earlier test called.
    shared: Sequence[str]  # The files that it wrote outside its copy, and the sockets that it used.
    has_stray_python: bool  # It started a Python that was not told of the copy.
    is_simple: bool  # It needs nothing of pytest's but its parameters.
    seconds: float
    cpu: float
    megabytes: int  # The most that the process has had so far.


class Progress(NamedTuple):
    """A run that is under way."""

    started: int = 0
    total: int = 0
    failure: Failure | None = None  # The first.


class Run(NamedTuple):
    passed: tuple[str, ...] = ()
    failures: tuple[Failure, ...] = ()
    trouble: Trouble | None = None
    where: str = ""  # The test or module that the trouble concerns.
    output: str = ""  # What the code printed.
    seconds: float = 0.0
    skipped: tuple[str, ...] = ()  # Those that are expected to fail count too.
    warnings: tuple[PytestWarning, ...] = ()
    attempts: tuple[Attempt, ...] = ()  # What its confinement refused.
    # Each of the rest is for one kind of run.
    called: tuple[tuple[str, Calls], ...] = ()  # Watching: each test that was profiled.
    coverage: tuple[Coverage, ...] = ()  # Tracing.
    has_end_hooks: bool = False  # Tracing: a plugin has the last word on each session.
    used: frozenset[Use] = frozenset()  # Mutating.
    recurs: bool = False  # Mutating: its failing test was tried again, and failed in the same way.
    batch: tuple["Run", ...] = ()  # Mutating: one for each mutant, as far as it got.
    probed: tuple[Any, ...] = ()  # What the probe noted.

    @property
    def verdict(self) -> Verdict:
        if self.trouble:
            return Verdict.AMBER
        return Verdict.RED if self.failures else Verdict.GREEN

    @property
    def green(self) -> bool:
        return self.verdict is Verdict.GREEN

    @property
    def failed(self) -> tuple[str, ...]:
        """The tests that ran and failed."""
        return () if self.trouble is Trouble.IMPORT else self.red

    @property
    def is_passing(self) -> bool:
        """Green, or with no test to say otherwise."""
        return self.green or self.trouble is Trouble.NO_TESTS

    @property
    def is_complete(self) -> bool:
        """Every test that pytest would run has had its turn."""
        return self.trouble in (None, Trouble.NO_TESTS)

    @property
    def red(self) -> tuple[str, ...]:
        """The tests that failed, and the files that could not be loaded."""
        return tuple(dict.fromkeys(failure.test for failure in self.failures))

    @property
    def awaits_a_name(self) -> bool:
        """Amber only because a test imports a name that does not exist yet."""
        return self.trouble is Trouble.IMPORT and all(each.missing for each in self.failures)

    @property
    def lacks_a_package(self) -> bool:
        is_absent = (
            each.error == "ModuleNotFoundError" and not each.missing for each in self.failures
        )
        return any(is_absent) or (self.trouble is Trouble.DIED and not self.where)

    @property
    def asks_for_code(self) -> bool:
        """A failing test, in the sense of the first rule of TDD."""
        return self.verdict is Verdict.RED or self.awaits_a_name

    @property
    def summary(self) -> str:
        """
        >>> Run(passed=("a", "b"), failures=(Failure("c", "AssertionError", ""),)).summary
        '1 failed, 2 passed'
        """
        if self.awaits_a_name:
            return f"{self.failures[0].missing} does not exist yet"
        if self.trouble is Trouble.DIED and not self.where:
            return "pytest stopped before any test ran"
        skipped = f", {len(self.skipped):,} skipped" if self.skipped else ""
        if self.trouble:
            return f"{self.trouble}: {self.where}" if self.where else f"{self.trouble}{skipped}"
        if self.failures:
            return f"{len(self.failed)} failed, {len(self.passed)} passed{skipped}"
        return f"{counted(len(self.passed), 'test')} passed{skipped}"

    def figures(self) -> dict[str, str | int]:
        """The keys that every --json with a verdict has."""
        tests = {"passed": self.passed, "failed": self.failed, "skipped": self.skipped}
        return {"verdict": self.verdict} | {name: len(each) for name, each in tests.items()}


def run_of(
    events: Sequence[WorkerEvent], stopped: Trouble | None = None, exit_code: int = 0
) -> Run:
    """Read what the worker's reporter wrote. `stopped` is why we cut the run short, if we did."""
    if starts := [at for at, event in enumerate(events) if "mutant" in event]:
        spans = pairwise([*starts, len(events)])
        return Run(batch=tuple(run_of(events[start + 1 : end]) for start, end in spans))
    unloadable, failures = (_failures(events, kind) for kind in ("unloadable", "failed"))
    spoilt = {failure.test for failure in failures}
    run = Run(
        tuple(test for test in dict.fromkeys(_all(events, "passed")) if test not in spoilt),
        unloadable + failures,
        attempts=tuple(dict.fromkeys(Attempt(*each) for each in _all(events, "attempt"))),
        coverage=tuple(map(coverage_of, _all(events, "coverage"))),
        has_end_hooks=any(_all(events, "has end hooks")),
        used=frozenset(map(tuple, _all(events, "used"))),
        recurs=any(_all(events, "recurs")),
        called=tuple(
            (test, Calls(frozenset(map(tuple, to)), took))
            for test, to, took in _all(events, "called")
        ),
        skipped=tuple(dict.fromkeys(_all(events, "skipped"))),
        warnings=tuple(PytestWarning(c, m, _place(at)) for c, m, at in _all(events, "warned")),
        probed=tuple(_all(events, "probed")),
    )
    if outsiders := _all(events, "outsider"):
        return run._replace(trouble=Trouble.OUTSIDE, where=outsiders[0])
    if unloadable:
        return run._replace(trouble=Trouble.IMPORT)
    if stopped or not _all(events, "finished"):
        last_test = ["", *_all(events, "started")][-1]
        return run._replace(trouble=stopped or Trouble.DIED, where=last_test)
    if not (run.passed or failures):
        return run._replace(trouble=Trouble.NO_TESTS)
    objects = exit_code not in (0, NO_TESTS_COLLECTED) and not failures
    return run._replace(trouble=Trouble.OBJECTION) if objects else run


def coverage_of(fields: Sequence[Any]) -> Coverage:
    """From JSON, which has no tuples."""
    return Coverage(*fields)._replace(used=list(map(tuple, fields[2])))


def advanced(progress: Progress, events: Sequence[WorkerEvent]) -> Progress:
    return Progress(
        progress.started + len(_all(events, "started")),
        progress.total + sum(_all(events, "collected")),
        progress.failure or next(iter(_failures(events, "failed")), None),
    )


def _all(events: Sequence[WorkerEvent], kind: str) -> list[Any]:
    return [event[kind] for event in events if kind in event]


def _failures(events: Sequence[WorkerEvent], kind: str) -> tuple[Failure, ...]:
    failures, refused = [], None
    for event in events:
        if "started" in event:
            refused = None
        elif "attempt" in event:
            refused = Attempt(*event["attempt"])
        elif fields := event.get(kind):
            failures.append(Failure(**fields | {"place": _place(fields["place"])}, refused=refused))
    return tuple(failures)


def _place(pair: Sequence[Any] | None) -> Place | None:
    return Place(*pair) if pair else None
