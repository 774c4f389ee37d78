"""`kata mutate` against mutmut, against itself, and against a cold pytest."""

import json
import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from kata.dojo.mutation.target import Focus
from kata.dojo.shell import system
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.library import Library
from kata.dojo.shell.mutation import mutants_of
from kata.dojo.shell.runner import MOST_RUNNERS
from kata.dojo.shell.targets import folder_target, step_targets
from tests.benchmarks.growth import LINEAR
from tests.benchmarks.libraries import fetched
from tests.benchmarks.measure import BIN, KATA, NO_PLUGINS, Figure, environment, timed
from tests.commands import read_folder

CORES = min(system.cores(), MOST_RUNNERS)
COLD_SECONDS = 20
SAMPLE = 200
UNTESTED, HUNG = {None, 5, 33, 34}, {36, 24, -24, 152, 255}  # Mutmut's exit codes.
# Their tests have classes and fixtures. The tool was tuned on neither.
WITH_FIXTURES = [
    ("pyjwt==2.10.1", ("jwt/api_jwt.py",)),
    ("rfc3986==2.0.0", ("src/rfc3986/builder.py", "src/rfc3986/validators.py")),
]

# All that `kata mutate` does, but it leaves out the mutants with the ids that it is given.
ALL_BUT = """
import sys
from kata.cli.main import main
from kata.dojo.mutation.target import Focus
unwanted, sys.argv[1:] = sys.argv[1:], ["mutate", "--all", "--json"]
Focus.has = lambda focus, mutant, tree: mutant.id not in unwanted
main()
"""
# A fork's resident size includes what it shares with its worker, so this is a worker's all.
LARGEST_PROCESS = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


class Entrant(NamedTuple):
    name: str
    tree: dict
    code: tuple  # The files that both tools mutate.
    must: int


class Lap(NamedTuple):
    seconds: float
    tested: list
    hung: list

    @property
    def rate(self):
        return len(self.tested) / self.seconds

    def __str__(self):
        return f"{len(self.tested)} in {self.seconds:.1f} s"


def library(requirement, code, also_copy=()):
    """From its source archive, with the settings that mutmut needs."""
    with TemporaryDirectory() as scratch:
        tree = dict(read_folder(fetched(requirement, scratch)))
    package = re.match(r"(src/)?\w+", code[0])[0]
    table = {"source_paths": [package], "only_mutate": code, "also_copy": also_copy}
    settings = "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())
    tree["pyproject.toml"] = tree.get("pyproject.toml", "") + f"\n[tool.mutmut]\n{settings}"
    return Entrant(requirement.partition("=")[0], tree, code, must=3)


def poker():
    target = step_targets(Library(), "poker")[-1]
    return Entrant("poker", target.tree, ("kata",), must=5)


@contextmanager
def afresh(tree):
    """A folder with the tree, and a way to time commands there that starts with no cache."""
    with TemporaryDirectory() as scratch:
        write_tree(root := Path(scratch, "project"), tree)
        env = {"XDG_CACHE_HOME": Path(scratch, "cache"), **NO_PLUGINS}
        yield root, lambda *command: timed(*command, cwd=root, env=env)


def lap_of(seconds, report):
    """From a report in Stryker's format. A mutant that no test reaches has not been tested."""
    mutants = [mutant for file in report["files"].values() for mutant in file["mutants"]]
    tested = [each for each in mutants if each["status"] != "Ignored" and each.get("coveredBy")]
    hung = [each["id"] for each in tested if each["status"] == "Timeout"]
    return Lap(seconds, tested, hung)


def ours(entrant, but=()):
    with afresh(entrant.tree) as (_, run):
        command = (
            (sys.executable, "-Pc", ALL_BUT, *but) if but else (KATA, "mutate", "--all", "--json")
        )
        timing = run(sys.executable, "-c", LARGEST_PROCESS, *command)
    report, _, megabytes = timing.output.rstrip().rpartition("\n")
    return lap_of(timing.seconds, json.loads(report)), float(megabytes)


def mutmut(entrant, only=()):
    with afresh(entrant.tree) as (root, run):
        seconds = run(BIN / "mutmut", "run", "--max-children", CORES, *only).seconds
        metas = [json.loads(file.read_bytes()) for file in root.glob("mutants/**/*.meta")]
    codes = {name: code for meta in metas for name, code in meta["exit_code_by_key"].items()}
    tested = [name for name in codes if codes[name] not in UNTESTED]
    return Lap(seconds, tested, [name for name in tested if codes[name] in HUNG])


