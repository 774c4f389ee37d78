"""The judging of mutants.

A mutant meets the test that killed it last time, then its likeliest killers, then all that could
tell. A kill counts only if it comes again, and if the same tests, in the same order, pass without
the mutant. A function that no import runs is swapped into a process that has collected the tests.
Any other mutant takes the whole road: a fresh import, and a fresh collection.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from toolz import groupby, unique

from kata.dojo.core.options import Options
from kata.dojo.core.verdict import ANYTHING, Footprint, Function, Run, Trouble
from kata.dojo.mutation.doubts import Unsteady, unsteady
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.mutation.outline import swap
from kata.dojo.mutation.reach import Plan, Reach, Tests, file_of, whole
from kata.dojo.mutation.result import Fate, Result, result_of
from kata.dojo.mutation.subject import Subject
from kata.dojo.shell.mutating.baseline import Baseline, baseline
from kata.dojo.shell.mutating.cache import digest
from kata.dojo.shell.mutating.memory import Memory
from kata.dojo.shell.runner.pool import Pool
from kata.dojo.shell.runner.runner import Runner

START_SECONDS = 1  # What it costs to start processes that collect.

Tell = Callable[[str], object]


def judged(
    subject: Subject, mutants: Sequence[Mutant], runners: Runner | Pool, tell: Tell = bool
) -> Iterator[Result]:
    """The mutants' results as they come, known ones first. Stop asking, and the work stops."""
    yield from (Result(each, Fate.EXCUSED, reason=each.excuse) for each in mutants if each.excuse)
    if waiting := [mutant for mutant in mutants if not mutant.excuse]:
        memory = Memory(subject)
        try:
            first = baseline(subject, runners, memory)
            if first.clash:
                tell(f"One mutant at a time, since {first.clash}.")
            yield from Trial(subject, first, memory, runners).results(waiting)
        except Unsteady:
            memory.forget()
            raise


