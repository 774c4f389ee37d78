"""Several practices on one remote: each has a branch of its own, and `join` chooses among them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from kata.dojo.core.errors import UsageError, unknown
from kata.dojo.practice.history import Entry
from kata.dojo.practice.starting import free_branch
from kata.dojo.practice.state import BRANCH, Person, State, lookup, person, read_state


def usual_branch(state: State) -> str:
    return state.branch or BRANCH


def branch_among(holding: Sequence[str], state: State) -> str | None:
    """Of the branches that hold a practice's commits, the one for its hand-overs.

    A project's own `main` is never that, even if the practice was merged into it.
    """
    if usual_branch(state) in holding:
        return usual_branch(state)
    return min((branch for branch in holding if branch != BRANCH), default=None)


def new_branch(state: State, taken: Sequence[str]) -> str:
    """For a practice that the remote does not have yet.

    >>> [new_branch(State(), taken) for taken in ([], ["main"], ["main", "dojo/main"])]
    ['main', 'dojo/main', 'dojo/main-2']
    """
    if usual_branch(state) not in taken:
        return usual_branch(state)
    return free_branch(state.home or BRANCH, [f"refs/heads/{branch}" for branch in taken])


class SharedPractice(NamedTuple):
    """A practice on a remote."""

    branch: str
    folder: str  # Nothing, or a path that ends in a slash.
    settings: str  # Its practice.toml. A fault in it must not keep anyone from the others.
    last: Entry

    @property
    def state(self) -> State:
        return read_state(self.settings)

    @property
    def readable(self) -> State:
        """The state, or an empty one if it has a fault."""
        with suppress(UsageError):
            return self.state
        return State()

    @property
    def is_merged(self) -> bool:
        """This is a project's own `main`, with what a practice has left there."""
        return self.branch == BRANCH and bool(self.readable.home)


def meant(
    practices: Sequence[SharedPractice], branch: str | None, name: str | None
) -> Sequence[SharedPractice]:
    """The one on this branch; or else those that this person is in; or else all."""
    if not branch:
        theirs = [each for each in practices if name and _takes_part(name, each.readable.people)]
        return theirs or practices
    if named := [each for each in practices if each.branch == branch]:
        return named
    raise unknown("practice on a branch", branch, (each.branch for each in practices))


def _takes_part(name: str, people: Sequence[Person]) -> bool:
    return bool(lookup(people, name) or lookup(people, person(name).name))


def only(practices: Sequence[SharedPractice]) -> SharedPractice:
    if len(practices) == 1:
        return practices[0]
    rows = "\n".join(f"  {row}" for row in listed(practices))
    raise UsageError(f"the remote has several practices. Name one with --branch NAME:\n{rows}")


def listed(practices: Sequence[SharedPractice]) -> list[str]:
    """For each: its branch, its people and its last commit."""
    names = [_names(each.readable.people) or each.last.author for each in practices]
    branch_width, names_width = max(len(each.branch) for each in practices), max(map(len, names))
    return [
        f"{each.branch:{branch_width}}  {who:{names_width}}  {each.last.subject}"
        for each, who in zip(practices, names, strict=True)
    ]


def _names(people: Sequence[Person]) -> str:
    return ", ".join(each.name for each in people)
