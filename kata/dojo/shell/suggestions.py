"""Suggested tests for the survivors of a mutation run."""

from collections import ChainMap
from collections.abc import Sequence
from functools import partial

from kata.dojo.core.finding import Finding
from kata.dojo.core.options import Options, Runs
from kata.dojo.mutation.report import Report, Result, Status
from kata.dojo.mutation.target import Target
from kata.dojo.search.candidates import Evaluator
from kata.dojo.search.engine import separates
from kata.dojo.search.mutants import ProjectSeeds, collect_seeds, killing_test
from kata.dojo.shell.mutation import Interrupted, Watch, unwatched
from kata.dojo.shell.runner import Pool, PytestRunner

OTHER_HASH_SEEDS = (1, 2)  # They expose a test that depends on the order of a set.


def with_suggestions(
    report: Report, target: Target, runner: PytestRunner | Pool, watch: Watch = unwatched
) -> Report:
    """The report, with a suggestion for each survivor."""
    if not (survivors := report.having(Status.SURVIVED)):
        return report
    options = Options(target.project, hidden=target.hidden)
    mutants = [survivor.mutant for survivor in survivors]
    try:
        runner.warm_up(target.tree, options)
        collected = collect_seeds(runner.run, target.tree, options, mutants)
        coming = runner.map(partial(_searched, collected), survivors)
        found = list(watch(coming, len(survivors), "Looking for tests"))
        rechecks = runner.map(partial(_rejected, target, found), OTHER_HASH_SEEDS)
        rejected = ChainMap(*rechecks)
    except KeyboardInterrupt:
        raise Interrupted(report) from None
    searched = {each.mutant: rejected.get(each, each) for each in found}
    return report._replace(results=[searched.get(each.mutant, each) for each in report.results])


def _searched(collected: ProjectSeeds, run: Runs, survivor: Result) -> Result:
    return survivor._replace(suggestion=killing_test(run, collected, survivor.mutant))


def _rejected(
    target: Target, found: Sequence[Result], run: Runs, seed: int
) -> dict[Result, Result]:
    """Each survivor whose test does not hold under this hash seed, and itself without the test."""
    options, tree = Options(target.project, hash_seed=seed), target.tree
    rejected = {}
    for survivor in found:
        if (finding := survivor.suggestion) and finding.example:
            evaluator = Evaluator(run, options)
            if not separates(
                finding.example, [tree], survivor.mutant.applied(tree), evaluator, options
            ):
                rejected[survivor] = survivor._replace(
                    suggestion=Finding(None, finding.tried, evaluator.failure)
                )
    return rejected
