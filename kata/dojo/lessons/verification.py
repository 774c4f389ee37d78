"""Holding a recording to its own aims: each is unmet before its stop, and met after it."""

from collections.abc import Iterable, Iterator, Sequence

from kata.dojo.core.moves import Kind
from kata.dojo.core.runner import Runs
from kata.dojo.core.testid import file_of, without_case
from kata.dojo.core.verdict import Run
from kata.dojo.lessons.checking import check_aims
from kata.dojo.lessons.judging import Turn, brings_a_test, on_right_code, tests_written
from kata.dojo.steps.model import Move, stops
from kata.dojo.steps.verification import Verified


def with_aims(
    moves: Sequence[Move], verified: Iterable[Verified], run: Runs, whole: bool = True
) -> Iterator[Verified]:
    """A stop's last move takes the fault of its aims. Unless `whole`, the last is cut short."""
    ended = stops(moves) if whole else stops(moves)[:-1]
    by_last_move = {stop[-1].label: stop for stop in ended}
    for each in verified:
        stop = by_last_move.get(each.move.label, [])
        yield each._replace(fault=each.fault or next(aim_faults(stop, run), None))


def aim_faults(stop: Sequence[Move], run: Runs) -> Iterator[str]:
    if not any(move.aims for move in stop):
        return
    for aim in check_aims(stop, stop[0].before, run):
        if aim.met:
            yield f"the aim '{aim.text}' is met already before '{stop[0].subject}'"
    for aim in check_aims(stop, stop[-1].tree, run):
        if not aim.met:
            where = f" ({', '.join(map(str, aim.places))})" if aim.places else ""
            yield f"the aim '{aim.text}' is still not met{where}"


def with_solo_turns(
    moves: Sequence[Move], verified: Iterable[Verified], run: Runs
) -> Iterator[Verified]:
    """A red move takes the fault that its test would be given, had a learner written it."""
    for at, each in enumerate(verified):
        answer = next((move for move in moves[at:] if move.kind is Kind.GREEN), None)
        if answer and brings_a_test(each.move) and not each.fault:
            turn = Turn(each.move, answer.tree, moves[-1].tree)
            yield each._replace(fault=_turn_fault(turn, each.run, run))
        else:
            yield each


def _turn_fault(turn: Turn, red: Run, run: Runs) -> str | None:
    """It must be red and true. It is strong by definition: a cheat counts only if it fails it.

    A test that is still in the finished kata passes there, so it takes no run.
    """
    tests, failing = turn.recorded, set(map(without_case, red.red))
    if failing.isdisjoint([*tests, *map(file_of, tests)]):
        return "in the solo role its test would be green already: only another test fails"
    if {*tests}.isdisjoint(tests_written(turn.finished, turn.red.tree)):
        return None
    if not (truth := on_right_code(turn, tests, turn.red.tree, run)).green:
        return f"in the solo role its test would be false: {truth.summary} on the recorded answer"
    return None
