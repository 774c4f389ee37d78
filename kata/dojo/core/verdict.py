"""What a run said. The verdict is a pure function of pytest's own reports."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from kata.dojo.core.text import counted

Event = Mapping[str, Any]
Line = tuple[str, int]  # A path and a line number.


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


class Failure(NamedTuple):
    test: str  # A pytest node id; a file's path if the file could not be loaded.
    error: str  # The exception's class.
    message: str
    place: str = ""  # The innermost path:line inside the tree.
    source: str = ""  # The statement there.
    missing: str = ""  # The name that an import from the tree's own code did not find.

    @property
    def gist(self) -> str:
        """
        >>> Failure("test_it", "KeyError", "'Zs'").gist
        "KeyError: 'Zs'"
        """
        first_line = self.message.partition("\n")[0]
        return f"{self.error}: {first_line}" if first_line else self.error


class Run(NamedTuple):
    passed: tuple[str, ...] = ()
    failures: tuple[Failure, ...] = ()
    trouble: Trouble | None = None
    where: str = ""  # The test or module that the trouble concerns.
    output: str = ""  # What the code printed.
    seconds: float = 0.0
    effort: float = 0.0  # Seconds of processor time.
    reached: tuple[tuple[str, frozenset[Line]], ...] = ()  # Each test, and its traced lines.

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
        ran = () if self.trouble is Trouble.IMPORT else self.failures
        return tuple(dict.fromkeys(failure.test for failure in ran))

    @property
    def awaits_a_name(self) -> bool:
        """Amber only because a test imports a name that does not exist yet."""
        return self.trouble is Trouble.IMPORT and all(each.missing for each in self.failures)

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
        if self.trouble:
            return f"{self.trouble}: {self.where}" if self.where else str(self.trouble)
        if self.failures:
            return f"{len(self.failed)} failed, {len(self.passed)} passed"
        return f"{counted(len(self.passed), 'test')} passed"

    def figures(self) -> dict[str, str | int]:
        """The keys that every --json with a verdict has."""
        return {"verdict": self.verdict, "passed": len(self.passed), "failed": len(self.failed)}


def judge(events: Sequence[Event], stopped: Trouble | None = None) -> Run:
    """Read the events that `witness` wrote. `stopped` says why we cut the run short, if we did."""

    def all_of(kind: str) -> list[Any]:
        return [event[kind] for event in events if kind in event]

    unloadable = tuple(Failure(**each) for each in all_of("unloadable"))
    failures = tuple(Failure(**each) for each in all_of("failed"))
    spoilt = {failure.test for failure in failures}
    passed = tuple(test for test in dict.fromkeys(all_of("passed")) if test not in spoilt)
    reached = tuple((test, frozenset(map(tuple, lines))) for test, lines in all_of("reached"))
    run = Run(passed, unloadable + failures, effort=sum(all_of("finished")), reached=reached)

    if outsiders := all_of("outsider"):
        return run._replace(trouble=Trouble.OUTSIDE, where=outsiders[0])
    if unloadable:
        return run._replace(trouble=Trouble.IMPORT)
    if stopped or not all_of("finished"):
        last_test = ["", *all_of("started")][-1]
        return run._replace(trouble=stopped or Trouble.DIED, where=last_test)
    return run if passed or failures else run._replace(trouble=Trouble.NO_TESTS)
