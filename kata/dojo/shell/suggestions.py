"""Suggested tests for the survivors of a mutation run, and a file that holds them."""

from collections import ChainMap
from collections.abc import Iterator, Sequence
from pathlib import Path

from toolz import groupby

from kata.dojo.core.errors import UsageError
from kata.dojo.core.finding import Finding
from kata.dojo.core.runner import Options, Runner, Runs
from kata.dojo.core.tree import to_bytes
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.mutation.report import Report, Result, Status
from kata.dojo.mutation.target import Target
from kata.dojo.search.mutants import ProjectSeeds, collect_seeds
from kata.dojo.search.suggestions import (
    Findings,
    examples_of,
    killer_among,
    killing_tests,
    one_file,
    refuted,
    with_distinct_paths,
)
from kata.dojo.shell.mutation import Interrupted, ShowProgress, no_progress
from kata.dojo.shell.runner import Pool, PytestRunner

OTHER_HASH_SEEDS = (1, 2)  # They expose a test that depends on the order of a set.


def with_suggestions(
    report: Report,
    target: Target,
    runner: PytestRunner | Pool,
    show_progress: ShowProgress = no_progress,
) -> Report:
    """The report, with a suggestion for each survivor."""
    if not (survivors := report.having(Status.SURVIVED)):
        return report
    tree, options = target.tree, Options(target.project, hidden=target.hidden)

    def recheck(run: Runs, seed: int) -> dict[Mutant, Finding]:
        return dict(refuted(run, tree, options._replace(hash_seed=seed), found))

    try:
        runner.warm_up(tree, options)
        collected = collect_seeds(runner.run, tree, options, [each.mutant for each in survivors])
        searches = _searched(runner, collected, survivors)
        coming = show_progress(searches, len(survivors), "Looking for tests")
        searched = {each.mutant: each.suggestion for each in coming if each.suggestion}
        found = _shared(runner, collected, with_distinct_paths(searched, tree))
        final = ChainMap(*runner.map(recheck, OTHER_HASH_SEEDS), found)
    except KeyboardInterrupt:
        raise Interrupted(report) from None
    results = [each._replace(suggestion=final.get(each.mutant)) for each in report.results]
    return report._replace(results=results)


def _searched(
    runner: Runner, collected: ProjectSeeds, survivors: Sequence[Result]
) -> Iterator[Result]:
    """One function's survivors go in turn, since a test for one often kills the next."""
    results = {each.mutant: each for each in survivors}
    by_function = groupby(lambda mutant: (mutant.path, mutant.function), results).values()
    for found in runner.map(lambda run, some: killing_tests(run, collected, some), by_function):
        yield from (results[mutant]._replace(suggestion=found[mutant]) for mutant in found)


def _shared(runner: Runner, collected: ProjectSeeds, found: Findings) -> dict[Mutant, Finding]:
    """All the tests are tried on each survivor that still has none."""
    examples = examples_of(found.values())
    missed = [mutant for mutant, finding in found.items() if not finding.example]
    killers = runner.map(lambda run, each: killer_among(run, collected, examples, each), missed)
    return dict(found) | {
        mutant: Finding(killer, found[mutant].tried + 1)
        for mutant, killer in zip(missed, killers, strict=True)
        if killer
    }


def require_a_new_test_file(file: Path, target: Target) -> str:
    """Its path in the project."""
    if not (folder := target.project.folder):
        raise UsageError(f"--write is for a folder, and {target.name} is a kata.")
    if file.is_symlink() or file.exists():
        raise UsageError(f"{file} exists. Give --write the name of a new file.")
    if not file.parent.is_dir():
        raise UsageError(f"there is no folder {file.parent} to write {file.name} in.")
    if not file.resolve().is_relative_to(root := Path(folder).resolve()):
        raise UsageError(f"{file} is outside the project. Give --write a file beside its tests.")
    if file.suffix != ".py":
        raise UsageError(f"pytest would not run {file}. Give --write a name such as test_more.py.")
    return file.resolve().relative_to(root).as_posix()


def write_suggestions(report: Report, target: Target, file: Path) -> int:
    """How many tests the new file has. With none, there is no file."""
    path = require_a_new_test_file(file, target)
    examples = examples_of(each.suggestion for each in report.results if each.suggestion)
    if examples:
        with PytestRunner() as runner:
            source = one_file(runner.run, target.tree, target.project, examples, path)
        with file.open("xb") as new:
            new.write(to_bytes(source))
    return len(examples)
