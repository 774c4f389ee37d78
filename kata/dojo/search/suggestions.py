"""Suggested tests for many survivors: few tests, each of which may kill several."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence

from toolz import unique

from kata.dojo.core.errors import UsageError
from kata.dojo.core.finding import Example, Finding, what_went_wrong
from kata.dojo.core.project import Project
from kata.dojo.core.runner import Mutating, Options, Runs
from kata.dojo.core.testid import file_of, function_of
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run, Trouble
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.search.engine import UNSTEADY, run_of_examples
from kata.dojo.search.mutants import ProjectSeeds, killing_test
from kata.dojo.search.writing import id_of, merged, unused_path

Findings = Mapping[Mutant, Finding]


def killing_tests(run: Runs, collected: ProjectSeeds, mutants: Sequence[Mutant]) -> Findings:
    """A search is made only for a mutant that no test found so far kills."""
    found: dict[Mutant, Finding] = {}
    for mutant in mutants:
        example = killer_among(run, collected, examples_of(found.values()), mutant)
        found[mutant] = Finding(example, 1) if example else killing_test(run, collected, mutant)
        found = with_distinct_paths(found, collected.tree)
    return found


def killer_among(
    run: Runs, collected: ProjectSeeds, examples: Sequence[Example], mutant: Mutant
) -> Example | None:
    """The first of these tests that fails on the mutant."""
    if not examples:
        return None
    options = collected.options._replace(fail_fast=True)
    failed = run_of_examples(run, mutant.applied(collected.tree), examples, options).failed
    return next((each for each in examples if each.path in map(file_of, failed)), None)


def examples_of(findings: Iterable[Finding]) -> list[Example]:
    return list(unique(each.example for each in findings if each.example))


def with_distinct_paths(found: Findings, tree: Tree) -> dict[Mutant, Finding]:
    """One path for each test. Two searches may have found the same, or chosen the same name."""
    placed: dict[str, Example] = {}
    for example in unique(examples_of(found.values()), key=lambda each: each.test):
        taken = [*tree, *(each.path for each in placed.values())]
        path = unused_path(posixpath.dirname(example.path), function_of(id_of(example)), taken)
        placed[example.test] = example._replace(path=path)
    return {
        mutant: each._replace(example=placed[each.example.test]) if each.example else each
        for mutant, each in found.items()
    }


def refuted(run: Runs, tree: Tree, options: Options, found: Findings) -> Findings:
    """The findings whose tests do not hold with these options, each without its test."""
    if not (examples := examples_of(found.values())):
        return {}
    on_the_code = run_of_examples(run, tree, examples, options)
    passing = {*map(file_of, on_the_code.passed)} - {*map(file_of, on_the_code.red)}
    failure = "" if on_the_code.is_complete else what_went_wrong(on_the_code)

    def holds(example: Example, mutant: Mutant) -> bool:
        return example.path in passing and bool(
            run_of_examples(run, mutant.applied(tree), [example], options).failed
        )

    return {
        mutant: Finding(None, each.tried, failure, UNSTEADY)
        for mutant, each in found.items()
        if each.example and not holds(each.example, mutant)
    }


# One file for them all


def one_file(
    run: Runs, tree: Tree, project: Project, examples: Sequence[Example], path: str
) -> str:
    """The tests as one file for this path, if plain pytest passes that very file.

    Our own runs add folders such as `src` to the import path, and plain pytest does not. That
    help is given only if the project's own tests cannot do without it either.
    """
    source, unaided = merged(each.test for each in examples), project._replace(paths=(".",))
    files = {**tree, path: source}
    outcome = _plain_run(run, files, tree, unaided, path)
    if (
        not outcome.green
        and _plain_run(run, tree, tree, unaided, "--collect-only").trouble is Trouble.IMPORT
    ):
        outcome = _plain_run(run, files, tree, project, path)
    if not outcome.green:
        folders = sorted({posixpath.dirname(each.path) or "." for each in examples})
        raise UsageError(
            f"{path} was not written, because pytest does not pass it: {what_went_wrong(outcome)}. "
            f"Its tests are set up for {' and '.join(folders)}. Choose a file there, "
            "or save each test by itself at the path that the report gives."
        )
    return source


def _plain_run(run: Runs, tree: Tree, unchanged: Tree, project: Project, argument: str) -> Run:
    kind = Mutating(unchanged, is_offline=True, is_instrumented=False)
    return run(tree, Options(project._replace(arguments=(*project.arguments, argument)), kind))
