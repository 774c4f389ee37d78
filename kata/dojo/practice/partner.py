"""`next`, `skip` and `compare`: the moves of a recorded partner."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from kata.dojo.core.errors import AnswerIsNo, UsageError
from kata.dojo.core.moves import ADDS_A_TEST, NOTE, Kind
from kata.dojo.core.runner import Runs
from kata.dojo.core.testid import file_of, without_case
from kata.dojo.core.tree import under
from kata.dojo.core.verdict import Run
from kata.dojo.core.written_tests import written_tests
from kata.dojo.lessons.judging import Ruling
from kata.dojo.practice import positions, progress, solo, turns
from kata.dojo.practice.comparing import comparison
from kata.dojo.practice.events import (
    Aims,
    Diff,
    Event,
    News,
    OwnFailure,
    PartEnds,
    PassedAtOnce,
    PassedBy,
    RecordedAnswer,
    RecordedTest,
    Refactoring,
    SafetyNetAsked,
    StepOpens,
    StillParked,
    TestsTidied,
)
from kata.dojo.practice.history import Entry
from kata.dojo.practice.navigator import answer
from kata.dojo.practice.positions import (
    kind_at,
    placed,
    recorded_paths,
    step_of,
    take_code,
    tests_at,
)
from kata.dojo.practice.recorded_tests import Landing, land_tests, with_parked
from kata.dojo.practice.reveal import reveal
from kata.dojo.practice.review import before_the_end
from kata.dojo.practice.situation import Commit, Outcome, Situation, including_the_work
from kata.dojo.practice.state import Role
from kata.dojo.steps.model import Kata, Move, Step, for_learners


def next_move(situation: Situation, run: Runs) -> Outcome:
    if situation.state.role is Role.REVEAL:
        return reveal(situation, run)
    _needs_a_recording(situation)
    if situation.state.role is Role.NAVIGATOR and not _is_at_a_safety_net(situation):
        return answer(situation, run)
    return before_the_end(next_test(situation, run), situation, run)


def skip(situation: Situation, run: Runs) -> Outcome:
    _needs_a_recording(situation)
    if situation.state.asked or (_is_at_a_safety_net(situation) and run(situation.work).is_passing):
        return _skip_the_test(situation, run)
    return _skip(situation, run)


def _is_at_a_safety_net(situation: Situation) -> bool:
    """Is a safety net the next thing to do?"""
    kata, at = situation.kata, situation.position
    is_tidying = positions.open_refactorings(kata, at, situation.work)
    return bool(positions.safety_net_from(kata, at + 1)) and bool(
        situation.state.asked or not is_tidying
    )


def compare(situation: Situation, _: Runs) -> Outcome:
    _needs_a_recording(situation)
    kata = situation.kata
    at = positions.answer_to(kata, situation.position)
    return Outcome([comparison(kata, at, situation.work)])


def _needs_a_recording(situation: Situation) -> None:
    if not situation.state.has_a_recording:
        raise UsageError("there is no recorded answer here. Write a test, then run `kata check`.")


# The user drives: the partner's tests land on their code, or they take its answer


def next_test(situation: Situation, run: Runs) -> Outcome:
    """Judge what the learner was to do here, and go on."""
    at, present = situation.position, run(situation.work)
    if red := solo.asked_red(situation):
        found = solo.judged(situation, run)
        if objection := solo.objection(situation, found):
            return objection
        if found.judgement.ruling is Ruling.STRONG:
            return _after([found], _go_on(situation, run, present, met=[red.label]))
        return _go_on(situation, run, present)
    if obstacles := _obstacles(situation, present):
        return Outcome([present, *obstacles], yes=False)
    aims = progress.aims_of(situation, run)
    left: list[Event] = [PassedBy(aims)] if aims else []
    if at == len(situation.kata.moves) - 1:
        return _after(left, _end(situation, run, present, aims))
    return _after(left, _go_on(situation, run, present, progress.credit(aims)))


def _after(events: Sequence[Event], outcome: Outcome) -> Outcome:
    return outcome._replace(events=[*events, *outcome.events])


def _end(situation: Situation, run: Runs, present: Run, aims: Aims | None) -> Outcome:
    """If the kata ends with a stop, a commit says that the learner has left it."""
    events: list[Event] = [present, progress.ending(situation, progress.credit(aims))]
    if not (aims and aims.is_own) or progress.has_ended(situation):
        return Outcome(events)
    entry = Entry(NOTE, progress.THE_END).settled(present).naming(Met=progress.credit(aims))
    return Outcome(
        events, Commit(including_the_work(entry, situation, present, run), situation.state)
    )


def _go_on(situation: Situation, run: Runs, present: Run, met: Sequence[str] = ()) -> Outcome:
    """Go on through the recording, to a test that this code fails or to a place to stop."""
    kata, at = situation.kata, situation.position
    to, landing, verdict = _advance(situation, run, present)
    if solo.is_to_ask(situation, to) and (
        positions.safety_net_from(kata, to) or not verdict.is_passing
    ):
        events, commit = _ask(situation, run, to)
    else:
        state = placed(situation.state, kata.moves[to])
        has_passed_on = situation.state.asked and situation.checkpoint.red
        if not (verdict.is_passing or has_passed_on):
            state = turns.after_red(state, situation.now)
        commit = Commit(_entry(kata, at, to, verdict).settled(verdict), state, landing.tree)
        story = _story(situation, at, to, verdict, run)
        events = [*story, verdict, *landing.news]
        arrived = situation._replace(state=state, work=landing.tree)
        events += _advice(arrived, verdict, run, met)
    entry = including_the_work(commit.entry, situation, present, run).naming(Met=met)
    return Outcome(events, commit._replace(entry=entry))


def _ask(situation: Situation, run: Runs, to: int) -> tuple[list[Event], Commit]:
    """Stop just before this move, so that the learner writes its test."""
    kata, at, move = situation.kata, situation.position, situation.kata.moves[to]
    landing = land_tests(situation, at, to - 1)
    verdict, step = run(landing.tree), step_of(kata, move)
    state = placed(situation.state, kata.moves[to - 1]) if to else situation.state
    state = state._replace(asked=move.label)
    events: list[Event] = []
    if passed := _tests_between(kata, at, to - 1):
        events.append(PassedAtOnce([each.heading for each in passed]))
    if tidied := _tests_between(kata, at, to - 1, [Kind.REFACTOR]):
        events.append(TestsTidied(tidied))
    events += [verdict, *landing.news] if verdict.green else landing.news
    if at < 0 or kata.moves[at].tag != step.tag:
        events.append(StepOpens(step, kata.part_opened_by(step)))
    if aims := progress.aims_of(situation._replace(state=state, work=landing.tree), run):
        events += [SafetyNetAsked(solo.names_at(kata, to), solo.own_file(kata)), aims]
    else:
        events.append(solo.request(kata, to))
    entry = Entry(NOTE, f"a test to write: {move.heading}").settled(verdict)
    return events, Commit(entry.naming(Asked=[move.label]), state, landing.tree)


def _obstacles(situation: Situation, present: Run) -> list[Event]:
    """`next` waits for green, and for a recorded test that is parked, unless it parks it too."""
    kata, at = situation.kata, situation.position
    recorded = {id for id, test in written_tests(tests_at(kata, at)).items() if test.is_plain}
    if not present.is_passing:
        if positions.must_wait(kata, at):
            return [News.PARK_IT]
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
        is_needless = positions.is_under_a_park(kata, to) and not has_parked
        is_stop = to == len(kata.moves) - 1 or (positions.is_a_stop(kata, to) and not is_needless)
        is_stop = is_stop or bool(
            positions.safety_net_from(kata, to) and solo.is_to_ask(situation, to)
        )
        if is_stop or _changes_tests(kata, to):
            landing = land_tests(situation, at, to)
            verdict = run(landing.tree)
            if is_stop or not verdict.is_passing:
                break
    return to, landing, verdict


def _changes_tests(kata: Kata, at: int) -> bool:
    return tests_at(kata, at) != tests_at(kata, at - 1)


def _entry(kata: Kata, at: int, to: int, verdict: Run) -> Entry:
    """The commit is named for what happened here, whatever the move was in the recording."""
    if not verdict.is_passing:
        return Entry(Kind.RED, kata.moves[to].heading, kata.moves[to].dialogue)
    if pins := _tests_between(kata, at, to):
        return Entry(Kind.PIN, pins[-1].heading, pins[-1].dialogue)
    return Entry(NOTE, step_of(kata, kata.moves[to]).title)


def _tests_between(kata: Kata, at: int, to: int, kinds: Sequence[Kind] = ADDS_A_TEST) -> list[Move]:
    """The moves of these kinds that change the learner's tests."""
    between = (each for each in range(at + 1, to + 1) if kind_at(kata, each) in kinds)
    return [kata.moves[each] for each in between if _changes_tests(kata, each)]


