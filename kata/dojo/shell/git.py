"""The one module that runs git. The user's signing stays out, and their hooks until asked for.

A git that is killed leaves its locks, and nobody can tell those from a live git's. So git runs in a
process group of its own: if we are killed, it finishes, and removes them itself.
"""

import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from toolz import partition_all

from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import LARGEST, Link, Opaque, Script, Tree, to_bytes, to_text
from kata.dojo.steps.history import DOJO_MAIL, DOJO_NAME
from kata.dojo.worker import processes

OLDEST = (2, 17)
NO_HOOKS = (
    f"core.hooksPath={os.devnull}",
    "hook.reference-transaction.enabled=false",  # A newer git has hooks in its settings too.
    "hook.post-index-change.enabled=false",
)
SETTINGS = (
    "core.ignoreCase=false",
    "core.safecrlf=false",
    "core.fsmonitor=false",
    "core.quotePath=false",
    "commit.gpgSign=false",
    "push.gpgSign=false",
    "log.showSignature=false",
    "i18n.commitEncoding=UTF-8",
    "i18n.logOutputEncoding=UTF-8",
    "maintenance.auto=false",
    "gc.auto=0",
)
# Git sets these for its hooks. They would point us at another repository.
REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
NO_QUESTIONS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}
MODES: Mapping[str, type[str]] = {"100644": str, "100755": Script, "120000": Link}
CHANGE = re.compile(r":\d+ (\d+) \w+ (\w+) \w\0([^\0]+)\0")  # A file's new mode, blob and path.
CHANGES = re.compile(r"\w+\0((?::[^\0]+\0[^\0]+\0)*)")  # A commit's hash, and those.
COMMITS_AT_A_TIME = 50  # Their files are held in memory together.

Change = Sequence[tuple[str, str, str]]  # What CHANGE finds in one commit.


class GitFailed(UsageError):
    """Git said no, and `said` is how, on one line."""

    def __init__(self, command: str, output: str) -> None:
        self.output, self.said = output.strip(), " ".join(output.split())
        super().__init__(f"git {command} failed: {self.said}")


class NoGit(UsageError):
    """There is none, or it is too old."""


@cache
def version() -> tuple[int, ...]:
    try:
        said = subprocess.run(["git", "--version"], capture_output=True, text=True).stdout
    except FileNotFoundError:
        raise NoGit(
            "this needs git, which is not on the PATH. Install git and try again."
        ) from None
    numbers = tuple(map(int, re.findall(r"\d+", said)[:2]))
    if numbers < OLDEST:
        raise NoGit("this needs git {}.{} or later, and found {!r}.".format(*OLDEST, said.strip()))
    return numbers


