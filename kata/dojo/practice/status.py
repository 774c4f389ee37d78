"""`status`: the task at hand, its aims, and the place in the kata. It changes nothing."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from kata.dojo.core.moves import ADDS_A_TEST, Kind, sentence
from kata.dojo.core.runner import Runs
from kata.dojo.core.verdict import Place, Run
from kata.dojo.lessons.checking import check_shapes
from kata.dojo.lessons.judging import Ruling
from kata.dojo.practice import positions, progress, solo
from kata.dojo.practice.check import examples
from kata.dojo.practice.events import Aims, Event, Examples, Idea, Judged, Name
from kata.dojo.practice.situation import Situation
from kata.dojo.practice.state import Role
from kata.dojo.steps.model import Move

Findings = Aims | Judged | Examples  # What it takes more runs than the verdict's to know.


class TaskKind(StrEnum):
    TEST = "test"
    CODE = "code"
    REFACTOR = "refactor"
    NEXT = "next"
    DONE = "done"


class Task(NamedTuple):
    kind: TaskKind
    text: str
    names: Sequence[Name] = ()
    dialogue: str = ""  # What the recording says of it.


class AimStatus(NamedTuple):
    """How an aim stands."""

    text: str
    met: bool | None  # None: it has not been checked on these files.
    places: Sequence[Place] = ()


class Status(NamedTuple):
    task: Task
    aims: Sequence[AimStatus] = ()
    step: str = ""
    done: int = 0  # Steps.
    total: int = 0
    ideas: Sequence[Idea] = ()


def findings(situation: Situation, run: Runs) -> Findings | None:
    if card := situation.card:
        return examples(card, situation.work, run)
    if solo.asked_red(situation):
        return solo.judged(situation, run)
    return progress.aims_of(situation, run)


def latest_findings(events: Sequence[Event], earlier: Findings | None) -> Findings | None:
    """What a command has found out, or else what was known before it."""
    return next((each for each in reversed(events) if isinstance(each, Findings)), earlier)


def status(situation: Situation, verdict: Run, found: Findings | None) -> Status:
    """It runs nothing. Without findings, only the aims that the syntax decides are checked."""
    if not (situation.state.has_a_recording and situation.has_kata):
        return _with_no_recording(situation, verdict, found)
    kata, stop = situation.kata, progress.stop_of(situation)
    if solo.asked_red(situation):
        task, aims = _test_to_write(situation, verdict, found)
    else:
        aims = _aim_statuses(stop, situation, found)
        task = _recorded_task(situation, verdict, stop, aims)
    met = progress.credit(found if isinstance(found, Aims) else None)
    moves, at = kata.moves, progress.place(situation)
    is_behind = task.kind in (TaskKind.NEXT, TaskKind.DONE) and verdict.is_passing
    ahead = moves[at + 1 :] if is_behind else moves[max(at, 0) :]
    done = len(kata.steps) - len({move.tag for move in ahead})
    step = moves[at].tag if at >= 0 else ""
    return Status(task, aims, step, done, len(kata.steps), progress.ideas(situation, met))


def _aim_statuses(
    stop: Sequence[Move], situation: Situation, found: Findings | None
) -> list[AimStatus]:
    checked = found.checked if isinstance(found, Aims) else check_shapes(stop, situation.work)
    known = {aim.text: AimStatus(aim.text, aim.met, aim.places) for aim in checked}
    return [known.get(aim.text, AimStatus(aim.text, None)) for move in stop for aim in move.aims]


def _recorded_task(
    situation: Situation, verdict: Run, stop: Sequence[Move], aims: Sequence[AimStatus]
) -> Task:
    kata, at, state = situation.kata, situation.position, situation.state
    is_met = bool(aims) and all(aim.met for aim in aims)
    onward = " Every aim is met: `kata next` goes on." if is_met else ""
    if stop and state.asked:
        text = f"Write tests that pass now and meet the aims, in `{solo.own_file(kata)}`."
        return Task(TaskKind.TEST, text + onward, solo.names_at(kata, at + 1))
    if state.role is Role.NAVIGATOR:
        return _navigators_task(situation, verdict)
    if positions.must_wait(kata, at):
        return _tests_to_park(kata.moves[at + 1], verdict)
    if not verdict.is_passing or situation.change(verdict).parked():
        return _code_to_write(situation, verdict)
    is_last = at == len(kata.moves) - 1
    is_over = is_last and (is_met or progress.has_ended(situation))
    if stop and progress.is_own(situation, stop) and not is_over:
        route = "\n".join(f"- {move.heading}" for move in stop)
        goal = f" to meet the aims.{onward}" if aims else " as you like, then run `kata next`."
        text = f"Keep the tests green, and refactor{goal}"
        return Task(TaskKind.REFACTOR, text, dialogue=f"The recording does this:\n{route}")
    if is_last:
        return Task(TaskKind.DONE, "The kata is finished. `kata next` sums it up.")
    return Task(TaskKind.NEXT, "`kata next` brings the next task.")


def _tests_to_park(park: Move, verdict: Run) -> Task:
    if verdict.is_passing:
        return Task(TaskKind.NEXT, "`kata next` brings the next task.")
    text = f"Park each failing test, with `@pytest.mark.skip`: {park.heading}."
    return Task(TaskKind.TEST, text, dialogue=park.dialogue)


def _code_to_write(situation: Situation, verdict: Run) -> Task:
    kata, at = situation.kata, situation.position
    if positions.kind_at(kata, at) in ADDS_A_TEST and not verdict.is_passing:
        text = f"Make the tests pass, with code in `{kata.about.code}`: {kata.moves[at].heading}."
        return Task(TaskKind.CODE, text, solo.names_at(kata, at), kata.moves[at].dialogue)
    if stop := progress.stop_of(situation):
        kind = TaskKind.REFACTOR if verdict.is_passing else TaskKind.CODE
        return Task(kind, f"Get every test to pass, and refactor: {stop[-1].heading}.")
    return _get_to_green(verdict)


def _get_to_green(verdict: Run) -> Task:
    if verdict.is_passing:
        return Task(TaskKind.CODE, "Bring the parked test back, and make it pass.")
    what = sentence(verdict.failed[0]) if verdict.failed else verdict.summary
    return Task(TaskKind.CODE, f"Make the tests pass: {what}.")


def _navigators_task(situation: Situation, verdict: Run) -> Task:
    kata, at = situation.kata, situation.position
    if verdict.asks_for_code and not situation.change(verdict).blames_a_test():
        return Task(TaskKind.NEXT, "`kata next` asks the partner for code that passes.")
    if not verdict.is_passing:
        return Task(TaskKind.TEST, "Fix the test: no code could pass it.")
    if positions.safety_net_from(kata, at + 1):
        return Task(TaskKind.NEXT, "`kata next` brings the next task.")
    red = positions.next_of(Kind.RED, kata, at)
    if red <= at or positions.kind_at(kata, red) is not Kind.RED:
        return Task(TaskKind.DONE, "The recording has no more tests. `kata retro` looks back.")
    text = f"Write a test that fails, such as: {kata.moves[red].heading}."
    return Task(TaskKind.TEST, text, solo.names_at(kata, red))


def _test_to_write(
    situation: Situation, verdict: Run, found: Findings | None
) -> tuple[Task, list[AimStatus]]:
    move, names, file = asked = solo.request(situation.kata, situation.position + 1)
    is_written = bool(solo.drafted(situation))
    is_true: bool | None = None if is_written else False
    is_red, is_strong, places = is_written and verdict.asks_for_code, is_true, []
    if isinstance(found, Judged) and found.asked == asked:
        ruling, _, failure, _ = found.judgement
        is_true = ruling in (Ruling.GREEN, Ruling.WEAK, Ruling.STRONG)
        is_strong = ruling is Ruling.STRONG
        is_red = is_strong or (is_red and ruling is not Ruling.BROKEN)
        places = [failure.place] if failure and failure.place else []
    text = f"Write a test in `{file}`: {move.heading}. Then `kata next` judges it."
    return Task(TaskKind.TEST, text, names, move.dialogue), [
        AimStatus("Your test is true: the finished kata passes it.", is_true, places),
        AimStatus("It is red: your code fails it.", is_red),
        AimStatus("It is strong: no cheat passes it.", is_strong),
    ]


def _with_no_recording(situation: Situation, verdict: Run, found: Findings | None) -> Status:
    state, card = situation.state, situation.card
    aims = [_acceptance(found)] if card else []
    if not verdict.is_passing:
        task = _get_to_green(verdict)
    elif state.hidden:
        task = Task(TaskKind.NEXT, "`kata next` reveals the next test.")
    elif state.role is Role.REVEAL:
        task = Task(TaskKind.DONE, "Every test has been revealed. `kata retro` looks back.")
    elif state.challenge:
        task = Task(TaskKind.TEST, "Write a test that kills the mutant. `kata hint` shows it.")
    elif aims and aims[0].met:
        task = Task(TaskKind.DONE, "The card is solved: `kata record` makes it a step.")
    else:
        subject = f", for this card: {card.title}" if card else ", or refactor"
        task = Task(TaskKind.TEST, f"Write a test that fails{subject}.")
    return Status(task, aims, state.step)


def _acceptance(found: Findings | None) -> AimStatus:
    if not isinstance(found, Examples):
        return AimStatus("The card's acceptance examples pass.", None)
    return AimStatus(
        f"The card's acceptance examples pass: {found.passed} of {found.total}.", found.solved
    )
