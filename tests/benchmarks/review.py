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
from kata.dojo.mutation.target import Focus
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

WHOLE_LIBRARIES = ("inflection==0.6.1", "semver==3.2.2")
LIBRARIES = {
    "semver==3.2.2": ["src/semver/version.py"],
    "markupsafe==3.0.4": ["src/markupsafe/__init__.py"],
    "itsdangerous==2.2.0": [f"src/itsdangerous/{m}.py" for m in ("signer", "timed", "serializer")],
    "marshmallow==4.0.1": ["src/marshmallow/validate.py"],
    "pyjwt==2.10.1": ["jwt/api_jwt.py"],
}
TEST_PACKAGES = ("pytest", "freezegun", "simplejson", "tzdata")
# Reached survivors that no test can kill, model-labelled. `kata mutate --patch ID` shows one.
EQUIVALENT = {
    "itsdangerous==2.2.0": {
        "a codec's name in capitals": "74bfbacc7ede cd3cf6ee628f",
        "a first value that the loop always replaces": "e8aa3936473f 9bcfa36f5ee6",
    },
    "marshmallow==4.0.1": {
        "a codec's name in capitals": "0c8336b7913d e90caf05915c",
        "the case of letters, under IGNORECASE": "9191556b8894 cc1a1b0dffa3 872bac6f7768 "
        "50a5462c3c2a dd781c1151bb b70f04ae4915 e1cea67302a7 dfa6533e5d34 46d569c1d352 "
        "2efb9ca9da33",
        "a first value that is only compared with 'file'": "0cc038945103",
        "other letters in a URL's scheme or path, where any will match": "b288b5cde30b "
        "3a90c6848736 2d20bdbb12ff ad4d76983776",
    },
    "pyjwt==2.10.1": {
        "a codec's name in capitals": "fa9a9597515d",
        "None for False, where only its truth is used": "d2de3df38772 564261b6a12d 53b6d48902b4 "
        "f32011b0cb22 7ccce627bdee 90614377efc4 da6b518227c7 b2c69f7d2f23 df354b8fb9a6 "
        "d4126206d7a8 1006f9eb205c f5d678b733fd fcdaeaf65f7e 89ac2700dc9e 546fe1bb6236 "
        "0cff2cc0f58f",
        "a timestamp is the same in any time zone": "39abfc37b16e",
    },
}
REMOVED = 0.6
ALL = Focus(with_noise=True)
# A mutant may build an endless list. Its test should fail before the machine does.
PYTEST_IN_2_GB = """
import resource, runpy
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
runpy.run_module("pytest", run_name="__main__")
"""


def cold(tree, *arguments, python=sys.executable):
    """Plain pytest in a new folder, with whatever hash seed Python picks."""
    with TemporaryDirectory() as scratch:
        write_tree(Path(scratch), tree)
        return pytest_in(scratch, *arguments, python=python)


def pytest_in(folder, *arguments, python=sys.executable):
    command = python, "-c", PYTEST_IN_2_GB, "-q", "--tb=no", *arguments
    return timed(*command, cwd=folder, env={"PYTHONPATH": "src", **NO_PLUGINS}, codes=range(6))


def is_true(example, right, wrong, python=sys.executable):
    """A fixture with parameters makes several cases of one test."""
    trees = ({**tree, example.path: example.test} for tree in (right, wrong))
    summaries = (cold(tree, example.path, python=python).output.splitlines()[-1] for tree in trees)
    passing, failing = (re.findall(r"\d+ (passed|failed|error)", each) for each in summaries)
    return passing == ["passed"] and "failed" in failing


def planted():
    bugs = [(name, bug) for name in BUGS for bug in BUGS[name]]
    trees = [learners(name, BUGS[name][bug]) for name, bug in bugs]

    def is_found(run, at):
        assert run(trees[at]).green, bugs[at]
        example = reviewed(run, bugs[at][0], trees[at]).example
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


def suggested(target, only_reached=False, equivalent=frozenset(), **bound):
    with Pool() as pool:
        report, started = run_mutation(target, pool), time.perf_counter()
        if only_reached:
            report = report._replace(results=[r for r in report.results if not r.is_unreached])
        survivors = with_suggestions(report, target, pool).having(Status.SURVIVED)
        seconds = (time.perf_counter() - started) / len(survivors)
    python = target.project.python or sys.executable
    with TemporaryDirectory() as scratch:
        write_tree(Path(scratch), target.tree)
        [suite] = best_of(2, partial(pytest_in, scratch, python=python))
    found = [each for each in survivors if each.suggestion.example]

    def is_false(each):
        wrong = each.mutant.applied(target.tree)
        return not is_true(each.suggestion.example, target.tree, wrong, python)

    with ThreadPoolExecutor(system.cores()) as threads:
        false = sum(threads.map(is_false, found))
    missed = {each.mutant.id for each in survivors if each not in found}
    assert equivalent <= missed, f"not equivalent, or not survivors: {equivalent - missed}"
    what = f"--suggest on {target.name.partition('/')[0]}"
    detail = f"{len(found)} of {len(survivors)}, of which {len(equivalent)} are labelled equivalent"
    share = 100 * len(found) / (len(survivors) - len(equivalent))
    yield Figure(f"{what}, survivors with a test", share, "%", detail=detail, **bound)
    yield Figure(f"{what}, tests that a cold pytest belies", false, "", at_most=0)
    yield Figure(f"{what}, cold runs for each survivor", seconds / suite, "x", at_most=3)


def python_with(folder, *packages):
    timed(sys.executable, "-m", "venv", folder)
    python = str(folder / "bin" / "python")
    timed(python, "-m", "pip", "install", *packages)
    return python


def library_target(requirement, scratch, python, focus):
    root = fetched(requirement, scratch).resolve()
    for settings in root.glob(".pytest.ini"):  # It asks for coverage, which we lack.
        settings.write_text(re.sub(r".*--(no-)?cov.*\n", "", settings.read_text()))
    return targets.folder_target(Library(), root, python, focus)


def whole_library(requirement):
    with TemporaryDirectory() as scratch:
        target = library_target(requirement, scratch, sys.executable, ALL)
        yield from suggested(target._replace(name=f"all of {target.name}"), aim=50)


def library(requirement):
    """Half is a bound only where the equivalent mutants are known."""
    equivalent = {each for ids in EQUIVALENT.get(requirement, {}).values() for each in ids.split()}
    bound = {"at_least": 50} if equivalent else {"aim": 50}
    with TemporaryDirectory() as scratch:
        python = python_with(Path(scratch, "environment"), *TEST_PACKAGES)
        target = library_target(requirement, scratch, python, Focus(LIBRARIES[requirement]))
        yield from suggested(target, only_reached=True, equivalent=equivalent, **bound)


def figures():
    yield from speed()
    yield from planted()
    for name in Library().names():
        yield from suggested(thinned(targets.step_targets(Library(), name, ALL)[-1]), at_least=80)
    for requirement in WHOLE_LIBRARIES:
        yield from whole_library(requirement)
    for requirement in LIBRARIES:
        yield from library(requirement)
