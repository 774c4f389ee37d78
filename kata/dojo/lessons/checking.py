"""Checking the aims of some moves on a tree. An aim never changes a verdict."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from kata.dojo.core.runner import Runs
from kata.dojo.core.tree import Tree, under
from kata.dojo.core.verdict import Failure, Place, Run
from kata.dojo.lessons import behaviour, idioms, smells
from kata.dojo.lessons.reach import Reach, reach
from kata.dojo.search.purity import Impurities, impurities
from kata.dojo.steps.aims import Aim
from kata.dojo.steps.model import Move

SMELLS: dict[str, Callable[..., list[Place]]] = {
    "no_loop": smells.loops,
    "no_rebinding": smells.rebindings,
    "no_repeats": smells.repeats,
    "no_floats": smells.floats,
    "max_lines": smells.long_functions,
    "max_levels": smells.deep_blocks,
    "max_nested_ifs": smells.deep_ifs,
    "max_branches": smells.branchy_functions,
}
IDIOMS: dict[str, Callable[[Reach], bool]] = {
    "pipeline": idioms.has_pipeline,
    "composition": idioms.is_composition,
    "fold": idioms.has_fold,
    "partial_application": idioms.has_partial_application,
    "higher_order": idioms.has_higher_order_function,
    "stream": idioms.has_stream,
    "cached": idioms.has_cache,
}


class Checked(NamedTuple):
    text: str
    met: bool
    places: Sequence[Place]  # The lines at fault, if it is not met.
    move: Move  # The one that states it, whose hints and diff lead to it.


def is_a_shape(aim: Aim) -> bool:
    return aim.check in SMELLS or aim.check in IDIOMS


def check_shapes(moves: Sequence[Move], tree: Tree) -> list[Checked]:
    """Only the aims that the syntax decides. It runs nothing, and is quick enough for each save."""
    return [_shape(aim, move, tree) for move in moves for aim in move.aims if is_a_shape(aim)]


def check_aims(moves: Sequence[Move], tree: Tree, run: Runs) -> list[Checked]:
    """Every aim of these moves, in their order. The moves are of one kata."""
    trial = Trial(moves, tree, run)
    return [trial.check(aim, move) for move in moves for aim in move.aims]


def _shape(aim: Aim, move: Move, tree: Tree) -> Checked:
    code = _reach(aim, move, tree)
    if unreadable := _unreadable(code, move):
        return _checked(aim, move, unreadable)
    if aim.check in SMELLS:
        return _checked(aim, move, SMELLS[aim.check](code, *aim.arguments))
    return _checked(aim, move, [] if IDIOMS[aim.check](code) else _start(code))


class Trial:
    """The runs that some aims share. Each is made when an aim first needs it."""

    def __init__(self, moves: Sequence[Move], tree: Tree, run: Runs) -> None:
        self.moves, self.tree, self.run = moves, tree, run
        self.run_once: Callable[[frozenset[tuple[str, str]]], Run] = cache(lambda f: run(dict(f)))

    def check(self, aim: Aim, move: Move) -> Checked:
        if is_a_shape(aim):
            return _shape(aim, move, self.tree)
        if aim.check == "kills":
            return self._kills(aim, move)
        code = _reach(aim, move, self.tree)
        at_fault = self._impure_lines if aim.check == "pure" else self._failing_lines
        return _checked(aim, move, _unreadable(code, move) or at_fault(aim, code))

    def _kills(self, aim: Aim, move: Move) -> Checked:
        unchanged = self.run_once(frozenset(behaviour.with_recorded_code(move, self.tree).items()))
        if behaviour.is_killed(aim, move, self.tree, unchanged, self.run):
            return Checked(aim.text, True, [], move)
        return Checked(aim.text, False, behaviour.mutant_places(aim, move, self.tree), move)

    def _impure_lines(self, _: Aim, code: Reach) -> list[Place]:
        """Tests that are not green may have missed lines, so then the aim is not met."""
        found = [each.place for each in self._impurities.found if code.covers(each.place)]
        return found or (_start(code) if self._impurities.failure else [])

    def _failing_lines(self, aim: Aim, code: Reach) -> list[Place]:
        if not (failure := self._failed_calls[self._calls.index(aim)]):
            return []
        return [failure.place] if failure.place and code.covers(failure.place) else _start(code)

    @cached_property
    def _impurities(self) -> Impurities:
        return impurities(self.run, self.tree)

    @cached_property
    def _calls(self) -> list[Aim]:
        return [aim for move in self.moves for aim in move.aims if aim.check in behaviour.CALLS]

    @cached_property
    def _failed_calls(self) -> list[Failure | None]:
        return list(behaviour.failed_calls(self._calls, self.moves[0].package, self.tree, self.run))


def _reach(aim: Aim, move: Move, tree: Tree) -> Reach:
    return reach(under(tree, move.code), move.package, aim.name)


def _unreadable(code: Reach, move: Move) -> list[Place]:
    """Code that is missing, or is not Python, meets no aim."""
    if not code.roots:
        return [Place(f"{move.code}__init__.py", 1)]
    return [each.place for each in code.uses if each.is_broken]


def _start(code: Reach) -> list[Place]:
    return [code.roots[0].place]


def _checked(aim: Aim, move: Move, at_fault: Iterable[Place]) -> Checked:
    places = sorted(set(at_fault))
    return Checked(aim.text, not places, places, move)
