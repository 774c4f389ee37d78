"""`people`, and `join --as`: who joins, who leaves and who drives."""

from collections.abc import Sequence

from kata.dojo.core.options import Runs
from kata.dojo.practice.events import InTurn, Newcomer
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.people import turns
from kata.dojo.practice.people.persons import find, lookup, person
from kata.dojo.practice.situation import Commit, Outcome, Situation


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
