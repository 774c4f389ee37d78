"""A challenge that waits for its test: the mutant that practice.toml holds."""

from kata.dojo.core.options import Options, Runs
from kata.dojo.core.tree import as_sources
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.practice.events import Event, MutantHint, MutantWaits, News
from kata.dojo.practice.situation import Outcome, Situation
from kata.dojo.practice.state import Challenge, State


def waiting(situation: Situation) -> list[Event]:
    """Whoever must kill it is shown it."""
    challenge = situation.state.challenge
    return [MutantWaits(challenge)] if challenge else []


def tried(situation: Situation, state: State, run: Runs) -> tuple[State, list[Event]]:
    """On green: has a test killed it yet?"""
    if not ((challenge := state.challenge) and run(situation.work).green):
        return state, []
    sources = as_sources(situation.work)
    mutant = located(challenge, sources.get(challenge.path, ""))
    if mutant and run({**situation.work, mutant.path: mutant.text(sources)}).green:
        return state, [MutantWaits(challenge)]
    return state._replace(challenge=None), [News.MUTANT_DEAD if mutant else News.MUTANT_GONE]


def hint(challenge: Challenge, situation: Situation, run: Runs) -> Outcome:
    """First how to think of it, and then the very test."""
    from kata.dojo.search.mutants import collect_seeds, killing_test  # Most commands never need it.

    tree, notes, subject = as_sources(situation.work), situation.notes, repr(challenge)
    if not (mutant := located(challenge, tree.get(challenge.path, ""))):
        return Outcome([News.MUTANT_GONE])
    given, finding = notes.get("hints_given", 0) if notes.get("hints_for") == subject else 0, None
    if given:
        finding = killing_test(
            run, collect_seeds(run, tree, Options(situation.project), [mutant]), mutant
        )
    unreported = notes.get("hints_unreported", 0) + (given < 2)
    counts = {"hints_for": subject, "hints_given": given + 1, "hints_unreported": unreported}
    return Outcome([MutantWaits(challenge), MutantHint(finding)], notes=counts)


def located(challenge: Challenge, source: str) -> Mutant | None:
    r"""At the place nearest to where it was found.

    >>> located(Challenge("a.py", 3, "x = 1", "x = 2"), "x = 1\ny = 0\n\nx = 1\n").line
    4
    """
    lines, old = source.split("\n"), challenge.old.split("\n")
    places = [at for at in range(len(lines)) if lines[at : at + len(old)] == old]
    if not places:
        return None
    at = min(places, key=lambda place: abs(place + 1 - challenge.line))
    start = sum(len(line) + 1 for line in lines[:at])
    return Mutant(challenge.path, "the mutant", "", at + 1, 1, start, challenge.old, challenge.new)
