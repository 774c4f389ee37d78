"""`hint`: one more each time, the gentlest first, about what is failing now."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from kata.dojo.core.finding import FOUND_BY_REVIEW
from kata.dojo.core.moves import ADDS_A_TEST, Kind
from kata.dojo.core.runner import Options, Runs
from kata.dojo.core.testid import TestId, file_of, without_case
from kata.dojo.core.text import some
from kata.dojo.core.tree import as_sources
from kata.dojo.core.verdict import Run
from kata.dojo.core.written_tests import is_touched, written_tests
from kata.dojo.lessons.judging import Ruling
from kata.dojo.practice import positions, progress, solo
from kata.dojo.practice.check import located
from kata.dojo.practice.events import (
    Aims,
    Event,
    Hint,
    Judged,
    MutantHint,
    MutantWaits,
    News,
    OwnFailure,
    StillParked,
)
from kata.dojo.practice.navigator import known_names
from kata.dojo.practice.positions import kind_at, tests_at
from kata.dojo.practice.situation import NO_NOTES, Notes, Outcome, Situation
from kata.dojo.practice.state import Challenge, Role
from kata.dojo.steps.diffs import diff
from kata.dojo.steps.formats import Card
from kata.dojo.steps.markdown import fenced, prose, sections
from kata.dojo.steps.model import Kata, Move, for_learners


class Hints(NamedTuple):
    texts: list[str]
    test: TestId = ""  # The failing one that they are about.
    otherwise: Event = News.NO_HINT
    aim: str = ""  # Or else the aim that they are about.


def hint(situation: Situation, run: Runs) -> Outcome:
    state, notes, verdict = situation.state, situation.notes, run(situation.work)
    if state.challenge and verdict.green:
        return _for_mutant(state.challenge, situation, run)
    texts, test, otherwise, aim = _hints(situation, verdict, run)
    if not texts:
        return Outcome([otherwise])
    subject = " ".join([state.step, state.move, state.feature, test or aim])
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


def _hints(situation: Situation, verdict: Run, run: Runs) -> Hints:
    if card := situation.card:
        return Hints(_for_card(card))
    if solo.asked_red(situation):
        return _for_a_test(solo.judged(situation, run))
    is_on_track = verdict.is_passing or situation.state.asked
    if is_on_track and (aims := progress.aims_of(situation, run)) and aims.checked:
        return _for_aims(aims)
    if situation.state.role is Role.NAVIGATOR:
        return Hints(_for_navigator(situation.kata, situation.position))
    if not situation.state.writes_the_code:
        return Hints([])
    kata, at = situation.kata, situation.position
    if positions.must_wait(kata, at):
        return Hints(
            [] if verdict.is_passing else _hints_of(kata.moves[at + 1]), "", News.NEXT_GOES_ON
        )
    if unanswered := [*verdict.red, *situation.change(verdict).parked()]:
        test = _test_to_explain(situation, unanswered)
        return _towards_green(kata, at, test, is_parked=not verdict.red)
    if not verdict.is_passing:
        return _towards_green(kata, at, "", is_parked=False)
    stopped_at = positions.open_refactorings(kata, at, situation.work)
    tidying = stopped_at or positions.refactorings_ahead(kata, at)
    is_the_end = positions.answer_to(kata, at) == len(kata.moves) - 1
    otherwise = News.NOTHING_LEFT if is_the_end else News.NO_TEST_WAITS
    return Hints([text for move in tidying for text in _hints_of(move)], "", otherwise)


def _test_to_explain(situation: Situation, unanswered: Sequence[TestId]) -> TestId:
    """A recorded test has hints. So has the learner's own test for this red: they are the same."""
    kata, at = situation.kata, situation.position
    tests, recorded = list(map(without_case, unanswered)), tests_at(kata, at)
    written = written_tests(recorded)
    if known := [test for test in tests if test in written or test in recorded]:
        return known[0]
    is_a_turn = situation.state.role is Role.SOLO and kind_at(kata, at) is Kind.RED
    was_asked_for = unanswered[0] in situation.checkpoint.red and not _is_from_a_review(tests[0])
    return "" if is_a_turn and was_asked_for else tests[0]


def _is_from_a_review(test: TestId) -> bool:
    return f"/test_{FOUND_BY_REVIEW}" in file_of(test)


def _for_a_test(found: Judged) -> Hints:
    """A test that has been written gets its judgement. The last hint is the recorded test."""
    if found.judgement.ruling not in (Ruling.MISSING, Ruling.GREEN):
        return Hints([], otherwise=found)
    move, names, file = found.asked
    imports = [f"from {each.module} import {each.name}" for each in names if each.module]
    name = "_".join(re.findall(r"[a-z0-9]+", move.heading.lower()))
    outline = fenced("python", [*imports, "", f"def test_{name}():", "    assert ... == ..."])
    opening = f"Put this in `{file}`. Fill in a call, and the answer that you want.\n\n{outline}"
    return Hints([opening, *move.hints, _as_recorded(move)], aim=move.label)


def _as_recorded(move: Move) -> str:
    before, after = map(for_learners, (move.before, move.tree))
    added = [line[1:] for line in diff(before, after) if re.match(r"\+(?!\+\+ ).", line)]
    return f"The recording adds this:\n\n{fenced('python', added)}"


def _for_aims(aims: Aims) -> Hints:
    """About the first that is not met: where it fails, and then the moves that lead to it."""
    if not (unmet := next((aim for aim in aims.checked if not aim.met), None)):
        return Hints([], otherwise=aims)
    move, where = unmet.move, some(list(map(str, unmet.places)))
    opening = f"Not met yet: {unmet.text} See {where}." if where else f"Not met yet: {unmet.text}"
    stated = next(aim for aim in move.aims if aim.text == unmet.text)
    if stated.check == "kills":
        old, new, *_ = stated.arguments
        mutant = fenced("diff", [f"- {old}", f"+ {new}"])
        texts = [
            f"{opening} No test notices this:\n\n{mutant}",
            *_hints_of(move),
            _as_recorded(move),
        ]
        return Hints(texts, aim=unmet.text)
    earlier = reversed(aims.stop[: aims.stop.index(move)])
    route = [*reversed([*takewhile(lambda each: not each.aims, earlier)]), move]
    first, *rest = (text for each in route for text in _hints_of(each))
    return Hints([f"{opening}\n\n{first}", *rest], aim=unmet.text)


def _towards_green(kata: Kata, at: int, test: TestId, is_parked: bool) -> Hints:
    """A file that does not load, or a run that hangs, is taken for the last test's doing."""
    recorded, path = tests_at(kata, at), file_of(test)
    if _is_from_a_review(test) and not is_parked:
        return Hints([], otherwise=News.FROM_A_REVIEW)
    if path and (path not in recorded or (test != path and test not in written_tests(recorded))):
        return Hints([], otherwise=StillParked(test) if is_parked else OwnFailure(path))
    asked_at = _asked_at(kata, at, test) if test != path else at
    if asked_at < 0:
        return Hints([])
    moves = kata.moves[asked_at : positions.answer_to(kata, asked_at) + 1]
    return Hints([text for move in moves for text in _hints_of(move)], test)


def _asked_at(kata: Kata, at: int, test: TestId) -> int:
    """The latest red or pin that added this test or changed it."""
    asking = (each for each in range(at, -1, -1) if kind_at(kata, each) in ADDS_A_TEST)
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
    red = positions.next_of(Kind.RED, kata, at)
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
