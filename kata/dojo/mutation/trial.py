"""The judging of mutants.

A mutant first meets the few tests likeliest to kill it. Since tests may depend on their order, a
kill there counts only if the same tests, in the same order, pass without the mutant. Any other
mutant meets the whole suite, just as a plain pytest would run it. One that hangs or dies is tried
again when nothing else is running.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import takewhile

from kata.dojo.errors import Refusal
from kata.dojo.mutation.cache import Cache
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.mutation.result import Fate, Result, result_of
from kata.dojo.mutation.subject import Subject
from kata.dojo.mutation.suspects import Suspects
from kata.dojo.runner.pool import Pool
from kata.dojo.runner.runner import Options, Runner
from kata.dojo.runner.verdict import Run, Trouble

MEGABYTES = (256, 2048)  # A mutant gets the first that the green run fits in with room to spare.
DOUBTFUL = (Trouble.TIME, Trouble.DIED)  # A busy machine could cause these.


def judged(subject: Subject, mutants: Iterable[Mutant], runners: Runner | Pool) -> Iterator[Result]:
    """The mutants' results as they come, known ones first. Stop asking, and the work stops."""
    cache = Cache("results", subject.tree, subject.settings.arguments)
    waiting = []
    for mutant in mutants:
        if mutant.excuse:
            yield Result(mutant, Fate.EXCUSED, reason=mutant.excuse)
        elif known := cache.get(mutant.id):
            yield Result(mutant, Fate(known[0]), *known[1:])
        else:
            waiting.append(mutant)
    if waiting:
        [trial] = runners.map(partial(Trial, cache=cache), [subject])
        doubted = []
        for mutant, result in zip(waiting, runners.map(trial.judge, waiting), strict=True):
            if result:
                yield result
            else:
                doubted.append(mutant)
        for mutant in doubted:
            yield from runners.map(trial.judge_alone, [mutant])


class Trial:
    """What the green run teaches about a subject, and the judging of one mutant by that."""

    def __init__(self, runner: Runner, subject: Subject, cache: Cache) -> None:
        self._tree, self._cache = subject.tree, cache
        green, options = _green_run(runner, subject)
        tracing = options._replace(traced=subject.sources, seconds=10 * green.seconds + 2)
        self._suspects = Suspects(runner.run(subject.tree, tracing))
        self._quick = options._replace(
            effort=2 * green.effort + 0.05, seconds=3 * green.seconds + 0.5
        )
        self._patient = options._replace(
            effort=5 * green.effort + 0.2, seconds=10 * green.seconds + 5
        )
        self._sound: dict[tuple[str, ...], bool] = {}

    def judge(self, runner: Runner, mutant: Mutant) -> Result | None:
        """None if the run was doubtful."""
        tree, suspects = mutant.applied(self._tree), self._suspects.of(mutant)
        run = runner.run(tree, self._quick._replace(only=suspects))
        is_killed = run.failures and self._is_sound(runner, _as_far_as(run, suspects))
        if not (is_killed or run.trouble in DOUBTFUL):
            run = runner.run(tree, self._quick)
        return None if run.trouble in DOUBTFUL else self._kept(result_of(mutant, run))

    def judge_alone(self, runner: Runner, mutant: Mutant) -> Result:
        run = runner.run(mutant.applied(self._tree), self._patient)
        return self._kept(result_of(mutant, run))

    def _is_sound(self, runner: Runner, tests: tuple[str, ...]) -> bool:
        """Do just these tests, in this order, pass on the code as it is?"""
        if tests not in self._sound:
            self._sound[tests] = runner.run(self._tree, self._quick._replace(only=tests)).green
        return self._sound[tests]

    def _kept(self, result: Result) -> Result:
        self._cache.put(result.mutant.id, result[1:])
        return result


def _as_far_as(run: Run, tests: Sequence[str]) -> tuple[str, ...]:
    """The tests up to the one that failed, or to the first in the file that did not load."""
    failed = f"{run.failures[0].test}::"
    before = list(takewhile(lambda test: not f"{test}::".startswith(failed), tests))
    return tuple(tests[: len(before) + 1])


def _green_run(runner: Runner, subject: Subject) -> tuple[Run, Options]:
    for megabytes in MEGABYTES:
        options = Options(megabytes=megabytes, hasty=True, arguments=subject.settings.arguments)
        run = runner.run(subject.tree, options._replace(megabytes=megabytes * 3 // 4))
        if run.green:
            return run, options
        if run.trouble is Trouble.TIME:
            break
    raise Refusal(f"{subject.name} {_not_green(run)}")


def _not_green(run: Run) -> str:
    if run.trouble is Trouble.NO_TESTS:
        return "has no test that runs, so nothing could kill a mutant. Write a test first."
    if run.trouble is Trouble.TIME:
        return f"cannot be judged: {run.summary}. If the tests are slow, raise KATA_TIME_LIMIT."
    if not run.failures:
        said = run.output.strip()
        return f"cannot be judged: {run.summary}." + (f" Pytest said:\n{said}" if said else "")
    failure = run.failures[0]
    cause = f"{failure.error}: {failure.message.partition(chr(10))[0]}"
    if failure.error == "ModuleNotFoundError" and not failure.missing:
        return f"lacks a dependency: {failure.place}: {cause}. Install it beside kata-dojo."
    what = "cannot be loaded" if run.trouble else "fails"
    place = f" at {failure.place}" if failure.place else ""
    return f"is not green: {failure.test} {what}{place} ({cause}). Get to green, then mutate."
