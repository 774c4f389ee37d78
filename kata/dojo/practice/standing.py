"""How a challenge from the mutant stands."""

from kata.dojo.practice.session import Session
from kata.dojo.practice.state import Challenge, State


def standing(session: Session, state: State, challenge: Challenge) -> tuple[State, str]:
    """On green: has a test killed the mutant yet?"""
    source = session.work.get(challenge.path, "")
    if (mutated := applied(challenge, source)) is None:
        return state._replace(challenge=None), "The mutant's lines are gone, and it with them."
    if session.run({**session.work, challenge.path: mutated}).green:
        return state, f"The mutant in {challenge.path} still lives."
    return state._replace(challenge=None), "The mutant is dead: your tests now catch it."


def applied(challenge: Challenge, source: str) -> str | None:
    r"""The source with the mutant in it, at the place nearest to where it was found.

    >>> applied(Challenge("a.py", 3, "x = 1", "x = 2"), "x = 1\ny = 0\n\nx = 1\n")
    'x = 1\ny = 0\n\nx = 2\n'
    """
    lines, old = source.split("\n"), challenge.old.split("\n")
    places = [at for at in range(len(lines)) if lines[at : at + len(old)] == old]
    if not places:
        return None
    at = min(places, key=lambda place: abs(place + 1 - challenge.line))
    return "\n".join([*lines[:at], challenge.new, *lines[at + len(old) :]])
