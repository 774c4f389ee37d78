"""Where a practice's tests run: the work in its own folder, a probe or another tree in a copy."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from queue import SimpleQueue
from threading import current_thread, main_thread

from kata.dojo.core.project import Project, project_of
from kata.dojo.core.runner import Maps, Options
from kata.dojo.core.tree import Link, Opaque, Tree, changed
from kata.dojo.core.verdict import Run
from kata.dojo.practice.state import FILE, State
from kata.dojo.shell.copies import mirror
from kata.dojo.shell.git import Git
from kata.dojo.shell.pythons import Python, python_for
from kata.dojo.shell.runner import PytestRunner
from kata.dojo.shell.workers import OnProgress, unwatched


class Runners(ExitStack):
    """Use it in a `with`. Its processes stay warm from one command to the next."""

    def __init__(self, root: Path, keep: Path | None = None, python: str | None = None) -> None:
        super().__init__()
        self.root, self._named_python = root, python
        self.here, self.in_a_copy = (self.enter_context(PytestRunner(keep)) for _ in range(2))
        self._keep, self._idle = keep, _queue_of(self.in_a_copy)
        self.on_progress: OnProgress = unwatched

    @cached_property
    def python(self) -> Python:
        return python_for(self.root, self._named_python)

    def project(self, state: State, tree: Tree) -> Project:
        if state.is_a_kata:
            return Project(str(self.root))
        return project_of(tree, str(self.root), self.python.path)

    def run(self, work: Tree, tree: Tree, options: Options) -> Run:
        edits = {path: tree.get(path) for path in changed(work, tree) if path != FILE}
        if not (edits or options.kind):
            return self.here.run(None, options, self.on_progress)
        edits |= self._checked_out(edits)
        runner, is_watched = self._idle.get(), current_thread() is main_thread()
        try:
            return runner.run(
                self.copy(work, edits), options, self.on_progress if is_watched else unwatched
            )
        finally:
            self._idle.put(runner)

    def _checked_out(self, edits: Mapping[str, str | None]) -> Tree:
        """A tree has files as git stores them. For a file in Git LFS, that is only a pointer."""
        texts = {p: t for p, t in edits.items() if t and not isinstance(t, Link | Opaque)}
        return Git(self.root).smudged(texts) if texts and self._has_filters else {}

    @cached_property
    def _has_filters(self) -> bool:
        return bool(Git(self.root).config(r"^filter\."))

    @contextmanager
    def on_two_cores(self, work: Tree, project: Project) -> Iterator[Maps]:
        """A `map` whose jobs run side by side, with one more runner for them."""
        threads = ThreadPoolExecutor(2)
        try:
            with PytestRunner(self._keep) as spare:
                for runner in (self.in_a_copy, spare):
                    runner.warm_up(self.copy(work), Options(project))
                self._idle.put(spare)
                yield threads.map
        finally:
            threads.shutdown(cancel_futures=True)
            self._idle = _queue_of(self.in_a_copy)

    def copy(self, work: Tree, edits: Mapping[str, str | None] = {}) -> Tree:
        """The folder with these files written, or removed where None."""
        files = {**mirror(self.root, work), **edits}
        return {path: text for path, text in files.items() if text is not None}


def _queue_of(runner: PytestRunner) -> SimpleQueue[PytestRunner]:
    queue: SimpleQueue[PytestRunner] = SimpleQueue()
    queue.put(runner)
    return queue
