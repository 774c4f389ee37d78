"""What became of a mutant."""

from enum import StrEnum
from typing import NamedTuple

from kata.dojo.core.project import KATA
from kata.dojo.core.verdict import Failure, Run, Trouble
from kata.dojo.mutation.mutant import Mutant

# What `assert`, `pytest.raises` and a doctest raise when they are disappointed.
DISAPPOINTMENTS = {"AssertionError", "Failed", "DocTestFailure", "MultipleDoctestFailures"}
LONGEST_REASON = 200


class Fate(StrEnum):
    ASSERTION = "assertion"  # A test saw a wrong answer.
    CRASH = "crash"  # The code broke before any test had to look.
    TIMEOUT = "timeout"
    SURVIVED = "survived"
    EXCUSED = "excused"


class Result(NamedTuple):
    mutant: Mutant
    fate: Fate
    test: str = ""  # The one that killed it; a file, if that could not be loaded.
    reason: str = ""
    covered_by: tuple[str, ...] = ()  # The tests that reach it.

    @property
    def survived(self) -> bool:
        return self.fate is Fate.SURVIVED


def result_of(mutant: Mutant, run: Run) -> Result:
    if run.failures:
        failure = run.failures[0]
        is_seen = run.trouble is not Trouble.IMPORT and _is_assertion(failure)
        fate = Fate.ASSERTION if is_seen else Fate.CRASH
        return Result(mutant, fate, failure.test, failure.gist[:LONGEST_REASON])
    if run.trouble:
        fate = Fate.TIMEOUT if run.trouble is Trouble.TIME else Fate.CRASH
        return Result(mutant, fate, run.where, _trouble(run)[:LONGEST_REASON])
    return Result(mutant, Fate.SURVIVED)


def _trouble(run: Run) -> str:
    """Pytest gives up on a conftest.py that cannot be loaded, and says why in its last line."""
    last_line = run.output.strip().rpartition("\n")[2]
    is_cause = run.trouble is Trouble.DIED and last_line.startswith("E ")
    return last_line.removeprefix("E").strip() if is_cause else str(run.trouble)


def _is_assertion(failure: Failure) -> bool:
    """An `assert` in the code itself is a crash: no test had to check anything."""
    path = failure.place.path if failure.place else ""
    in_a_test = not path or KATA.is_test(path) or failure.test.startswith(f"{path}::")
    return failure.error in DISAPPOINTMENTS and in_a_test