class Git(NamedTuple):
    """Git in one folder: `git("rev-parse", "HEAD")` is what that command prints."""

    folder: Path
    env: Mapping[str, str] = {}
    settings: tuple[str, ...] = NO_HOOKS
    is_attached: bool = False  # It shares our terminal, and is killed with us.

    def __call__(self, *words: str, stdin: str = "") -> str:
        return to_text(self.raw(*words, stdin=to_bytes(stdin))).rstrip("\n")

    def ask(self, *words: str) -> str | None:
        """What git prints, or None if it says no."""
        try:
            return self(*words)
        except GitFailed:
            return None

    def items(self, *words: str) -> list[str]:
        """What a command with -z prints."""
        return self(*words).split("\0")[:-1]

    def with_env(self, **env: str) -> "Git":
        return self._replace(env={**self.env, **env})

    def with_hooks(self, *settings: str) -> "Git":
        return self._replace(settings=settings)

    def attached(self) -> "Git":
        return self._replace(is_attached=True)

    def silent(self) -> "Git":
        """It has no terminal, and may ask nobody for a password."""
        return self.with_env(**NO_QUESTIONS)._replace(is_attached=False)

    def raw(self, *words: str, stdin: bytes = b"", seconds: float | None = None) -> bytes:
        with self.running(*words) as git:
            output, errors = git.communicate(stdin, seconds)
        if git.returncode:
            raise GitFailed(words[0], to_text(output[-2000:] + errors))
        return output

    @contextmanager
    def running(self, *words: str) -> Iterator[subprocess.Popen[bytes]]:
        """A git that is stopped if the block does not wait for its end."""
        group = {} if self.is_attached else processes.own_group()
        pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(**self._process(words) | group | pipes) as git:
            try:
                yield git
            finally:
                if git.returncode is None:
                    self._stop(git)

    def _stop(self, git: subprocess.Popen[Any]) -> None:
        """By a signal that lets git remove its locks."""
        if self.is_attached:
            git.terminate()
        elif hasattr(os, "killpg"):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(git.pid, signal.SIGTERM)
        else:
            processes.end_group(git.pid)
        git.wait()

    def unattended(self, seconds: float, *words: str) -> None:
        """For a remote: git may ask nobody for a password, and has so long, or TimeoutError."""
        try:
            self.silent().raw(*words, seconds=seconds)
        except subprocess.TimeoutExpired:
            raise TimeoutError from None

    def _process(self, words: Iterable[str]) -> dict[str, Any]:
        version()
        options = [word for setting in (*SETTINGS, *self.settings) for word in ("-c", setting)]
        env = {name: value for name, value in os.environ.items() if name not in REDIRECTS}
        env |= {"GIT_COMMITTER_NAME": DOJO_NAME, "GIT_COMMITTER_EMAIL": DOJO_MAIL, "LANGUAGE": "C"}
        command = ["git", "-C", str(self.folder), *options, *words]
        return {"args": command, "env": {**env, **self.env}}

    def commit_of(self, revision: str) -> str | None:
        return self.ask("rev-parse", "--quiet", "--verify", f"{revision}^{{commit}}")

    def branch(self) -> str | None:
        """The one that HEAD is on, even if it has no commit yet."""
        ref = self.ask("symbolic-ref", "--quiet", "HEAD")
        return ref and ref.removeprefix("refs/heads/")

    def config(self, pattern: str, *where: str) -> dict[str, str]:
        """The settings whose names match. Git gives a name's first and last part in lower case."""
        rows = self.ask("config", *where, "--null", "--get-regexp", pattern) or ""
        return dict(row.partition("\n")[::2] for row in rows.split("\0")[:-1])

    def hashing(self) -> str:
        return self.ask("config", "--local", "extensions.objectFormat") or "sha1"

    def is_ancestor(self, older: str, newer: str) -> bool:
        return self.ask("merge-base", "--is-ancestor", older, newer) is not None

    def tree_of(self, revision: str | None) -> str:
        """Its git tree; if there is no such revision, the empty one."""
        found = revision and self.ask("rev-parse", "--quiet", "--verify", f"{revision}^{{tree}}")
        return found or self("hash-object", "-w", "-t", "tree", "--stdin")

    def differences(self, one: str, other: str, *options: str) -> set[str]:
        if one == other:
            return set()
        return set(self.items("diff-tree", "-r", "-z", "--name-only", *options, one, other))

    def tree(self, revision: str, known: dict[str, str] | None = None, folder: str = "") -> Tree:
        """The files of a commit or a git tree. `known` gathers contents, so each is read once."""
        listed = self.items(
            "ls-tree", "-rzl", "--full-tree", revision, "--", *filter(None, [folder])
        )
        pairs = (row.split("\t", 1) for row in listed)
        rows = [(*about.split(), path.removeprefix(folder)) for about, path in pairs]
        known = {} if known is None else known
        small = {blob for _, _, blob, size, _ in rows if size.isdecimal() and int(size) <= LARGEST}
        unread = list(small - known.keys())
        known.update(zip(unread, self._contents(unread) if unread else (), strict=True))
        return {
            path: MODES.get(mode, str)(known[blob]) if blob in small else Opaque(f"{mode} {blob}")
            for mode, _, blob, _, path in rows
        }

    def changes(self, commits: Sequence[str], folder: str) -> Iterator[dict[str, str | None]]:
        """For each commit but the first: the files that differ from the one before, or are gone."""
        steps = "".join(f"{commit} {parent}\n" for parent, commit in pairwise(commits))
        options = ("--stdin", "--always", "-r", "-z", "--no-renames", f"--relative={folder}")
        printed = self("diff-tree", *options, stdin=steps)
        listed = [CHANGE.findall(each) for each in CHANGES.findall(printed)]
        small = self._small(_blobs(listed))
        for some in partition_all(COMMITS_AT_A_TIME, listed):
            yield from self._read(some, list(_blobs(some) & small))

    def _small(self, blobs: Iterable[str]) -> set[str]:
        sizes = self("cat-file", "--batch-check", stdin="".join(f"{blob}\n" for blob in blobs))
        found = re.findall(r"(\w+) blob (\d+)", sizes)
        return {blob for blob, size in found if int(size) <= LARGEST}

    def _read(self, changes: Iterable[Change], small: Sequence[str]) -> list[dict[str, str | None]]:
        known = dict(zip(small, self._contents(small), strict=True))

        def file(mode: str, blob: str) -> str | None:
            if blob in known:
                return MODES.get(mode, str)(known[blob])
            return Opaque(f"{mode} {blob}") if int(mode) else None

        return [{path: file(mode, blob) for mode, blob, path in change} for change in changes]

    def smudged(self, files: Tree) -> Tree:
        """Those of these files that have a filter, as a checkout would write them."""
        rows = self("check-attr", "-z", "--stdin", "filter", stdin="\0".join(files)).split("\0")
        filters = dict(zip(rows[::3], rows[2::3], strict=False))
        paths = (path for path in files if filters[path] not in ("unspecified", "unset"))
        return {path: self._smudged(path, files[path]) for path in paths}

    def _smudged(self, path: str, text: str) -> str:
        blob = self("hash-object", "-w", "--stdin", stdin=text)
        option = f"--path={self('rev-parse', '--show-prefix')}{path}"
        contents = self.with_env(**NO_QUESTIONS).raw("cat-file", "--filters", option, blob)
        return type(text)(to_text(contents))

    def _contents(self, blobs: Iterable[str]) -> Iterable[str]:
        batch = self.raw("cat-file", "--batch", stdin="".join(f"{b}\n" for b in blobs).encode())
        at = 0
        while at < len(batch):
            start = batch.index(b"\n", at) + 1
            end = start + int(batch[at:start].split()[2])
            yield to_text(batch[start:end])
            at = end + 1


def _blobs(changes: Iterable[Change]) -> set[str]:
    return {blob for change in changes for _, blob, _ in change}


def merge(git: Git, mine: str, base: str, theirs: str) -> str | None:
    """A text with both sides' changes to the base, or None if they conflict."""
    with tempfile.TemporaryDirectory(prefix="kata-merge-") as scratch:
        files = [Path(scratch, name) for name in ("mine", "base", "theirs")]
        for file, text in zip(files, (mine, base, theirs), strict=True):
            file.write_bytes(to_bytes(text))
        is_clean = git.ask("merge-file", *map(str, files)) is not None
        return to_text(files[0].read_bytes()) if is_clean else None
