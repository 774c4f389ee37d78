"""What really happened between a checkpoint and a tree: what changed, and which tests ran."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kata.dojo.core.checks import Check, checks, whole, written_tests
from kata.dojo.core.definitions import is_touched
from kata.dojo.core.moves import Checkpoint, Remark, Slip
from kata.dojo.core.project import KATA, Project
from kata.dojo.core.tree import Tree, as_sources, changed
from kata.dojo.core.verdict import Failure, Run

# How a test fails when no code could make it pass.
SLIPS = {
    *("SyntaxError", "IndentationError", "TabError", "NameError", "UnboundLocalError"),
    *("ModuleNotFoundError", "FileNotFoundError", "IsADirectoryError", "NotADirectoryError"),
}


class Change(NamedTuple):
    checkpoint: Checkpoint
    tree: Tree
    run: Run  # Of that tree.
    project: Project = KATA
    hidden: Sequence[str] = ()  # Tests that are written, and yet to be revealed.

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
        is_back = not {failure.test, whole(failure.test)}.isdisjoint(self.checkpoint.parked)
        return is_back or is_touched(failure.test, self.checkpoint.tree, self.tree, self.project)

    def blames_a_test(self) -> bool:
        """Is there a slip in a test itself, which no code could make good?"""
        return any(
            each.error == "FixtureLookupError"
            or (each.error == "TypeError" and not each.place)  # Pytest could not call the test.
            or (each.error in SLIPS and each.place and self.project.is_test(each.place.path))
            for each in self.run.failures
            if not each.missing
        )

    def awaited(self) -> list[str]:
        """The tests that wait for an answer. A file that did not load stands for its tests."""
        named = (test for red in self.checkpoint.red for test in self._tests_in(red) or [red])
        waiting = dict.fromkeys([*named, *self.checkpoint.parked])
        return [test for test in waiting if whole(test) not in self.hidden]

    def _tests_in(self, file: str) -> list[str]:
        """The last first, since that is likely to be the new one."""
        written = written_tests({file: self.checkpoint.tree.get(file, "")}, self.project).values()
        return [test.id for test in reversed(written) if test.is_plain]

    def parked(self) -> tuple[str, ...]:
        """The awaited tests that are now skipped, deleted, renamed, deselected or blunted."""
        if not self.run.is_complete:
            return self.checkpoint.parked
        written, ran = written_tests(self.tree, self.project), {*self.run.passed, *self.run.failed}
        wholes = set(map(whole, ran))

        def is_parked(test: str) -> bool:
            if whole(test) in written and not written[whole(test)].can_fail:
                return test not in self.run.failed
            if f"{test}[a subtest]" in self.run.skipped:
                return bool(self.tests) and test not in self.run.failed
            # A case may take its name from the code, so only a change to the tests can lose one.
            may_differ = test == whole(test) or not (self.tests or test in self.run.skipped)
            return "::" in test and test not in ran and not (may_differ and whole(test) in wholes)

        return tuple(filter(is_parked, self.awaited()))

    def checks_more(self) -> bool:
        """More tests that ran and could have failed, or more such assertions in them."""
        before, after = (checks(tree, self.project) for tree in (self.checkpoint.tree, self.tree))
        blunt = {id for id, check in after.items() if not check.can_fail}
        newly_blunt = blunt - {id for id, check in before.items() if not check.can_fail}
        idle = blunt | {test.id for test in _missing_from(self.run.passed, after.values())}
        old, new = (
            sum(check.assertions for check in each.values() if check.id not in idle)
            for each in (before, after)
        )
        passed = sum(whole(test) not in newly_blunt for test in self.run.passed)
        return passed > self.checkpoint.passed or new > old

    def toothless(self) -> list[Remark]:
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

    def _why_unrun(self, test: Check) -> Slip:
        names = test.id, test.id.partition("::")[0]
        return Slip.SKIPPED if any(whole(t) in names for t in self.run.skipped) else Slip.UNRUN


def _missing_from(ran: Iterable[str], written: Iterable[Check]) -> Iterator[Check]:
    """A method of a base class runs under the name of a class that inherits it."""
    ids = set(map(whole, ran))
    names = {id.rpartition("::")[2] for id in ids}
    return (
        test
        for test in written
        if test.is_test and test.id not in ids and not (test.is_lent and test.name in names)
    )
