"""The judging of mutants.

A mutant first meets the tests likeliest to kill it. Since tests may depend on their order, a kill
there counts only if the same tests, in the same order, pass without the mutant. Any other mutant
meets the whole suite, just as a plain pytest would run it. One that hangs or dies is tried again
when no other is running.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import takewhile

from kata.dojo.core.verdict import Run, Trouble
from kata.dojo.mutation.likely_killers import Suspects
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.mutation.result import Fate, Result, result_of
from kata.dojo.mutation.subject import Subject
from kata.dojo.shell.mutating.baseline import baseline
from kata.dojo.shell.mutating.cache import Cache
from kata.dojo.shell.runner.pool import Pool
from kata.dojo.shell.runner.runner import Runner

DOUBTFUL = (Trouble.TIME, Trouble.DIED)  # A busy machine could cause these.


def judged(subject: Subject, mutants: Iterable[Mutant], runners: Runner | Pool) -> Iterator[Result]:
    """The mutants' results as they come, known ones first. Stop asking, and the work stops."""
    results = Cache("results", subject.tree, subject.settings.arguments)
    waiting = []
    for mutant in mutants:
        if mutant.excuse:
            yield Result(mutant, Fate.EXCUSED, reason=mutant.excuse)
        elif known := results.get(mutant.id):
            yield Result(mutant, Fate(known[0]), known[1], known[2], tuple(known[3]))
        else:
            waiting.append(mutant)
    if waiting:
        [trial] = runners.map(partial(Trial, results=results), [subject])
        yield from trial.judge_all(waiting, runners)


class Trial:
    def __init__(self, runner: Runner, subject: Subject, results: Cache) -> None:
        self._tree, self._results = subject.tree, results
        self._first = first = baseline(runner, subject)
        self._again = cache(partial(baseline, subject=subject))  # By runner, once all is quiet.
        tracing = first.patient._replace(traced=list(subject.sources), effort=0)
        self._suspects = Suspects(runner.run(subject.tree, tracing), subject.sources)
        self._controls: dict[tuple[str, ...], bool] = {}

    def judge_all(self, mutants: Sequence[Mutant], runners: Runner | Pool) -> Iterator[Result]:
        doubted = []
        for mutant, result in zip(mutants, runners.map(self._judge, mutants), strict=True):
            if result:
                yield result
            else:
                doubted.append(mutant)
        for mutant in doubted:
            yield from runners.map(self._judge_alone, [mutant])

    def _judge(self, runner: Runner, mutant: Mutant) -> Result | None:
        """None if the run was doubtful."""
        tree, suspects = mutant.applied(self._tree), self._suspects.of(mutant)
        run = runner.run(tree, self._first.quick._replace(only=suspects))
        is_killed = run.failures and self._pass_unmutated(runner, _as_far_as(run, suspects))
        if not (is_killed or run.trouble in DOUBTFUL):
            run = runner.run(tree, self._first.quick)
        return None if run.trouble in DOUBTFUL else self._kept(result_of(mutant, run))

    def _judge_alone(self, runner: Runner, mutant: Mutant) -> Result:
        run = runner.run(mutant.applied(self._tree), self._again(runner).patient)
        return self._kept(result_of(mutant, run))

    def _pass_unmutated(self, runner: Runner, tests: tuple[str, ...]) -> bool:
        if tests not in self._controls:
            control = runner.run(self._tree, self._first.patient._replace(only=tests))
            self._controls[tests] = control.green
        return self._controls[tests]

    def _kept(self, result: Result) -> Result:
        result = result._replace(covered_by=self._suspects.covering(result.mutant))
        self._results.put(result.mutant.id, result[1:])
        return result


def _as_far_as(run: Run, tests: Sequence[str]) -> tuple[str, ...]:
    """The tests up to the one that failed, or to the first in the file that did not load."""
    failed = f"{run.failures[0].test}::"
    before = list(takewhile(lambda test: not f"{test}::".startswith(failed), tests))
    return tuple(tests[: len(before) + 1])
