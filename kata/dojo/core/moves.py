"""The words in which a change is named. `colour` has the rules."""

from enum import StrEnum
from typing import NamedTuple

from kata.dojo.core.tree import Tree


class Kind(StrEnum):
    RED = "red"  # A new test fails.
    GREEN = "green"  # Code makes it pass.
    REFACTOR = "refactor"  # Green before and after.
    PIN = "pin"  # A new test passes at once.
    PARK = "park"  # The red test is set aside, unanswered.


WIP = "wip"  # Neither a failing test nor a passing suite: work in progress.
NOTE = "note"  # No move: what the code does and what the tests check are as they were.


class Slip(StrEnum):
    """What there may be to say about a move, besides its name."""

    UNASKED = "code was added with no failing test"
    UNTESTED = "code was changed with no test to hold it"
    UNSEEN = "the test and its code came together"
    RETUNED = "code was changed together with what its tests expect"
    BENT = "a test was changed to get green"
    BROKE = "fails, which it did not add or change"
    PARKED = "is parked"
    UNRUN = "is never run"
    SKIPPED = "is skipped"
    SHADOWED = "is defined twice"
    ALWAYS_TRUE = "asserts what is always true"
    UNASSERTED = "asserts nothing"


class Remark(NamedTuple):
    slip: Slip
    test: str = ""

    def __str__(self) -> str:
        return f"{self.test} {self.slip}".strip()


class Checkpoint(NamedTuple):
    """The last sound place, a red or a green one, from which a move is measured."""

    tree: Tree
    passed: int = 0
    red: tuple[str, ...] = ()  # The tests that failed there, or the files that awaited a name.
    parked: tuple[str, ...] = ()  # Tests that were red earlier, and have not passed since.


class Naming(NamedTuple):
    kind: str
    heading: str
    remarks: tuple[Remark, ...] = ()
    parked: tuple[str, ...] = ()  # As a checkpoint's, after this move.
    passes_the_turn: bool = False
