"""The score sheet of one game."""

from collections.abc import Iterable
from itertools import chain, repeat
from typing import NamedTuple

from toolz import compose_left, juxt, take

from kata.bowling.faults import unless_fault
from kata.bowling.frames import FRAMES, Rolls
from kata.bowling.marks import marks
from kata.bowling.reading import read
from kata.bowling.scoring import score, totals


class Sheet(NamedTuple):
    rolls: Rolls
    marks: tuple[str, ...]
    totals: tuple[int, ...]
    score: int | None


def fill_in(rolls: Rolls) -> Sheet:
    answers = juxt(marks, totals, score)
    return Sheet(rolls, *answers(rolls))


sheet = compose_left(read, unless_fault(fill_in))


def draw(sheet: Sheet) -> str:
    return f"{row(sheet.marks)}\n{row(sheet.totals)}"


def row(cells: Iterable[object]) -> str:
    padded = take(FRAMES, chain(cells, repeat("")))
    return "".join(f"| {cell:>3} " for cell in padded) + "|"
