"""For `watch`: noticing saves and hand-overs, and running the likeliest failures first.

The folder is polled. That sees through links, and works on every file system.
"""

import os
import re
import subprocess
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Self

from kata.dojo.core.errors import UsageError
from kata.dojo.core.excluded import is_litter
from kata.dojo.core.runner import Options, Watching
from kata.dojo.core.tree import Tree, folders_above, to_text
from kata.dojo.core.verdict import Calls, Progress, Run
from kata.dojo.core.written_tests import kept_out
from kata.dojo.practice.constraints import breaches
from kata.dojo.practice.events import Event, Tested
from kata.dojo.practice.likely_failures import is_slow, likely_failures
from kata.dojo.practice.situation import Situation
from kata.dojo.practice.state import State
from kata.dojo.practice.store import SAVE
from kata.dojo.shell.copies import TEXT, is_bulk
from kata.dojo.shell.disk import CLUTTER
from kata.dojo.shell.git import GitFailed
from kata.dojo.shell.practising.session import GitSession
from kata.dojo.shell.runner import PytestRunner
from kata.dojo.shell.store.committing import keep_point, points_ref
from kata.dojo.shell.store.remote import Remote
from kata.dojo.shell.store.repository import Repository

COARSE = 3  # Seconds. So young a file is read anyway, since its date may not show a second save.
LARGEST = 2**20  # A larger file, or data that git ignores, is known by its date alone.


class FolderWatcher:
    def __init__(self, root: Path, kept: Collection[str]) -> None:
        """`kept` is what git does not ignore. Its folders are watched however large they are."""
        self._root, self._kept, self.pause = str(root), set(kept), 0.0
        self._is_bulk = {folder: False for path in kept for folder in folders_above(path)}
        self._known: dict[str, tuple[object, str]] = {}

    def look(self) -> Tree:
        """Code and settings as text, and any other file as a mark that changes when it does."""
        started = time.thread_time()
        files = dict(self._files(self._root, "", frozenset()))
        self._known = {path: self._known[path] for path in files}
        self.pause = max(0.005, 10 * (time.thread_time() - started))
        return files

    def _files(self, folder: str, prefix: str, above: frozenset[int]) -> Iterator[tuple[str, str]]:
        for entry in list(os.scandir(folder)):
            path = prefix + entry.name
            with suppress(OSError):  # An editor may be saving by rename.
                if entry.is_file() and (path in self._known or not is_litter(path)):
                    yield path, self._contents(path, entry)
                elif entry.is_dir() and self._matters(path, entry):
                    inode = os.stat(entry).st_ino  # A link may lead round in a circle.
                    if inode not in above:
                        yield from self._files(entry.path, f"{path}/", above | {inode})

    def _matters(self, path: str, folder: os.DirEntry[str]) -> bool:
        if path not in self._is_bulk:
            is_a_heap = folder.name in CLUTTER or is_litter(f"{path}/")
            self._is_bulk[path] = is_a_heap or is_bulk(Path(folder))
        return not self._is_bulk[path]

    def _contents(self, path: str, file: os.DirEntry[str]) -> str:
        status = file.stat()
        stamp = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
        known_stamp, text = self._known.get(path, (None, ""))
        if stamp != known_stamp:
            is_read = status.st_size <= LARGEST and (path.endswith(TEXT) or path in self._kept)
            text = to_text(Path(file).read_bytes()) if is_read else str(stamp)
            text = text if path.endswith(TEXT) else str(hash(text))
            is_young = abs(time.time() - max(status.st_mtime, status.st_ctime)) < COARSE
            self._known[path] = None if is_young else stamp, text
        return text


def with_saved_code(situation: Situation, files: Tree) -> Situation:
    """With the Python files as a `FolderWatcher` last saw them."""
    others = {path: text for path, text in situation.work.items() if not path.endswith(".py")}
    return situation._replace(work=others | {p: t for p, t in files.items() if p.endswith(".py")})


def keep_save(repository: Repository, verdict: str) -> None:
    """A save is no move: the history, the turn and the files stay as they are."""
    with repository.held():
        repository.require_unlocked()
        tree = repository.snapshot().tree
        if tree not in map(repository.git.tree_of, (points_ref(repository), "HEAD")):
            keep_point(repository, tree, SAVE, verdict)


