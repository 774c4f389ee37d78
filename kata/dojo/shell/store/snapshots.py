"""A folder as a git tree, and back. The user's own index is only read."""

import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kata.dojo.core.tree import LARGEST, Opaque, folders_above
from kata.dojo.practice.events import LeftOut
from kata.dojo.practice.private import is_private, is_secret
from kata.dojo.shell.disk import make_room, without_clutter, write_tree
from kata.dojo.shell.store.git import MODES, Git

TAGS = "HSM", "C", "?"  # How `ls-files -t` marks what is tracked, modified and new.


class Snapshot(NamedTuple):
    tree: str
    left_out: list[LeftOut]
    held_back: set[str]  # The same paths, and litter.


class Snapshots:
    def __init__(self, git: Git, git_dir: Path, private: Path) -> None:
        self._top, self._index = git.folder, git_dir / "index"
        self._own_index, self._landing = private / "index", private / "landing"
        self.git = git.with_env(GIT_INDEX_FILE=str(self._own_index))

    def take(self, is_guest: bool) -> Snapshot:
        """What `git add --all` would stage, but for private files and large ones.

        Of those, what a project tracks already stays as it was committed.
        """
        self._own_index.unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            shutil.copy2(self._index, self._own_index)  # Git needs its date too.
        git, head = self.git, self.git.tree_of("HEAD")
        tagged = git.items("ls-files", "-zt", "-cmo", "--exclude-standard")
        tracked, modified, others = ([row[2:] for row in tagged if row[0] in tags] for tags in TAGS)
        new = without_clutter(others)
        stirred = {*new, *modified, *git.items("diff-index", "-z", "--name-only", head)}
        gone = {*filter(self._is_gone, stirred), *self._in_another_case([*tracked, *new])}
        held_back = {path for path in stirred - gone if is_private(path) or self._is_large(path)}
        dropped = set() if is_guest else set(filter(is_private, tracked))
        self._update(gone | held_back, "--force-remove")
        self._update(stirred & {*tracked, *new} - gone - held_back, "--add", "--replace")
        if kept := held_back & {*tracked}:
            rows = (row for row in self._rows(head) if row.partition("\t")[2] in kept)
            git("update-index", "-z", "--index-info", stdin=_listed(rows))
        self._update(dropped, "--force-remove")
        told = (p for p in sorted(held_back | dropped) if is_secret(p) or not is_private(p))
        left_out = [LeftOut(path, is_secret(path)) for path in told]
        return Snapshot(git("write-tree"), left_out, held_back)

    def _update(self, paths: set[str], *how: str) -> None:
        if paths:
            self.git("update-index", *how, "-z", "--stdin", stdin=_listed(paths))

    def _rows(self, tree: str) -> list[str]:
        return self.git.items("ls-tree", "-rz", tree)

    def _is_gone(self, path: str) -> bool:
        """Or is now a folder, or now lies beyond a link."""
        file = self._top / path
        is_there = file.is_symlink() or file.is_file() or (file / ".git").exists()
        return not is_there or any((self._top / each).is_symlink() for each in folders_above(path))

    def _is_large(self, path: str) -> bool:
        return (self._top / path).lstat().st_size > LARGEST

    def _in_another_case(self, paths: list[str]) -> Iterator[str]:
        """Where letter case makes no difference, a renamed file answers to its old name too."""
        alike = Counter(path.casefold() for path in set(paths))
        for path in (path for path in paths if alike[path.casefold()] > 1):
            steps = (self._top / each for each in (path, *folders_above(path)))
            if not all(each.exists() and each.name in os.listdir(each.parent) for each in steps):
                yield path

    def amended(self, tree: str, files: Mapping[str, str | None]) -> str:
        """The git tree with these files written, or removed where None."""
        if not files:
            return tree
        texts = {p: text for p, text in files.items() if not isinstance(text, Opaque | None)}
        entries = {p: text or f"0 {'0' * len(tree)}" for p, text in files.items()} | self._stored(
            texts
        )
        rows = [f"{entry}\t{path}" for path, entry in entries.items()]
        self.git("read-tree", tree)
        self.git("update-index", "-z", "--index-info", stdin=_listed(sorted(rows)))
        return self.git("write-tree")

    def _stored(self, texts: Mapping[str, str]) -> dict[str, str]:
        """Each file's mode and blob, by one call of git."""
        drafts = {str(number): str(text) for number, text in enumerate(texts.values())}
        shutil.rmtree(self._landing, ignore_errors=True)
        self._landing.mkdir(parents=True)
        write_tree(self._landing, drafts)
        git = Git(self._landing, {"GIT_DIR": str(self._index.parent), "GIT_WORK_TREE": "."})
        blobs = git("hash-object", "-w", "--no-filters", "--stdin-paths", stdin="\n".join(drafts))
        modes = {kind: mode for mode, kind in MODES.items()}
        pairs = zip(texts.items(), blobs.split(), strict=True)
        return {path: f"{modes[type(text)]} {blob}" for (path, text), blob in pairs}

    def write(self, paths: set[str], before: str, after: str) -> None:
        """Take these files from one git tree to another, each whole or not at all."""
        old, new = (paths & self._files_in(tree) for tree in (before, after))
        shutil.rmtree(self._landing, ignore_errors=True)
        self.git("read-tree", after)
        self.git(
            "checkout-index", f"--prefix={self._landing}/", "-z", "--stdin", stdin=_listed(new)
        )
        for path in old - new:
            with suppress(FileNotFoundError):
                (self._top / path).unlink()
        for path in new:
            if (path in old and (self._top / path).parent.is_dir()) or make_room(self._top, path):
                (self._landing / path).replace(self._top / path)

    def _files_in(self, tree: str) -> set[str]:
        return {row.partition("\t")[2] for row in self._rows(tree) if row[:6] in MODES}


def _listed(rows: Iterable[str]) -> str:
    return "".join(f"{row}\0" for row in rows)
