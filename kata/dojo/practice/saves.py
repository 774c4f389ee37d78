"""Noticing that files were saved, and keeping each save where `kata undo` can reach it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import watchfiles

from kata.dojo.practice import points
from kata.dojo.practice.repository import Repository
from kata.dojo.shell.disk import CLUTTER

QUIET_MS = 4  # A burst of changes is over once this long has passed without another.


@contextmanager
def watching(root: Path, on_save: Callable[[], None]) -> Iterator[None]:
    """Call back, from another thread, once the watch is on and whenever a file changes."""
    stop = threading.Event()

    def matters(_: object, path: str) -> bool:
        return CLUTTER.isdisjoint(Path(path).parts[len(root.parts) :])

    def watch() -> None:
        changes = watchfiles.watch(
            root,
            watch_filter=matters,
            step=QUIET_MS,
            debounce=200,
            stop_event=stop,
            rust_timeout=500,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        for count, changed in enumerate(changes):
            if changed or count == 0:  # The first call covers saves made before the watch began.
                on_save()

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def keep_save(repository: Repository, verdict: str) -> None:
    """A save is no move: the history, the turn and the files stay as they are."""
    with repository.held():
        snapshot = repository.snapshot()
        known = (
            repository.git.ask("rev-parse", f"{ref}^{{tree}}") for ref in (points.CHAIN, "HEAD")
        )
        if snapshot not in known:
            points.keep(repository, snapshot, points.SAVE, verdict)
