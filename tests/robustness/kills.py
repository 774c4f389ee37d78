"""Kill each command that writes, with the gits that it has started, at random moments."""

import os
import random
import signal
import subprocess
import traceback
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from kata.dojo.core.errors import UsageError
from tests.commands import KATA
from tests.robustness.scenes import SCENES, stage

KILLS = int(os.environ.get("KILLS", "200"))  # For each command.


def killed_after(seconds, scene, root):
    """True if the command was still running by then."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    command = subprocess.Popen(
        [*KATA, *scene.words], cwd=root / scene.folder, start_new_session=True, **quiet
    )
    with suppress(subprocess.TimeoutExpired):
        command.wait(seconds)
        return False
    os.killpg(command.pid, signal.SIGKILL)
    return command.wait() == -signal.SIGKILL


def torment(name):
    scene, dice, kills = SCENES[name], random.Random(name), 0
    with TemporaryDirectory() as scratch:
        os.environ["TMPDIR"] = scratch
        root = Path(scratch, "scene")
        afresh = stage(scene, root, Path(scratch, "master"))
        span = 1.0  # It hovers round the command's own time, however busy the machine is.
        while kills < KILLS:
            afresh()
            moment = span * dice.triangular(0, 1, 1)  # The writing comes late.
            if not killed_after(moment, scene, root):
                span *= 0.8
                continue
            kills, span = kills + 1, span * 1.05
            try:
                scene.holds(root)
            except (AssertionError, OSError, UsageError):
                return f"FAILED kata {name}, killed at {moment:.3f} s:\n{traceback.format_exc()}"
    return f"kata {name}: killed {kills} times; nothing lost, and the next command worked"


def undergo():
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        yield from pool.map(torment, SCENES)
