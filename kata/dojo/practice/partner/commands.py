"""`next`, `skip` and `compare`, for whichever partner the practice has."""

from kata.dojo.core.errors import UsageError
from kata.dojo.core.options import Runs
from kata.dojo.practice.events import Comparison
from kata.dojo.practice.partner import driving, navigating, recording, revealing
from kata.dojo.practice.review import before_the_end
from kata.dojo.practice.situation import Outcome, Situation
from kata.dojo.practice.state import Role


def next_move(situation: Situation, run: Runs) -> Outcome:
    if situation.state.role is Role.REVEAL:
        return revealing.reveal(situation, run)
    _needs_a_recording(situation)
    if situation.state.role is Role.NAVIGATOR:
        return navigating.answer(situation, run)
    return before_the_end(driving.next_test(situation, run), situation, run)


def skip(situation: Situation, run: Runs) -> Outcome:
    _needs_a_recording(situation)
    return driving.skip(situation, run)


def compare(situation: Situation, _: Runs) -> Outcome:
    _needs_a_recording(situation)
    kata = situation.kata
    at = recording.answer_to(kata, situation.position)
    trees = situation.work, recording.tree_at(kata, at)
    mine, recorded = (recording.code_of(kata, tree) for tree in trees)
    return Outcome([Comparison(mine, recorded, kata.moves[at] if at >= 0 else None)])


def _needs_a_recording(situation: Situation) -> None:
    if not situation.state.has_a_recording:
        raise UsageError("there is no recorded answer here. Write a test, then run `kata check`.")
