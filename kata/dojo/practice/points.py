"""The points that `kata undo` can go back to: snapshots, on a chain of commits of their own."""

from kata.dojo.practice.ledger import Entry, entries, message
from kata.dojo.practice.people import Person
from kata.dojo.practice.repository import Repository
from kata.dojo.steps.history import DOJO_MAIL, DOJO_NAME

CHAIN = "refs/kata/undo"
BEFORE, SAVE = "before", "save"  # Before a command; a save that `kata watch` saw.


def keep(repository: Repository, tree: str, kind: str, heading: str) -> str:
    """HEAD is a parent too, so that commits which `join` leaves behind stay reachable."""
    git = repository.git
    words = message(Entry(kind, heading, facts={"Point": kind}), [])
    parents = (git.commit_of(CHAIN), git.commit_of("HEAD"))
    point = repository.commit(tree, words, Person(DOJO_NAME, DOJO_MAIL), *parents)
    git("update-ref", CHAIN, point)
    return point


def kept(repository: Repository) -> list[Entry]:
    """The oldest first. A point's number is its place in this list, from 1."""
    if not repository.git.commit_of(CHAIN):
        return []
    return [entry for entry in entries(repository.git, CHAIN) if "Point" in entry.facts]
