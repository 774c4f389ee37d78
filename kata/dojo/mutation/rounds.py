"""The runs that a mutant is put through, with their tests and their limits.

It meets the test that killed it last time, then its likeliest killers, then all that could tell.
"""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, takewhile

from toolz import groupby, unique

from kata.dojo.core.options import Options, Shot
from kata.dojo.core.verdict import ANYTHING, Footprint, Run
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.mutation.outline import swap
from kata.dojo.mutation.reach import IMPORTS, Plan, Tests, file_of, whole
from kata.dojo.mutation.subject import Subject

BRIEF = 0.05  # Seconds of processor time.


class Rounds:
    def __init__(self, subject: Subject, green: Sequence[Footprint]) -> None:
        self._tree = subject.tree
        self._cases = groupby(whole, (each.test for each in green[1:]))
        self._plain = self._cases.keys() - {whole(each.test) for each in green if not each.plain}
        slowest_last = sorted(green, key=lambda each: each.effort)
        self._efforts = {whole(each.test): each.effort for each in slowest_last}
        self._light = {
            each.test: each.effort
            for each in green
            if each.plain and not each.shared and all(name for _, name in each.used)
        }
        self._needs = cache(self._needs_of)
        starts_programs = any(ANYTHING in each.used for each in green)
        self._usual = subject.options._replace(
            seconds=5 * sum(each.seconds for each in green) + 1,
            megabytes=max(4096 if starts_programs else 256, 2 * green[-1].megabytes),
            loading=2 * self._efforts[IMPORTS],
            wired=True,
        )

    def shot(self, mutant: Mutant, plan: Plan, killer: str) -> Shot:
        """Its first few tests, if they are quick and touch no file."""
        tests = tuple(filter(self._light.__contains__, (*self._if_there(killer), plan.likely)[0]))
        efforts = accumulate(self._light[test] for test in tests)
        count = len(list(takewhile(lambda effort: effort < BRIEF, efforts)))
        return Shot(swap(mutant, self._tree), tests[:count])

    def volley(self, shots: Sequence[Shot]) -> Options:
        """No verdict comes of its limit, so that can be short."""
        road = self._usual._replace(base=self._tree, volley=shots)
        return self._asking(shots[0].tests, road)._replace(effort=BRIEF)

    def alone(self, shot: Shot) -> Options:
        return self._asking(shot.tests, self._usual._replace(base=self._tree, swap=shot.swap))

    def short_cut(self, mutant: Mutant, plan: Plan, killer: str) -> list[Options]:
        """Its function is swapped into a process that has collected the tests."""
        road = self._usual._replace(base=self._tree, swap=swap(mutant, self._tree))
        rounds = *self._if_there(killer), *unique([plan.likely, plan.enough])
        return [self._asking(tests, road) for tests in rounds]

    def whole_road(self, plan: Plan, killer: str) -> list[Options]:
        """It is imported afresh, and the whole suite has the last word."""
        rounds = *map(self._plain_first, [*self._if_there(killer), plan.likely]), ()
        return [self._asking(tests, self._usual) for tests in rounds]

    def last_resort(self) -> list[Options]:
        """For tests that our quick ways upset: the suite just as a plain pytest runs it."""
        return [self._asking((), self._usual)._replace(plain=(), wired=False)]

    def has(self, killer: str) -> bool:
        return whole(killer) in self._cases or "::" not in killer

    def named(self, test: str) -> str:
        """A case that was called without being collected has only a number."""
        cases, number = self._cases.get(whole(test)), test.removeprefix(f"{whole(test)}[#")[:-1]
        if cases and number.isdecimal() and test not in cases:
            return cases[min(int(number), len(cases) - 1)]
        return test

    def _if_there(self, test: str) -> list[Tests]:
        return [(test,)] if test in self._cases.get(whole(test), ()) else []

    def _plain_first(self, tests: Tests) -> Tests:
        """The others must be collected, which is slow."""
        return tuple(sorted(unique(map(whole, tests)), key=lambda test: test not in self._plain))

    def _asking(self, tests: Tests, road: Options) -> Options:
        plain, effort = self._needs(tests)
        return road._replace(only=tests, plain=plain, effort=effort)

    def _needs_of(self, tests: Tests) -> tuple[list[str], float]:
        """Processor time catches a loop, however busy the machine is. The clock catches a wait."""
        names = set(map(whole, tests)) or set(self._cases)
        return sorted(names & self._plain), 10 * max(self._efforts[name] for name in names) + 0.25


def patient(options: Options) -> Options:
    return options._replace(seconds=2 * (options.seconds or 0) + 3)


def control(run: Run, options: Options) -> Options:
    """The same tests without the mutant, as far as the one that failed or did not load."""
    failed = (*run.red, run.where)[0]
    before = takewhile(
        lambda test: {test, file_of(test)}.isdisjoint([failed, whole(failed)]), options.only
    )
    return patient(options)._replace(only=options.only[: len(list(before)) + 1], swap=None)
