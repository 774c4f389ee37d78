"""The kinds of move, and the rules that say which one a change is.

A name follows from what changed and from real runs, never from what anyone says the move was.
`check`, `record`, `verify` and the site all ask `name_move`.

To add a kind of move, add it to `Kind`, and give it a rule in `name_move`. Then give it:

- a row of `CLAIMS` in `steps/verification.py`, where `fault` wants every kind but red to pass;
- a row in docs/glossary.md and in docs/formats.md, and a word in the help of `kata check`;
- a colour, in `cli/views/screen.py` and in `pages/templates/listings.css`;
- a place in the keys of `index.html` and `room.html` there, and in the `.bead` rule of `play.css`.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from posixpath import basename
from typing import NamedTuple

from kata.dojo.core.project import KATA, Project
from kata.dojo.core.runner import Runs
from kata.dojo.core.testid import TestId, file_of, function_of, name_in_file, without_case
from kata.dojo.core.tree import Tree, as_sources, changed
from kata.dojo.core.verdict import Failure, Run
from kata.dojo.core.written_tests import (
    Flaw,
    WrittenFunction,
    is_touched,
    new_tests,
    written_functions,
    written_tests,
)


class Kind(StrEnum):
    RED = "red"  # A new test fails.
    GREEN = "green"  # Code makes it pass.
    REFACTOR = "refactor"  # Green before and after.
    PIN = "pin"  # A new test passes at once.
    PARK = "park"  # The red test is set aside, unanswered.


ADDS_A_TEST = (Kind.RED, Kind.PIN)
WIP = "wip"  # Neither a failing test nor a passing suite: work in progress.
NOTE = "note"  # No move: what the code does and what the tests check are as they were.


class Concern(StrEnum):
    """What there may be to say about a move, besides its name."""

    UNASKED = "code was added with no failing test"
    UNTESTED = "code was changed with no test to hold it"
    TEST_WITH_CODE = "the test and its code came together"
    EXPECTATION_CHANGED = "code was changed together with what its tests expect"
    TEST_CHANGED = "a test was changed to get green"
    BROKE = "fails, which it did not add or change"
    PARKED = "is parked"
    UNRUN = "is never run"
    SKIPPED = "is skipped"


class Remark(NamedTuple):
    concern: Concern | Flaw
    test: TestId = ""

    def __str__(self) -> str:
        return f"{self.test} {self.concern}".strip()


class Checkpoint(NamedTuple):
    """The last sound place, a red or a green one, from which a move is measured."""

    tree: Tree
    passed: int = 0
    red: tuple[TestId, ...] = ()  # The tests that failed there, or the files that awaited a name.
    parked: tuple[TestId, ...] = ()  # Tests that were red earlier, and have not passed since.


class Naming(NamedTuple):
    kind: str
    heading: str
    remarks: tuple[Remark, ...] = ()
    parked: tuple[TestId, ...] = ()  # As a checkpoint's, after this move.
    passes_the_turn: bool = False


# What happened between a checkpoint and a tree: what changed, and which tests ran

# How a test fails when no code could make it pass.
TEST_ERRORS = {
    *("SyntaxError", "IndentationError", "TabError", "NameError", "UnboundLocalError"),
    *("ModuleNotFoundError", "FileNotFoundError", "IsADirectoryError", "NotADirectoryError"),
}


class Change(NamedTuple):
    checkpoint: Checkpoint
    tree: Tree
    run: Run  # Of that tree.
    project: Project = KATA
    hidden: Sequence[TestId] = ()  # Tests that are written, and yet to be revealed.

    @property
    def paths(self) -> list[str]:
        return changed(as_sources(self.checkpoint.tree), as_sources(self.tree))

    @property
    def code(self) -> list[str]:
        return list(filter(self.project.is_code, self.paths))

    @property
    def tests(self) -> list[str]:
        return list(filter(self.project.is_test, self.paths))

    def asks_for(self, failure: Failure) -> bool:
        """Is this the failure of a test that was added, changed, or brought back from parking?"""
        is_back = not {failure.test, without_case(failure.test)}.isdisjoint(self.checkpoint.parked)
        return is_back or is_touched(failure.test, self.checkpoint.tree, self.tree, self.project)

    def blames_a_test(self) -> bool:
        """Is there a mistake in a test itself, which no code could make good?"""
        return any(
            each.error == "FixtureLookupError"
            or (each.error == "TypeError" and not each.place)  # Pytest could not call the test.
            or (each.error in TEST_ERRORS and each.place and self.project.is_test(each.place.path))
            for each in self.run.failures
            if not each.missing
        )

    def awaited(self) -> list[TestId]:
        """The tests that wait for an answer. A file that did not load stands for its tests."""
        named = (test for red in self.checkpoint.red for test in self._tests_in(red) or [red])
        waiting = dict.fromkeys([*named, *self.checkpoint.parked])
        return [test for test in waiting if without_case(test) not in self.hidden]

    def _tests_in(self, file: str) -> list[str]:
        """The last first, since that is likely to be the new one."""
        written = written_tests({file: self.checkpoint.tree.get(file, "")}, self.project).values()
        return [test.id for test in reversed(written) if test.is_plain]

    def parked(self) -> tuple[TestId, ...]:
        """The awaited tests that are now skipped, deleted, renamed, deselected or cannot fail."""
        if not self.run.is_complete:
            return self.checkpoint.parked
        written, ran = written_tests(self.tree, self.project), {*self.run.passed, *self.run.failed}
        wholes = set(map(without_case, ran))

        def is_parked(test: TestId) -> bool:
            if without_case(test) in written and not written[without_case(test)].can_fail:
                return test not in self.run.failed
            if f"{test}[a subtest]" in self.run.skipped:
                return bool(self.tests) and test not in self.run.failed
            # A case may take its name from the code, so only a change to the tests can lose one.
            may_differ = test == without_case(test) or not (self.tests or test in self.run.skipped)
            return (
                bool(name_in_file(test))
                and test not in ran
                and not (may_differ and without_case(test) in wholes)
            )

        return tuple(filter(is_parked, self.awaited()))

    def checks_more(self) -> bool:
        """More tests that ran and could have failed, or more such assertions in them."""
        before, after = (
            written_functions(tree, self.project) for tree in (self.checkpoint.tree, self.tree)
        )
        useless = {id for id, check in after.items() if not check.can_fail}
        newly_useless = useless - {id for id, check in before.items() if not check.can_fail}
        idle = useless | {test.id for test in _missing_from(self.run.passed, after.values())}
        old, new = (
            sum(check.assertions for check in each.values() if check.id not in idle)
            for each in (before, after)
        )
        passed = sum(without_case(test) not in newly_useless for test in self.run.passed)
        return passed > self.checkpoint.passed or new > old

    def tests_that_cannot_fail(self) -> list[Remark]:
        """The tests that were added, or changed, so that they cannot fail."""
        if not (self.tests and self.run.is_complete):
            return []
        before, after = (
            written_tests(tree, self.project) for tree in (self.checkpoint.tree, self.tree)
        )
        known = {(test.id, test.flaw) for test in before.values()}
        flawed = [t for t in after.values() if t.flaw and (t.id, t.flaw) not in known]
        unrun = _missing_from([*self.run.passed, *self.run.failed], after.values())
        return [
            *(Remark(test.flaw, test.id) for test in flawed if test.flaw),
            *(Remark(self._why_unrun(test), test.id) for test in unrun if test.id not in before),
        ]

    def _why_unrun(self, test: WrittenFunction) -> Concern:
        names = test.id, file_of(test.id)
        return (
            Concern.SKIPPED
            if any(without_case(t) in names for t in self.run.skipped)
            else Concern.UNRUN
        )


def _missing_from(
    ran: Iterable[str], written: Iterable[WrittenFunction]
) -> Iterator[WrittenFunction]:
    """A method of a base class runs under the name of a class that inherits it."""
    ids = set(map(without_case, ran))
    names = {function_of(id) for id in ids}
    return (
        test
        for test in written
        if test.is_test and test.id not in ids and not (test.is_inherited and test.name in names)
    )


# The rules

# How a test fails when what it calls has a new name or new parameters.
RENAMINGS = {"ImportError", "ModuleNotFoundError", "AttributeError", "TypeError", "NameError"}


def name_move(change: Change, runs: Runs) -> Naming:
    """`runs` is called only if code and tests changed together, to try each on the other."""
    parked = change.parked()
    newly_parked = [test for test in parked if test not in change.checkpoint.parked]
    if not change.run.is_passing:
        naming = _failing(change)
    elif newly_parked:
        naming = Naming(Kind.PARK, sentence(newly_parked[0]))
    elif answered := [test for test in change.awaited() if test not in parked]:
        naming = _answering(change, answered)
    else:
        naming = _from_green(change, runs)
    parkings = (Remark(Concern.PARKED, test) for test in newly_parked if naming.kind == Kind.PARK)
    remarks = (*naming.remarks, *parkings, *change.tests_that_cannot_fail())
    return naming._replace(remarks=remarks, parked=parked)


def checkpoint_after(naming: Naming, change: Change) -> Checkpoint:
    """Work in progress is no place to measure from."""
    if naming.kind == WIP:
        return change.checkpoint
    return Checkpoint(change.tree, len(change.run.passed), change.run.red, naming.parked)


def _failing(change: Change) -> Naming:
    run, checkpoint = change.run, change.checkpoint
    fresh = [failure.test for failure in run.failures if change.asks_for(failure)]
    if not (run.asks_for_code and fresh):
        return Naming(WIP, run.summary)
    broken = [test for test in run.red if test not in (*fresh, *checkpoint.red, *change.awaited())]
    failing = {*fresh, *map(without_case, fresh)}  # A file that does not load stands for its tests.
    new = [test for test in _new(change) if failing & {test, file_of(test)}]
    return Naming(
        Kind.RED,
        sentence([*new, *fresh][0]),
        tuple(Remark(Concern.BROKE, test) for test in broken[:1]),
        passes_the_turn=bool(change.code) or not checkpoint.red,
    )


def _answering(change: Change, answered: list[str]) -> Naming:
    before, after = (as_sources(tree) for tree in (change.checkpoint.tree, change.tree))
    lost = ({*_lines(before.get(p, ""))} - {*_lines(after.get(p, ""))} for p in change.tests)
    is_edited = any(lost) or is_touched(answered[0], before, after, change.project)
    has_changed_a_test = change.checkpoint.red and change.tests and (is_edited or not change.code)
    return Naming(
        Kind.GREEN,
        sentence(answered[0]),
        (Remark(Concern.TEST_CHANGED),) if has_changed_a_test else (),
    )


def _from_green(change: Change, runs: Runs) -> Naming:
    before, project = change.checkpoint.tree, change.project
    if change.run.green and change.tests and change.checks_more():
        heading = sentence([*_new(change), "one more check"][0])
        if change.code and not runs(project.with_code(change.tree, before)).green:
            return Naming(Kind.GREEN, heading, (Remark(Concern.TEST_WITH_CODE),))
        return Naming(Kind.PIN, heading)
    if change.code and change.tests and _changes_behaviour(change, runs):
        return Naming(
            Kind.GREEN, f"new behaviour{_in(change.code)}", (Remark(Concern.EXPECTATION_CHANGED),)
        )
    if not change.code and any(change.tests_that_cannot_fail()):
        return Naming(NOTE, "a test that cannot fail")
    if not (change.code or change.tests):
        return Naming(NOTE, "no change to code or tests")
    grew = _length(change.tree, change.code) > _length(before, change.code)
    heading = f"tidy up{_in(change.code + change.tests)}"
    is_untested = change.code and not change.run.green and _length(before, change.code)
    concerns = [Concern.UNASKED] if grew else []
    if is_untested:
        concerns = [Concern.UNTESTED]
    return Naming(Kind.REFACTOR, heading, tuple(map(Remark, concerns)))


def _changes_behaviour(change: Change, runs: Runs) -> bool:
    """Do the old tests object to the new code, and not merely to its names?"""
    before, project = change.checkpoint.tree, change.project
    old = runs(project.with_tests(change.tree, before))
    if any(failure.error not in RENAMINGS for failure in old.failures):
        return True
    was, now = (written_functions(tree, project) for tree in (before, change.tree))
    pairs = ((was[id].expected, now[id].expected) for id in was.keys() & now.keys())
    return bool(old.failures) and any(one - other and other - one for one, other in pairs)


def _new(change: Change) -> list[str]:
    """The ids of the tests that were added."""
    names = new_tests(change.checkpoint.tree, change.tree, change.project)
    return [
        id for id, test in written_tests(change.tree, change.project).items() if test.name in names
    ]


def sentence(test: TestId) -> str:
    """
    >>> sentence("tests/test_hand.py::test_a_pair_beats_ace_high[2c 2d]")
    'a pair beats ace high'
    """
    name = basename(function_of(test)).removesuffix(".py")
    return name.removeprefix("test").replace("_", " ").strip() or "a test"


def _in(paths: list[str]) -> str:
    names = dict.fromkeys(p.removesuffix("/__init__.py").rpartition("/")[2] for p in paths[:3])
    return f" in {', '.join(names)}"


def _lines(text: str) -> list[str]:
    """Those that say something to Python."""
    return [line for line in map(str.strip, text.split("\n")) if line and line[0] != "#"]


def _length(tree: Tree, paths: list[str]) -> int:
    return sum(len(_lines(tree.get(path, ""))) for path in paths)
