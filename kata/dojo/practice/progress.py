"""How a learner stands with a kata's lessons: the aims of this stop, and the ideas so far.

When `next` goes on from aims that the learner has met, its commit says so in the trailer `Met`.
"""

from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise

from kata.dojo.core.runner import Runs
from kata.dojo.lessons.checking import check_aims
from kata.dojo.practice import positions, solo
from kata.dojo.practice.events import Aims, Idea, KataEnds
from kata.dojo.practice.history import Entry, without_undone
from kata.dojo.practice.situation import Situation
from kata.dojo.practice.state import Role
from kata.dojo.steps.model import Move, Step

THE_END = "the end of the kata"


class IdeaState(StrEnum):
    PRACTISED = "practised"  # The learner's own change met its aims.
    SEEN = "seen"
    AHEAD = "ahead"


def stop_of(situation: Situation) -> list[Move]:
    """The safety net that the learner is building, or the refactorings where `next` stopped."""
    state = situation.state
    if not (state.has_a_recording and situation.has_kata):
        return []
    kata, at = situation.kata, situation.position
    if state.asked:
        return positions.safety_net_from(kata, at + 1)
    has_stopped = state.role is not Role.NAVIGATOR and at >= 0 and positions.is_a_stop(kata, at)
    return positions.refactorings_to(kata, at) if has_stopped else []


def aims_of(situation: Situation, run: Runs) -> Aims | None:
    if not (stop := stop_of(situation)):
        return None
    return Aims(stop, check_aims(stop, situation.work, run), is_own(situation, stop))


def is_own(situation: Situation, stop: Sequence[Move]) -> bool:
    """False if the stop's recorded code came from `skip`, or from `start --at`."""
    last = stop[-1]
    given = {("skip", last.heading)}
    if last is positions.step_of(situation.kata, last).moves[-1]:
        given.add(("start", last.tag))
    return given.isdisjoint(
        (entry.kind, entry.heading) for entry in without_undone(situation.history)
    )


def credit(aims: Aims | None) -> list[str]:
    """For the trailer `Met`."""
    return [aims.stop[-1].label] if aims and aims.is_practised else []


def ideas(situation: Situation, just_met: Sequence[str]) -> list[Idea]:
    """Each once, with the step that practised it, or else the first that teaches it."""
    kata, history = situation.kata, without_undone(situation.history)
    met = {*_named("Met", history), *just_met}
    reached = {move.tag for move in kata.moves[: place(situation) + 1]}

    def state_of(step: Step) -> IdeaState:
        if step.tag not in reached:
            return IdeaState.AHEAD
        if met.isdisjoint(move.label for move in step.moves):  # That is quicker to see.
            return IdeaState.SEEN
        lessons = _lessons(situation, step, history)
        return IdeaState.PRACTISED if lessons and lessons <= met else IdeaState.SEEN

    found: dict[str, Idea] = {}
    after = {step.tag: before.number for before, step in pairwise(kata.steps)}
    for step in kata.steps:
        its = state_of(step)
        for idea in step.ideas:
            if idea not in found or its is IdeaState.PRACTISED:
                found[idea] = Idea(idea, its, after.get(step.tag))
    return list(found.values())


def place(situation: Situation) -> int:
    """The recorded move that the learner is working on."""
    return situation.position + 1 if situation.state.asked else situation.position


def _named(fact: str, history: Sequence[Entry]) -> set[str]:
    return {label for entry in history for label in entry.tests(fact)}


def _lessons(situation: Situation, step: Step, history: Sequence[Entry]) -> set[str]:
    """What must be met to practise a step's ideas: its stops' aims, or else its solo turns."""
    kata, moves = situation.kata, situation.kata.moves
    places = [at for at, move in enumerate(moves) if move.tag == step.tag]
    ends = (at for at in places if positions.is_a_stop(kata, at))
    tidyings = [positions.refactorings_to(kata, at) for at in ends]
    nets = [positions.safety_net_from(kata, at) for at in places]
    if any(tidyings) or any(nets):
        return {stop[-1].label for stop in (*tidyings, *nets) if any(move.aims for move in stop)}
    skipped = {entry.heading for entry in history if entry.kind == "skip"}
    if any(move.heading in skipped for move in step.moves):
        return set()
    ahead = (moves[at] for at in places if at > place(situation))
    asked = _named("Asked", history) & {move.label for move in step.moves}
    return asked | {move.label for move in ahead if solo.is_a_turn(kata, move)}


def has_ended(situation: Situation) -> bool:
    return any(entry.heading == THE_END for entry in without_undone(situation.history))


def ending(situation: Situation, just_met: Sequence[str]) -> KataEnds:
    name = situation.kata.about.name
    return KataEnds(name, situation.cards, ideas(situation, just_met), situation.next_kata)
