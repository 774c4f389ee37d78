"""`check`: run the tests, name the move, pass the turn, and commit.

Most commands have the shape of `check`. It is given a situation and `run`, the one effect that it
may have, and it returns an outcome. A `Session` reads the first and applies the last.
"""

from collections.abc import Iterator
from typing import NamedTuple

from kata.dojo.core.moves import NOTE, WIP, Concern, Kind, Naming, name_move
from kata.dojo.core.runner import Runs
from kata.dojo.core.tree import Tree, as_sources
from kata.dojo.core.verdict import Run
from kata.dojo.lessons.judging import Ruling
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.practice import progress, solo, turns
from kata.dojo.practice.events import (
    Committed,
    Event,
    Examples,
    MutantWaits,
    News,
    TimeToTidy,
)
from kata.dojo.practice.history import Entry
from kata.dojo.practice.positions import refactorings_ahead
from kata.dojo.practice.review import with_new_impurities
from kata.dojo.practice.situation import Commit, Outcome, Situation
from kata.dojo.practice.state import Challenge, Role, State
from kata.dojo.steps.formats import Card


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
        outcome = Outcome([News.NOTHING_TO_COMMIT, *waiting_mutant(situation)])
    elif situation.state.tcr and _is_the_codes_fault(situation, verdict, run):
        outcome = _reverted(situation, run)
    else:
        outcome = move(situation, verdict, run, words)
    remarks = [*_remarks(situation, run), *_what_next(situation, verdict, outcome, run)]
    outcome = outcome._replace(events=[verdict, *outcome.events, *remarks], yes=verdict.green)
    return with_new_impurities(outcome, situation, run)


def move(situation: Situation, verdict: Run, run: Runs, words: Words = NO_WORDS) -> Outcome:
    """The work as one move: its name, the turn after it, and what became of a waiting mutant."""
    naming = name_move(situation.change(verdict), run)
    entry = _entry(situation, naming, verdict, words)
    state, news = _try_the_mutant(situation, _after(naming, situation), run)
    commit = Commit(entry, state, is_a_check=True)
    return Outcome([Committed(entry), *naming.remarks, *news], commit)


def _entry(situation: Situation, naming: Naming, verdict: Run, words: Words = NO_WORDS) -> Entry:
    heading, _, body = words.message.strip().partition("\n")
    entry = Entry(naming.kind, heading.removeprefix(f"{naming.kind}: ") or naming.heading, body)
    entry = entry.stating(Step=words.step, Intro=words.intro)
    if naming.kind == WIP:
        return entry.judged(verdict)
    return entry.settled(verdict, naming.parked)


def _after(naming: Naming, situation: Situation) -> State:
    state = situation.state
    return turns.after_red(state, situation.now) if naming.passes_the_turn else state


def _reverted(situation: Situation, run: Runs) -> Outcome:
    """Test && commit || revert. A new test that the old code fails is still a red move."""
    reverted = situation._replace(work=_with_old_code(situation))
    naming = name_move(reverted.change(verdict := run(reverted.work)), run)
    if naming.kind in (WIP, NOTE):
        naming = naming._replace(kind="revert", heading=run(situation.work).summary)
    commit = Commit(_entry(reverted, naming, verdict), _after(naming, situation), reverted.work)
    return Outcome([News.REVERTED], commit)


def _remarks(situation: Situation, run: Runs) -> Iterator[Event]:
    """What is worth a word, and changes no verdict."""
    yield from situation.left_out
    yield from situation.breaches
    if card := situation.card:
        yield examples(card, situation.work, run)


def _what_next(situation: Situation, verdict: Run, outcome: Outcome, run: Runs) -> Iterator[Event]:
    role = situation.state.role
    is_a_green = outcome.commit and outcome.commit.entry.kind == Kind.GREEN
    if role is Role.NAVIGATOR and not situation.state.asked and verdict.asks_for_code:
        yield News.NEXT_BRINGS_CODE
    if solo.asked_red(situation):
        yield (found := solo.judged(situation, run))
        if found.judgement.ruling is Ruling.STRONG:
            yield News.NEXT_LANDS_THE_TEST
        return
    if verdict.is_passing and (aims := progress.aims_of(situation, run)) and aims.checked:
        yield aims
        return
    if is_a_green and situation.state.writes_the_code and situation.has_kata:
        yield from map(TimeToTidy, refactorings_ahead(situation.kata, situation.position)[:1])
    if is_a_green and (situation.state.writes_the_code or situation.state.hidden):
        yield News.NEXT_GOES_ON


# Test && commit || revert. Code is taken back only for a fault of its own.


def _with_old_code(situation: Situation) -> Tree:
    """The work, with its code as it was at the last red or green."""
    return situation.project.with_code(situation.work, situation.checkpoint.tree)


def _is_the_codes_fault(situation: Situation, verdict: Run, run: Runs) -> bool:
    """Does the new code spoil what would work without it, or fail the test that asked for it?"""
    change = situation.change(verdict)
    if verdict.is_passing or not change.code or change.blames_a_test():
        return False
    without = situation.change(run(tree := _with_old_code(situation)), tree)
    if without.run.is_passing or (without.run.is_complete and {*verdict.red} - {*without.run.red}):
        return True
    naming = name_move(without, run)
    is_new_red = naming.kind == Kind.RED and Concern.BROKE not in dict(naming.remarks)
    is_old_red = set(without.run.red) <= {*situation.checkpoint.red, *without.awaited()}
    return without.run.asks_for_code and (is_new_red or is_old_red)


# A challenge that waits for its test: the mutant that practice.toml holds


def waiting_mutant(situation: Situation) -> list[Event]:
    """Whoever must kill it is shown it."""
    challenge = situation.state.challenge
    return [MutantWaits(challenge)] if challenge else []


def _try_the_mutant(situation: Situation, state: State, run: Runs) -> tuple[State, list[Event]]:
    """On green: has a test killed it yet?"""
    if not ((challenge := state.challenge) and run(situation.work).green):
        return state, []
    sources = as_sources(situation.work)
    mutant = located(challenge, sources.get(challenge.path, ""))
    if mutant and run({**situation.work, mutant.path: mutant.text(sources)}).green:
        return state, [MutantWaits(challenge)]
    return state._replace(challenge=None), [News.MUTANT_DEAD if mutant else News.MUTANT_GONE]


def located(challenge: Challenge, source: str) -> Mutant | None:
    r"""At the place nearest to where it was found.

    >>> located(Challenge("a.py", 3, "x = 1", "x = 2"), "x = 1\ny = 0\n\nx = 1\n").line
    4
    """
    lines, old = source.split("\n"), challenge.old.split("\n")
    places = [at for at in range(len(lines)) if lines[at : at + len(old)] == old]
    if not places:
        return None
    at = min(places, key=lambda place: abs(place + 1 - challenge.line))
    start = sum(len(line) + 1 for line in lines[:at])
    return Mutant(challenge.path, "the mutant", "", at + 1, 1, start, challenge.old, challenge.new)


# How far the work is from solving its feature card


def examples(card: Card, work: Tree, run: Runs) -> Examples:
    """Pytest counts them. While they cannot be loaded, each function counts as one."""
    trial = run(card.trial(work))
    passed, failed, skipped = (
        sum(test.startswith(card.test_path) for test in tests)
        for tests in (trial.passed, trial.failed, trial.skipped)
    )
    ran = passed + failed + skipped
    return Examples(passed, ran if trial.is_complete else max(ran, len(card.examples)), trial)
