"""The rules of colour: which move is this change? `check`, `record`, `verify` and the site all ask.

A name follows from what changed and from real runs, never from what anyone says the move was.
"""

import re

from kata.dojo.core.change import Change
from kata.dojo.core.checks import checks, new_tests, whole, written_tests
from kata.dojo.core.definitions import is_touched
from kata.dojo.core.moves import NOTE, WIP, Checkpoint, Kind, Naming, Remark, Slip
from kata.dojo.core.options import Runs
from kata.dojo.core.tree import Tree, as_sources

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
    asides = (Remark(Slip.PARKED, test) for test in newly_parked if naming.kind == Kind.PARK)
    remarks = (*naming.remarks, *asides, *change.toothless())
    return naming._replace(remarks=remarks, parked=parked)


def footing_after(naming: Naming, change: Change) -> Checkpoint:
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
    failing = {*fresh, *map(whole, fresh)}  # A file that does not load stands for its tests.
    new = [test for test in _new(change) if failing & {test, test.partition("::")[0]}]
    return Naming(
        Kind.RED,
        sentence([*new, *fresh][0]),
        tuple(Remark(Slip.BROKE, test) for test in broken[:1]),
        passes_the_turn=bool(change.code) or not checkpoint.red,
    )


def _answering(change: Change, answered: list[str]) -> Naming:
    before, after = (as_sources(tree) for tree in (change.checkpoint.tree, change.tree))
    lost = ({*_lines(before.get(p, ""))} - {*_lines(after.get(p, ""))} for p in change.tests)
    is_edited = any(lost) or is_touched(answered[0], before, after, change.project)
    is_bent = change.checkpoint.red and change.tests and (is_edited or not change.code)
    return Naming(Kind.GREEN, sentence(answered[0]), (Remark(Slip.BENT),) if is_bent else ())


def _from_green(change: Change, runs: Runs) -> Naming:
    before, project = change.checkpoint.tree, change.project
    if change.run.green and change.tests and change.checks_more():
        heading = sentence([*_new(change), "one more check"][0])
        if change.code and not runs(project.with_code(change.tree, before)).green:
            return Naming(Kind.GREEN, heading, (Remark(Slip.UNSEEN),))
        return Naming(Kind.PIN, heading)
    if change.code and change.tests and _does_otherwise(change, runs):
        return Naming(Kind.GREEN, f"new behaviour{_in(change.code)}", (Remark(Slip.RETUNED),))
    if not change.code and any(change.toothless()):
        return Naming(NOTE, "a test that cannot fail")
    if not (change.code or change.tests):
        return Naming(NOTE, "no change to code or tests")
    grew = _length(change.tree, change.code) > _length(before, change.code)
    heading = f"tidy up{_in(change.code + change.tests)}"
    is_untested = change.code and not change.run.green and _length(before, change.code)
    slips = [Slip.UNTESTED] if is_untested else [Slip.UNASKED] * grew
    return Naming(Kind.REFACTOR, heading, tuple(map(Remark, slips)))


def _does_otherwise(change: Change, runs: Runs) -> bool:
    """Do the old tests object to the new code, and not merely to its names?"""
    before, project = change.checkpoint.tree, change.project
    old = runs(project.with_tests(change.tree, before))
    if any(failure.error not in RENAMINGS for failure in old.failures):
        return True
    was, now = (checks(tree, project) for tree in (before, change.tree))
    pairs = ((was[id].expected, now[id].expected) for id in was.keys() & now.keys())
    return bool(old.failures) and any(one - other and other - one for one, other in pairs)


def _new(change: Change) -> list[str]:
    """The ids of the tests that were added."""
    names = new_tests(change.checkpoint.tree, change.tree, change.project)
    return [
        id for id, test in written_tests(change.tree, change.project).items() if test.name in names
    ]


def sentence(test: str) -> str:
    """
    >>> sentence("tests/test_hand.py::test_a_pair_beats_ace_high[2c 2d]")
    'a pair beats ace high'
    """
    name = re.split("::|/", whole(test))[-1].removesuffix(".py")
    return name.removeprefix("test").replace("_", " ").strip() or "a test"


def _in(paths: list[str]) -> str:
    names = dict.fromkeys(p.removesuffix("/__init__.py").rpartition("/")[2] for p in paths[:3])
    return f" in {', '.join(names)}"


def _lines(text: str) -> list[str]:
    """Those that say something to Python."""
    return [line for line in map(str.strip, text.split("\n")) if line and line[0] != "#"]


def _length(tree: Tree, paths: list[str]) -> int:
    return sum(len(_lines(tree.get(path, ""))) for path in paths)
