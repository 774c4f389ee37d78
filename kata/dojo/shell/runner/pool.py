"""A runner on every core."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from queue import LifoQueue
from typing import Self

from kata.dojo.core.options import USUAL, Options
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run
from kata.dojo.shell import system
from kata.dojo.shell.runner.runner import Job, Result, Runner

MOST_RUNNERS = 8  # Each takes half a second to warm up, which a kata's runs must earn back.


class Pool:
    """Use it in a `with`, which drops the jobs that are left and ends every process."""

    def __init__(self, size: int | None = None, keep: Path | None = None) -> None:
        self.size = size = size or min(system.cores(), MOST_RUNNERS)
        self._threads = ThreadPoolExecutor(size)
        self._runners = ExitStack()
        self._idle: LifoQueue[Runner] = LifoQueue()
        for _ in range(size):
            self._idle.put(self._runners.enter_context(Runner(keep)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._runners.close()
        self._threads.shutdown()

    def warm_up(self, tree: Tree, options: Options = USUAL) -> None:
        """As a runner's, for each that is idle."""
        idle = [self._idle.get() for _ in range(self._idle.qsize())]
        for runner in idle:
            runner.warm_up(tree, options)
            self._idle.put(runner)

    def run(self, tree: Tree, options: Options = USUAL) -> Run:
        """One run, on the next runner that is idle."""
        return self._with_a_runner(lambda runner, _: runner.run(tree, options), None)

    def map(self, work: Callable[[Runner, Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """`work(runner, job)` for each job, side by side. The results come in the jobs' order."""
        return self._threads.map(partial(self._with_a_runner, work), jobs)

    def _with_a_runner(self, work: Callable[[Runner, Job], Result], job: Job) -> Result:
        runner = self._idle.get()
        try:
            return work(runner, job)
        finally:
            self._idle.put(runner)
