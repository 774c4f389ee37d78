"""How a run is asked for. `Runs` is the one effect that a decision is handed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

from kata.dojo.core.project import KATA, Project
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run

Job = TypeVar("Job")
Done = TypeVar("Done")


class Options(NamedTuple):
    project: Project = KATA  # A change of project costs a new warm process.
    seconds: float | None = None  # For the whole run. Without it, the project's own limit holds.
    megabytes: int | None = None  # Likewise.
    effort: float = 0  # Processor seconds for each test, and for collection. It needs `fork`.
    hasty: bool = False  # Stop at the first failure.
    only: Sequence[str] = ()  # Run just these tests, in this order, and load no other test file.
    hidden: Sequence[str] | None = None  # Tests, or files, that are neither run nor counted.
    traced: Sequence[str] = ()  # Files whose lines are to be noted as each test runs them.
    charted: Sequence[str] | None = None  # If given, note what every test but these calls.
    probe: tuple[str, object] | None = None  # A module of `shell/probes`, and its orders.


USUAL = Options()


class Maps(Protocol):
    """As `map` does. The shell's starts its jobs at once, and runs them side by side."""

    def __call__(self, work: Callable[[Job], Done], jobs: Iterable[Job], /) -> Iterator[Done]: ...


class Runs(Protocol):
    def __call__(self, tree: Tree, options: Options = USUAL, /) -> Run: ...
