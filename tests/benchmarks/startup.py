"""Quick commands against a Python that does nothing."""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.measure import KATA, Figure, best_of, timed


def figures():
    with TemporaryDirectory() as scratch:
        (hand := Path(scratch, "hand.txt")).write_text("As Ks Qs Js Ts\n")
        commands = {"--help": ["--help"], "list": ["list"], "run poker": ["run", "poker", hand]}
        contenders = [partial(timed, KATA, *words) for words in commands.values()]
        bare, *times = best_of(30, partial(timed, sys.executable, "-c", "pass"), *contenders)
    for name, seconds in zip(commands, times, strict=True):
        detail = f"{seconds * 1000:.0f} ms against {bare * 1000:.0f} ms"
        what = f"kata {name}, against python -c pass"
        yield Figure(what, seconds / bare, "x", at_most=8, aim=4, detail=detail)
