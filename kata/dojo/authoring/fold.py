"""A practice's history as moves: named from real verdicts, with the false starts folded away."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from kata.dojo.core.errors import No
from kata.dojo.core.tree import Tree, graft, under
from kata.dojo.core.verdict import Run
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.naming import Footing, checks_more, name_move
from kata.dojo.steps.colours import red_fault
from kata.dojo.steps.model import Kind, Move

Judge = Callable[[Tree], Run]
TESTS = "tests/"


class Version(NamedTuple):
    entry: Entry
    tree: Tree


class Sketch(NamedTuple):
    """A move that has no step yet. It may say that it starts one."""

    move: Move
    step: str = ""
    intro: str = ""


def fold(base: Tree, versions: Sequence[Version], judge: Judge) -> list[Sketch]:
    """Each stretch from green to green becomes a move or two; a way back erases what it undid."""
    sketches: list[Sketch] = []
    stretch: list[Version] = []
    for version in _with_unchecked_greens(versions, judge):
        stretch.append(version)
        trees = [base, *(sketch.move.tree for sketch in sketches)]
        if version.tree in trees and (version.tree == base or judge(version.tree).green):
            sketches, stretch = sketches[: trees.index(version.tree)], []
        elif judge(version.tree).green:
            sketches, stretch = [*sketches, *_sketches(trees[-1], stretch, judge)], []
    if stretch:
        run = judge(stretch[-1].tree)
        failing = f" ({run.failures[0].test})" if run.failures else ""
        raise No(
            f"a step must end green, and the work is {run.verdict}: {run.summary}{failing}. "
            "Get to green, or undo back to it."
        )
    return sketches


def _with_unchecked_greens(versions: Sequence[Version], judge: Judge) -> Iterator[Version]:
    """Who makes a test pass and writes the next before checking has been green on the way."""
    for earlier, version in zip([None, *versions], versions, strict=False):
        if earlier and judge(earlier.tree).asks_for_code and not judge(version.tree).green:
            between = graft(version.tree, earlier.tree, TESTS)
            if judge(between).green:
                yield Version(Entry("", ""), between)
        yield version


def _sketches(before: Tree, stretch: Sequence[Version], judge: Judge) -> list[Sketch]:
    moves = [
        _worded(Move("", kind, "", "", start, end), stretch, judge)
        for kind, start, end in _changes(before, stretch, judge)
    ]
    opening = next((v.entry.facts for v in stretch if "Step" in v.entry.facts), {})
    first = Sketch(moves[0], opening.get("Step", ""), opening.get("Intro", ""))
    return [first, *map(Sketch, moves[1:])]


def _changes(
    before: Tree, stretch: Sequence[Version], judge: Judge
) -> list[tuple[Kind, Tree, Tree]]:
    after = stretch[-1].tree
    tested = graft(before, after, TESTS)  # The new tests on the old code.
    reds = [v.tree for v in stretch if v.entry.kind == Kind.RED]
    more = checks_more(before, after, len(judge(before).passed), len(judge(after).passed))
    if tested == before or not (more or reds):
        return [(Kind.REFACTOR, before, after)]
    if not judge(tested).green:
        alike = (tree for tree in reds if under(tree, TESTS) == under(after, TESTS))
        red = next((tree for tree in alike if _is_true_red(before, tree, judge)), tested)
        return [(Kind.RED, before, red), (Kind.GREEN, red, after)]
    changes = [(Kind.PIN, before, tested), (Kind.REFACTOR, tested, after)]
    return [change for change in changes if change[1] != change[2]]


def _is_true_red(before: Tree, tree: Tree, judge: Judge) -> bool:
    return not red_fault(Move("", Kind.RED, "", "", before, tree), judge(tree))


def _worded(move: Move, stretch: Sequence[Version], judge: Judge) -> Move:
    """In the words of the commit that made this move, if one did."""
    for entry, tree in reversed(stretch):
        same_tests = under(tree, TESTS) == under(move.tree, TESTS)
        is_users_own = not entry.kind and tree == move.tree
        if entry.heading and ((entry.kind == move.kind and same_tests) or is_users_own):
            heading = entry.heading.removeprefix(f"{move.kind}: ")
            return move._replace(heading=heading, text=re.sub("(?m)^##(?!#)", "###", entry.body))
    earlier = judge(move.before)
    footing = Footing(move.before, move.kind is Kind.GREEN, len(earlier.passed))
    return move._replace(heading=name_move(footing, move.tree, judge(move.tree)).heading)
