"""Holding a recording to its own aims: each is unmet before its stop, and met after it."""

from collections.abc import Iterable, Iterator, Sequence

from kata.dojo.core.options import Runs
from kata.dojo.lessons.checking import check_aims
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
