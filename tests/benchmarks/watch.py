"""From a save to its verdict in a terminal: `kata watch` against pytest-watcher with no delay."""

import random
import re
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pexpect

from tests.benchmarks.libraries import fetched
from tests.benchmarks.measure import (
    BIN,
    KATA,
    NO_PLUGINS,
    Figure,
    environment,
    family_megabytes,
    timed,
)

# What each shows for a green suite, for a red one, and as soon as it knows of a failure.
OURS = r"\d+ tests passed", r"\d+ failed, \d+ passed", " RED "
PEERS = r"= \d+ passed", r"= \d+ failed, \d+ passed", r"= \d+ failed, \d+ passed"
LIBRARY, MODULE = "semver==3.2.2", "src/semver/version.py"
FUNCTIONS = [
    *("parse", "compare", "match", "replace", "to_dict", "bump_minor", "bump_build"),
    *("next_version", "is_compatible", "finalize_version"),
]


def peer(tools):
    return [BIN / "ptw", ".", "--now", "--delay", "0", "--runner", tools / "pytest", "--color=no"]


@contextmanager
def watching(command, verdicts, file, folder, env):
    """A function that saves, and returns the seconds until a verdict. And the watcher's pid."""
    program, *words = map(str, command)
    with pexpect.spawn(program, words, cwd=folder, env=environment(**env), timeout=120) as child:
        child.delayafterread = None
        child.expect(verdicts[0])

        def save(text, *awaited):
            started = time.perf_counter()
            Path(folder, file).write_text(text)
            child.expect(verdicts[awaited[0]])
            seconds = time.perf_counter() - started
            for each in awaited[1:]:
                if verdicts[each] != verdicts[awaited[0]]:
                    child.expect(verdicts[each])
            return seconds

        yield save, child.pid


@contextmanager
def in_poker(command, verdicts, step):
    """The saves break and mend the code by turns, so each verdict differs from the one before."""
    with TemporaryDirectory() as scratch:
        timed(KATA, "start", "poker", scratch, "--at", step)
        file = "kata/poker/__init__.py"
        code, breaking = Path(scratch, file).read_text(), "\nis_flush = lambda cards: False\n"
        with watching(command, verdicts, file, scratch, NO_PLUGINS) as (save, pid):
            yield lambda n: save(f"{code}{breaking * (n % 2)}# {n}\n", n % 2), pid


def after_a_pause(dice, save, *arguments):
    time.sleep(dice.uniform(0.3, 0.5))  # Out of step with any polling.
    return save(*arguments)


def compared(what, rounds, must, aim=None):
    mine, theirs = map(median, zip(*rounds, strict=True))
    detail = f"{mine * 1000:.0f} ms against {theirs * 1000:.0f} ms"
    return Figure(
        f"{what}, against pytest-watcher", theirs / mine, "x", must, aim=aim, detail=detail
    )


def in_a_kata():
    paused = partial(after_a_pause, random.Random(0))
    for step in ("straight", "fast"):
        with (
            in_poker([KATA, "watch"], OURS, step) as (ours, _),
            in_poker(peer(BIN), PEERS, step) as (theirs, _),
        ):
            rounds = [(paused(ours, n), paused(theirs, n)) for n in range(1, 21)]
        yield compared(f"save to verdict at poker/{step}", rounds, must=4, aim=10)


def broken(code, function):
    return re.sub(
        rf"(?s)(    def {function}\(.*?:\n)(?=        r?\"\"\")",
        r"\1        1 / 0\n",
        code,
        count=1,
    )


def in_a_library():
    """It has over 700 tests and a conftest.py, and its settings ask for coverage."""
    paused = partial(after_a_pause, random.Random(0))
    with TemporaryDirectory() as scratch:
        mine, tools = fetched(LIBRARY, scratch), Path(scratch, "env/bin")
        other, code = shutil.copytree(mine, Path(scratch, "other")), (mine / MODULE).read_text()
        timed(sys.executable, "-m", "venv", tools.parent)
        timed(tools / "pip", "install", "pytest", "pytest-cov")
        timed(KATA, "init", "--python", tools.parent, cwd=mine)
        reds, greens = [], []
        with (
            watching([KATA, "watch"], OURS, MODULE, mine, {}) as (ours, pid),
            watching(peer(tools), PEERS, MODULE, other, {}) as (theirs, _),
        ):
            for function in FUNCTIONS:
                reds.append([paused(each, broken(code, function), 2, 1) for each in (ours, theirs)])
                greens.append([paused(each, code, 0) for each in (ours, theirs)])
            megabytes = peak_of(pid, partial(ours, broken(code, "parse"), 1))
    yield compared("breaking save to red in semver", reds, must=5, aim=10)
    yield compared("mending save to green in semver", greens, must=1)
    yield Figure("kata watch in semver, peak memory", megabytes, "MB", at_most=300)


def peak_of(pid, work):
    with ThreadPoolExecutor() as thread:
        working, readings = thread.submit(work), [0]
        while not working.done():
            readings.append(family_megabytes(pid))
    return max(readings)


def over_many_saves():
    with in_poker([KATA, "watch"], OURS, "pair") as (save, pid):
        readings = []
        for number in range(1, 551):
            save(number)
            if number in (50, 550):
                time.sleep(1)
                readings.append(family_megabytes(pid))
    detail = f"{readings[0]:.1f} MB after 50 saves, {readings[1]:.1f} MB after 550"
    growth = readings[1] - readings[0]
    yield Figure("kata watch, memory gained over 500 saves", growth, "MB", at_most=3, detail=detail)


def figures():
    for part in (in_a_kata, in_a_library, over_many_saves):
        yield from part()
