"""Which move was that? It follows from what changed and from the verdict."""

import re
from typing import NamedTuple

from kata.dojo.core.checks import checks, new_tests
from kata.dojo.core.definitions import is_touched
from kata.dojo.core.moves import Kind
from kata.dojo.core.project import KATA
from kata.dojo.core.tree import Tree, changed
from kata.dojo.core.verdict import Run
from kata.dojo.steps.diffs import diff

WIP = "wip"  # Neither a failing test nor a passing suite: work in progress.
NOTE = "note"  # Neither code nor tests changed.

UNASKED = (
    "Code was added with no failing test. That is fine for a tidy-up; new behaviour wants a red."
)
UNSEEN = "The test and its code came together, so there was no failing test. Would it have failed?"
BENT = "A test was changed to get green. Was the test wrong, or is the code?"


class Footing(NamedTuple):
    """The last sound place, from which a move is measured."""

    tree: Tree
    failing: bool
    passed: int


class Naming(NamedTuple):
    kind: str
    heading: str
    remark: str = ""
    passes_the_turn: bool = False


def is_code(path: str) -> bool:
    return path.startswith(("kata/", "src/")) and not KATA.is_test(path)


def blames_a_test(run: Run) -> bool:
    """Is there a slip in a test itself, which no code could make good?"""
    slips = ("SyntaxError", "IndentationError", "TabError", "NameError", "ModuleNotFoundError")
    return any(
        each.error in slips
        and not each.missing
        and KATA.is_test(each.place.path if each.place else "")
        for each in run.failures
    )


def name_move(footing: Footing, tree: Tree, run: Run) -> Naming:
    before = footing.tree
    code = [path for path in changed(before, tree) if is_code(path)]
    if run.green:
        return _from_red(before, tree, code) if footing.failing else _from_green(footing, tree, run)
    fresh = [each.test for each in run.failures if is_touched(each.test, before, tree)]
    if run.asks_for_code and fresh:
        heading = sentence([*new_tests(before, tree), fresh[0]][0])
        return Naming(Kind.RED, heading, passes_the_turn=bool(code) or not footing.failing)
    return Naming(WIP, run.summary)


def _from_red(before: Tree, tree: Tree, code: list[str]) -> Naming:
    tests = [{p: text for p, text in each.items() if KATA.is_test(p)} for each in (before, tree)]
    bent = not code or any(re.match(r"-(?!--).*\S", line) for line in diff(*tests))
    return Naming(Kind.GREEN, f"make it pass{_in(code)}", BENT if bent else "")


def _from_green(footing: Footing, tree: Tree, run: Run) -> Naming:
    before = footing.tree
    code = [path for path in changed(before, tree) if is_code(path)]
    tests = [path for path in changed(before, tree) if KATA.is_test(path)]
    if tests and checks_more(before, tree, footing.passed, len(run.passed)):
        heading = sentence([*new_tests(before, tree), "one more check"][0])
        return Naming(Kind.GREEN, heading, UNSEEN) if code else Naming(Kind.PIN, heading)
    if code or tests:
        grew = _length(tree, code) > _length(before, code)
        return Naming(Kind.REFACTOR, f"tidy up{_in(code + tests)}", UNASKED if grew else "")
    return Naming(NOTE, "no change to code or tests")


def assertions(tree: Tree) -> int:
    return sum(check.assertions for check in checks(tree).values())


def checks_more(before: Tree, after: Tree, passed_before: int, passed_after: int) -> bool:
    """More tests, or more assertions. A test that only has a new name checks no more."""
    return passed_after > passed_before or assertions(after) > assertions(before)


def _length(tree: Tree, paths: list[str]) -> int:
    lines = (line.strip() for path in paths for line in tree.get(path, "").split("\n"))
    return sum(1 for line in lines if line and not line.startswith("#"))


def _in(paths: list[str]) -> str:
    names = dict.fromkeys(path.rpartition("/")[2] for path in paths[:3])
    return f" in {', '.join(names)}" if names else ""


def sentence(test: str) -> str:
    """
    >>> sentence("tests/test_hand.py::test_a_pair_beats_ace_high[2c 2d]")
    'a pair beats ace high'
    """
    name = re.split("::|/", test.partition("[")[0])[-1].removesuffix(".py")
    return name.removeprefix("test").replace("_", " ").strip() or "a test"


def without_new_code(tree: Tree, footing: Footing) -> Tree:
    """Test && commit || revert: the code goes back to the last sound place. The tests stay."""
    kept = {path: text for path, text in tree.items() if not is_code(path)}
    return kept | {path: text for path, text in footing.tree.items() if is_code(path)}