def _story(situation: Situation, at: int, to: int, verdict: Run, run: Runs) -> Iterator[Event]:
    """Words go with the place where it stops, and with a step that has no red."""
    kata, move = situation.kata, situation.kata.moves[to]
    passed = to if verdict.is_passing else to - 1
    for step, moves in groupby(range(at + 1, to + 1), lambda n: step_of(kata, kata.moves[n])):
        first, *_ = span = list(moves)
        is_told = step.tag == move.tag or not positions.has_a_red(step)
        was_opened = situation.state.asked and first == at + 1
        if is_told and kata.moves[first] is step.moves[0] and not was_opened:
            yield StepOpens(step, kata.part_opened_by(step))
        yield from _on_the_way(kata, step, first - 1, min(span[-1], passed))
    if not verdict.is_passing and situation.state.asked == move.label and move.kind is Kind.RED:
        yield from (News.TEST_LANDS, _diff_of_tests(kata, move))  # Its words were the task.
    elif not verdict.is_passing:
        as_recorded = _gists(verdict) == _gists(run(_as_recorded(situation, move)))
        yield from _shown(kata, move, as_recorded)
    if refactorings := positions.refactorings_to(kata, to):
        yield Refactoring(refactorings)


def _on_the_way(kata: Kata, step: Step, at: int, to: int) -> Iterator[Event]:
    """What passed is only named, unless it is what the step is about."""
    passing = _tests_between(kata, at, to)
    if not positions.has_a_red(step):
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
    return {**around, **for_learners(under(move.tree, *folders))}


