"""A line of text, read as rolls."""

import reprlib
from functools import reduce

from kata.bowling.faults import Fault, unless_fault
from kata.bowling.frames import FRAMES, PINS, Rolls, clearing_mark, frame_number, standing
from kata.bowling.scoring import is_over
from kata.bowling.words import words

NUMBERS = {str(pins): pins for pins in range(PINS + 1)} | {"-": 0}


def read(line: str) -> Rolls | Fault:
    nothing: Rolls | Fault = ()
    return reduce(unless_fault(add_roll), words(line), nothing)


def add_roll(rolls: Rolls, word: str) -> Rolls | Fault:
    if is_over(rolls):
        return Fault(FRAMES, f"the game is over before {reprlib.repr(word)}")
    pins = standing(rolls) if word.upper() == clearing_mark(rolls) else NUMBERS.get(word)
    if pins is None:
        allowed = f"0 to {standing(rolls)}, - or {clearing_mark(rolls)}"
        return Fault(frame_number(rolls), f"expected {allowed}, not {reprlib.repr(word)}")
    if pins > standing(rolls):
        return Fault(frame_number(rolls), f"a roll of {pins}, with only {standing(rolls)} standing")
    return (*rolls, pins)
