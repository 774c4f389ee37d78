"""For `watch`: a thread that asks the remote whether a partner has handed over.

It only lists a branch. So it takes no lock, and changes no ref and no file.
"""

import re
import subprocess
import threading
import time
from contextlib import suppress
from typing import Self

from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import to_text
from kata.dojo.practice.state import State
from kata.dojo.shell.git import GitFailed
from kata.dojo.shell.store.remote import Remote
from kata.dojo.shell.store.repository import Repository

NEAR, FAR = 2, 15  # Seconds between looks at a folder, and over a network.
PATIENCE = 20  # Seconds for an answer.
# A server may ban an address that keeps failing to log in.
NO_LOGIN = re.compile("prompts disabled|Authentication failed|Permission denied|Host key")


class Lookout:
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
