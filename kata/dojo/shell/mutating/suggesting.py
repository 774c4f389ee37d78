"""For each survivor, the search for a test that kills it."""

from collections import ChainMap
from collections.abc import Sequence
from functools import partial

from kata.dojo.core.finding import Finding
from kata.dojo.core.options import Options
from kata.dojo.examples.asking import Asker
from kata.dojo.examples.mutants import Ground, ground_of, killer
from kata.dojo.examples.search import separates
from kata.dojo.mutation.report import Report
from kata.dojo.mutation.result import Fate, Result
from kata.dojo.mutation.subject import Subject
from kata.dojo.shell.mutating.survey import Interrupted, Watch, unwatched
from kata.dojo.shell.runner.pool import Pool
from kata.dojo.shell.runner.runner import Runner

OTHER_HASH_SEEDS = (1, 2)  # A test that rests on the order of a set would pass here, and not there.


def with_suggestions(
    report: Report, subject: Subject, runners: Runner | Pool, watch: Watch = unwatched
) -> Report:
    """The report, with a suggestion for each survivor."""
    if not (survivors := report.having(Fate.SURVIVED)):
        return report
    options, mutants = (
        Options(subject.project, hidden=subject.hidden),
        [s.mutant for s in survivors],
    )
    try:
        runners.warm_up(subject.tree, options)
        ground = ground_of(runners.run, subject.tree, options, mutants)
        coming = runners.map(partial(_searched, ground), survivors)
        runners.map(partial(_warm_up, subject), OTHER_HASH_SEEDS)  # By the first to fall idle.
        found = list(watch(coming, len(survivors), "Looking for tests"))
        rechecks = runners.map(partial(_rejected, subject, found), OTHER_HASH_SEEDS)
        rejected = ChainMap(*rechecks)
    except KeyboardInterrupt:
        raise Interrupted(report) from None
    searched = {each.mutant: rejected.get(each, each) for each in found}
    return report._replace(results=[searched.get(each.mutant, each) for each in report.results])


def _searched(ground: Ground, runner: Runner, survivor: Result) -> Result:
    return survivor._replace(suggestion=killer(runner.run, ground, survivor.mutant))


def _warm_up(subject: Subject, runner: Runner, seed: int) -> None:
    runner.warm_up(subject.tree, Options(subject.project, hash_seed=seed))


def _rejected(
    subject: Subject, found: Sequence[Result], runner: Runner, seed: int
) -> dict[Result, Result]:
    """Each survivor whose test does not hold under this hash seed, and itself without the test."""
    options, tree = Options(subject.project, hash_seed=seed), subject.tree
    rejected = {}
    for survivor in found:
        if (finding := survivor.suggestion) and finding.example:
            asker = Asker(runner.run, options)
            if not separates(
                finding.example, [tree], survivor.mutant.applied(tree), asker, options
            ):
                rejected[survivor] = survivor._replace(
                    suggestion=Finding(None, finding.tried, asker.failure)
                )
    return rejected
