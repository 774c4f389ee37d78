"""The results for one subject, and the figures that sum them up."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kata.dojo.core.tree import Tree
from kata.dojo.mutation.result import Fate, Result


class Tally(NamedTuple):
    """How many mutants met each fate."""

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
    return Tally(**Counter(str(result.fate) for result in results))


class Report(NamedTuple):
    name: str  # A step's tag, or a folder's name.
    sources: Tree
    results: Sequence[Result]  # In the order of the text.
    steps: Sequence[tuple[str, Tally]] = ()  # The way here, by tag, if it was asked for.
    remaining: int = 0  # How many mutants an interruption left unjudged.
    notes: Sequence[str] = ()  # What was chosen on the user's behalf.
    is_of_changes: bool = False  # Only the lines changed since some commit were mutated.

    @property
    def tally(self) -> Tally:
        return tally(self.results)

    @property
    def unreached(self) -> int:
        return sum(result.is_unreached for result in self.results)

    def having(self, fate: Fate) -> list[Result]:
        return [result for result in self.results if result.fate is fate]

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
