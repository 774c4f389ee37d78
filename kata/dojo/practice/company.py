"""`people`: who joins, who leaves and who drives."""

from collections.abc import Sequence

from kata.dojo.practice import turns
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.people import find, person
from kata.dojo.practice.session import Reply, Session


def regroup(
    session: Session,
    add: Sequence[str] = (),
    drop: Sequence[str] = (),
    driver: str | None = None,
    rotate: bool = False,
) -> Reply:
    state, now = session.state, session.now
    for name in add:
        state = turns.add(state, person(name), now)
    for name in drop:
        state = turns.drop(state, name, now)
    if driver:
        state = turns.hand_to(state, find(state.people, driver), now)
    if rotate:
        state = turns.pass_on(state, now)
    names = ", ".join(each.name for each in state.people)
    if state != session.state:
        session.commit(
            Entry("people", f"{names}; {state.driver} drives" if names else "nobody"), state=state
        )
    return Reply(
        [
            f"In turn: {names}."
            if names
            else 'Nobody is named. Add someone: `kata people --add "Name <mail>"`'
        ]
    )
