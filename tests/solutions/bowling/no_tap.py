"""A game in which nearly a strike is a strike."""

from functools import reduce

from toolz import curry

from kata.bowling.frames import PINS, Rolls, rack


@curry
def no_tap(enough: int, rolls: Rolls) -> Rolls:
    def add(so_far: Rolls, pins: int) -> Rolls:
        return (*so_far, PINS if pins >= enough and not rack(so_far) else pins)

    return reduce(add, rolls, ())
