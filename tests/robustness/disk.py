"""Run each command that writes on a disk that fills up at every point of its work.

The disk is a small tmpfs, so this needs root.
"""

import subprocess
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.commands import KATA, run
from tests.robustness.scenes import SCENES, stage

PAGE = 4096


@contextmanager
def small_disk():
    with TemporaryDirectory() as folder:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", folder], check=True)
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def all_but(pages, disk):
    """Fill the disk, leaving this many pages."""
    with open(disk / "ballast", "wb", buffering=0) as ballast:
        ballast.truncate(max(ballast.write(bytes(2**23)) - pages * PAGE, 0))
    yield
    (disk / "ballast").unlink()


def undergo():
    for name, scene in SCENES.items():
        with small_disk() as disk, TemporaryDirectory() as scratch:
            afresh = stage(scene, root := disk / "scene", Path(scratch, "master"))
            for tries in count():
                afresh()
                with all_but(tries + tries**2 // 8, disk):
                    done = run(*KATA, *scene.words, cwd=root / scene.folder)
                assert "Traceback" not in done.stderr, f"{name}: {done.stderr}"
                scene.holds(root)
                if done.returncode != 2:
                    break
        yield f"kata {name}: refused on {tries} full disks; nothing lost, and the next one worked"
