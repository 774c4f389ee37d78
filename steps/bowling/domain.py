"""The inputs that this kata has an opinion on. `kata review` asks a learner about no others."""

import re

from kata.bowling import Fault
from kata.bowling import read as rolls_of

MARKS = r"[\w/| -]*"
COUNTS = r"(\d|1\d)(, ?(\d|1\d))+"


def score(rolls):
    """Only a game that could be played has a score."""
    return not isinstance(rolls_of(str(list(rolls))), Fault)


def read(line):
    """Marks, or pin counts. A mixture may be taken in more ways than one."""
    return re.fullmatch(rf"{MARKS}|{COUNTS}|\[({COUNTS})?\]", line)


def report(lines):
    return all(read(line) or line.strip().startswith("# ") for line in lines)


def run(lines, show, complain):
    return report(lines)


totals, sheet = score, read
