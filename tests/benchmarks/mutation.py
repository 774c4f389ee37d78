"""`kata mutate` against `mutmut run`, against itself, and against a cold pytest."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from kata.dojo.shell import system
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.library import Library
from kata.dojo.shell.mutating.survey import survey
from kata.dojo.shell.mutating.targets import step_subjects
from kata.dojo.shell.runner.pool import MOST_RUNNERS, Pool
from tests.benchmarks.growth import LINEAR
from tests.benchmarks.measure import BIN, KATA, NO_PLUGINS, Figure, environment, timed
from tests.dojo.mutation.stock import stock_and_ours

CORES = min(system.cores(), MOST_RUNNERS)
COLD_SECONDS = 20

# All that `kata mutate poker` does, but it judges only the mutants with the ids that it is given.
JUST_THESE = """
import sys
import kata.cli.commands.mutate
from kata.dojo.shell.mutating.survey import judged, mutants_of
from kata.dojo.shell.mutating.targets import Library, step_subjects
from kata.dojo.shell.runner.pool import Pool
poker = step_subjects(Library(), "poker")[-1]._replace(excuses=())
with Pool() as pool:
    pool.warm_up(poker.tree)
    chosen = [mutant for mutant in mutants_of(poker) if mutant.id in sys.argv]
    print(len(list(judged(poker, chosen, pool))))
"""
# A fork's resident size includes what it shares with its worker, so this is a worker's all.
LARGEST_PROCESS = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


def poker():
    """With no excuses, so that every mutant is judged."""
    return step_subjects(Library(), "poker")[-1]._replace(excuses=())


def uncached(*command, **options):
    with TemporaryDirectory() as cache:
        return timed(*command, env={"XDG_CACHE_HOME": cache, **NO_PLUGINS}, **options)


def beside_stock():
    with TemporaryDirectory() as scratch:
        write_tree(Path(scratch), poker().tree)
        ids = {mutant.id for mutant in stock_and_ours(poker(), scratch).values()}
        stock = uncached(BIN / "mutmut", "run", "--max-children", CORES, cwd=scratch).seconds
        metas = [json.loads(file.read_bytes()) for file in Path(scratch).glob("mutants/**/*.meta")]
    judged = sum(code is not None for meta in metas for code in meta["exit_code_by_key"].values())
    same = uncached(sys.executable, "-c", JUST_THESE, *ids)
    assert int(same.output) == len(ids)
    ratio = (len(ids) / same.seconds) / (judged / stock)
    detail = f"{len(ids)} mutants in {same.seconds:.1f} s against {judged} in {stock:.1f} s"
    what = "kata mutate poker, against mutmut run on the same mutants"
    yield Figure(what, ratio, "x", at_least=2, aim=5, detail=detail)
    yield from whole_and_again(stock)


def whole_and_again(stock):
    with TemporaryDirectory() as cache:
        env = {"XDG_CACHE_HOME": cache, **NO_PLUGINS}
        first, *reruns = (timed(KATA, "mutate", "poker", env=env) for _ in range(4))
    assert {rerun.output for rerun in reruns} == {first.output}
    again = min(rerun.seconds for rerun in reruns)
    what = "kata mutate poker with all of its mutants, against that run"
    yield Figure(what, stock / first.seconds, "x", detail=first.output.strip().splitlines()[-2])
    detail = f"{again:.2f} s against {first.seconds:.1f} s"
    what = "kata mutate poker, an unchanged rerun against the first"
    yield Figure(what, first.seconds / again, "x", at_least=10, detail=detail)


def worker_memory():
    peak = float(uncached(sys.executable, "-c", LARGEST_PROCESS, KATA, "mutate", "poker").output)
    yield Figure("kata mutate poker, peak memory of a worker", peak, "MB", at_most=300)


def passes_cold(tree):
    with TemporaryDirectory() as scratch:
        write_tree(Path(scratch), tree)
        run = partial(subprocess.run, cwd=scratch, env=environment(**NO_PLUGINS))
        try:
            done = run([BIN / "pytest", "-x", "--tb=no"], capture_output=True, timeout=COLD_SECONDS)
        except subprocess.TimeoutExpired:
            return False
        return done.returncode == 0


def against_cold_pytest():
    subject = poker()
    with Pool() as pool:
        results = survey(subject, pool).results
    with ThreadPoolExecutor(CORES) as threads:
        colds = threads.map(lambda each: passes_cold(each.mutant.applied(subject.tree)), results)
        wrong = [each for each, cold in zip(results, colds, strict=True) if each.survived != cold]
    detail = "; ".join([f"of {len(results)} mutants", *map(str, wrong)])
    what = "kata mutate poker, verdicts that differ from a cold pytest's"
    yield Figure(what, len(wrong), "", at_most=0, detail=detail)


def project(modules):
    """Fifty mutants in each module, and a test file that kills them."""
    code = "".join(f"def f{n}(x):\n    return abs(x * 3 + {n + 1})\n" for n in range(10))
    tests = "".join(f"def test_{n}():\n    assert f{n}(2) == {n + 7}\n" for n in range(10))
    return {
        "pyproject.toml": '[tool.mutmut]\nsource_paths = ["src"]\n',
        **{f"src/part{n}.py": code for n in range(modules)},
        **{f"tests/test_{n}.py": f"from part{n} import *\n{tests}" for n in range(modules)},
    }


def mutated(modules):
    with TemporaryDirectory() as scratch:
        write_tree(Path(scratch), project(modules))
        timing = uncached(KATA, "mutate", scratch, gauge=True)
    assert f"100% of {50 * modules:,} mutants" in timing.output
    return timing


def growth():
    small, large = mutated(10), mutated(100)
    for what, unit, field in ("time", "s", "seconds"), ("memory", "MB", "megabytes"):
        before, after = getattr(small, field), getattr(large, field)
        detail = f"{after:.1f} {unit} against {before:.1f} {unit}"
        what = f"kata mutate, {what} for 5,000 mutants against 500"
        yield Figure(what, after / before, "x", at_most=LINEAR, detail=detail)


def figures():
    for benchmark in (beside_stock, worker_memory, against_cold_pytest, growth):
        yield from benchmark()
