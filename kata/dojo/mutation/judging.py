"""Judging mutants: the runs that each is put through, and what their results mean.

A mutant takes one of two routes. If no import runs it, its function is *swapped* into a worker
that has collected the tests, where most die in a batch with others. Any other mutant, and any that
this leaves undecided, is *imported* afresh.

On either route the tests run in up to three *rounds*: the one that killed the mutant last time,
then its likeliest killers, then all that could kill it. A kill counts only if the test fails a
second time, and if the same tests, in the same order, pass without the mutant.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate, takewhile
from typing import Any

from toolz import groupby, interleave, partition_all, unique, valmap

from kata.dojo.core.runner import Limits, Mutating, Options, Runner, Runs, Swap
from kata.dojo.core.testid import file_of, function_of, name_in_file, without_case
from kata.dojo.core.verdict import UNKNOWN, Coverage, Run, Trouble, Use
from kata.dojo.mutation.baseline import Baseline, flaky
from kata.dojo.mutation.cache import UNKNOWABLE, ResultCache, digest
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.mutation.outline import swap
from kata.dojo.mutation.plan import IMPORTS, Plan, Planner, Tests
from kata.dojo.mutation.report import Result, Status, result_of
from kata.dojo.mutation.target import Target

SECONDS_TO_COLLECT = 1  # What it costs to start workers that collect.
MOST_WASTED = 3  # Batches in a row that kill nothing.
LARGEST_BATCH = 40  # More would spare few forks, and share the work out less evenly.
BRIEF = 0.05  # Processor seconds for a mutant in a batch.
WHOLE_SUITE: Tests = ()

Route = Callable[..., Iterator[Result]]  # Given `run` and mutants: those that it can settle.
RETRIES = 2  # Of a failure that may have come by chance.


class Judge:
    def __init__(
        self, target: Target, baseline: Baseline, known: ResultCache, runner: Runner
    ) -> None:
        self._target, self._baseline, self._known, self._runner = target, baseline, known, runner
        self._plan = cache(Planner(baseline, target.sources).plan)
        self._rounds = Rounds(target, baseline)
        self._controls: dict[object, list[tuple[Tests, Run]]] = defaultdict(list)
        self._at_a_time = 1 if baseline.clash else runner.size
        outside = (use for each in baseline.forward for use in each.used if use[0][:1] == "/")
        self._unknowable = UNKNOWABLE.intersection(baseline.forward[0].used)
        self._imports = known.stamp({*baseline.forward[0].used, *outside})
        tests = known.stamp((path, "") for path in target.project.tests(target.tree))
        self._suite = digest(self._imports, tests)

    def results(self, mutants: Sequence[Mutant]) -> Iterator[Result]:
        """As they come, the known ones first. Stop asking, and the work stops."""
        found = {mutant: self._recall(mutant) for mutant in mutants}
        yield from filter(None, found.values())
        swappable = [each for each in mutants if not found[each] and self._plan(each).can_swap]
        if not self._is_worth_collecting(len(swappable)):
            swappable = []
        batch = min(LARGEST_BATCH, len(swappable) // self._at_a_time + 1)
        passes: list[tuple[Route, Sequence[Mutant], int]] = [
            (self._swapped_in_a_batch, swappable, batch),
            (self._swapped, swappable, 1),
            (self._imported, mutants, 1),
        ]
        for route, theirs, size in passes:
            jobs = list(partition_all(size, (each for each in theirs if not found[each])))
            for result in self._each(route, jobs):
                found[result.mutant] = result
                yield result

    def _is_worth_collecting(self, mutants: int) -> bool:
        spared = mutants * self._baseline.forward[0].cpu
        return self._target.is_large or (spared > SECONDS_TO_COLLECT and not self._target.hidden)

    def _each(self, route: Route, jobs: Sequence[Sequence[Mutant]]) -> Iterator[Result]:
        for at_once in [[job] for job in jobs] if self._baseline.clash else [jobs]:
            for results in self._runner.map(lambda run, job: [*route(run, *job)], at_once):
                yield from results

    # The routes

    def _swapped_in_a_batch(self, run: Runs, *mutants: Mutant) -> Iterator[Result]:
        """A batch ends early at state that cannot be restored. The rest go into the next one."""
        rounds, tree = self._rounds, self._target.tree
        tests = {m: rounds.quickest(self._plan(m), self._last(m).test) for m in mutants}
        waiting, wasted = [mutant for mutant in mutants if tests[mutant]], 0
        swaps = {mutant: swap(mutant, tree) for mutant in waiting}
        while waiting and wasted < MOST_WASTED:
            runs = run(tree, rounds.batch([(swaps[each], tests[each]) for each in waiting])).batch
            tried = zip(waiting, runs, strict=False)
            kills = [(mutant, its) for mutant, its in tried if its.recurs and not its.attempts]
            for mutant, its in kills:
                yield self._keep(result_of(mutant, its, self._target.project), its)
            waiting, wasted = waiting[len(runs) :], 0 if kills else wasted + 1

    def _swapped(self, run: Runs, mutant: Mutant) -> Iterator[Result]:
        rounds = self._rounds.swapped(mutant, self._plan(mutant), self._last(mutant).test)
        if result := self._judge(run, mutant, rounds):
            yield result

    def _imported(self, run: Runs, mutant: Mutant) -> Iterator[Result]:
        """If our instrumentation or optimisations upset the tests, plain pytest decides."""
        rounds = self._rounds.imported(self._plan(mutant), self._last(mutant).test)
        plain = self._rounds.asking(WHOLE_SUITE, is_instrumented=False)
        if not (result := self._judge(run, mutant, rounds) or self._judge(run, mutant, [plain])):
            raise flaky(self._control(run, Run(), plain), self._at_a_time == 1)
        yield result

    # What a run means

    def _judge(self, run: Runs, mutant: Mutant, rounds: Sequence[Options]) -> Result | None:
        """None if the last round shows nothing, as when it fails without the mutant too."""
        tree = mutant.applied(self._target.tree)
        for options in rounds[-1:] if self._survived_these_tests(mutant) else rounds:
            tried = run(tree, options)
            if _kind(options).swap and tried.trouble is Trouble.DIED and not tried.where:
                return None  # The new body could not be swapped in.
            if tried.trouble is Trouble.TIME and tried.seconds >= options.limits.seconds:
                tried = run(tree, options := _with_more_time(options))  # The machine may be busy.
            if tried.is_passing and not tried.attempts:
                continue
            control = self._control(run, tried, options)
            if control.attempts:  # Confinement refuses the unchanged code something too.
                tried = tried._replace(attempts=())
            if control.green and (tried.attempts or not tried.is_passing):
                self._require_to_fail_again(run, mutant, tried, options)
                return self._keep(result_of(mutant, tried, self._target.project), tried)
        return self._keep(Result(mutant, Status.SURVIVED), tried) if tried.is_passing else None

    def _require_to_fail_again(self, run: Runs, mutant: Mutant, its: Run, options: Options) -> None:
        """From a fresh start, unless it has failed again in its own process."""
        if its.recurs or not its.failed:
            return
        for _ in range(RETRIES):
            if run(mutant.applied(self._target.tree), options).is_passing:
                raise flaky(its, self._at_a_time == 1)

    def _control(self, run: Runs, tried: Run, options: Options) -> Run:
        """The same tests without the mutant, as far as the one that failed or did not load."""
        failed, kind = (*tried.red, tried.where)[0], _kind(options)._replace(swap=None)
        culprits = {failed, without_case(failed)}
        before = takewhile(lambda test: culprits.isdisjoint([test, file_of(test)]), options.only)
        tests = tuple(options.only[: len(list(before)) + 1])
        known = self._controls[kind.is_collected_first, kind.is_instrumented, tests[:1]]
        for its, control in known:  # Tests that pass in a row show as much for the first few.
            if its == tests or (control.green and its[: len(tests)] == tests):
                return control
        control = run(self._target.tree, _with_more_time(options)._replace(kind=kind, only=tests))
        known.append((tests, control))
        return control

    # What is known from earlier runs

    def _last(self, mutant: Mutant) -> Result:
        status, test, reason = self._known.last(mutant.id) or (Status.SURVIVED, "", "")
        return Result(mutant, Status(status), test, reason, self._plan(mutant).covered_by)

    def _survived_these_tests(self, mutant: Mutant) -> bool:
        """Then it is likely to again, and the early rounds would be wasted."""
        return self._known.was_given(mutant.id, self._assumptions(Result(mutant, Status.SURVIVED)))

    def _recall(self, mutant: Mutant) -> Result | None:
        if not (last := self._last(mutant)).covered_by:
            return Result(mutant, Status.SURVIVED)
        if self._rounds.has(last.test) and self._known.recall(mutant.id, self._assumptions(last)):
            return last
        return None

    def _assumptions(self, result: Result) -> str:
        """A digest of what a cached result assumes. Any change to the tests may kill a survivor."""
        enough = sorted(self._plan(result.mutant).enough)  # Cases from a set come in any order.
        return digest(self._suite, enough) if result.survived else self._imports

    def _keep(self, result: Result, run: Run) -> Result:
        test, plan = self._rounds.named(result.test), self._plan(result.mutant)
        result = result._replace(test=test, covered_by=plan.covered_by)
        killer = file_of(test), function_of(test)
        used = {*run.used, killer, *self._unknowable, *([UNKNOWN] if run.attempts else [])}
        kept = result.status, result.test, result.reason
        self._known.keep(result.mutant.id, self._assumptions(result), kept, used)
        return result


class Rounds:
    """The options for a mutant's runs: their tests, and their limits."""

    def __init__(self, target: Target, baseline: Baseline) -> None:
        green, self._tree = baseline.forward, target.tree
        self._cases = groupby(without_case, (each.test for each in green[1:]))
        self._simple = self._cases.keys() - {without_case(e.test) for e in green if not e.is_simple}
        self._cpu_by_test = {
            without_case(each.test): each.cpu for each in sorted(green, key=lambda e: e.cpu)
        }
        self._cpu_by_case = {each.test: each.cpu for each in green}
        self._touch_no_file = {
            each.test
            for each in green
            if not (each.shared or any(map(_is_a_file_of_the_projects, each.used)))
        }
        self._wall_by_test = valmap(
            _seconds_of, groupby(lambda each: without_case(each.test), green)
        )
        self._slowest = max(each.seconds for each in green)  # It may have set up a shared fixture.
        self._has_end_hooks = baseline.has_end_hooks
        self._needs, self._sample = cache(self._needs_of), cache(self._sample_of)
        starts_programs = any(UNKNOWN in each.used for each in green)
        limits = Limits(
            megabytes=max(4096 if starts_programs else 256, 2 * green[-1].megabytes),
            cpu_to_load=2 * self._cpu_by_test[IMPORTS],
        )
        self._usual = target.options._replace(limits=limits)
        self._kind = Mutating(target.tree, is_offline=baseline.is_offline)

    def quickest(self, plan: Plan, killer: str) -> Tests:
        """A mutant's first few tests, if they are quick and touch no file."""
        first, *_ = *self._round_of_last_killer(killer), plan.likely
        return self._sample(tuple(test for test in first if test in self._touch_no_file), BRIEF)

    def _sample_of(self, tests: Tests, seconds: float) -> Tests:
        """As many as fit into that time, with one case of each test before a second of any."""
        quick = (test for test in tests if self._cpu_by_case[test] < seconds)
        varied = tuple(interleave(groupby(without_case, quick).values()))
        spent = accumulate(self._cpu_by_case[test] for test in varied)
        return varied[: sum(each < seconds for each in spent)]

    def batch(self, mutants: Sequence[tuple[Swap, Tests]]) -> Options:
        """A mutant that runs out of time here is judged again alone, so the limit can be short."""
        tests = tuple(unique(test for _, its in mutants for test in its))
        options = self.asking(tests, is_collected_first=True, batch=mutants)
        limits = options.limits._replace(cpu=2 * BRIEF, cpu_to_load=options.limits.cpu)
        return options._replace(only=tests[:1], limits=limits._replace(seconds=limits.seconds + 5))

    def swapped(self, mutant: Mutant, plan: Plan, killer: str) -> list[Options]:
        last, its = WHOLE_SUITE if self._has_end_hooks else plan.enough, swap(mutant, self._tree)
        rounds = *self._round_of_last_killer(killer), *self._before(last, plan.likely), last
        return [self.asking(tests, is_collected_first=True, swap=its) for tests in rounds]

    def imported(self, plan: Plan, killer: str) -> list[Options]:
        is_whole = self._has_end_hooks or len(plan.enough) == len(self._cpu_by_case) - 1
        last = WHOLE_SUITE if is_whole else plan.enough
        early = *self._round_of_last_killer(killer), *self._before(last, plan.likely)
        return [self.asking(tests) for tests in (*map(self._cheap_to_load, early), last)]

    def _before(self, last: Tests, likely: Tests) -> list[Tests]:
        """A round of the likeliest killers. A survivor runs them twice, so it must be short."""
        if last == likely:
            return []
        budget = max(BRIEF, self._cost(last or tuple(self._cpu_by_case)[1:]) / 4)
        return [likely if self._cost(likely) < budget else self._sample(likely, budget) or likely]

    def _cost(self, tests: Tests) -> float:
        return sum(map(self._cpu_by_case.__getitem__, tests))

    def asking(self, tests: Tests, **how: Any) -> Options:
        simple, limits = self._needs(tests)
        kind = self._kind._replace(simple=simple, **how)
        return self._usual._replace(kind=kind, only=tests, limits=limits)

    def has(self, killer: str) -> bool:
        return without_case(killer) in self._cases or not name_in_file(killer)

    def named(self, test: str) -> str:
        """A case that was called without being collected has only a number."""
        cases, number = (
            self._cases.get(without_case(test)),
            test.removeprefix(f"{without_case(test)}[#")[:-1],
        )
        if cases and number.isdecimal() and test not in cases:
            return cases[min(int(number), len(cases) - 1)]
        return test

    def _round_of_last_killer(self, test: str) -> list[Tests]:
        return [(test,)] if test in self._cases.get(without_case(test), ()) else []

    def _cheap_to_load(self, tests: Tests) -> Tests:
        """A simple test needs no collecting, so those go first."""
        simple = unique(filter(self._simple.__contains__, map(without_case, tests)))
        return (*simple, *(test for test in tests if without_case(test) not in self._simple))

    def _needs_of(self, tests: Tests) -> tuple[list[str], Limits]:
        """Processor time catches a loop, however busy the machine is. The clock catches a wait."""
        names = set(map(without_case, tests)) or set(self._cases)
        simple = [] if self._has_end_hooks and not tests else sorted(names & self._simple)
        clock = self._wall_by_test
        seconds = clock[IMPORTS] + sum(clock[name] for name in names) + self._slowest
        cpu = 10 * max(self._cpu_by_test[name] for name in names) + 0.25
        return simple, self._usual.limits._replace(seconds=5 * seconds + 1, cpu=cpu)


def _seconds_of(cases: Sequence[Coverage]) -> float:
    return sum(each.seconds for each in cases)


def _is_a_file_of_the_projects(use: Use) -> bool:
    """Or something that may be one."""
    return use[1] in ("", "<module>") and not use[0].startswith("/")


def _kind(options: Options) -> Mutating:
    assert isinstance(options.kind, Mutating)
    return options.kind


def _with_more_time(options: Options) -> Options:
    return options._replace(limits=options.limits._replace(seconds=2 * options.limits.seconds + 3))
