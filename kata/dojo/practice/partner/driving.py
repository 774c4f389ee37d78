"""The user drives: the partner's tests land on their code, or they take its answer."""

from collections.abc import Iterator, Sequence

from kata.dojo.core.checks import whole, written_tests
from kata.dojo.core.errors import No
from kata.dojo.core.moves import NOTE, Kind
from kata.dojo.core.options import Runs
from kata.dojo.core.tree import under
from kata.dojo.core.verdict import Run
from kata.dojo.practice import events as told
from kata.dojo.practice.events import Event, News
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.loop import including_the_work
from kata.dojo.practice.partner import recording
from kata.dojo.practice.partner.landing import Landing, land_tests, recorded_paths, take_code
from kata.dojo.practice.partner.recording import kind_at, placed, step_of, tests_at
from kata.dojo.practice.people import turns
from kata.dojo.practice.situation import Commit, Outcome, Situation
from kata.dojo.steps.model import Kata, Move


def next_test(situation: Situation, run: Runs) -> Outcome:
    """Go on through the recording, to a test that this code fails or to a place to stop."""
    kata, at, present = situation.kata, situation.position, run(situation.work)
    if obstacles := _obstacles(situation, present):
        return Outcome([present, *obstacles], yes=False)
    if at == len(kata.moves) - 1:
        return Outcome([present, told.KataEnds(kata.about.name, situation.cards)])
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
    unanswered = map(whole, [*situation.change(present).parked(), *present.skipped])
    parked = [test for test in unanswered if test in recorded]
    if parked and kind_at(kata, at + 1) is not Kind.PARK:
        return [told.StillParked(parked[0])]
    return [News.GET_TO_GREEN] if recorded and not present.green else []


def _advance(situation: Situation, run: Runs, verdict: Run) -> tuple[int, Landing, Run]:
    kata, at = situation.kata, situation.position
    for to in range(at + 1, len(kata.moves)):
        is_stop = _is_a_stop(kata, to)
        if is_stop or _brings_tests(kata, to):
            landing = land_tests(situation, at, to)
            verdict = run(landing.tree)
            if is_stop or not verdict.is_passing:
                break
    return to, landing, verdict


def _brings_tests(kata: Kata, at: int) -> bool:
    is_a_test = kind_at(kata, at) in (Kind.RED, Kind.PIN)
    return is_a_test and tests_at(kata, at) != tests_at(kata, at - 1)


def _is_a_stop(kata: Kata, at: int) -> bool:
    """After several refactorings in a row, a step with no red, a part, or the whole kata."""
    step = step_of(kata, kata.moves[at])
    if kata.moves[at] is not step.moves[-1]:
        is_last = kind_at(kata, at + 1) is not Kind.REFACTOR
        return is_last and len(recording.refactorings_to(kata, at)) > 1
    has_no_red = all(move.kind is not Kind.RED for move in step.moves)
    is_an_end = step is kata.steps[-1] or bool(kata.part_ended_by(step))
    return has_no_red or is_an_end or len(recording.refactorings_to(kata, at)) > 1


def _entry(kata: Kata, at: int, to: int, verdict: Run) -> Entry:
    """The commit is named for what happened here, whatever the move was in the recording."""
    if not verdict.is_passing:
        return Entry(Kind.RED, kata.moves[to].heading, kata.moves[to].dialogue)
    if pins := _tests_between(kata, at, to):
        return Entry(Kind.PIN, pins[-1].heading, pins[-1].dialogue)
    return Entry(NOTE, step_of(kata, kata.moves[to]).title)


def _tests_between(kata: Kata, at: int, to: int) -> list[Move]:
    return [kata.moves[each] for each in range(at + 1, to + 1) if _brings_tests(kata, each)]


