"""What every benchmark uses: a stopwatch with a memory gauge, and a figure with its target."""

import os
import re
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

BIN = Path(sys.executable).parent
KATA = BIN / "kata"
# A learner's pytest has none of this project's own plugins, which would slow the cold side most.
NO_PLUGINS = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": 1}


class Figure(NamedTuple):
    what: str
    value: float
    unit: str  # "x", "MB", ...
    at_least: float | None = None
    at_most: float | None = None
    aim: float | None = None
    detail: str = ""  # The raw measurements behind it.

    @property
    def holds(self):
        too_low = self.at_least is not None and self.value < self.at_least
        return not (too_low or (self.at_most is not None and self.value > self.at_most))


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # The peak of the whole family of processes, shared pages counted once.
    output: str


def environment(**more):
    """Bytecode is written on both sides, as on a user's machine."""
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    env["PATH"] = os.pathsep.join([str(BIN), env["PATH"]])  # So both sides use this Python.
    return env | {name: str(value) for name, value in more.items()}


def timed(*command, cwd=None, env=None, codes=(0,), gauge=False):
    """Run a command to its end. The gauge costs time, so time and memory want separate runs."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [str(word) for word in command],
        cwd=cwd,
        env=environment(**env or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    readings = [0.0]

    def read_the_gauge():
        while process.returncode is None:
            readings.append(family_megabytes(process.pid))
            time.sleep(0.01)

    if gauge:
        threading.Thread(target=read_the_gauge, daemon=True).start()
    output = process.communicate()[0].decode(errors="replace")
    seconds = time.perf_counter() - started
    output = re.sub(r"(?m)^(Code: .*|.*, after \d+ s)\n", "", output)  # Lines of progress.
    assert process.returncode in codes, f"{command} exited {process.returncode}:\n{output[-2000:]}"
    return Timing(seconds, max(readings), output)


def family_megabytes(pid):
    """A child that has yet to start its program borrows its parent's memory, and is not counted."""
    total = 0
    with suppress(psutil.Error):
        head = psutil.Process(pid)
        for member in (head, *head.children(recursive=True)):
            with suppress(psutil.Error):
                if member != head and member.cmdline() == head.cmdline():
                    continue
                memory = member.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
    return total / 2**20


def best_of(times, *contenders):
    """Each contender's best time, run turn and turn about so that both meet the same machine."""
    rounds = [[contender() for contender in contenders] for _ in range(times)]
    return [min(timing.seconds for timing in column) for column in zip(*rounds, strict=True)]
