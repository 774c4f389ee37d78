"""How a run is asked for. `Runs` is the one effect that a decision is handed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

from kata.dojo.core.project import KATA, Project
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run

Job = TypeVar("Job")
Done = TypeVar("Done")


class Swap(NamedTuple):
    """A new body for a function that no import has run."""

    path: str
    name: str
    line: int  # Its first, decorators included.
    code: str  # The module-level statement that holds it, on the lines that it has in the file.


class Shot(NamedTuple):
    swap: Swap
    tests: tuple[str, ...]  # Plain ones.


class Options(NamedTuple):
    project: Project = KATA  # A change of project costs a new warm process.
    seconds: float | None = None  # For the whole run. Without it, the project's own limit holds.
    megabytes: int | None = None  # Likewise.
    effort: float = 0  # Processor seconds for each test. It needs `fork`.
    loading: float = 0  # So many more for importing and collecting.
    hasty: bool = False  # Stop at the first failure.
    only: Sequence[str] = ()  # Run just these tests, in this order, and load no other test file.
    hidden: Sequence[str] | None = None  # Tests, or files, that are neither run nor counted.
    watched: bool = False  # Note what the run uses. Try a test that fails again.
    wired: bool = False  # Without it, a watched run cannot tell which functions it has called.
    plain: Sequence[str] = ()  # Tests that a watched run may simply call.
    traced: Sequence[str] = ()  # Files whose lines go into each test's footprint.
    backward: bool = False  # Run the tests from the last to the first.
    base: Tree | None = None  # Start from this tree's collected tests, where that can be done.
    swap: Swap | None = None  # Then this is how the tree differs from it.
    volley: Sequence[Shot] = ()  # Or else, try as many of these as is safe in one process.
    charted: Sequence[str] | None = None  # If given, note what every test but these calls.
    probe: tuple[str, object] | None = None  # A module of `shell/probes`, and its orders.
    hash_seed: int = 0  # It settles the order of sets. A change costs a new warm process.


USUAL = Options()


class Maps(Protocol):
    """As `map` does. The shell's starts its jobs at once, and runs them side by side."""

    def __call__(self, work: Callable[[Job], Done], jobs: Iterable[Job], /) -> Iterator[Done]: ...


class Runs(Protocol):
    def __call__(self, tree: Tree, options: Options = USUAL, /) -> Run: ...
