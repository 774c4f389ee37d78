"""A challenge that waits for its test: the mutant that practice.toml holds."""

from kata.dojo.core.options import Runs
from kata.dojo.core.tree import as_source
from kata.dojo.practice.events import Event, MutantWaits, News
from kata.dojo.practice.situation import Situation
from kata.dojo.practice.state import Challenge, State


def waiting(situation: Situation) -> list[Event]:
    """Whoever must kill it is shown it."""
    challenge = situation.state.challenge
    return [MutantWaits(challenge)] if challenge else []


def tried(situation: Situation, state: State, run: Runs) -> tuple[State, list[Event]]:
    """On green: has a test killed it yet?"""
    if not (challenge := state.challenge):
        return state, []
    mutated = applied(challenge, as_source(situation.work.get(challenge.path, "")))
    if mutated is not None and run({**situation.work, challenge.path: mutated}).green:
        return state, [MutantWaits(challenge)]
    return state._replace(challenge=None), [News.MUTANT_DEAD if mutated else News.MUTANT_GONE]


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
