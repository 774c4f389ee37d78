"""What a game in progress can still come to."""

from toolz import iterate

from kata.bowling.frames import Rolls, standing
from kata.bowling.scoring import is_over, totals


def best_possible(rolls: Rolls) -> int:
    return totals(next(filter(is_over, iterate(roll_perfectly, rolls))))[-1]


def roll_perfectly(rolls: Rolls) -> Rolls:
    return (*rolls, standing(rolls))


def needs(rolls: Rolls, target: int) -> int | None:
    possible = () if is_over(rolls) else range(standing(rolls) + 1)
    return next((pins for pins in possible if best_possible((*rolls, pins)) >= target), None)
