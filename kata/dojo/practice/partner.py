"""`next`, `skip` and `compare`: the moves of a recorded partner."""

from collections.abc import Iterator, Sequence
from itertools import count, groupby
from typing import NamedTuple

from kata.dojo.core.checks import (
    imported_names,
    written_tests,
)
from kata.dojo.core.errors import AnswerIsNo, UsageError
from kata.dojo.core.moves import NOTE, Kind
from kata.dojo.core.options import Runs
from kata.dojo.core.testid import file_of, without_case
from kata.dojo.core.tree import Tree, as_source, under
from kata.dojo.core.verdict import Run
from kata.dojo.practice import recording, turns
from kata.dojo.practice.comparing import comparison
from kata.dojo.practice.events import (
    Diff,
    Event,
    KataEnds,
    NewNames,
    News,
    OwnFailure,
    PartEnds,
    PassedAtOnce,
    RecordedAnswer,
    RecordedTest,
    Refactoring,
    SetAside,
    StepOpens,
    StillParked,
    TestsTidied,
)
from kata.dojo.practice.history import Entry
from kata.dojo.practice.navigator import answer
from kata.dojo.practice.recording import (
    kind_at,
    placed,
    recorded_paths,
    step_of,
    take_code,
    tests_at,
)
from kata.dojo.practice.reveal import reveal
from kata.dojo.practice.review import before_the_end
from kata.dojo.practice.situation import Commit, Outcome, Situation, including_the_work
from kata.dojo.practice.state import Role
from kata.dojo.steps.model import Kata, Move, Step


def next_move(situation: Situation, run: Runs) -> Outcome:
    if situation.state.role is Role.REVEAL:
        return reveal(situation, run)
    _needs_a_recording(situation)
    if situation.state.role is Role.NAVIGATOR:
        return answer(situation, run)
    return before_the_end(next_test(situation, run), situation, run)


def skip(situation: Situation, run: Runs) -> Outcome:
    _needs_a_recording(situation)
    return _skip(situation, run)


def compare(situation: Situation, _: Runs) -> Outcome:
    _needs_a_recording(situation)
    kata = situation.kata
    at = recording.answer_to(kata, situation.position)
    return Outcome([comparison(kata, at, situation.work)])


def _needs_a_recording(situation: Situation) -> None:
    if not situation.state.has_a_recording:
        raise UsageError("there is no recorded answer here. Write a test, then run `kata check`.")


# The recording's files, put into a learner's tree


class Landing(NamedTuple):
    tree: Tree
    news: list[Event]


def land_tests(situation: Situation, at: int, to: int) -> Landing:
    """The recorded tests as of `to`, on the learner's own code. One that they edited goes aside."""
    kata, work = situation.kata, situation.work
    before, after = tests_at(kata, at), tests_at(kata, to)
    # The recording may have been revised since its tests last landed here.
    given = {
        (path, as_source(situation.landed.get(path, ""))) for path in before
    } | _recorded_files(kata)
    replaced = sorted({*before, *after} & work.keys())
    aside = {p: _free_place(work, p) for p in replaced if (p, as_source(work[p])) not in given}
    kept = {path: text for path, text in work.items() if path not in before}
    tree = {**kept, **after, **{place: work[path] for path, place in aside.items()}}
    names = [name for name in imported_names(after) if name not in imported_names(before)]
    news: list[Event] = [SetAside(path, place) for path, place in aside.items()]
    return Landing(tree, [*news, NewNames(names)] if names else news)


def _recorded_files(kata: Kata) -> set[tuple[str, str]]:
    """Every path that the recording has, with every text that it has there."""
    return set(kata.start.items()).union(*(move.tree.items() for move in kata.moves))


def _free_place(work: Tree, path: str) -> str:
    places = (f"aside/{number}/{path.removeprefix('tests/')}" for number in count(1))
    return next(place for place in places if place not in work)


# The user drives: the partner's tests land on their code, or they take its answer

ASKING = (Kind.RED, Kind.PIN)  # The moves that bring a test.


