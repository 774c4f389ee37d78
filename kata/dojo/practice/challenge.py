"""The mutant as third player: a mistake in the newest lines that the tests would miss."""

from collections.abc import Callable, Iterable
from itertools import tee
from typing import NamedTuple

from kata.dojo.core.options import Runs
from kata.dojo.core.tree import Tree
from kata.dojo.mutation.result import Result
from kata.dojo.practice.events import Mistake, MutantWaits, News, NoSurvivor
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.loop import move
from kata.dojo.practice.people import turns
from kata.dojo.practice.review import rivals
from kata.dojo.practice.situation import Commit, Outcome, Situation
from kata.dojo.practice.state import Challenge


class Mutants(NamedTuple):
    """Those of the newest lines. Judging is slow, so a result comes only when it is asked for."""

    sources: Tree
    total: int
    results: Iterable[Result]


def challenge(situation: Situation, run: Runs, mutate: Callable[[], Mutants]) -> Outcome:
    """No bug that could be known about is to be pinned."""
    verdict = run(situation.work)
    if not verdict.green:
        return Outcome([verdict, News.MUTANT_NEEDS_GREEN], yes=False)
    has_a_judge = rivals.has_code_of_its_own(situation)
    if has_a_judge and (mistake := Mistake(*rivals.mistake(situation, run))).example:
        return Outcome([News.MEND_IT_FIRST, mistake], yes=False)
    sources, total, results = mutate()
    survivors, every = tee(each.mutant for each in results if each.survived)
    fair = (m for m in survivors if not (has_a_judge and rivals.is_mended_by(m, situation, run)))
    if not (survivor := next(fair, None)):
        return Outcome([News.MUTANT_WOULD_MEND if any(every) else NoSurvivor(total)])
    posed = Challenge(survivor.path, survivor.line, *survivor.context(sources))
    commit = None if situation.is_checked else move(situation, verdict, run).commit
    if posed != situation.state.challenge:
        entry = Entry("challenge", f"a mutant in {survivor.function}")
        state = turns.after_red(situation.state._replace(challenge=posed), situation.now)
        commit = Commit(commit.entry if commit else entry, state)
    return Outcome([MutantWaits(posed)], commit)
