"""From a save to its verdict in a terminal: `kata watch` against pytest-watcher with no delay."""

import random
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pexpect

from tests.benchmarks.measure import (
    BIN,
    KATA,
    NO_PLUGINS,
    Figure,
    environment,
    family_megabytes,
    timed,
)

# The saves break and mend the code by turns, so each verdict differs from the one before.
BREAK = "\nis_flush = lambda cards: False\n"
OURS = ([KATA, "watch"], [r"\d+ tests passed", r"\d+ failed, \d+ passed"])
PEER = (
    [BIN / "ptw", ".", "--now", "--delay", "0", "--runner", BIN / "pytest", "--color=no"],
    [r"= \d+ passed in", r"= \d+ failed, \d+ passed in"],
)


@contextmanager
def watching(command, verdicts, step):
    """A function that saves, and returns the seconds until the verdict. And the watcher's pid."""
    with TemporaryDirectory() as scratch:
        timed(KATA, "start", "poker", scratch, "--at", step)
        file = Path(scratch, "kata/poker/__init__.py")
        code = file.read_text()
        program, *words = map(str, command)
        with pexpect.spawn(program, words, cwd=scratch, env=environment(**NO_PLUGINS)) as child:
            child.delayafterread = None
            child.expect(verdicts[0])

            def save(number, pause):
                time.sleep(pause)
                started = time.perf_counter()
                file.write_text(f"{code}{BREAK * (number % 2)}# {number}\n")
                child.expect(verdicts[number % 2])
                return time.perf_counter() - started

            yield save, child.pid


def figures():
    # The target is held midway. At the end, running the tests is most of the wait on both sides.
    for step, must in (("straight", 4), ("fast", None)):
        with watching(*OURS, step) as (ours, _), watching(*PEER, step) as (peer, _):
            pause = partial(random.Random(0).uniform, 0.3, 0.5)  # Out of step with any polling.
            rounds = [(ours(number, pause()), peer(number, pause())) for number in range(1, 21)]
        mine, theirs = map(median, zip(*rounds, strict=True))
        detail = f"{mine * 1000:.0f} ms against {theirs * 1000:.0f} ms"
        what = f"save to verdict at poker/{step}, against pytest-watcher"
        yield Figure(what, theirs / mine, "x", at_least=must, aim=10, detail=detail)
    with watching(*OURS, "pair") as (save, pid):
        readings = []
        for number in range(1, 551):
            save(number, 0)
            if number in (50, 550):
                time.sleep(1)
                readings.append(family_megabytes(pid))
    detail = f"{readings[0]:.1f} MB after 50 saves, {readings[1]:.1f} MB after 550"
    growth = readings[1] - readings[0]
    yield Figure("kata watch, memory gained over 500 saves", growth, "MB", at_most=3, detail=detail)