def next_test(situation: Situation, run: Runs) -> Outcome:
    """Go on through the recording, to a test that this code fails or to a place to stop."""
    kata, at, present = situation.kata, situation.position, run(situation.work)
    if obstacles := _obstacles(situation, present):
        return Outcome([present, *obstacles], yes=False)
    if at == len(kata.moves) - 1:
        return Outcome([present, KataEnds(kata.about.name, situation.cards)])
    to, landing, verdict = _advance(situation, run, present)
    move = kata.moves[to]
    state = placed(situation.state, move)
    state = state if verdict.is_passing else turns.after_red(state, situation.now)
    entry = _entry(kata, at, to, verdict).settled(verdict)
    commit = Commit(including_the_work(entry, situation, present, run), state, landing.tree)
    story = _story(situation, at, to, verdict, run)
    return Outcome([*story, verdict, *landing.news, *_advice(situation, to, verdict)], commit)


def _obstacles(situation: Situation, present: Run) -> list[Event]:
    """`next` waits for green, and for a recorded test that is parked, unless it parks it too."""
    kata, at = situation.kata, situation.position
    recorded = {id for id, test in written_tests(tests_at(kata, at)).items() if test.is_plain}
    if not present.is_passing:
        return _own_failure(kata, present) or [News.GET_TO_GREEN]
    unanswered = map(without_case, [*situation.change(present).parked(), *present.skipped])
    parked = [test for test in unanswered if test in recorded]
    if parked and kind_at(kata, at + 1) is not Kind.PARK:
        return [StillParked(parked[0])]
    return [News.GET_TO_GREEN] if recorded and not present.green else []


def _advance(situation: Situation, run: Runs, present: Run) -> tuple[int, Landing, Run]:
    """Who has parked no test needs no room made for one."""
    kata, at = situation.kata, situation.position
    has_parked = bool(situation.change(present).parked())
    for to in range(at + 1, len(kata.moves)):
        is_needless = recording.is_under_a_park(kata, to) and not has_parked
        is_stop = to == len(kata.moves) - 1 or (_is_a_stop(kata, to) and not is_needless)
        if is_stop or _changes_tests(kata, to):
            landing = land_tests(situation, at, to)
            verdict = run(landing.tree)
            if is_stop or not verdict.is_passing:
                break
    return to, landing, verdict


def _changes_tests(kata: Kata, at: int) -> bool:
    return tests_at(kata, at) != tests_at(kata, at - 1)


def _is_a_stop(kata: Kata, at: int) -> bool:
    """After a part, or several refactorings in a row. With no red, after one, or a step's pins."""
    move, step = kata.moves[at], step_of(kata, kata.moves[at])
    is_last = move is step.moves[-1]
    if not is_last and kind_at(kata, at + 1) is Kind.REFACTOR:
        return False
    refactorings = len(recording.refactorings_to(kata, at))
    if is_last and kata.part_ended_by(step):
        return True
    if _has(Kind.RED, step):
        return refactorings > 1
    return refactorings > 0 or (is_last and move.kind is Kind.PIN)


def _has(kind: Kind, step: Step) -> bool:
    return any(move.kind is kind for move in step.moves)


def _entry(kata: Kata, at: int, to: int, verdict: Run) -> Entry:
    """The commit is named for what happened here, whatever the move was in the recording."""
    if not verdict.is_passing:
        return Entry(Kind.RED, kata.moves[to].heading, kata.moves[to].dialogue)
    if pins := _tests_between(kata, at, to):
        return Entry(Kind.PIN, pins[-1].heading, pins[-1].dialogue)
    return Entry(NOTE, step_of(kata, kata.moves[to]).title)


def _tests_between(kata: Kata, at: int, to: int, kinds: Sequence[Kind] = ASKING) -> list[Move]:
    """The moves of these kinds that change the learner's tests."""
    between = (each for each in range(at + 1, to + 1) if kind_at(kata, each) in kinds)
    return [kata.moves[each] for each in between if _changes_tests(kata, each)]