def race(entrant):
    def figure(against, mine, theirs, **bounds):
        what = f"kata mutate, {entrant.name}: mutants a second, against {against}"
        return Figure(what, mine.rate / theirs.rate, "x", detail=f"{mine}; {theirs}", **bounds)

    (mine, megabytes), stock = ours(entrant), mutmut(entrant)
    yield figure("mutmut", mine, stock, at_least=entrant.must, aim=10)
    yield from against_cold_pytest(entrant, mine.tested)
    mine = ours(entrant, but=mine.hung)[0] if mine.hung else mine
    stock = mutmut(entrant, set(stock.tested) - set(stock.hung)) if stock.hung else stock
    yield figure("mutmut, no hangs", mine, stock, at_least=entrant.must, aim=10)
    yield Figure(f"kata mutate, {entrant.name}: the largest process", megabytes, "MB", at_most=300)


def against_cold(what, again, cold, **bounds):
    detail = f"{again.seconds:.2f} s against {cold.seconds:.1f} s"
    return Figure(
        f"kata mutate, {what}", cold.seconds / again.seconds, "x", detail=detail, **bounds
    )


def rerun(entrant, file, old, new, *more):
    tree, command = entrant.tree, (KATA, "mutate", "--all", *entrant.code, *more)
    assert tree[file].count(old) == 1
    with afresh(tree) as (root, run):
        cold = run(*command)
        write_tree(root, {file: tree[file].replace(old, new)})
        what = f"{entrant.name}: a rerun after one function is edited"
        yield against_cold(what, run(*command), cold, at_least=3, aim=20)


def since(entrant, file="kata/poker/hands.py"):
    """The move is the ten lines from `def promote_straight` on. Both runs start with no cache."""
    with afresh(entrant.tree) as (_, run):
        cold, again = run(KATA, "mutate", "--all"), run(KATA, "mutate", "--all")
    assert cold.output == again.output
    yield against_cold("poker: an unchanged rerun", again, cold, at_least=10)
    before, start, rest = entrant.tree[file].partition("def promote_straight(")
    older = before + "\n".join((start + rest).split("\n")[10:])
    with afresh({**entrant.tree, file: older}) as (root, run):
        author = "-c", "user.name=Driver", "-c", "user.email=driver@example.org"
        for words in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Red"]):
            run("git", *words)
        write_tree(root, entrant.tree)
        moved = run(KATA, "mutate", "--all", "--since", "HEAD")
    assert "promote_straight" in moved.output
    yield against_cold("poker: --since HEAD after ten lines", moved, cold, at_least=4, aim=10)


def passes_cold(tree):
    with afresh(tree) as (root, _):
        options = {
            "cwd": root,
            "env": environment(PYTHONPATH="src", **NO_PLUGINS),
            "timeout": COLD_SECONDS,
        }
        command = [sys.executable, "-m", "pytest", "-x", "--tb=no", "--assert=plain"]
        try:
            return subprocess.run(command, capture_output=True, **options).returncode == 0
        except subprocess.TimeoutExpired:
            return False


def against_cold_pytest(entrant, judged):
    """On mutants that are drawn by a seeded lot."""
    with afresh(entrant.tree) as (root, _):
        target = folder_target(Library(), root.resolve(), sys.executable, Focus(with_noise=True))
        mutants = {each.id: each for each in mutants_of(target)}
    drawn = random.Random(0).sample(judged, min(SAMPLE, len(judged)))
    with ThreadPoolExecutor(CORES) as threads:
        trees = (mutants[each["id"]].applied(entrant.tree) for each in drawn)
        pairs = zip(drawn, threads.map(passes_cold, trees), strict=True)
        wrong = [each["id"] for each, passes in pairs if (each["status"] == "Survived") != passes]
    detail = "; ".join([f"of {len(drawn)} mutants", *(str(mutants[id][:8]) for id in wrong)])
    what = f"kata mutate, {entrant.name}: verdicts unlike a cold pytest's"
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
    with afresh(project(modules)) as (root, _):
        env = {"XDG_CACHE_HOME": root.with_name("cache"), **NO_PLUGINS}
        timing = timed(KATA, "mutate", root, env=env, gauge=True)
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
    """Ten minutes allow two of toolz's modules, and a third where only `kata mutate` runs."""
    toolz = library("toolz==1.2.0", ("toolz/dicttoolz.py", "toolz/recipes.py"), ["tlz"])
    inflection = library("inflection==0.6.1", ("inflection/__init__.py",))
    with_fixtures = (library(*each) for each in WITH_FIXTURES)
    for entrant in (poker(), toolz, inflection, *with_fixtures):
        yield from race(entrant)
    edit = "rv = inner = factory()", "inner = rv = factory()"
    yield from rerun(toolz, "toolz/dicttoolz.py", *edit, "toolz/itertoolz.py")
    edit = "pluralize(underscore(word))", "pluralize(word=underscore(word))"
    yield from rerun(inflection, "inflection/__init__.py", *edit)
    yield from since(poker())
    yield from growth()
