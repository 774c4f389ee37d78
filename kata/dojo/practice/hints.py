"""`hint`: one more each time, the gentlest first, about what is failing now."""

import re
from typing import NamedTuple

from kata.dojo.core.checks import is_touched, written_tests
from kata.dojo.core.finding import FOUND_BY_REVIEW
from kata.dojo.core.moves import Kind
from kata.dojo.core.options import Options, Runs
from kata.dojo.core.testid import TestId, file_of, without_case
from kata.dojo.core.tree import as_sources
from kata.dojo.core.verdict import Run
from kata.dojo.practice import recording
from kata.dojo.practice.check import located
from kata.dojo.practice.events import (
    Event,
    Hint,
    MutantHint,
    MutantWaits,
    News,
    OwnFailure,
    StillParked,
)
from kata.dojo.practice.navigator import known_names
from kata.dojo.practice.recording import kind_at, tests_at
from kata.dojo.practice.situation import NO_NOTES, Notes, Outcome, Situation
from kata.dojo.practice.state import Challenge, Role
from kata.dojo.steps.formats import Card
from kata.dojo.steps.markdown import prose, sections
from kata.dojo.steps.model import Kata, Move


class Hints(NamedTuple):
    texts: list[str]
    test: TestId = ""  # The failing one that they are about.
    otherwise: Event = News.NO_HINT


def hint(situation: Situation, run: Runs) -> Outcome:
    state, notes, verdict = situation.state, situation.notes, run(situation.work)
    if state.challenge and verdict.green:
        return _for_mutant(state.challenge, situation, run)
    texts, test, otherwise = _hints(situation, verdict)
    if not texts:
        return Outcome([otherwise])
    subject = " ".join([state.step, state.move, state.feature, test])
    given = _given(notes, subject)
    if given >= len(texts):
        return Outcome([Hint(texts[-1], len(texts), len(texts), test, is_repeat=True)])
    return Outcome(
        [Hint(texts[given], given + 1, len(texts), test)], notes=_counted(notes, subject)
    )


def _given(notes: Notes, subject: str) -> int:
    return notes.get("hints_given", 0) if notes.get("hints_for") == subject else 0


def _counted(notes: Notes, subject: str) -> Notes:
    """With one more hint on this subject."""
    return {
        "hints_for": subject,
        "hints_given": _given(notes, subject) + 1,
        "hints_unreported": notes.get("hints_unreported", 0) + 1,
    }


def _hints(situation: Situation, verdict: Run) -> Hints:
    if card := situation.card:
        return Hints(_for_card(card))
    if situation.state.role is Role.NAVIGATOR:
        return Hints(_for_navigator(situation.kata, situation.position))
    if situation.state.role is not Role.DRIVER:
        return Hints([])
    kata, at = situation.kata, situation.position
    if unanswered := [*verdict.red, *situation.change(verdict).parked()]:
        return _towards_green(kata, at, without_case(unanswered[0]), is_parked=not verdict.red)
    if not verdict.is_passing:
        return _towards_green(kata, at, "", is_parked=False)
    stopped_at = recording.open_refactorings(kata, at, situation.work)
    tidying = stopped_at or recording.refactorings_ahead(kata, at)
    return Hints([text for move in tidying for text in _hints_of(move)], "", News.NO_TEST_WAITS)


def _towards_green(kata: Kata, at: int, test: TestId, is_parked: bool) -> Hints:
    """A file that does not load, or a run that hangs, is taken for the last test's doing."""
    recorded, path = tests_at(kata, at), file_of(test)
    if f"/test_{FOUND_BY_REVIEW}" in path and not is_parked:
        return Hints([], otherwise=News.FROM_A_REVIEW)
    if path and (path not in recorded or (test != path and test not in written_tests(recorded))):
        return Hints([], otherwise=StillParked(test) if is_parked else OwnFailure(path))
    asked_at = _asked_at(kata, at, test) if test != path else at
    if asked_at < 0:
        return Hints([])
    moves = kata.moves[asked_at : recording.answer_to(kata, asked_at) + 1]
    return Hints([text for move in moves for text in _hints_of(move)], test)


def _asked_at(kata: Kata, at: int, test: TestId) -> int:
    """The latest red or pin that added this test or changed it."""
    asking = (each for each in range(at, -1, -1) if kind_at(kata, each) in (Kind.RED, Kind.PIN))
    return next(
        (n for n in asking if is_touched(test, kata.moves[n].before, kata.moves[n].tree)), at
    )


def _hints_of(move: Move) -> list[str]:
    match move.kind:
        case Kind.REFACTOR | Kind.PARK:
            first, *more = move.hints or [""]
            return [f"{move.kind.title()}: {move.heading}. {first}".strip(), *more]
        case Kind.GREEN:
            return move.hints or [f"The recording's answer: {move.heading}."]
        case Kind.PIN:
            return move.hints or [f"The rule that it holds down: {move.heading}.\n{move.dialogue}"]
    return move.hints


def _for_navigator(kata: Kata, at: int) -> list[str]:
    """Which test to write next, and in which terms."""
    red = recording.next_of(Kind.RED, kata, at)
    if red <= at or kind_at(kata, red) is not Kind.RED:
        return []
    names = ", ".join(f"`{name}`" for name in known_names(kata))
    opening = f"The recording's next test: {kata.moves[red].heading}.\n\nThe partner knows {names}."
    return list(filter(None, [opening, kata.moves[red].dialogue]))


def _for_card(card: Card) -> list[str]:
    """The card's list of tests to write."""
    lists = (s for s in sections(card.name, card.text) if s.heading == "## Tests to write")
    items = (
        item for each in lists for item in re.split(r"(?m)^(?:[-*]|\d+\.) ", prose(each.lines))[1:]
    )
    return [f"A test to write: {' '.join(item.split())}" for item in items]


def _for_mutant(challenge: Challenge, situation: Situation, run: Runs) -> Outcome:
    """First how to think of it, and then the very test."""
    from kata.dojo.search.mutants import collect_seeds, killing_test  # Most commands never need it.

    tree, notes, subject = as_sources(situation.work), situation.notes, repr(challenge)
    if not (mutant := located(challenge, tree.get(challenge.path, ""))):
        return Outcome([News.MUTANT_GONE])
    given, finding = _given(notes, subject), None
    if given:
        finding = killing_test(
            run, collect_seeds(run, tree, Options(situation.project), [mutant]), mutant
        )
    counts = _counted(notes, subject) if given < 2 else NO_NOTES
    return Outcome([MutantWaits(challenge), MutantHint(finding)], notes=counts)
