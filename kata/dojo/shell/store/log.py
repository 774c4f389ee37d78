"""A practice's commits, read back as entries."""

from kata.dojo.practice.ledger import Entry, read_entry
from kata.dojo.practice.state import FILE
from kata.dojo.shell.store.git import Git

FORMAT = "--format=%H%n%T%n%at%n%an%n%B"


def entries(git: Git, *revisions: str) -> list[Entry]:
    """The commits that lead to a revision, the oldest first."""
    rows = git.items("log", "-z", "--first-parent", FORMAT, *revisions, "--")
    return [
        read_entry(text)._replace(hash=hash, git_tree=tree, time=int(time), author=author)
        for hash, tree, time, author, text in (row.split("\n", 4) for row in reversed(rows))
    ]


def start_of(git: Git, revision: str = "HEAD") -> str | None:
    """The commit with which the latest practice began."""
    wanted = ("-1", "--first-parent", "--format=%H", "--grep=^Kata-Move: start$", "--basic-regexp")
    return git.ask("log", *wanted, revision, "--") or None


def since_the_start(git: Git, revision: str = "HEAD") -> list[Entry]:
    """A project's own history may be long, and is not read."""
    start = start_of(git, revision)
    return entries(git, revision, *(["--not", f"{start}^@"] if start else []))


def folder_of(git: Git, revision: str) -> str:
    """Where in its repository the practice is: nothing, or a path that ends in a slash."""
    options = ("-r", "-z", "--root", "--name-only", "--no-commit-id")
    paths = git.items("diff-tree", *options, start) if (start := start_of(git, revision)) else []
    folders = (path.removesuffix(FILE) for path in paths if path.rpartition("/")[2] == FILE)
    return min(folders, key=len, default="")
