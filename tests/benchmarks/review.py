"""`kata review` on planted bugs, and `mutate --suggest` on thinned katas and real libraries."""

import ast
import json
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from kata.dojo.core.project import KATA as A_KATA
from kata.dojo.mutation.report import Status
from kata.dojo.mutation.target import EVERYTHING
from kata.dojo.shell import system, targets
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.library import Library
from kata.dojo.shell.mutation import run_mutation
from kata.dojo.shell.runner import Pool
from kata.dojo.shell.suggestions import with_suggestions
from kata.dojo.steps.model import for_learners
from tests.benchmarks.libraries import fetched
from tests.benchmarks.measure import KATA, NO_PLUGINS, Figure, best_of, timed
from tests.planted import BUGS, learners, reviewed

LIBRARIES = ("inflection==0.6.1", "semver==3.2.2")
REMOVED = 0.6


def cold(tree, *arguments):
    """Plain pytest in a new folder, with whatever hash seed Python picks."""
    with TemporaryDirectory() as scratch:
        write_tree(Path(scratch), tree)
        return pytest_in(scratch, *arguments)


def pytest_in(folder, *arguments):
    command = sys.executable, "-m", "pytest", "-q", "--tb=no", *arguments
    return timed(*command, cwd=folder, env={"PYTHONPATH": "src", **NO_PLUGINS}, codes=range(6))


def is_true(example, right, wrong):
    summaries = [
        cold({**tree, example.path: example.test}, example.path) for tree in (right, wrong)
    ]
    passing, failing = (each.output.splitlines()[-1] for each in summaries)
    return passing.startswith("1 passed") and failing.startswith("1 failed")


def planted():
    bugs = [(name, bug) for name in BUGS for bug in BUGS[name]]
    trees = [learners(name, BUGS[name][bug]) for name, bug in bugs]

    def is_found(runner, at):
        assert runner.run(trees[at]).green, bugs[at]
        example = reviewed(runner, bugs[at][0], trees[at]).example
        right = for_learners(Library().kata(bugs[at][0]).tree)
        return bool(example) and is_true(example, right, trees[at])

    with Pool() as pool:
        found = dict(zip(bugs, pool.map(is_found, range(len(bugs))), strict=True))
    for what, is_poker, least in ("poker", True, 90), ("the other katas", False, 80):
        some = {bug: hit for (name, bug), hit in found.items() if (name == "poker") == is_poker}
        detail = "; ".join([f"of {len(some)}", *(f"missed: {b}" for b in some if not some[b])])
        share = 100 * sum(some.values()) / len(some)
        yield Figure(f"kata review, planted bugs found in {what}", share, "%", least, detail=detail)


def speed():
    """With another design and no bug, so that the search runs to its end."""
    with TemporaryDirectory() as scratch:
        mine = Path(scratch, "mine")
        timed(KATA, "start", "poker", mine, "--at", len(Library().kata("poker").steps))
        for file in mine.glob("kata/poker/*.py"):
            file.unlink()
        write_tree(mine, A_KATA.code(learners("poker")))
        review = partial(timed, KATA, "review", "--json", cwd=mine, env=NO_PLUGINS)
        ours, theirs = best_of(3, review, partial(pytest_in, mine))
        gauged = review(gauge=True)
    detail = (
        f"{ours:.2f} s against {theirs:.2f} s, for {json.loads(gauged.output)['tried']:,} inputs"
    )
    what = "kata review of finished poker"
    yield Figure(f"{what}, in cold pytest runs", ours / theirs, "x", at_most=10, detail=detail)
    yield Figure(f"{what}, memory", gauged.megabytes, "MB", at_most=300)


def thinned(target):
    """Without so many of its test functions, drawn by a seeded lot."""
    files = {p: ast.parse(text) for p, text in target.tree.items() if A_KATA.collects(p)}
    tests = [
        n for p in sorted(files) for n in files[p].body if getattr(n, "name", "")[:4] == "test"
    ]
    gone = Random(0).sample(tests, round(REMOVED * len(tests)))
    kept = {p: [node for node in module.body if node not in gone] for p, module in files.items()}
    texts = {path: ast.unparse(ast.Module(body, [])) for path, body in kept.items()}
    return target._replace(tree={**target.tree, **texts})


def suggested(target, **bound):
    with Pool() as pool:
        report, started = run_mutation(target, pool), time.perf_counter()
        survivors = with_suggestions(report, target, pool).having(Status.SURVIVED)
        seconds = (time.perf_counter() - started) / len(survivors)
    with TemporaryDirectory() as scratch:
        write_tree(Path(scratch), target.tree)
        [suite] = best_of(2, partial(pytest_in, scratch))
    found = [each for each in survivors if each.suggestion.example]

    def is_false(each):
        return not is_true(each.suggestion.example, target.tree, each.mutant.applied(target.tree))

    with ThreadPoolExecutor(system.cores()) as threads:
        false = sum(threads.map(is_false, found))
    what, detail = (
        f"--suggest on {target.name.partition('/')[0]}",
        f"{len(found)} of {len(survivors)}",
    )
    share = 100 * len(found) / len(survivors)
    yield Figure(f"{what}, survivors with a test", share, "%", detail=detail, **bound)
    yield Figure(f"{what}, tests that a cold pytest belies", false, "", at_most=0)
    yield Figure(f"{what}, cold runs for each survivor", seconds / suite, "x", at_most=3)


def figures():
    yield from speed()
    yield from planted()
    for name in Library().names():
        yield from suggested(thinned(targets.step_targets(Library(), name)[-1]), at_least=80)
    for requirement in LIBRARIES:
        with TemporaryDirectory() as scratch:
            root = fetched(requirement, scratch).resolve()
            for settings in root.glob(".pytest.ini"):  # It asks for coverage, which we lack.
                settings.write_text(re.sub(r".*--(no-)?cov.*\n", "", settings.read_text()))
            target = targets.folder_target(Library(), root, sys.executable, EVERYTHING, [])
            yield from suggested(target, aim=50)
