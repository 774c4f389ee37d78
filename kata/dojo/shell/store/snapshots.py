"""A folder as a git tree, and back. The user's own index is only read."""

import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kata.dojo.core.excluded import is_litter, is_secret, of_the_project
from kata.dojo.core.tree import LARGEST, Opaque, folders_above
from kata.dojo.practice.events import LeftOut
from kata.dojo.shell.disk import CLUTTER, make_room, without_clutter, write_tree
from kata.dojo.shell.git import MODES, Git

TAGS = "HSM", "S", "C", "?"  # How `ls-files -t` marks the tracked, skip-worktree, modified and new.


class Snapshot(NamedTuple):
    tree: str
    left_out: list[LeftOut]  # Secrets and large files.
    untracked: list[str]  # The other new files that the tree lacks.

    @property
    def held_back(self) -> set[str]:
        return {*self.untracked, *(each.path for each in self.left_out)}


class Snapshots:
    def __init__(self, git: Git, git_dir: Path, private: Path) -> None:
        self._top, self._index = git.folder, git_dir / "index"
        self._own_index, self._landing = private / "index", private / "landing"
        self.git = git.with_env(GIT_INDEX_FILE=str(self._own_index)).attached()

    def take(self, is_users_own: bool, prefix: str) -> Snapshot:
        """The tracked files as they are now, and the new ones that belong with them.

        A secret that a project tracks already stays as it was committed.
        """
        self._copy_the_index()
        git, head = self.git, self.git.tree_of("HEAD")
        tagged = git.items("ls-files", "-zt", "-cmo", "--exclude-standard")
        tracked, skipped, modified, others = (
            {row[2:] for row in tagged if row[0] in tags} for tags in TAGS
        )
        new = set(without_clutter(list(others)))
        wanted = of_the_project(new, tracked, prefix) if is_users_own else new
        wanted = {path for path in wanted if not is_litter(path)}
        touched = {*new, *modified, *git.items("diff-index", "-z", "--name-only", head)}
        gone = {*filter(self._is_gone, touched - skipped), *self._in_another_case(tracked | new)}
        secrets = set(filter(is_secret, (touched if is_users_own else touched | tracked) - gone))
        unstaged = wanted if is_users_own else wanted | modified
        large = set(filter(self._is_large, unstaged - gone - secrets))
        taken = (touched & (tracked | wanted)) - skipped - gone - secrets - large
        self._update(gone | secrets, "--force-remove")
        self._update(taken, "--add", "--replace")
        if is_users_own:
            self._reset(secrets & tracked, head)
        left_out = [LeftOut(path, path in secrets) for path in sorted(secrets | large)]
        repositories = {path for path in others if path.endswith("/")}
        return Snapshot(git("write-tree"), left_out, sorted(new - wanted - secrets | repositories))

    def _copy_the_index(self) -> None:
        self._own_index.unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            shutil.copy2(self._index, self._own_index)  # Git needs its date too.

    def stage(self, tree: str) -> None:
        """In our own index, with the user's marks, such as skip-worktree."""
        self._copy_the_index()
        self.git("read-tree", "--reset", tree)
        self.git.ask("update-index", "-q", "--refresh")

    def unstaged(self) -> set[str]:
        return set(self.git.items("ls-files", "-z", "--modified"))

    def restaged(self, tree: str, edited: set[str], held_back: set[str]) -> str:
        """The tree that `stage` was given, with what has been staged since, and these edits."""
        staged = self.git.differences(tree, self.git("write-tree"))
        unwanted = {path for path in staged | edited if path in held_back or is_secret(path)}
        self._update(edited - staged - unwanted, "--remove")
        self._reset(staged & unwanted, tree)
        return self.git("write-tree")

    def _reset(self, paths: set[str], tree: str) -> None:
        """In our own index, make these files as the tree has them."""
        if paths:
            self._update(paths, "--force-remove")
            rows = (row for row in self._rows(tree) if row.partition("\t")[2] in paths)
            self.git("update-index", "-z", "--index-info", stdin=_listed(rows))

    def reverted(self, tree: str, paths: set[str], donor: str) -> str:
        """The git tree with these files as the donor has them."""
        if not paths:
            return tree
        self.git("read-tree", tree)
        self._reset(paths, donor)
        return self.git("write-tree")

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

    def _in_another_case(self, paths: set[str]) -> Iterator[str]:
        """Where letter case makes no difference, a renamed file answers to its old name too."""
        alike = Counter(path.casefold() for path in paths)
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

    def blocked(self, before: str, after: str) -> set[str]:
        """The files that cannot go from one git tree to the other without loss.

        The disk has something there that is in neither: a newer save, a file that is ignored or
        left out, or an edit that skip-worktree or assume-unchanged hides from git.
        """
        if not (paths := self.git.differences(before, after)):
            return set()
        old, new = (paths & self._files_in(tree) for tree in (before, after))
        old_names = {path.casefold() for path in old}
        added = {path for path in new if path.casefold() not in old_names}
        files = {p for p in old | added if not (self._is_gone(p) or self._is_folder(p))}
        self.git("read-tree", before)
        self._update(files, "--add", "--replace", "--info-only")
        unlike_before, unlike_after = (
            set(self.git.items("diff-index", "--cached", "-z", "--name-only", tree))
            for tree in (before, after)
        )
        unsaved = files & unlike_before & unlike_after
        return unsaved | {path for path in added if self._has_no_room(path, old - unsaved)}

    def _is_folder(self, path: str) -> bool:
        return (self._top / path).is_dir() and not (self._top / path).is_symlink()

    def _has_no_room(self, path: str, leaving: set[str]) -> bool:
        """Will there still be a file where it needs a folder, or a full folder in its place?"""
        above = (each for each in folders_above(path) if os.path.lexists(self._top / each))
        inside = (self._top / path).rglob("*") if self._is_folder(path) else ()
        others = [*above, *(each.relative_to(self._top).as_posix() for each in inside)]
        return any(
            not self._is_folder(each) and (CLUTTER - {".git"}).isdisjoint(each.split("/"))
            for each in set(others) - leaving
        )

    def _outside_the_checkout(self) -> set[str]:
        """The files that a sparse checkout does without."""
        self._copy_the_index()
        skipped = (row[2:] for row in self.git.items("ls-files", "-zt") if row[0] == "S")
        return {path for path in skipped if not os.path.lexists(self._top / path)}

    def write(self, before: str, after: str) -> None:
        """Take the files from one git tree to another, each whole or not at all, and lose none."""
        if not (paths := self.git.differences(before, after)):
            return
        paths -= self.blocked(before, after) | self._outside_the_checkout()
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
