"""The points that `kata undo` can go back to: snapshots, on a chain of commits of their own."""

from kata.dojo.practice.ledger import Entry, message
from kata.dojo.practice.people.persons import Person
from kata.dojo.practice.private import is_secret
from kata.dojo.practice.state import FILE
from kata.dojo.practice.undo import SAVE
from kata.dojo.shell.store.log import entries, start_of
from kata.dojo.shell.store.repository import Repository
from kata.dojo.steps.history import DOJO_MAIL, DOJO_NAME


def chain(repository: Repository, tip: str = "HEAD") -> str:
    """Somebody's own repository may see many practices, and each has a chain to itself."""
    start = repository.is_guest and start_of(repository.git, tip)
    return f"refs/kata/points/{start}" if start else "refs/kata/undo"


def keep(repository: Repository, tree: str, kind: str, heading: str, tip: str = "HEAD") -> str:
    """The tip is a parent too, so that commits which `join` leaves behind stay reachable."""
    git, ref = repository.git, chain(repository, tip)
    words = message(Entry(kind, heading, facts={"Point": kind}), [])
    parents = (git.commit_of(ref), git.commit_of(tip))
    point = repository.commit(tree, words, Person(DOJO_NAME, DOJO_MAIL), *parents)
    git("update-ref", ref, point)
    return point


def keep_staged(repository: Repository, snapshot: str, tip: str) -> None:
    """What is staged may be in no file and in no commit. Then it becomes a point."""
    git, staged = repository.git, repository.git("write-tree")
    unsaved = git.differences(git.tree_of("HEAD"), staged)
    secrets = set(filter(is_secret, unsaved))
    if (unsaved - secrets) & git.differences(staged, snapshot):
        tree = repository.snapshots.reverted(staged, secrets | {repository.prefix + FILE}, tip)
        keep(repository, tree, SAVE, "as staged", tip)


def kept(repository: Repository) -> list[Entry]:
    """The oldest first. A point's number is its place in this list, from 1."""
    ref = chain(repository)
    only_points = "--grep=^Kata-Point: "
    return entries(repository.git, only_points, ref) if repository.git.commit_of(ref) else []
