"""Ten-pin bowling, scored by pure functions."""

from kata.bowling.faults import Fault
from kata.bowling.reading import read
from kata.bowling.reports import report
from kata.bowling.scoring import score, totals
from kata.bowling.sheets import draw, sheet
from kata.bowling.shell import run

__all__ = ["Fault", "draw", "read", "report", "run", "score", "sheet", "totals"]
