"""`kata verify` against a cold pytest for each move, one after another."""

from pathlib import Path
from tempfile import TemporaryDirectory

from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.library import Library
from tests.benchmarks.measure import BIN, KATA, NO_PLUGINS, Figure, best_of, timed


def cold(kata):
    with TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(number)) for number in range(len(kata.moves))]
        for folder, move in zip(folders, kata.moves, strict=True):
            write_tree(folder, move.tree)
        runs = (timed(BIN / "pytest", cwd=f, env=NO_PLUGINS, codes=(0, 1, 2)) for f in folders)
        return sum(run.seconds for run in runs)


def figures():
    colds = {kata.about.name: cold(kata) for kata in Library().katas()}
    for words, theirs in (["poker"], colds["poker"]), ([], sum(colds.values())):

        def verify(words=words, **options):
            return timed(KATA, "verify", *words, env=NO_PLUGINS, **options)

        [ours], name = best_of(2, verify), " ".join(["kata verify", *words])
        detail = f"{ours:.2f} s against {theirs:.1f} s"
        what = f"{name}, against a cold pytest a move"
        yield Figure(what, theirs / ours, "x", at_least=5, aim=15, detail=detail)
        yield Figure(f"{name}, peak memory", verify(gauge=True).megabytes, "MB", at_most=300)
