"""Places in a recorded kata. A position is an index into its moves; -1 is before the first."""

from itertools import takewhile

from kata.dojo.core.moves import Kind
from kata.dojo.core.tree import Tree, as_sources, under
from kata.dojo.core.written_tests import new_tests
from kata.dojo.practice.state import State
from kata.dojo.steps.model import Kata, Move, Step, find, for_learners, stops


def position(kata: Kata, state: State, work: Tree) -> int:
    """Where the practice stands. If the move was reworded since, its tests tell which it is."""
    if not state.step:
        return -1
    tag = find(kata.steps, state.step).tag
    moves = {at: move for at, move in enumerate(kata.moves) if move.tag == tag}
    if named := [at for at, move in moves.items() if state.move in (move.subject, move.heading)]:
        return named[-1]
    landed = [at for at, move in moves.items() if not new_tests(work, for_learners(move.tree))]
    alike = [at for at in landed if state.move.startswith(moves[at].kind)]
    return (alike or landed or [min(moves)])[-1]


def placed(state: State, move: Move) -> State:
    return state._replace(step=move.tag, move=move.subject, asked="")


def tree_at(kata: Kata, at: int) -> Tree:
    return kata.moves[at].tree if at >= 0 else kata.start


def kind_at(kata: Kata, at: int) -> Kind | None:
    return kata.moves[at].kind if 0 <= at < len(kata.moves) else None


def step_of(kata: Kata, move: Move) -> Step:
    return next(step for step in kata.steps if step.tag == move.tag)


def tests_at(kata: Kata, at: int) -> Tree:
    return for_learners(under(tree_at(kata, at), kata.about.tests))


def code_of(kata: Kata, tree: Tree) -> Tree:
    return as_sources(under(tree, kata.about.code))


def next_of(kind: Kind, kata: Kata, at: int) -> int:
    """The next move of this kind; failing that, the kata's last."""
    later = (index for index, move in enumerate(kata.moves) if index > at and move.kind is kind)
    return next(later, len(kata.moves) - 1)


def answer_to(kata: Kata, at: int) -> int:
    """The green move that answers a red position. Any other position is its own answer."""
    return next_of(Kind.GREEN, kata, at) if kind_at(kata, at) is Kind.RED else at


def tidies_the_code(kata: Kata, move: Move) -> bool:
    """A refactoring of the tests alone is the partner's work, and no task for the driver."""
    return move.kind is Kind.REFACTOR and code_of(kata, move.before) != code_of(kata, move.tree)


def is_under_a_park(kata: Kata, at: int) -> bool:
    """Is this a refactoring that makes room for a parked test?"""
    kinds = (move.kind for move in kata.moves[at::-1])
    return next((kind for kind in kinds if kind is not Kind.REFACTOR), None) is Kind.PARK


def must_wait(kata: Kata, at: int) -> bool:
    """Is this a red that the recording parks, and does not answer in the same step?"""
    if kind_at(kata, at + 1) is not Kind.PARK:
        return False
    return kata.moves[answer_to(kata, at)].tag != kata.moves[at].tag


def refactorings_to(kata: Kata, at: int) -> list[Move]:
    """Those of the code, in the unbroken run of refactorings in one step that ends here."""
    earlier = kata.moves[at::-1] if at >= 0 else []
    run = takewhile(lambda move: (move.kind, move.tag) == (Kind.REFACTOR, earlier[0].tag), earlier)
    return [move for move in run if tidies_the_code(kata, move) or move.aims][::-1]


def safety_net_from(kata: Kata, at: int) -> list[Move]:
    """The pins that start here, if they have aims. The learner is to write such tests first."""
    if kind_at(kata, at) is not Kind.PIN:
        return []
    first = kata.moves[at]
    pins = next((stop for stop in stops(step_of(kata, first).moves) if stop[0] is first), [])
    return pins if pins and _has_aims(pins) else []


def is_a_stop(kata: Kata, at: int) -> bool:
    """After a part, aims, or several refactorings. With no red, after one, or a step's pins."""
    move, step = kata.moves[at], step_of(kata, kata.moves[at])
    is_last = move is step.moves[-1]
    if any(stop[-1] is move and _has_aims(stop) for stop in stops(step.moves)):
        return True
    if not is_last and kind_at(kata, at + 1) is Kind.REFACTOR:
        return False
    refactorings = len(refactorings_to(kata, at))
    if is_last and kata.part_ended_by(step):
        return True
    if has_a_red(step):
        return refactorings > 1
    return refactorings > 0 or (is_last and move.kind is Kind.PIN)


def _has_aims(stop: list[Move]) -> bool:
    return stop[0].kind in (Kind.REFACTOR, Kind.PIN) and any(move.aims for move in stop)


def has_a_red(step: Step) -> bool:
    return any(move.kind is Kind.RED for move in step.moves)


def refactorings_ahead(kata: Kata, at: int) -> list[Move]:
    """What the recording tidies between this position's answer and the step's next red."""
    at = answer_to(kata, at)
    ahead = kata.moves[at + 1 : next_of(Kind.RED, kata, at) + 1] if at >= 0 else []
    return [m for m in ahead if tidies_the_code(kata, m) and m.tag == kata.moves[at].tag]


def open_refactorings(kata: Kata, at: int, work: Tree) -> list[Move]:
    """Those at which the practice has stopped, unless its code is the recording's already."""
    is_done = code_of(kata, work) == code_of(kata, tree_at(kata, at))
    return [] if is_done else refactorings_to(kata, at)


def take_code(kata: Kata, recorded: Tree, work: Tree) -> Tree:
    """The recorded code in place of the learner's. Files that only the learner has stay."""
    known = {path for path in recorded_paths(kata) if path.startswith(kata.about.code)}
    code = under(recorded, kata.about.code)
    shadows = tuple(path.removesuffix(".py") + "/" for path in code)  # Packages hide modules.
    kept = {p: text for p, text in work.items() if p not in known and not p.startswith(shadows)}
    lost = {path: text for path, text in kata.start.items() if recorded.get(path) == text == ""}
    around = {p: text for p, text in kata.start.items() if not p.startswith(kata.about.folders)}
    return {**lost, **around, **kept, **code}


def recorded_paths(kata: Kata) -> set[str]:
    return set(kata.start).union(*(move.tree for move in kata.moves))
