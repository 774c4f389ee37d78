"""The one module that runs git. Hooks, signing and line-end settings of the user's stay out."""

import os
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from kata.dojo.core.errors import Refusal
from kata.dojo.core.tree import LARGEST, Link, Opaque, Script, Tree, to_bytes, to_text
from kata.dojo.steps.history import DOJO_MAIL, DOJO_NAME

SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.autocrlf=false",
    "core.safecrlf=false",
    "core.fsmonitor=false",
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
MODES: Mapping[str, type[str]] = {"100644": str, "100755": Script, "120000": Link}


class GitFailed(Refusal):
    """Git said no, and `said` is how."""

    def __init__(self, command: str, said: str) -> None:
        self.said = " ".join(said.split())
        super().__init__(f"git {command} failed: {self.said}")


class NoGit(Refusal):
    def __init__(self) -> None:
        super().__init__("this needs git, which is not on the PATH. Install git and try again.")


class Git(NamedTuple):
    """Git in one folder: `git("rev-parse", "HEAD")` is what that command prints."""

    folder: Path
    env: Mapping[str, str] = {}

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
        return Git(self.folder, {**self.env, **env})

    def raw(self, *words: str, stdin: bytes = b"") -> bytes:
        options = [word for setting in SETTINGS for word in ("-c", setting)]
        env = {name: value for name, value in os.environ.items() if name not in REDIRECTS}
        env |= {"GIT_COMMITTER_NAME": DOJO_NAME, "GIT_COMMITTER_EMAIL": DOJO_MAIL, "LANGUAGE": "C"}
        try:
            done = subprocess.run(
                ["git", "-C", str(self.folder), *options, *words],
                input=stdin,
                env={**env, **self.env},
                capture_output=True,
            )
        except FileNotFoundError:
            raise NoGit from None
        if done.returncode:
            raise GitFailed(words[0], to_text(done.stderr or done.stdout))
        return done.stdout

    def commit_of(self, revision: str) -> str | None:
        return self.ask("rev-parse", "--quiet", "--verify", f"{revision}^{{commit}}")

    def is_ancestor(self, older: str, newer: str) -> bool:
        return self.ask("merge-base", "--is-ancestor", older, newer) is not None

    def tree(self, revision: str) -> Tree:
        """The files of a commit or a git tree, from the top of the repository."""
        rows = (
            row.split("\t", 1) for row in self.items("ls-tree", "-rzl", "--full-tree", revision)
        )
        entries = {path: about.split() for about, path in rows}
        tree: dict[str, str] = {p: Opaque(f"{e[0]} {e[2]}") for p, e in entries.items()}
        small = {p: e for p, e in entries.items() if e[3].isdecimal() and int(e[3]) <= LARGEST}
        for path, text in zip(small, self._contents(e[2] for e in small.values()), strict=True):
            tree[path] = MODES.get(small[path][0], str)(text)
        return tree

    def _contents(self, blobs: Iterable[str]) -> Iterable[str]:
        batch = self.raw("cat-file", "--batch", stdin="".join(f"{b}\n" for b in blobs).encode())
        at = 0
        while at < len(batch):
            start = batch.index(b"\n", at) + 1
            end = start + int(batch[at:start].split()[2])
            yield to_text(batch[start:end])
            at = end + 1
