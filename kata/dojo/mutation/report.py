"""What became of each mutant, and the figures that sum a target's results up."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from kata.dojo.core.finding import Finding
from kata.dojo.core.project import Project
from kata.dojo.core.text import counted
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Failure, Run, Trouble
from kata.dojo.mutation.mutant import Mutant

LONGEST_PART = 140


class Status(StrEnum):
    ASSERTION = "assertion"  # A test saw a wrong answer.
    CRASH = "crash"  # The code broke before any test had to look.
    TIMEOUT = "timeout"
    SURVIVED = "survived"
    EXCUSED = "excused"


class Result(NamedTuple):
    mutant: Mutant
    status: Status
    test: str = ""  # The one that killed it; a file, if that could not be loaded.
    reason: str = ""
    covered_by: tuple[str, ...] = ()  # The tests that reach it.
    suggestion: Finding | None = None  # If a test that would kill it has been sought.

    @property
    def survived(self) -> bool:
        return self.status is Status.SURVIVED

    @property
    def is_unreached(self) -> bool:
        """It survived because no test runs it, and not because none checks it."""
        return self.survived and not self.covered_by


def why_alive(survivor: Result) -> str:
    if survivor.is_unreached:
        return "No test reaches it."
    return f"Reached by {counted(len(survivor.covered_by), 'test')}, and not noticed."


def about_its_test(suggestion: Finding) -> str:
    if suggestion.example:
        return "This test kills it. It pins what the code does now, which may be the bug."
    if suggestion.failure:
        return f"The search for a test did not finish: {suggestion.failure}."
    why = f": {suggestion.obstacle}" if suggestion.obstacle else ""
    return f"No test found to kill it, in {counted(suggestion.tried, 'input')} tried{why}."


def result_of(mutant: Mutant, run: Run, project: Project) -> Result:
    if run.attempts:
        test = (*run.red, run.where)[0]
        return Result(
            mutant, Status.CRASH, test, f"It tried to {run.attempts[0]}, and was stopped."
        )
    if run.failures:
        failure = run.failures[0]
        is_seen = run.trouble is not Trouble.IMPORT and _is_assertion(failure, project)
        status = Status.ASSERTION if is_seen else Status.CRASH
        return Result(mutant, status, failure.test, _reason(failure, run.trouble is Trouble.IMPORT))
    if run.trouble:
        status = Status.TIMEOUT if run.trouble is Trouble.TIME else Status.CRASH
        return Result(mutant, status, run.where, _short(_trouble(run)))
    return Result(mutant, Status.SURVIVED)


def _reason(failure: Failure, is_loading: bool) -> str:
    """It quotes the code, and gives no line number, which an edit elsewhere would falsify.

    >>> from kata.dojo.core.verdict import Place
    >>> _reason(Failure("test_a.py", "KeyError", "5", Place("a.py", 1), "X = T[5]"), True)
    'KeyError: 5, before any test could run, in a.py: X = T[5]'
    """
    when = ", before any test could run" if is_loading else ""
    where = f", in {failure.place.path}: {_short(failure.source)}" if failure.place else ""
    return _short(failure.gist) + when + where


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_PART else f"{line[:LONGEST_PART]}…"


def _trouble(run: Run) -> str:
    """Pytest gives up on a conftest.py that cannot be loaded, and says why in its last line."""
    last_line = run.output.strip().rpartition("\n")[2]
    is_cause = run.trouble is Trouble.DIED and last_line.startswith("E ")
    return last_line.removeprefix("E").strip() if is_cause else str(run.trouble)


def _is_assertion(failure: Failure, project: Project) -> bool:
    """An `assert` in the code itself is a crash: no test had to check anything."""
    path = failure.place.path if failure.place else ""
    in_a_test = not path or project.is_test(path) or failure.test.startswith(f"{path}::")
    return failure.is_assertion and in_a_test


class Tally(NamedTuple):
    """How many mutants met each status."""

    assertion: int = 0
    crash: int = 0
    timeout: int = 0
    survived: int = 0
    excused: int = 0

    @property
    def killed(self) -> int:
        return self.assertion + self.crash + self.timeout

    @property
    def judged(self) -> int:
        return self.killed + self.survived

    @property
    def score(self) -> float | None:
        """The percentage killed. None if there was nothing to kill."""
        return 100 * self.killed / self.judged if self.judged else None

    @property
    def percent(self) -> str:
        """The score, rounded down: only a clean sweep is 100%.

        >>> Tally(assertion=9999, survived=1).percent, Tally(crash=3).percent, Tally().percent
        ('99.9%', '100%', '-')
        """
        return f"{1000 * self.killed // self.judged / 10:g}%" if self.judged else "-"

    @property
    def without_crashes(self) -> "Tally":
        """The sterner score: a test that checks nothing still kills a mutant that crashes."""
        return self._replace(crash=0)


def tally(results: Iterable[Result]) -> Tally:
    return Tally(**Counter(str(result.status) for result in results))


class Report(NamedTuple):
    name: str  # A step's tag, or a folder's name.
    sources: Tree
    results: Sequence[Result]  # In the order of the text.
    steps: Sequence[tuple[str, Tally]] = ()  # The way here, by tag, if it was asked for.
    remaining: int = 0  # How many mutants an interruption left unjudged.
    notes: Sequence[str] = ()  # What was chosen on the user's behalf.
    is_cut_short: bool = False
    left_alone: Mapping[str, int] = {}  # How many mutants, for each kind of noise.
    is_of_changes: bool = False  # Only the lines changed since some commit were mutated.

    @property
    def tally(self) -> Tally:
        return tally(self.results)

    @property
    def unreached(self) -> int:
        return sum(result.is_unreached for result in self.results)

    def having(self, status: Status) -> list[Result]:
        return [result for result in self.results if result.status is status]

    def by_file(self) -> dict[str, list[Result]]:
        files = defaultdict(list)
        for result in self.results:
            files[result.mutant.path].append(result)
        return dict(files)


def by_function(results: Iterable[Result]) -> dict[str, Tally]:
    """For the results of one file."""
    functions = defaultdict(list)
    for result in results:
        functions[result.mutant.function].append(result)
    return {function: tally(its) for function, its in functions.items()}
