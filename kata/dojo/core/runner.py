"""`Runner`, the port through which pure code runs tests, and the `Options` of a run."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

from kata.dojo.core.project import KATA, Project
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run

Job = TypeVar("Job")
Done = TypeVar("Done")


class Limits(NamedTuple):
    """Where one is 0, the project's usual limit holds."""

    seconds: float = 0  # For the whole run.
    megabytes: int = 0
    cpu: float = 0  # Processor seconds for each test. It needs `fork`.
    cpu_to_load: float = 0  # So many more for importing and collecting.


class Swap(NamedTuple):
    """A new body for a function that no import has run."""

    path: str
    name: str
    line: int  # Its first, decorators included.
    code: str  # The module-level statement that holds it, on the lines that it has in the file.


# The kinds of run. One of no kind is pytest as the user would run it.


class Watching(NamedTuple):
    """One of many in the same folder, so the worker stays warm."""

    profiled: Sequence[str] | None = None  # If given, note what every test but these calls.


class OldCommit(NamedTuple):
    checkout: str  # The project's folder in a clone at that commit.


class Tracing(NamedTuple):
    """The unchanged code, to find each test's coverage."""

    files: Sequence[str]  # Whose lines count.
    is_backward: bool = False  # From the last test to the first.
    is_offline: bool = False  # With no network at all, unless Python is seen to use it.
    is_instrumented: bool = True  # If not, nothing is changed that a test could notice.
    is_collected_first: bool = False  # By the worker, once for all its runs.


class Mutating(NamedTuple):
    """A mutant. The run notes what it uses, and tries a failing test again."""

    unchanged: Tree
    simple: Sequence[str] = ()  # The tests that may be called directly.
    swap: Swap | None = None  # How the mutant differs from what the worker has collected.
    batch: Sequence[tuple[Swap, Sequence[str]]] = ()  # Or else several, each with its tests.
    is_offline: bool = False
    is_instrumented: bool = True
    is_collected_first: bool = False


class Probe(NamedTuple):
    """A plugin from `worker/probes` looks into the run."""

    name: str
    orders: Mapping[str, object]


class Confirming(NamedTuple):
    """A test that the search has written. Its input is a varied one."""

    is_elsewhere: bool = False  # As if at other times, and on another machine.
    imports_as_usual: bool = False  # Even so, an import finds this machine's variables and names.
    is_once: bool = False  # Only at the first of those times, which is a year from now.


class Options(NamedTuple):
    project: Project = KATA
    kind: Watching | OldCommit | Tracing | Mutating | Probe | Confirming | None = None
    only: Sequence[str] = ()  # Run just these tests, in this order, and load no other test file.
    hidden: Sequence[str] | None = None  # Tests, or files, that are neither run nor counted.
    fail_fast: bool = False
    limits: Limits = Limits()
    hash_seed: int = 0  # In a copy. It settles the order of sets, so that runs can be compared.


USUAL = Options()


class Runs(Protocol):
    """A runner's `run`: the one effect that most decisions are handed."""

    def __call__(self, tree: Tree, options: Options = USUAL, /) -> Run: ...


class Runner(Protocol):
    """It runs trees' tests, `size` of them at a time."""

    @property
    def size(self) -> int: ...

    def run(self, tree: Tree, options: Options = USUAL, /) -> Run: ...

    def map(self, work: Callable[[Runs, Job], Done], jobs: Iterable[Job], /) -> Iterator[Done]:
        """The results in the jobs' order. All the runs of one job go to the same worker."""


class Maps(Protocol):
    """As `map` does. The shell's starts its jobs at once, and runs them side by side."""

    def __call__(self, work: Callable[[Job], Done], jobs: Iterable[Job], /) -> Iterator[Done]: ...
