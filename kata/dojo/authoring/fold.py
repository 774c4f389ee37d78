"""A practice's history as moves: named from real verdicts, with the false starts folded away."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from kata.dojo.core.errors import AnswerIsNo
from kata.dojo.core.moves import (
    NOTE,
    Change,
    Checkpoint,
    Concern,
    Kind,
    Naming,
    checkpoint_after,
    name_move,
)
from kata.dojo.core.project import KATA
from kata.dojo.core.runner import Runs
from kata.dojo.core.tree import Tree
from kata.dojo.practice.history import Entry
from kata.dojo.steps.model import Move


class Version(NamedTuple):
    entry: Entry
    tree: Tree


class Sketch(NamedTuple):
    """A move that has no step yet. It may say that it starts one."""

    move: Move
    step: str = ""
    intro: str = ""


def fold(base: Tree, versions: Sequence[Version], run: Runs) -> list[Sketch]:
    """Each stretch from green to green becomes a move or two; a way back erases what it undid."""
    sketches: list[Sketch] = []
    stretch: list[Version] = []
    last = versions[-1] if versions else None
    for version in _with_unchecked_greens(versions, run):
        stretch.append(version)
        trees = [base, *(sketch.move.tree for sketch in sketches)]
        if version.tree in trees and (version.tree == base or run(version.tree).green):
            sketches, stretch = sketches[: trees.index(version.tree)], []
        elif run(version.tree).green and (version is last or _is_a_move(trees, stretch, run)):
            sketches, stretch = [*sketches, *_sketches(trees, stretch, run)], []
    if stretch:
        ending = run(stretch[-1].tree)
        failing = f" ({ending.failures[0].test})" if ending.failures else ""
        way = "Write a test." if ending.is_passing else "Get to green, or undo back to it."
        raise AnswerIsNo(
            f"a step must end green, and the work is {ending.verdict}: {ending.summary}{failing}. "
            + way
        )
    return sketches


def _with_unchecked_greens(versions: Sequence[Version], run: Runs) -> Iterator[Version]:
    """Who makes a test pass and writes the next before checking has been green on the way."""
    for earlier, version in zip([None, *versions], versions, strict=False):
        if earlier and run(earlier.tree).asks_for_code and not run(version.tree).green:
            between = KATA.with_tests(version.tree, earlier.tree)
            if run(between).green:
                yield Version(Entry("", ""), between)
        yield version


def _is_a_move(past: Sequence[Tree], stretch: Sequence[Version], run: Runs) -> bool:
    """A test that cannot fail is a false start too, if it is mended later."""
    return all(naming.kind in list(Kind) for naming, _ in _changes(past, stretch, run))


def _changes(
    past: Sequence[Tree], stretch: Sequence[Version], run: Runs
) -> list[tuple[Naming, tuple[Tree, Tree]]]:
    way = _way(past[-1], stretch, run)
    namings = list(_named([*past, *way], run))[-len(way) :]
    return list(zip(namings, pairwise([past[-1], *way]), strict=True))


def _sketches(past: Sequence[Tree], stretch: Sequence[Version], run: Runs) -> list[Sketch]:
    moves = [_worded(_move(name, *trees), stretch) for name, trees in _changes(past, stretch, run)]
    opening = next((v.entry.facts for v in stretch if "Step" in v.entry.facts), {})
    first = Sketch(moves[0], opening.get("Step", ""), opening.get("Intro", ""))
    return [first, *map(Sketch, moves[1:])]


def _way(before: Tree, stretch: Sequence[Version], run: Runs) -> list[Tree]:
    """The trees that lead to the stretch's last. Tests go before the code that they ask for."""
    after = stretch[-1].tree
    tested = KATA.with_tests(before, after)
    reds = [v.tree for v in stretch if v.entry.kind == Kind.RED and _is_red(before, v.tree, run)]
    if reds and stretch[-1].entry.kind == Kind.PARK:
        return [reds[-1], after]
    [naming] = _named([before, after], run)
    if tested in (before, after) or (naming.kind == Kind.REFACTOR and not reds):
        return [after]
    answered = (red for red in reds if KATA.tests(red) == KATA.tests(after))
    return [next(answered, tested), after]


def _named(trees: Sequence[Tree], run: Runs) -> Iterator[Naming]:
    checkpoint = Checkpoint(trees[0], len(run(trees[0]).passed))
    for tree in trees[1:]:
        change = Change(checkpoint, tree, run(tree))
        yield (naming := name_move(change, run))
        checkpoint = checkpoint_after(naming, change)


def _is_red(before: Tree, tree: Tree, run: Runs) -> bool:
    [naming] = _named([before, tree], run)
    return naming.kind == Kind.RED and Concern.BROKE not in (
        each.concern for each in naming.remarks
    )


def _move(naming: Naming, before: Tree, tree: Tree) -> Move:
    if naming.kind not in list(Kind):
        why = naming.remarks[0] if naming.kind == NOTE and naming.remarks else naming.heading
        raise AnswerIsNo(f"a change is no move: {why}. Mend it, or undo back to before it.")
    return Move("", Kind(naming.kind), naming.heading, "", before, tree)


def _worded(move: Move, stretch: Sequence[Version]) -> Move:
    """In the words of the commit that made this move, if one did."""
    for entry, tree in reversed(stretch):
        same_tests = KATA.tests(tree) == KATA.tests(move.tree)
        is_users_own = not entry.kind and tree == move.tree
        if entry.heading and ((entry.kind == move.kind and same_tests) or is_users_own):
            heading = entry.heading.removeprefix(f"{move.kind}: ")
            return move._replace(heading=heading, text=re.sub("(?m)^##(?!#)", "###", entry.body))
    return move