# As `OnProgress`, but first told whether the suite is too slow for a failure to wait for it.
Follow = Callable[[bool, Progress], bool]


class WatchRunner:
    def __init__(self, session: GitSession) -> None:
        self._runners, self._origin = session.runners, session.situation.origin
        self._last, self._files = Run(), session.work
        self._calls: dict[str, Calls] = {}
        keep = session.repository.private
        self._whole, self._first = (
            self._runners.enter_context(PytestRunner(keep)) for _ in range(2)
        )

    def judge(self, files: Tree, state: State, follow: Follow) -> tuple[Run, Sequence[Event]]:
        """The verdict on the folder, which now holds these files, and what goes with it."""
        project = self._runners.project(state, files)
        options = Options(project, Watching(), hidden=kept_out(state.hidden, files, project))
        was_slow = is_slow(self._last, project)
        on_progress = partial(follow, was_slow)
        quick = options._replace(project=project._replace(is_measured=False), fail_fast=True)
        if first := likely_failures(self._last, self._calls, self._files, files, project):
            early = self._first.run(None, quick._replace(only=first), on_progress)
            follow(True, Progress(failure=early.failures[0] if early.failed else None))
        profiled = list(self._calls) if was_slow or not self._last.seconds else None
        whole = self._whole.run(None, options._replace(kind=Watching(profiled)), on_progress)
        if is_slow(whole, project):
            self._first.warm_up(None, quick)
        self._calls.update(whole.called)
        if whole.is_complete:
            self._last, self._files = whole, files
        python = (
            [Tested(*self._runners.python)] if whole.lacks_a_package and not project.is_kata else []
        )
        return whole, [*breaches(state.rules, self._origin, files, project), *python]


# Noticing a partner's hand-over


NEAR, FAR = 2, 15  # Seconds between looks at a folder, and over a network.
PATIENCE = 20  # Seconds for an answer.
# A server may ban an address that keeps failing to log in.
NO_LOGIN = re.compile("prompts disabled|Authentication failed|Permission denied|Host key")


class RemoteWatcher:
    """A thread that lists the remote's branch. It takes no lock, and changes no ref or file."""

    def __init__(self, repository: Repository, state: State) -> None:
        self._repository, self._state = repository, state
        self._waiting: str | None = None  # The remote's last commit, if we lack it.
        self._lock, self._is_over = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._keep_looking, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_over.set()
        self._thread.join()

    @property
    def is_behind(self) -> bool:
        return bool(self._waiting)

    def recheck(self, tip: str | None = None) -> None:
        """Against HEAD as it is now, without asking the remote."""
        with self._lock:
            tip = tip or self._waiting
            is_ours = not tip or self._repository.git.is_ancestor(tip, "HEAD")
            self._waiting = None if is_ours else tip

    def _keep_looking(self) -> None:
        pause = NEAR
        while not self._is_over.wait(pause):
            try:
                pause = self._look()
            except (UsageError, OSError) as failure:  # `join` will say what is wrong.
                if NO_LOGIN.search(str(failure)):
                    return
                pause = FAR

    def _look(self) -> int:
        """Returns the seconds until the next look."""
        if not (remote := Remote.of(self._repository)):
            return FAR
        if branch := remote.own_branch(self._state):
            self.recheck(self._tip(remote, f"refs/heads/{branch}"))
        return NEAR if remote.is_a_folder else FAR

    def _tip(self, remote: Remote, ref: str) -> str | None:
        deadline = time.monotonic() + PATIENCE
        with remote.git.silent().running("ls-remote", "--", remote.source, ref) as git:
            while time.monotonic() < deadline and not self._is_over.is_set():
                with suppress(subprocess.TimeoutExpired):
                    listed, errors = map(to_text, git.communicate(timeout=0.1))
                    if git.returncode:
                        raise GitFailed("ls-remote", errors)
                    rows = (row.partition("\t") for row in listed.splitlines())
                    return next((commit for commit, _, name in rows if name == ref), None)
        return None
