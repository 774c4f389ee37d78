"""The one runner. Replay, verify, practice and mutation all make a tree and hand it here."""

import json
import math
import os
import re
import shutil
import tempfile
import threading
import time
import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

from kata.dojo.core.errors import Refusal
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Event, Run, Trouble, judge
from kata.dojo.shell import system
from kata.dojo.shell.runner.process import SPENT, WorkerProcess
from kata.dojo.shell.runner.stage import Stage

Job = TypeVar("Job")
Result = TypeVar("Result")

CONFIGURATION = ("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "tox.ini", "setup.cfg")
LOADS_CODE = re.compile(r"(?<![\w-])-p(?!\s*no:)|filterwarnings")
START_SECONDS = 60
OUTPUT_BYTES = 2**20
OUTPUT_SHOWN = 4000


class Options(NamedTuple):
    seconds: float | None = None  # Without one, `time_limit()`.
    megabytes: int = 1024
    hasty: bool = False  # Stop at the first failure.
    arguments: tuple[str, ...] = ()  # For pytest. A change of these costs a new warm process.
    only: Sequence[str] = ()  # Run just these tests, in this order, and load no other test file.
    traced: Sequence[str] = ()  # Files whose lines are to be noted as each test runs them.
    effort: float = 0  # Processor seconds for each test, and for collection. It needs `fork`.


USUAL = Options()


def time_limit() -> float:
    """How long a run may take: ten seconds, unless KATA_TIME_LIMIT says otherwise."""
    setting = os.environ.get("KATA_TIME_LIMIT") or "10"
    with suppress(ValueError):
        if 0 < float(setting) < math.inf:
            return float(setting)
    raise Refusal(f"KATA_TIME_LIMIT is {setting!r}. Set it to a number of seconds, such as 30.")


class Runner:
    """Runs one tree at a time. Use it in a `with`, which ends its processes."""

    def __init__(self) -> None:
        self._scratch = Path(tempfile.mkdtemp(prefix="kata-run-")).resolve()
        (self._scratch / "pytest.ini").touch()  # Pytest's search for settings ends here.
        self._stage = Stage(self._scratch / "tree")
        self._worker: WorkerProcess | None = None
        self._warmed_for: object = None
        self._closed = False
        self._guard = threading.Lock()  # A pool closes its runners from another thread.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._guard:
            self._closed = True
            if self._worker:
                self._worker.end()
            shutil.rmtree(self._scratch, ignore_errors=True)

    def run(self, tree: Tree, options: Options = USUAL, moot: Callable[[], bool] = bool) -> Run:
        """Run the tree's tests. Once `moot()` is true, the time is up."""
        seconds = options.seconds or time_limit()
        worker = self.warm_up(tree, options)
        worker.ready = worker.ready or worker.reply(START_SECONDS) == "ready"
        started = time.monotonic()

        def is_late() -> bool:
            return time.monotonic() > started + seconds or moot()

        if worker.ready:
            worker.send(options._asdict())
        stopped = self._await_the_end(worker, is_late) if worker.ready else None
        taken = time.monotonic() - started
        if not (worker.ready and system.can_fork()):
            worker.end()
        with self._while_open():  # A run that the closing cut short has no verdict.
            return judge(self._events(), stopped)._replace(output=self._output(), seconds=taken)

    def map(self, work: Callable[[Self, Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """As a pool's, but one job at a time, and only when its result is asked for."""
        return (work(self, job) for job in jobs)

    def warm_up(self, tree: Tree, options: Options = USUAL) -> WorkerProcess:
        """Lay the tree out, and see that a worker for it is on its way. This does not wait."""
        settings = _settings(tree)
        late = not _loads_code_early(tree, " ".join([settings, *options.arguments]))
        top = frozenset(path.partition("/")[0] for path in tree if "/" in path)
        needs = (late, options.arguments, late and (settings, top))
        with self._while_open():
            if self._worker and (self._worker.gone or needs != self._warmed_for):
                self._worker.end()
                self._worker = None
            self._stage.set(tree)
            if not self._worker or self._worker.ready:  # Keep what a failed start has said.
                (self._scratch / "output").write_bytes(b"")
            (self._scratch / "events").write_bytes(b"")
            self._worker = self._worker or WorkerProcess(self._scratch, late, options.arguments)
            self._warmed_for = needs
            return self._worker

    @contextmanager
    def _while_open(self) -> Iterator[None]:
        with self._guard:
            if self._closed:
                raise InterruptedError("the runner is closed")
            yield

    def _await_the_end(self, worker: WorkerProcess, is_late: Callable[[], bool]) -> Trouble | None:
        while True:
            over = worker.reply(0.02)
            flood = (self._scratch / "output").stat().st_size > OUTPUT_BYTES
            if over:
                return Trouble.FLOOD if flood else Trouble.TIME if over == SPENT else None
            if flood or is_late():
                worker.stop_the_run()
                return Trouble.FLOOD if flood else Trouble.TIME

    def _events(self) -> list[Event]:
        *whole, _cut_short = (self._scratch / "events").read_bytes().split(b"\n")
        return [json.loads(line) for line in whole]

    def _output(self) -> str:
        with open(self._scratch / "output", "rb") as output:
            text = output.read(OUTPUT_SHOWN).decode(errors="replace")
        return text.replace(f"{self._scratch / 'tree'}{os.sep}", "")


def _loads_code_early(tree: Tree, settings: str) -> bool:
    """Might pytest run some of the tree's code before it starts to collect?"""
    has_conftest = any(path.endswith("conftest.py") for path in tree)
    return bool(LOADS_CODE.search(settings)) or (has_conftest and "--noconftest" not in settings)


def _settings(tree: Tree) -> str:
    """All that pytest reads as its configuration."""
    others = (tree.get(name, "") for name in CONFIGURATION)
    return "\n".join([_pytest_table(tree.get("pyproject.toml", "")), *others])


@lru_cache(maxsize=8)
def _pytest_table(pyproject: str) -> str:
    try:
        return repr(tomllib.loads(pyproject)["tool"]["pytest"])
    except (tomllib.TOMLDecodeError, KeyError, TypeError):
        return pyproject
