"""What is committed before a hand-over, and who has the turn after it."""

from kata.dojo.core.options import Runs
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.loop import move
from kata.dojo.practice.people import turns
from kata.dojo.practice.situation import Commit, Outcome, Situation
from kata.dojo.practice.state import State


def settle(situation: Situation, run: Runs) -> Outcome:
    """Unchecked work is judged as `check` would judge it, but never reverted."""
    if situation.is_checked:
        return Outcome(situation.left_out)
    outcome = move(situation, verdict := run(situation.work), run)
    return outcome._replace(events=[verdict, *outcome.events, *situation.left_out])


def hand_over(situation: Situation, run: Runs, taken_up: State | None) -> Outcome:
    """The turn passes, unless it has already.

    `taken_up` is how things stood before the first commit of work since the last hand-over.
    """
    outcome = settle(situation, run)._replace(notes=_whose_copy(situation))
    situation = situation._replace(notes={**situation.notes, **outcome.notes})
    state = outcome.commit.state if outcome.commit else situation.state
    began = taken_up or (situation.state if outcome.commit else None)
    if not (began and _still_drives(situation, began, state)):
        return outcome
    state = turns.pass_on(state, situation.now)
    commit = outcome.commit or Commit(Entry("handoff", f"over to {state.driver}"), state)
    return outcome._replace(commit=commit._replace(state=state, is_a_check=True))


def _still_drives(situation: Situation, began: State, state: State) -> bool:
    same_turn = (began.driver, began.turn_began) == (state.driver, state.turn_began)
    is_mine = situation.author == turns.driver(state, situation.now)
    return len(state.people) > 1 and same_turn and is_mine


def _whose_copy(situation: Situation) -> dict[str, str]:
    """Two people who hand over have a copy each: this one is of whoever has been working in it."""
    if len(situation.state.people) != 2 or situation.notes.get("me"):
        return {}
    return {"me": situation.history[-1].author if situation.is_checked else situation.author.name}
