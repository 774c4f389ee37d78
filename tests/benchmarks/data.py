"""Data that git ignores, and that no test reads, costs `kata mutate` next to nothing."""

import os
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from kata.dojo.shell.disk import write_tree
from tests.benchmarks.measure import KATA, NO_PLUGINS, Figure, best_of, timed

PROJECT = {
    ".gitignore": "*.bin\n",
    "fares.py": "def price(age):\n    return 0 if age < 2 else 5 if age < 18 else 9\n",
    "test_fares.py": "from fares import price\n\n"
    "def test_price():\n    assert [price(age) for age in (1, 2, 17, 18)] == [0, 5, 5, 9]\n",
    "uploads/.gitkeep": "",
}
TOTAL = 3 * 10**9
LAYOUTS = {
    "3,000 files in a folder": [f"data/{n}.bin" for n in range(3000)],
    "30 files beside the code": [f"{n}.bin" for n in range(30)],
    "60,000 files and a .gitkeep": [f"uploads/{n}.bin" for n in range(60_000)],
}


def project(folder, data=()):
    """The data files are sparse, so they take no room."""
    write_tree(folder, PROJECT | dict.fromkeys(data, ""))
    for path in data:
        os.truncate(folder / path, TOTAL // len(data))
    timed("git", "init", "--quiet", cwd=folder)
    return folder


def mutate(folder, gauge=False):
    with TemporaryDirectory() as cache:
        env = NO_PLUGINS | {"XDG_CACHE_HOME": cache}
        return timed(KATA, "mutate", "fares.py", cwd=folder, env=env, gauge=gauge)


def figures():
    for layout, data in LAYOUTS.items():
        with TemporaryDirectory() as scratch:
            bare, full = project(Path(scratch, "bare")), project(Path(scratch, "full"), data)
            without, with_data = best_of(3, partial(mutate, bare), partial(mutate, full))
            megabytes = mutate(full, gauge=True).megabytes
        what, detail = f"mutate, 3 GB in {layout}", f"{with_data:.2f} s against {without:.2f} s"
        yield Figure(f"{what}: time", with_data / without, "x", at_most=1.5, detail=detail)
        yield Figure(f"{what}: memory", megabytes, "MB", at_most=300)
