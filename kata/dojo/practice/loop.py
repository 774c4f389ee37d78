"""The practice loop: run the tests, name the move, pass the turn, and commit.

Every command has the shape of `check`. It is given a situation and `run`, the one effect that it
may have, and it returns an outcome. The shell reads the first and applies the last.
"""

from collections.abc import Iterator
from typing import NamedTuple

from kata.dojo.core.colour import name_move
from kata.dojo.core.moves import NOTE, WIP, Kind, Naming, Slip
from kata.dojo.core.options import Runs
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run
from kata.dojo.practice import mutant
from kata.dojo.practice.acceptance import examples
from kata.dojo.practice.events import Committed, Event, News, TimeToTidy
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.partner.recording import refactorings_ahead
from kata.dojo.practice.people import turns
from kata.dojo.practice.review.asides import with_new_impurities
from kata.dojo.practice.rules import breaches
from kata.dojo.practice.situation import Commit, Outcome, Situation
from kata.dojo.practice.state import Role


class Words(NamedTuple):
    """What the user has to say about a move, for `kata record` to use."""

    message: str = ""  # A heading, then the dialogue.
    step: str = ""  # This move starts a step with this title.
    intro: str = ""


NO_WORDS = Words()


def check(situation: Situation, run: Runs, words: Words = NO_WORDS) -> Outcome:
    verdict = run(situation.work)
    if situation.is_mid_merge:
        outcome = Outcome([News.MID_MERGE])
    elif situation.is_checked:
        outcome = Outcome([News.NOTHING_TO_COMMIT, *mutant.waiting(situation)])
    elif situation.state.tcr and _faults_the_code(situation, verdict, run):
        outcome = _reverted(situation, run)
    else:
        outcome = move(situation, verdict, run, words)
    events = [
        verdict,
        *outcome.events,
        *_asides(situation, run),
        *_way_on(situation, verdict, outcome),
    ]
    return with_new_impurities(outcome._replace(events=events, yes=verdict.green), situation, run)


def move(situation: Situation, verdict: Run, run: Runs, words: Words = NO_WORDS) -> Outcome:
    """The work as one move: its name, the turn after it, and what became of a waiting mutant."""
    naming = name_move(situation.change(verdict), run)
    commit = _commit(situation, naming, verdict, words)._replace(is_a_check=True)
    state, news = (
        mutant.tried(situation, commit.state, run) if verdict.green else (commit.state, [])
    )
    return Outcome([Committed(commit.entry), *naming.remarks, *news], commit._replace(state=state))


def _commit(situation: Situation, naming: Naming, verdict: Run, words: Words = NO_WORDS) -> Commit:
    heading, _, body = words.message.strip().partition("\n")
    entry = Entry(naming.kind, heading.removeprefix(f"{naming.kind}: ") or naming.heading, body)
    entry = entry.judged(verdict) if naming.kind == WIP else entry.settled(verdict, naming.parked)
    broken = len(
        breaches(situation.state.rules, situation.footing.tree, situation.work, situation.project)
    )
    entry = entry.stating(
        Step=words.step, Intro=words.intro, Breaches=naming.kind != WIP and broken
    )
    state = situation.state
    return Commit(entry, turns.after_red(state, situation.now) if naming.passes_the_turn else state)


def including_the_work(entry: Entry, situation: Situation, verdict: Run, run: Runs) -> Entry:
    """A command makes one commit. If that takes in a move that was never checked, it says so."""
    if situation.is_checked:
        return entry
    naming = name_move(situation.change(verdict), run)
    if naming.kind not in list(Kind):
        return entry
    return entry.stating(Includes=f"{naming.kind}: {naming.heading}", By=situation.author.name)


def _old_code(situation: Situation) -> Tree:
    return situation.project.with_code(situation.work, situation.footing.tree)


def _faults_the_code(situation: Situation, verdict: Run, run: Runs) -> bool:
    """Does the new code spoil what would work without it, or fail the test that asked for it?"""
    change = situation.change(verdict)
    if verdict.is_passing or not change.code or change.blames_a_test():
        return False
    without = situation.change(run(_old_code(situation)), _old_code(situation))
    if without.run.is_passing or (without.run.is_complete and {*verdict.red} - {*without.run.red}):
        return True
    naming = name_move(without, run)
    is_new_red = naming.kind == Kind.RED and Slip.BROKE not in dict(naming.remarks)
    is_old_red = set(without.run.red) <= {*situation.footing.red, *without.awaited()}
    return without.run.asks_for_code and (is_new_red or is_old_red)


def _reverted(situation: Situation, run: Runs) -> Outcome:
    """Test && commit || revert. A new test that the old code fails is still a red move."""
    tree = _old_code(situation)
    naming = name_move(situation.change(verdict := run(tree), tree), run)
    if naming.kind in (WIP, NOTE):
        naming = naming._replace(kind="revert", heading=run(situation.work).summary)
    commit = _commit(situation._replace(work=tree), naming, verdict)
    return Outcome([News.REVERTED], commit._replace(tree=tree))


def _asides(situation: Situation, run: Runs) -> Iterator[Event]:
    """What is worth a word, and changes no verdict."""
    yield from situation.left_out
    yield from breaches(situation.state.rules, situation.origin, situation.work, situation.project)
    if card := situation.card:
        yield examples(card, situation.work, run)


def _way_on(situation: Situation, verdict: Run, outcome: Outcome) -> Iterator[Event]:
    role = situation.state.role
    is_a_green = outcome.commit and outcome.commit.entry.kind == Kind.GREEN
    if role is Role.NAVIGATOR and verdict.asks_for_code:
        yield News.NEXT_BRINGS_CODE
    if is_a_green and role is Role.DRIVER and not isinstance(situation.recorded, str):
        yield from map(TimeToTidy, refactorings_ahead(situation.kata, situation.position)[:1])
    if is_a_green and (role is Role.DRIVER or situation.state.hidden):
        yield News.NEXT_GOES_ON
