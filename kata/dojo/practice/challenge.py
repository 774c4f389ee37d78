"""The mutant as third player: a mistake in the newest lines that the tests would miss."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from kata.dojo.core.runner import Runs
from kata.dojo.core.tree import Tree
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.mutation.report import Result
from kata.dojo.practice import review, turns
from kata.dojo.practice.check import move
from kata.dojo.practice.events import MutantWaits, News, NoSurvivor, Searched
from kata.dojo.practice.history import Entry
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
    has_a_judge = review.has_code_of_its_own(situation)
    findings = [review.find_mistake(situation, run)] if has_a_judge else []
    if findings and findings[0].example:
        return Outcome([News.MEND_IT_FIRST, Searched(*findings[0])], yes=False)

    def is_fair(mutant: Mutant) -> bool:
        """A mutant that corrects a mistake in the code must not be killed."""
        findings.append(review.mistake_mended_by(mutant, situation, run))
        return not findings[-1].example

    sources, total, results = mutate()
    survivor, has_any_survived = None, False
    for result in (each for each in results if each.survived):
        has_any_survived = True
        if not has_a_judge or is_fair(result.mutant):
            survivor = result.mutant
            break
    unfinished = [Searched(*each) for each in findings if each.failure][:1]
    if not survivor:
        return Outcome(
            [*unfinished, News.MUTANT_WOULD_MEND if has_any_survived else NoSurvivor(total)]
        )
    posed = Challenge(survivor.path, survivor.line, *survivor.context(sources))
    commit = None if situation.is_checked else move(situation, verdict, run).commit
    if posed != situation.state.challenge:
        entry = Entry("challenge", f"a mutant in {survivor.function}")
        state = turns.after_red(situation.state._replace(challenge=posed), situation.now)
        commit = Commit(commit.entry if commit else entry, state)
    return Outcome([*unfinished, MutantWaits(posed)], commit)
