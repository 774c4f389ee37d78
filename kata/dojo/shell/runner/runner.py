"""The one runner. Replay, verify, practice and mutation all have their tests run here."""

import os
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Self, TypeVar

from kata.dojo.core.options import USUAL, Options
from kata.dojo.core.project import SETTINGS
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Progress, Run, run_of
from kata.dojo.shell import system
from kata.dojo.shell.runner.following import Onlooker, follow, limits_of, unwatched
from kata.dojo.shell.runner.process import GONE, WorkerProcess
from kata.dojo.shell.runner.stage import Stage

Job = TypeVar("Job")
Result = TypeVar("Result")

FORKS: tuple[str, ...] = ("collected", "late", "early", "never")  # See `worker`.
START_SECONDS = 60
OUTPUT_SHOWN = 4000


class Runner:
    """Runs one tree at a time. Use it in a `with`, which ends its processes."""

    def __init__(self, keep: Path | None = None) -> None:
        """`keep` is a folder in which compiled code outlasts this runner."""
        self._scratch = Path(tempfile.mkdtemp(prefix="kata-run-")).resolve()
        (self._scratch / "pytest.ini").touch()  # Pytest's search for settings ends here.
        self._keep = keep or self._scratch
        self._stage = Stage(self._scratch / "tree")
        self._root = self._scratch
        self._worker: WorkerProcess | None = None
        self._warmed_for: tuple[object, ...] = ()
        self._forks = FORKS
        self._closed = False
        self._guard = threading.RLock()  # A pool closes its runners from another thread.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._guard:
            self._closed = True
            self._dismiss()
            shutil.rmtree(self._scratch, ignore_errors=True)

    def run(
        self, tree: Tree | None, options: Options = USUAL, onlooker: Onlooker = unwatched
    ) -> Run:
        """Run the tree's tests in a scratch folder; with no tree, the project's in its own."""
        limits = limits_of(options)
        try:
            if options.base is not None and not self._has_collected(options):
                _await_the_start(self.warm_up(options.base, options), onlooker)
            worker = self.warm_up(tree, options)
            _await_the_start(worker, onlooker)
            started = time.monotonic()
            worker.send(options._replace(megabytes=limits.megabytes, base=None)._asdict())
            events, stopped = follow(worker, self._scratch, limits, onlooker)
        except BaseException:
            self._dismiss()
            raise
        taken = time.monotonic() - started
        # A late worker that cannot start may lack an option that a conftest.py would have added.
        gave_way = any("too late" in event for event in events)
        is_too_late = gave_way or (self._forks[0] in FORKS[:2] and not worker.ready)
        if is_too_late or not (worker.ready and worker.forks):
            self._dismiss()
        if is_too_late:
            self._forks = self._forks[1:]
            return self.run(tree, options, onlooker)
        with self._while_open():  # A run that the closing cut short has no verdict.
            run = run_of(events, stopped)._replace(seconds=taken)
            is_chatter = run.green and not options.project.is_kata  # Pytest would not show it.
            return run if is_chatter else run._replace(output=self._output())

    def map(self, work: Callable[[Self, Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """As a pool's, but one job at a time, and only when its result is asked for."""
        return (work(self, job) for job in jobs)

    def warm_up(self, tree: Tree | None, options: Options = USUAL) -> WorkerProcess:
        """Lay the tree out, and see that a worker for it is on its way. This does not wait."""
        project = options.project
        with self._while_open():
            root = Path(project.folder) if tree is None else self._stage.set(tree, project.folder)
            needs = project, options.base, root, options.hash_seed, self._configuration(root)
            if needs != self._warmed_for:
                self._forks = FORKS[options.base is None :] if system.can_fork() else FORKS[-1:]
            if needs != self._warmed_for or (self._worker and self._worker.has_died):
                self._dismiss()
            if not self._worker or self._worker.ready:  # Keep what a failed start has said.
                for file in ("output", "events"):
                    (self._scratch / file).write_bytes(b"")
            self._worker = self._worker or WorkerProcess(
                self._scratch, self._keep, root, options, self._forks[0]
            )
            self._root, self._warmed_for = root, needs
            return self._worker

    def _configuration(self, root: Path) -> dict[str, bytes]:
        """All that pytest may read as its settings."""
        folders = takewhile(lambda folder: folder != self._scratch, (root, *root.parents))
        files = (os.path.join(folder, name) for folder in folders for name in SETTINGS)
        return {file: Path(file).read_bytes() for file in files if os.path.isfile(file)}

    def _has_collected(self, options: Options) -> bool:
        is_warm = bool(self._worker and self._worker.ready and not self._worker.gone)
        return is_warm and self._warmed_for[:2] == (options.project, options.base)

    @contextmanager
    def _while_open(self) -> Iterator[None]:
        with self._guard:
            if self._closed:
                raise InterruptedError("the runner is closed")
            yield

    def _dismiss(self) -> None:
        with self._guard:
            if self._worker:
                self._worker.end()
            self._worker = None

    def _output(self) -> str:
        with open(self._scratch / "output", "rb") as output:
            text = output.read(OUTPUT_SHOWN).decode(errors="replace")
        return text.replace(f"{self._root}{os.sep}", "")


def _await_the_start(worker: WorkerProcess, onlooker: Onlooker) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not (worker.ready or time.monotonic() > deadline):
        was_gone, word = worker.gone, worker.reply(0.05)
        if word == GONE or (was_gone and not word):
            return
        worker.ready = word == "ready"
        onlooker(Progress())
