"""`make bench`, or `make bench ONLY="watch verify"`. It exits 1 if a figure misses its "must"."""

import compileall
import sys
from importlib import import_module

from tests.commands import ROOT

BENCHMARKS = (
    "startup",
    "strength",
    "verify",
    "watch",
    "lessons",
    "mutation",
    "review",
    "growth",
    "data",
    "room",
    "browser",
    "live_room",
)


def row(figure):
    bounds = {"at least": figure.at_least, "at most": figure.at_most, "aim": figure.aim}
    target = ", ".join(f"{name} {bound:g}" for name, bound in bounds.items() if bound is not None)
    mark = "ok" if figure.holds else "MISSED"
    line = f"{mark:7}{figure.what:62}{figure.value:8.1f} {figure.unit:3} {target}"
    return f"{line}\n{'':9}{figure.detail}" if figure.detail else line


compileall.compile_dir(ROOT / "kata", quiet=1)
missed = 0
for name in sys.argv[1:] or BENCHMARKS:
    for figure in import_module(f"tests.benchmarks.{name}").figures():
        print(row(figure), flush=True)
        missed += not figure.holds
sys.exit(1 if missed else 0)