def _story(situation: Situation, at: int, to: int, verdict: Run, run: Runs) -> Iterator[Event]:
    """Words go with the place where it stops. What passed on the way is only named."""
    kata, move = situation.kata, situation.kata.moves[to]
    step, passing = step_of(kata, move), _tests_between(kata, at, to - (not verdict.is_passing))
    is_all_pins = all(each.kind is Kind.PIN for each in step.moves)
    read = [each for each in passing if is_all_pins and each.tag == step.tag]
    if named := [each.heading for each in passing if each not in read]:
        yield told.PassedAtOnce(named)
    if at < 0 or kata.moves[at].tag != step.tag:
        yield told.StepOpens(step, kata.part_opened_by(step))
    for pin in read:
        yield from _shown(kata, pin, as_recorded=True)
    if not verdict.is_passing:
        as_recorded = _gists(verdict) == _gists(run(_as_recorded(situation, move)))
        yield from _shown(kata, move, as_recorded)
    if refactorings := recording.refactorings_to(kata, to):
        yield told.Refactoring(refactorings)


def _as_recorded(situation: Situation, move: Move) -> dict[str, str]:
    """The work, with none of the learner's code or tests."""
    folders = situation.kata.about.folders
    around = {path: text for path, text in situation.work.items() if not path.startswith(folders)}
    return {**around, **recording.for_learners(under(move.tree, *folders))}


def _gists(run: Run) -> Sequence[tuple[str, str]]:
    return [(each.test, each.missing or each.gist) for each in run.failures]


def _shown(kata: Kata, move: Move, as_recorded: bool) -> Iterator[Event]:
    yield told.RecordedTest(move, as_recorded)
    sides = (under(tree, kata.about.tests) for tree in (move.before, move.tree))
    yield told.Diff(*map(recording.for_learners, sides))


def _advice(situation: Situation, to: int, verdict: Run) -> Iterator[Event]:
    kata, move = situation.kata, situation.kata.moves[to]
    step = step_of(kata, move)
    if not verdict.is_passing:
        yield News.MAKE_IT_PASS
    elif move is kata.moves[-1] and move.kind is not Kind.REFACTOR:
        yield told.KataEnds(kata.about.name, situation.cards)
    elif move is step.moves[-1] and (part := kata.part_ended_by(step)):
        yield told.PartEnds(part)
    elif move.kind is not Kind.REFACTOR:
        yield News.NEXT_BRINGS_A_TEST


def _own_failure(kata: Kata, run: Run) -> list[Event]:
    files = (failure.test.partition("::")[0] for failure in run.failures)
    own = [file for file in files if file not in recorded_paths(kata)]
    return [told.OwnFailure(own[0])] if own else []


def skip(situation: Situation, run: Runs) -> Outcome:
    """Take the recorded code: for this red, failing pin or refactoring, or else the next green."""
    kata, at = situation.kata, situation.position
    is_waiting = kind_at(kata, at) is Kind.PIN and _fails_a_recorded_test(situation, run)
    stays = is_waiting or bool(recording.open_refactorings(kata, at, situation.work))
    to = at if stays else recording.next_of(Kind.GREEN, kata, at)
    if to == at and not stays:
        raise No("there is nothing left to skip. `kata retro` looks back.")
    landing, move = land_tests(situation, at, to), kata.moves[to]
    tree = take_code(kata, move.tree, landing.tree)
    verdict = run(tree)
    entry = Entry("skip", move.heading, move.dialogue).settled(verdict)
    diff = told.Diff(*(under(each, *kata.about.folders) for each in (situation.work, tree)))
    news = [*landing.news, News.CODE_REPLACED, *_own_failure(kata, verdict)]
    commit = Commit(entry, placed(situation.state, move), tree)
    return Outcome([told.RecordedAnswer(move), diff, verdict, *news], commit, yes=verdict.green)


def _fails_a_recorded_test(situation: Situation, run: Runs) -> bool:
    files = {test.partition("::")[0] for test in run(situation.work).red}
    return not files.isdisjoint(tests_at(situation.kata, situation.position))
