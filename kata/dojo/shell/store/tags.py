"""Every step as a tag in a repository: all of them or none, and nothing else touched."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from kata.dojo.core.errors import UsageError
from kata.dojo.shell.git import Git, GitFailed
from kata.dojo.shell.library import Library
from kata.dojo.steps.history import DOJO_MAIL, fast_import, to_commits


class Tagging(NamedTuple):
    written: list[str]
    current: list[str]  # They were right already.
    foreign: list[str]  # The user has tags of these names, which stay as they are.


class Tagged(NamedTuple):
    hash: str
    ours: bool


def write_tags(library: Library, repository: Git) -> Tagging:
    try:
        repository("rev-parse", "--git-dir")
    except GitFailed as failure:
        raise UsageError(
            f"tags need a git repository. Run this inside one, or run `git init` first. "
            f"(git says: {failure.said})"
        ) from None
    with tempfile.TemporaryDirectory(prefix="kata-tags-") as scratch:
        built = Git(Path(scratch), {"GIT_DEFAULT_HASH": repository.hashing()})
        built("init", "--quiet", "--bare", "--template=")
        built.raw("fast-import", "--quiet", stdin=_all_history(library))
        tagging = _sort_out(wanted := _tags_in(built), present=_tags_in(repository))
        if tagging.written:
            _copy({tag: wanted[tag].hash for tag in tagging.written}, built, repository)
    return tagging


def _copy(tags: dict[str, str], source: Git, target: Git) -> None:
    hashes = "".join(f"{hash}\n" for hash in tags.values())
    pack = source.raw("pack-objects", "--quiet", "--revs", "--stdout", stdin=hashes.encode())
    target.raw("index-pack", "--stdin", stdin=pack)
    updates = "".join(f"update refs/tags/{tag} {hash}\n" for tag, hash in tags.items())
    target("update-ref", "--stdin", stdin=updates)


def _all_history(library: Library) -> bytes:
    """A kata's first commit follows the last of the kata that it builds on."""
    return b"".join(
        fast_import(
            f"refs/heads/{kata.about.name}",
            [
                *(c._replace(tag=None) for b in library.bases(kata.about) for c in to_commits(b)),
                *to_commits(kata),
            ],
        )
        for kata in library.katas()
    )


def _tags_in(repository: Git) -> dict[str, Tagged]:
    columns = "--format=%(refname:strip=2) %(objectname) %(taggeremail)"
    rows = (row.split(" ", 2) for row in repository("tag", "--no-column", columns).splitlines())
    return {name: Tagged(hash, mail == f"<{DOJO_MAIL}>") for name, hash, mail in rows}


def _sort_out(wanted: dict[str, Tagged], present: dict[str, Tagged]) -> Tagging:
    current = [tag for tag in wanted if present.get(tag) == wanted[tag]]
    foreign = [tag for tag in wanted if tag in present and not present[tag].ours]
    return Tagging(sorted(wanted.keys() - {*current, *foreign}), current, foreign)
