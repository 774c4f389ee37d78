"""Whose turn it is: by ping-pong, or by the clock."""

from datetime import datetime, timedelta

from kata.dojo.practice.state import Person, State, distinct, find, lookup


def driver(state: State, now: datetime) -> Person | None:
    """By the clock, the turn moves on from the named driver with no command needed."""
    if not state.people:
        return None
    named = state.people.index(lookup(state.people, state.driver) or state.people[0])
    return state.people[(named + _clock(state, now)[0]) % len(state.people)]


def turns_gone(state: State, now: datetime) -> int:
    return _clock(state, now)[0]


def seconds_left(state: State, now: datetime) -> float | None:
    return state.turn_minutes * 60 - _clock(state, now)[1] if state.turn_minutes else None


def _clock(state: State, now: datetime) -> tuple[int, float]:
    """Whole turns since the named driver's began, and seconds into the present one."""
    if not (state.turn_minutes and state.turn_began):
        return 0, 0
    elapsed = max((now - state.turn_began).total_seconds(), 0)
    turns, seconds = divmod(elapsed, max(state.turn_minutes * 60, 0.1))
    return int(turns), seconds


def hand_to(state: State, person: Person | None, now: datetime) -> State:
    began = now if state.turn_minutes else None
    return state._replace(driver=person.name if person else "", turn_began=began)


def pass_on(state: State, now: datetime) -> State:
    if not (present := driver(state, now)):
        return state
    following = state.people[(state.people.index(present) + 1) % len(state.people)]
    return hand_to(state, following, now)


def after_red(state: State, now: datetime) -> State:
    """Ping-pong: whoever brings a failing test hands it to the next person."""
    return state if state.turn_minutes else pass_on(state, now)


def add(state: State, newcomer: Person, now: datetime) -> State:
    return _seat(state, distinct([*state.people, newcomer]), now)


def drop(state: State, name: str, now: datetime) -> State:
    leaver = find(state.people, name)
    state = pass_on(state, now) if driver(state, now) == leaver else state
    return _seat(state, tuple(each for each in state.people if each != leaver), now)


def _seat(state: State, people: tuple[Person, ...], now: datetime) -> State:
    """Change the people, and leave the turn and its clock as they stand."""
    present = driver(state, now)
    began = now - timedelta(seconds=_clock(state, now)[1])
    keeps = present if present in people else next(iter(people), None)
    return hand_to(state._replace(people=people), keeps, began)
