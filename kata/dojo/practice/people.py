"""`people`, `join --as` and `handoff`: who takes part, and who has the turn after a hand-over."""

from collections.abc import Sequence

from kata.dojo.core.runner import Runs
from kata.dojo.practice import turns
from kata.dojo.practice.check import move
from kata.dojo.practice.events import InTurn, Newcomer
from kata.dojo.practice.history import Entry
from kata.dojo.practice.situation import Commit, Notes, Outcome, Situation
from kata.dojo.practice.state import State, find, lookup, person


def regroup(
    situation: Situation,
    _: Runs,
    add: Sequence[str] = (),
    drop: Sequence[str] = (),
    driver: str | None = None,
    rotate: bool = False,
) -> Outcome:
    state, now = situation.state, situation.now
    for name in add:
        state = turns.add(state, person(name), now)
    for name in drop:
        state = turns.drop(state, name, now)
    if driver:
        state = turns.hand_to(state, find(state.people, driver), now)
    if rotate:
        state = turns.pass_on(state, now)
    names = [each.name for each in state.people]
    entry = Entry("people", f"{', '.join(names)}; {state.driver} drives" if names else "nobody")
    return Outcome([InTurn(names)], Commit(entry, state) if state != situation.state else None)


def introduce(situation: Situation, run: Runs, name: str) -> Outcome:
    """Say whose copy this is. A newcomer takes a place in the rotation."""
    people, newcomer = situation.state.people, person(name)
    if me := lookup(people, name) or lookup(people, newcomer.name):
        return Outcome([], notes={"me": me.name})
    seated = regroup(situation, run, add=[name]).commit
    return Outcome([Newcomer(newcomer.name)], seated, {"me": newcomer.name})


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


def _whose_copy(situation: Situation) -> Notes:
    """Two people who hand over have a copy each: this one is of whoever has been working in it."""
    if len(situation.state.people) != 2 or situation.notes.get("me"):
        return {}
    return {"me": situation.history[-1].author if situation.is_checked else situation.author.name}
