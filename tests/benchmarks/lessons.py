"""What a lesson costs: the aims on each save, and the judging of a learner's test."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from kata.dojo.practice import solo
from kata.dojo.practice.status import status
from kata.dojo.shell.practising.session import opened, runners_for
from kata.dojo.shell.practising.watching import FolderWatcher, WatchRunner, with_saved_code
from kata.dojo.shell.store.repository import Repository
from tests.benchmarks.measure import BIN, KATA, NO_PLUGINS, Figure, timed

TIMES = 7
STRONG = """\
from kata.bowling import score


def test_a_strike():
    assert score([10, 2, 5] + [0] * 16) == 24
"""


def seconds(work, *arguments):
    started = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - started, result


def in_bowling(folder, step, role):
    timed(KATA, "start", "bowling", folder, "--at", step, "--role", role, env=NO_PLUGINS)
    timed(KATA, "next", cwd=folder, env=NO_PLUGINS)
    return Repository(Path(folder))


def aims_on_a_save(folder):
    """At the stop for currying. Each save differs, so no parse is found in a cache."""
    repository, verdicts, aims = in_bowling(folder, "4", "driver"), [], []
    with runners_for(repository) as runners, opened(repository, runners) as session:
        runner, watcher = WatchRunner(session), FolderWatcher(repository.root, session.work)
        file = max(Path(folder, "kata/bowling").glob("*.py"), key=lambda f: f.stat().st_size)
        for number in range(TIMES):
            file.write_text(f"{file.read_text()}# {number}\n")
            files = watcher.look()
            took, (run, _) = seconds(runner.judge, files, session.state, lambda *_: False)
            verdicts.append(took)
            took, report = seconds(status, with_saved_code(session.situation, files), run, None)
            aims.append(took)
    assert report.aims
    detail = f"{median(aims) * 1000:.0f} ms on {median(verdicts) * 1000:.0f} ms"
    share = 100 * median(aims) / median(verdicts)
    return Figure("the aims, as a share of a save's verdict", share, "%", at_most=20, detail=detail)


def judging_a_test(folder):
    """A good test costs the most, since every cheat is tried. Its runner starts cold each time."""
    repository, ours, colds = in_bowling(folder, "3", "solo"), [], []
    Path(folder, "tests/bowling/test_mine.py").write_text(STRONG)
    for _ in range(TIMES):
        with runners_for(repository) as runners, opened(repository, runners) as session:
            session.run(session.work)
            took, found = seconds(solo.judged, session.situation, session.run)
        assert found.judgement.ruling.name == "STRONG"
        ours.append(took)
        colds.append(timed(BIN / "pytest", cwd=folder, env=NO_PLUGINS, codes=(1,)).seconds)
    detail = f"{min(ours):.2f} s against {min(colds):.2f} s"
    what = "judging a learner's test, in cold pytest runs"
    return Figure(what, min(ours) / min(colds), "x", at_most=3, detail=detail)


def figures():
    for figure in (aims_on_a_save, judging_a_test):
        with TemporaryDirectory() as folder:
            yield figure(folder)
