"""The judging of mutants.

A kill counts only if it comes again, and if the same tests, in the same order, pass without the
mutant. Where a short cut shows nothing, the mutant takes a longer road.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from toolz import partition_all

from kata.dojo.core.options import Options, Shot
from kata.dojo.core.verdict import Run, Trouble
from kata.dojo.mutation.doubts import Unsteady, unsteady
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.mutation.reach import Reach, file_of, whole
from kata.dojo.mutation.result import Fate, Result, result_of
from kata.dojo.mutation.rounds import Rounds, control, patient
from kata.dojo.mutation.subject import Subject
from kata.dojo.shell.mutating.baseline import Baseline, baseline
from kata.dojo.shell.mutating.cache import digest
from kata.dojo.shell.mutating.memory import Memory
from kata.dojo.shell.runner.pool import Pool
from kata.dojo.shell.runner.runner import Runner

START_SECONDS = 1  # What it costs to start processes that collect.
VOLLEY = 20  # Mutants, at most. More would spare few forks, and share the work out less evenly.

Tell = Callable[[str], object]
Judge = Callable[..., Iterator[Result]]  # Given a runner and mutants: those that it can settle.


def judged(
    subject: Subject,
    mutants: Sequence[Mutant],
    runners: Runner | Pool,
    tell: Tell = bool,
    begun: Iterator[Run] | None = None,
) -> Iterator[Result]:
    """The mutants' results as they come, known ones first. Stop asking, and the work stops."""
    yield from (Result(each, Fate.EXCUSED, reason=each.excuse) for each in mutants if each.excuse)
    if waiting := [mutant for mutant in mutants if not mutant.excuse]:
        memory = Memory(subject)
        try:
            first = baseline(subject, runners, memory, begun)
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
        self._plan = cache(Reach(first.forward, first.backward, subject.sources).plan)
        self._rounds = Rounds(subject, first.forward)
        self._controls: dict[object, Run] = {}
        self._abreast = 1 if first.clash or isinstance(runners, Runner) else runners.size
        outside = (use for each in first.forward for use in each.used if os.path.isabs(use[0]))
        self._imported = memory.stamp({*first.forward[0].used, *outside})
        self._suite = digest(self._imported, subject.project.tests(subject.tree))

    def results(self, mutants: Sequence[Mutant]) -> Iterator[Result]:
        found = {mutant: self._known(mutant) for mutant in mutants}
        yield from filter(None, found.values())
        short = [each for each in mutants if not found[each] and self._plan(each).swaps]
        short *= self._is_worth_collecting(len(short))
        roads: list[tuple[Judge, Sequence[Mutant], int]] = [
            (self._by_volley, short, min(VOLLEY, len(short) // self._abreast + 1)),
            (self._by_short_cut, short, 1),
            (self._by_whole_road, mutants, 1),
        ]
        for judge, theirs, size in roads:
            lots = list(partition_all(size, (each for each in theirs if not found[each])))
            for result in self._each(judge, lots):
                found[result.mutant] = result
                yield result

    def _is_worth_collecting(self, mutants: int) -> bool:
        spared = mutants * self._first.forward[0].effort
        return self._subject.is_large or (spared > START_SECONDS and not self._subject.hidden)

    def _each(self, judge: Judge, lots: Sequence[Sequence[Mutant]]) -> Iterator[Result]:
        for at_once in [[lot] for lot in lots] if self._first.clash else [lots]:
            for results in self._runners.map(lambda runner, lot: [*judge(runner, *lot)], at_once):
                yield from results

    def _by_volley(self, runner: Runner, *mutants: Mutant) -> Iterator[Result]:
        shots = {m: self._rounds.shot(m, self._plan(m), self._last(m).test) for m in mutants}
        waiting = [mutant for mutant in mutants if shots[mutant].tests]
        while waiting:
            volley = self._rounds.volley([shots[mutant] for mutant in waiting])
            runs = runner.run(self._subject.tree, volley).shots
            for number, (mutant, run) in enumerate(zip(waiting, runs, strict=False)):
                if run.recurs and (number or self._passes_alone(runner, shots[mutant], run)):
                    yield self._kept(result_of(mutant, run, self._subject.project), run)
            waiting = waiting[len(runs) :] if runs else []

    def _passes_alone(self, runner: Runner, shot: Shot, run: Run) -> bool:
        """A volley sees to this itself, for every shot but its first."""
        return self._passes_unmutated(runner, control(run, self._rounds.alone(shot)))

    def _by_short_cut(self, runner: Runner, mutant: Mutant) -> Iterator[Result]:
        rounds = self._rounds.short_cut(mutant, self._plan(mutant), self._last(mutant).test)
        if result := self._judge(runner, mutant, rounds):
            yield result

    def _by_whole_road(self, runner: Runner, mutant: Mutant) -> Iterator[Result]:
        usual = self._rounds.whole_road(self._plan(mutant), self._last(mutant).test)
        result = self._judge(runner, mutant, usual)
        if not (result := result or self._judge(runner, mutant, self._rounds.last_resort())):
            raise unsteady(self._controls[False, False], self._abreast == 1)
        yield result

    def _judge(self, runner: Runner, mutant: Mutant, rounds: Sequence[Options]) -> Result | None:
        """None if the last round shows nothing, as when it fails without the mutant too."""
        tree = mutant.applied(self._subject.tree)
        for options in rounds[-1:] if self._survived_these_tests(mutant) else rounds:
            run = runner.run(tree, options)
            if options.swap and run.trouble is Trouble.DIED and not run.where:
                return None
            if run.trouble is Trouble.TIME and run.seconds >= (options.seconds or 0):
                run = runner.run(tree, options := patient(options))  # The machine may be busy.
            if not run.is_passing and self._passes_unmutated(runner, control(run, options)):
                for _ in range(2 if run.failed and not run.recurs else 0):  # From a fresh start.
                    if runner.run(tree, options).is_passing:
                        raise unsteady(run, self._abreast == 1)
                return self._kept(result_of(mutant, run, self._subject.project), run)
        return self._kept(Result(mutant, Fate.SURVIVED), run) if run.is_passing else None

    def _passes_unmutated(self, runner: Runner, options: Options) -> bool:
        """Tests that pass in a row show as much for the first few of them."""
        if (key := (options.base is not None, options.wired, *options.only)) not in self._controls:
            self._controls[key] = run = runner.run(self._subject.tree, options)
            self._controls |= {key[:end]: run for end in range(3, len(key)) if run.green}
        return self._controls[key].green

    def _last(self, mutant: Mutant) -> Result:
        fate, test, reason = self._memory.last(mutant.id) or (Fate.SURVIVED, "", "")
        return Result(mutant, Fate(fate), test, reason, self._plan(mutant).covered_by)

    def _survived_these_tests(self, mutant: Mutant) -> bool:
        """Then it is likely to again, and the early rounds would be wasted."""
        return self._memory.was_given(mutant.id, self._given(Result(mutant, Fate.SURVIVED)))

    def _known(self, mutant: Mutant) -> Result | None:
        if not (last := self._last(mutant)).covered_by:
            return Result(mutant, Fate.SURVIVED)
        holds = self._rounds.has(last.test) and self._memory.recall(mutant.id, self._given(last))
        return last if holds else None

    def _given(self, result: Result) -> str:
        """Any change to the tests may kill a survivor."""
        enough = sorted(self._plan(result.mutant).enough)  # Cases from a set come in any order.
        return digest(self._suite, enough) if result.survived else self._imported

    def _kept(self, result: Result, run: Run) -> Result:
        test, plan = self._rounds.named(result.test), self._plan(result.mutant)
        result = result._replace(test=test, covered_by=plan.covered_by)
        used = {*run.used, (file_of(test), whole(test).rpartition("::")[2])}
        self._memory.keep(result.mutant.id, self._given(result), result[1:4], used)
        return result