def _story(situation: Situation, at: int, to: int, verdict: Run, run: Runs) -> Iterator[Event]:
    """Words go with the place where it stops, and with a step that has no red."""
    kata, move = situation.kata, situation.kata.moves[to]
    passed = to if verdict.is_passing else to - 1
    for step, moves in groupby(range(at + 1, to + 1), lambda n: step_of(kata, kata.moves[n])):
        first, *_ = span = list(moves)
        is_told = step.tag == move.tag or not _has(Kind.RED, step)
        if is_told and kata.moves[first] is step.moves[0]:
            yield StepOpens(step, kata.part_opened_by(step))
        yield from _on_the_way(kata, step, first - 1, min(span[-1], passed))
    if not verdict.is_passing:
        as_recorded = _gists(verdict) == _gists(run(_as_recorded(situation, move)))
        yield from _shown(kata, move, as_recorded)
    if refactorings := recording.refactorings_to(kata, to):
        yield Refactoring(refactorings)


def _on_the_way(kata: Kata, step: Step, at: int, to: int) -> Iterator[Event]:
    """What passed is only named, unless it is what the step is about."""
    passing = _tests_between(kata, at, to)
    if not _has(Kind.RED, step):
        for pin in passing:
            yield from _shown(kata, pin, as_recorded=True)
    elif passing:
        yield PassedAtOnce([each.heading for each in passing])
    if tidied := _tests_between(kata, at, to, [Kind.REFACTOR]):
        yield TestsTidied(tidied)


def _as_recorded(situation: Situation, move: Move) -> dict[str, str]:
    """The work, with none of the learner's code or tests."""
    folders = situation.kata.about.folders
    around = {path: text for path, text in situation.work.items() if not path.startswith(folders)}
    return {**around, **recording.for_learners(under(move.tree, *folders))}


def _gists(run: Run) -> Sequence[tuple[str, str]]:
    return [(each.test, each.missing or each.gist) for each in run.failures]


def _shown(kata: Kata, move: Move, as_recorded: bool) -> Iterator[Event]:
    yield RecordedTest(move, as_recorded) if move.kind in ASKING else TestsTidied([move])
    sides = (under(tree, kata.about.tests) for tree in (move.before, move.tree))
    yield Diff(*map(recording.for_learners, sides))


def _advice(situation: Situation, to: int, verdict: Run) -> Iterator[Event]:
    kata, move = situation.kata, situation.kata.moves[to]
    step = step_of(kata, move)
    if not verdict.is_passing:
        yield News.MAKE_IT_PASS
    elif move is kata.moves[-1] and not recording.refactorings_to(kata, to):
        yield KataEnds(kata.about.name, situation.cards)
    elif move is step.moves[-1] and (part := kata.part_ended_by(step)):
        yield PartEnds(part)
    elif not recording.refactorings_to(kata, to):
        yield News.NEXT_GOES_ON


def _own_failure(kata: Kata, run: Run) -> list[Event]:
    files = (file_of(failure.test) for failure in run.failures)
    own = [file for file in files if file not in recorded_paths(kata)]
    return [OwnFailure(own[0])] if own else []


def _skip(situation: Situation, run: Runs) -> Outcome:
    """Take the recorded code: for this red, failing test or refactoring, or else the next green."""
    kata, at = situation.kata, situation.position
    passed_as_recorded = kind_at(kata, at) not in (Kind.RED, Kind.GREEN)
    is_waiting = passed_as_recorded and _fails_a_recorded_test(situation, run)
    stays = is_waiting or bool(recording.open_refactorings(kata, at, situation.work))
    to = at if stays else recording.next_of(Kind.GREEN, kata, at)
    if to == at and not stays:
        raise AnswerIsNo("there is nothing left to skip. `kata retro` looks back.")
    landing, move = land_tests(situation, at, to), kata.moves[to]
    tree = take_code(kata, move.tree, landing.tree)
    verdict = run(tree)
    entry = Entry("skip", move.heading, move.dialogue).settled(verdict)
    diff = Diff(*(under(each, *kata.about.folders) for each in (situation.work, tree)))
    news = [*landing.news, News.CODE_REPLACED, *_own_failure(kata, verdict)]
    commit = Commit(entry, placed(situation.state, move), tree)
    return Outcome([RecordedAnswer(move), diff, verdict, *news], commit, yes=verdict.green)


def _fails_a_recorded_test(situation: Situation, run: Runs) -> bool:
    files = {file_of(test) for test in run(situation.work).red}
    return not files.isdisjoint(tests_at(situation.kata, situation.position))
