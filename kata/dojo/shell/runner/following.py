"""Following one run as it goes: its events as they are written, and its limits."""

import json
import math
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kata.dojo.core.errors import Refusal
from kata.dojo.core.options import Options
from kata.dojo.core.verdict import Event, Progress, Trouble, advanced
from kata.dojo.shell.runner.process import SPENT, WorkerProcess

# Is told how the run goes, many times a second. If it says True, the run's time is up.
Onlooker = Callable[[Progress], bool]


class Limits(NamedTuple):
    seconds: float
    renewed: bool  # The seconds start afresh with every test, so a slow suite may get on.
    megabytes: int  # Of memory. 0: any.
    output: int  # In bytes.


KATAS = Limits(10, renewed=False, megabytes=1024, output=2**20)
PROJECTS = Limits(60, renewed=True, megabytes=0, output=2**28)


def limits_of(options: Options) -> Limits:
    """A traced run finds out what the limits of the others should be."""
    usual = KATAS if options.project.is_kata and not options.traced else PROJECTS
    return usual._replace(
        seconds=options.seconds or _time_setting() or usual.seconds,
        renewed=usual.renewed and not options.seconds,
        megabytes=options.megabytes or usual.megabytes,
    )


def _time_setting() -> float | None:
    if not (setting := os.environ.get("KATA_TIME_LIMIT")):
        return None
    with suppress(ValueError):
        if 0 < float(setting) < math.inf:
            return float(setting)
    raise Refusal(f"KATA_TIME_LIMIT is {setting!r}. Set it to a number of seconds, such as 30.")


def unwatched(_: Progress) -> bool:
    return False


def follow(
    worker: WorkerProcess, scratch: Path, limits: Limits, onlooker: Onlooker
) -> tuple[list[Event], Trouble | None]:
    """The run's events, and why it was cut short if it was."""
    events: list[Event] = []
    deadline, progress, unfinished = time.monotonic() + limits.seconds, Progress(), b""
    pause = 0.02 if onlooker is unwatched else 0.005
    with open(scratch / "events", "rb") as log:
        while True:
            over = worker.reply(pause) if worker.ready else True
            *lines, unfinished = (unfinished + log.read()).split(b"\n")
            events += (news := json.loads(b"[%s]" % b",".join(lines)))
            if news and limits.renewed:
                deadline = time.monotonic() + limits.seconds
            flood = Trouble.FLOOD if (scratch / "output").stat().st_size > limits.output else None
            if over:
                return events, flood or (Trouble.TIME if over == SPENT else None)
            if (
                flood
                or time.monotonic() > deadline
                or onlooker(progress := advanced(progress, news))
            ):
                worker.stop_the_run()
                return events, flood or Trouble.TIME
