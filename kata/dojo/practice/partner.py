"""The recorded partner. A position is an index into a kata's moves; -1 is before the first."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from toolz import unique

from kata.dojo.core.checks import new_tests
from kata.dojo.core.definitions import imported_names
from kata.dojo.core.moves import Kind
from kata.dojo.core.tree import Tree, under
from kata.dojo.practice.state import State
from kata.dojo.steps.model import Kata, Move
from kata.dojo.steps.targets import find


class Landing(NamedTuple):
    """What becomes of the learner's tree when the partner moves on."""

    tree: Tree
    moves: list[Move]  # The recorded moves that it covers. The last is the new position.
    aside: dict[str, str]  # The recorded tests that the learner had edited, and where they went.
    names: list[str]  # What the tests import now, and did not before.


def position(kata: Kata, state: State, work: Tree) -> int:
    """Where the practice stands. If the move was reworded since, its tests tell which it is."""
    if not state.step:
        return -1
    tag = find(kata.steps, state.step).tag
    moves = {at: move for at, move in enumerate(kata.moves) if move.tag == tag}
    named = [at for at, move in moves.items() if state.move in (move.subject, move.heading)]
    landed = [at for at, move in moves.items() if not new_tests(work, move.tree)]
    alike = [at for at in landed if state.move.startswith(moves[at].kind)]
    return (named or alike or landed or [min(moves)])[-1]


def placed(state: State, move: Move) -> State:
    return state._replace(step=move.tag, move=move.subject)


def tree_at(kata: Kata, at: int) -> Tree:
    return kata.moves[at].tree if at >= 0 else kata.start


def is_red(kata: Kata, at: int) -> bool:
    return at >= 0 and kata.moves[at].kind is Kind.RED


def next_of(kind: Kind, kata: Kata, at: int) -> int:
    """The next move of this kind; failing that, the kata's last."""
    later = (index for index, move in enumerate(kata.moves) if index > at and move.kind is kind)
    return next(later, len(kata.moves) - 1)


def answer_to(kata: Kata, at: int) -> int:
    """The green move that answers a red position. Any other position is its own answer."""
    return next_of(Kind.GREEN, kata, at) if is_red(kata, at) else at


def refactorings(kata: Kata, at: int) -> list[Move]:
    """What the recording tidies between here and its next red."""
    ahead = kata.moves[at + 1 : next_of(Kind.RED, kata, at) + 1]
    return [move for move in ahead if move.kind is Kind.REFACTOR]


def land_tests(kata: Kata, at: int, to: int, work: Tree) -> Landing:
    """The recorded tests as of `to`, on the learner's own code."""
    before, after = (under(tree_at(kata, each), kata.about.tests) for each in (at, to))
    recorded = _versions(kata)
    edited = [p for p in sorted({*before, *after} & work.keys()) if (p, work[p]) not in recorded]
    aside = {path: _free_place(work, path) for path in edited}
    kept = {path: text for path, text in work.items() if path not in before}
    tree = {**kept, **after, **{place: work[path] for path, place in aside.items()}}
    names = [name for name in imported_names(after) if name not in imported_names(before)]
    return Landing(tree, kata.moves[at + 1 : to + 1], aside, names)


def _versions(kata: Kata) -> set[tuple[str, str]]:
    """Every path that the recording has, with every text that it has there."""
    trees = (kata.start, *(move.tree for move in kata.moves))
    return {file for tree in trees for file in tree.items()}


def recorded_paths(kata: Kata) -> set[str]:
    return {path for path, _ in _versions(kata)}


def _free_place(work: Tree, path: str) -> str:
    places = (f"aside/{number}/{path.removeprefix('tests/')}" for number in count(1))
    return next(place for place in places if place not in work)


def take_code(kata: Kata, recorded: Tree, work: Tree) -> Tree:
    """The recorded code in place of the learner's. Files that only the learner has stay."""
    known = {path for path in recorded_paths(kata) if path.startswith(kata.about.code)}
    code = under(recorded, kata.about.code)
    shadows = tuple(path.removesuffix(".py") + "/" for path in code)  # Packages hide modules.
    kept = {p: text for p, text in work.items() if p not in known and not p.startswith(shadows)}
    return {**kata.start, **kept, **code}  # Any of the start's files that got lost come back.


def answers(kata: Kata, at: int, work: Tree) -> Iterator[tuple[Move, Tree]]:
    """The learner's tests on each version of the recorded code, the earliest first.

    The versions before this position come last: the tests have ruled them out once already.
    """
    moves = [*kata.moves[max(at, 0) :], *kata.moves[: max(at, 0)]]
    coded = (move for move in moves if move.kind is not Kind.RED)
    for move in unique(
        coded, key=lambda each: frozenset(under(each.tree, kata.about.code).items())
    ):
        yield move, take_code(kata, move.tree, work)
