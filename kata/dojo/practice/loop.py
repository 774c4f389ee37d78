"""The practice loop: run the tests, name the move, pass the turn, and commit.

Every command has the shape of `check`. It is given a situation and `run`, the one effect that it
may have, and it returns an outcome. The shell reads the first and applies the last.
"""

from collections.abc import Iterator
from typing import NamedTuple

from kata.dojo.core.colour import name_move
from kata.dojo.core.moves import NOTE, WIP, Kind, Naming
from kata.dojo.core.options import Runs
from kata.dojo.core.verdict import Run
from kata.dojo.practice import mutant, tcr
from kata.dojo.practice.acceptance import examples
from kata.dojo.practice.events import Committed, Event, News, TimeToTidy
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.partner.recording import refactorings_ahead
from kata.dojo.practice.people import turns
from kata.dojo.practice.review import with_new_impurities
from kata.dojo.practice.situation import Commit, Outcome, Situation
from kata.dojo.practice.state import Role, State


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
    elif situation.state.tcr and tcr.faults_the_code(situation, verdict, run):
        outcome = _reverted(situation, run)
    else:
        outcome = move(situation, verdict, run, words)
    asides = [*_asides(situation, run), *_way_on(situation, verdict, outcome)]
    outcome = outcome._replace(events=[verdict, *outcome.events, *asides], yes=verdict.green)
    return with_new_impurities(outcome, situation, run)


def move(situation: Situation, verdict: Run, run: Runs, words: Words = NO_WORDS) -> Outcome:
    """The work as one move: its name, the turn after it, and what became of a waiting mutant."""
    naming = name_move(situation.change(verdict), run)
    entry = _entry(situation, naming, verdict, words)
    state, news = mutant.tried(situation, _after(naming, situation), run)
    commit = Commit(entry, state, is_a_check=True)
    return Outcome([Committed(entry), *naming.remarks, *news], commit)


def _entry(situation: Situation, naming: Naming, verdict: Run, words: Words = NO_WORDS) -> Entry:
    heading, _, body = words.message.strip().partition("\n")
    entry = Entry(naming.kind, heading.removeprefix(f"{naming.kind}: ") or naming.heading, body)
    entry = entry.stating(Step=words.step, Intro=words.intro)
    if naming.kind == WIP:
        return entry.judged(verdict)
    broken = situation.breaches(since=situation.checkpoint.tree)
    return entry.settled(verdict, naming.parked).stating(Breaches=len(broken))


def _after(naming: Naming, situation: Situation) -> State:
    state = situation.state
    return turns.after_red(state, situation.now) if naming.passes_the_turn else state


def _reverted(situation: Situation, run: Runs) -> Outcome:
    """Test && commit || revert. A new test that the old code fails is still a red move."""
    reverted = situation._replace(work=tcr.old_code(situation))
    naming = name_move(reverted.change(verdict := run(reverted.work)), run)
    if naming.kind in (WIP, NOTE):
        naming = naming._replace(kind="revert", heading=run(situation.work).summary)
    commit = Commit(_entry(reverted, naming, verdict), _after(naming, situation), reverted.work)
    return Outcome([News.REVERTED], commit)


def _asides(situation: Situation, run: Runs) -> Iterator[Event]:
    """What is worth a word, and changes no verdict."""
    yield from situation.left_out
    yield from situation.breaches(since=situation.origin)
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