def _gists(run: Run) -> Sequence[tuple[str, str]]:
    return [(each.test, each.missing or each.gist) for each in run.failures]


def _shown(kata: Kata, move: Move, as_recorded: bool) -> Iterator[Event]:
    yield RecordedTest(move, as_recorded) if move.kind in ADDS_A_TEST else TestsTidied([move])
    yield _diff_of_tests(kata, move)


def _diff_of_tests(kata: Kata, move: Move) -> Diff:
    sides = (under(tree, kata.about.tests) for tree in (move.before, move.tree))
    return Diff(*map(for_learners, sides))


def _advice(arrived: Situation, verdict: Run, run: Runs, met: Sequence[str]) -> Iterator[Event]:
    kata, to = arrived.kata, arrived.position
    move, step = kata.moves[to], step_of(kata, kata.moves[to])
    if verdict.is_passing and (aims := progress.aims_of(arrived, run)):
        yield aims
    if not verdict.is_passing:
        yield News.PARK_IT if positions.must_wait(kata, to) else News.MAKE_IT_PASS
    elif move is kata.moves[-1] and not positions.refactorings_to(kata, to):
        yield progress.ending(arrived, met)
    elif move is step.moves[-1] and (part := kata.part_ended_by(step)):
        yield PartEnds(part)
    elif not positions.refactorings_to(kata, to):
        yield News.NEXT_GOES_ON


def _own_failure(kata: Kata, run: Run) -> list[Event]:
    """Only if no recorded test fails too."""
    files = list(map(file_of, run.red))
    return [OwnFailure(files[0])] if files and recorded_paths(kata).isdisjoint(files) else []


def _skip_the_test(situation: Situation, run: Runs) -> Outcome:
    """The partner writes what the learner was to write. The code stays as it is."""
    news: list[Event] = []
    if solo.asked_red(situation):
        work, news = solo.without_untrue_tests(situation, solo.judged(situation, run).judgement)
        situation = situation._replace(work=work)
    asked = situation.state._replace(asked=situation.kata.moves[situation.position + 1].label)
    return _after(news, _go_on(situation._replace(state=asked), run, run(situation.work)))


def _skip(situation: Situation, run: Runs) -> Outcome:
    """Take the recorded code: for this red, failing test or refactoring, or else the next green.

    A red that must wait is parked instead, and so is the learner's own test for it.
    """
    kata, at = situation.kata, situation.position
    passed_as_recorded = kind_at(kata, at) not in (Kind.RED, Kind.GREEN)
    is_waiting = passed_as_recorded and _fails_a_recorded_test(situation, run)
    stays = is_waiting or bool(positions.open_refactorings(kata, at, situation.work))
    parks = positions.must_wait(kata, at)
    ahead = at + 1 if parks else positions.next_of(Kind.GREEN, kata, at)
    to = at if stays else ahead
    if to == at and not stays:
        raise AnswerIsNo("there is nothing left to skip. `kata retro` looks back.")
    landing, move = land_tests(situation, at, to), kata.moves[to]
    tree = take_code(kata, move.tree, landing.tree)
    if parks:
        tree = with_parked(tree, run(tree).failed, move.heading)
    verdict = run(tree)
    entry = Entry("skip", move.heading, move.dialogue).settled(verdict)
    diff = Diff(*(under(each, *kata.about.folders) for each in (situation.work, tree)))
    news = [*landing.news, News.CODE_REPLACED, *_own_failure(kata, verdict)]
    commit = Commit(entry, placed(situation.state, move), tree)
    return Outcome([RecordedAnswer(move), diff, verdict, *news], commit, yes=verdict.green)


def _fails_a_recorded_test(situation: Situation, run: Runs) -> bool:
    files = {file_of(test) for test in run(situation.work).red}
    return not files.isdisjoint(tests_at(situation.kata, situation.position))