class Trial:
    def __init__(
        self, subject: Subject, first: Baseline, memory: Memory, runners: Runner | Pool
    ) -> None:
        self._subject, self._first, self._memory, self._runners = subject, first, memory, runners
        self._reach = Reach(first.forward, first.backward, subject.sources)
        by_effort = sorted(first.forward, key=lambda each: each.effort)
        self._efforts = {whole(each.test): each.effort for each in by_effort}  # The slowest case's.
        self._cases = groupby(whole, self._reach.everyone)
        self._plain = self._cases.keys() - {whole(e.test) for e in first.forward if not e.plain}
        self._imported = memory.stamp({*first.forward[0].used, *_outside(first.forward)})
        self._suite = digest(self._imported, subject.project.tests(subject.tree))
        self._controls: dict[tuple[bool, bool, Tests], Run] = {}
        is_blind = any(ANYTHING in each.used for each in first.forward)
        self._limits = subject.options._replace(
            seconds=5 * sum(each.seconds for each in first.forward) + 1,
            megabytes=max(4096 if is_blind else 256, 2 * first.forward[-1].megabytes),
            wired=True,
        )

    def results(self, mutants: Sequence[Mutant]) -> Iterator[Result]:
        short, long = list[Mutant](), list[Mutant]()
        for mutant in mutants:
            plan = self._reach.plan(mutant)
            if result := self._known(mutant, plan):
                yield result
            else:
                (short if plan.swaps else long).append(mutant)
        if not self._is_worth_collecting(len(short)):
            short, long = [], [*short, *long]
        for mutant, result in zip(short, self._each(self._by_short_cut, short), strict=True):
            if result:
                yield result
            else:
                long.append(mutant)
        yield from filter(None, self._each(self._by_whole_road, long))

    def _is_worth_collecting(self, mutants: int) -> bool:
        spared = mutants * self._first.forward[0].effort
        return self._subject.is_large or (spared > START_SECONDS and not self._subject.hidden)

    def _each(
        self, judge: Callable[[Runner, Mutant], Result | None], mutants: Sequence[Mutant]
    ) -> Iterator[Result | None]:
        for batch in [[each] for each in mutants] if self._first.clash else [mutants]:
            yield from self._runners.map(judge, batch)

    def _known(self, mutant: Mutant, plan: Plan) -> Result | None:
        if not plan.covered_by:
            return Result(mutant, Fate.SURVIVED)
        fate, test, _ = self._memory.last(mutant.id) or (Fate.SURVIVED, "", "")
        is_there = whole(test) in self._cases or "::" not in test
        if is_there and (known := self._memory.recall(mutant.id, self._given(Fate(fate), plan))):
            return Result(mutant, Fate(fate), known[1], known[2], plan.covered_by)
        return None

    def _given(self, fate: Fate, plan: Plan) -> str:
        """Any change to the tests may kill a survivor."""
        return digest(self._suite, plan.enough) if fate is Fate.SURVIVED else self._imported

    def _by_short_cut(self, runner: Runner, mutant: Mutant) -> Result | None:
        """None if it turns out to need the whole road."""
        tree, plan = self._subject.tree, self._reach.plan(mutant)
        road = self._limits._replace(base=tree, swap=swap(mutant, tree))
        rounds = [*self._remembered(mutant), *unique([plan.likely, plan.enough])]
        return self._judge(runner, mutant, [self._asking(each, road) for each in rounds])

    def _by_whole_road(self, runner: Runner, mutant: Mutant) -> Result:
        """Its last word is that of the whole suite, with no short cut of any kind."""
        rounds = [*self._remembered(mutant), self._reach.plan(mutant).likely]
        asked = [self._asking(self._plain_first(each), self._limits) for each in rounds]
        suite = self._asking((), self._limits)
        for last in (suite, suite._replace(plain=(), wired=False)):
            if result := self._judge(runner, mutant, [*asked, last]):
                return result
        raise unsteady(self._controls[False, False, ()], self._is_alone)

    def _judge(self, runner: Runner, mutant: Mutant, rounds: Sequence[Options]) -> Result | None:
        """None if the last round shows nothing, as when it fails without the mutant too."""
        tree = mutant.applied(self._subject.tree)
        for options in rounds:
            run = runner.run(tree, options)
            if options.swap and run.trouble is Trouble.DIED and not run.where:
                return None
            if run.trouble is Trouble.TIME and run.seconds >= (options.seconds or 0):
                run = runner.run(tree, options := _patient(options))  # The machine may be busy.
            if not run.is_passing and self._control(runner, run, options).green:
                self._confirm(runner, mutant, run, options)
                result = result_of(mutant, run, self._subject.project)
                return self._kept(result._replace(test=self._named(result.test)), run)
        return self._kept(Result(mutant, Fate.SURVIVED), run) if run.is_passing else None

    def _plain_first(self, tests: Tests) -> Tests:
        """The others must be collected, which is slow."""
        return tuple(sorted(unique(map(whole, tests)), key=lambda test: test not in self._plain))

    def _remembered(self, mutant: Mutant) -> list[Tests]:
        killer = (self._memory.last(mutant.id) or ["", ""])[1]
        return [(killer,)] if killer in self._cases.get(whole(killer), ()) else []

    def _asking(self, tests: Tests, road: Options) -> Options:
        """Processor time catches a loop, however busy the machine is. The clock catches a wait."""
        names = set(map(whole, tests)) or self._cases.keys()
        slowest = max(self._efforts[name] for name in (*names, *[""] * (not road.swap)))
        return road._replace(only=tests, plain=[*names & self._plain], effort=3 * slowest + 0.25)

    def _named(self, test: str) -> str:
        """A case that was called without being collected has only a number."""
        number, cases = test.removeprefix(f"{whole(test)}[#")[:-1], self._cases.get(whole(test), [])
        is_numbered = number.isdecimal() and test not in cases
        return cases[min(int(number), len(cases) - 1)] if is_numbered and cases else test

    def _control(self, runner: Runner, run: Run, options: Options) -> Run:
        """The same tests without the mutant, as far as the one that failed."""
        tests = _as_far_as((*run.red, run.where)[0], options.only)
        if (key := (bool(options.swap), options.wired, tests)) not in self._controls:
            unmutated = _patient(options)._replace(only=tests, swap=None)
            self._controls[key] = runner.run(self._subject.tree, unmutated)
        return self._controls[key]

    def _confirm(self, runner: Runner, mutant: Mutant, run: Run, options: Options) -> None:
        """A failure that did not come again at once must do so from a fresh start."""
        for _ in range(2 if run.failed and not run.recurs else 0):
            if runner.run(mutant.applied(self._subject.tree), options).is_passing:
                raise unsteady(run, self._is_alone)

    @property
    def _is_alone(self) -> bool:
        return (
            bool(self._first.clash) or isinstance(self._runners, Runner) or self._runners.size == 1
        )

    def _kept(self, result: Result, run: Run) -> Result:
        plan, used = self._reach.plan(result.mutant), {*run.used, _function(result.test)}
        self._memory.keep(result.mutant.id, self._given(result.fate, plan), result[1:4], used)
        return result._replace(covered_by=plan.covered_by)


def _outside(footprints: Sequence[Footprint]) -> list[Function]:
    """Files beyond the project, whose code has no tripwires."""
    return [use for each in footprints for use in each.used if os.path.isabs(use[0])]


def _patient(options: Options) -> Options:
    return options._replace(seconds=2 * (options.seconds or 0) + 3)


def _function(test: str) -> Function:
    return file_of(test), whole(test).rpartition("::")[2]


def _as_far_as(failed: str, tests: Sequence[str]) -> Tests:
    """The tests up to the one that failed, or to the first in the file that did not load."""
    names = {failed, whole(failed)}
    before = takewhile(lambda test: test not in names and file_of(test) != failed, tests)
    return tuple(tests[: len(list(before)) + 1])
