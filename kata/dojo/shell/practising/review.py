"""`review` and `challenge`, which use more of the machine than one runner."""

from collections.abc import Iterator, Sequence
from functools import partial

from kata.dojo.core.patches import new_lines
from kata.dojo.core.tree import as_sources
from kata.dojo.core.verdict import Progress
from kata.dojo.core.written_tests import kept_out
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.mutation.report import Result
from kata.dojo.mutation.target import WHOLE_PROJECT, Focus, Target
from kata.dojo.practice import challenge as challenging
from kata.dojo.practice import review as reviewing
from kata.dojo.practice.challenge import Mutants
from kata.dojo.practice.history import FAILING, Entry
from kata.dojo.practice.situation import Outcome
from kata.dojo.shell.mutation import judged, mutants_of
from kata.dojo.shell.practising.session import GitSession
from kata.dojo.shell.targets import tree_target


def review(session: GitSession, land: bool = False) -> Outcome:
    with session.runners.on_two_cores(session.work, session.project) as each:
        return session.do(partial(reviewing.review, land=land, each=each))


def challenge(session: GitSession) -> Outcome:
    def mutate() -> Mutants:
        reds = [entry for entry in session.situation.history if entry.facts.get("Phase") == FAILING]
        target = target_of(session, since=reds[-1] if reds else None)
        mutants = [each for each in mutants_of(target) if not each.excuse]
        return Mutants(target.sources, len(mutants), results(target, mutants))

    def results(target: Target, mutants: Sequence[Mutant]) -> Iterator[Result]:
        for result in judged(target, mutants, session.runners.in_a_copy):
            session.runners.on_progress(Progress())
            yield result

    return session.do(partial(challenging.challenge, mutate=mutate))


def target_of(session: GitSession, since: Entry | None = None) -> Target:
    """The lines that are new since then. Without it: the user's own, which in a kata is all."""
    work, project, focus = session.work, session.project, WHOLE_PROJECT
    if since := since or _handed_out(session):
        old, new = as_sources(session.repository.tree(since.hash)), as_sources(work)
        focus = Focus(lines={p: new_lines(old.get(p, ""), new[p]) for p in project.code(new)})
    target = tree_target(session.library, "this practice", work, project, focus)
    return target._replace(hidden=kept_out(session.state.hidden, work, project))


def _handed_out(session: GitSession) -> Entry | None:
    """The commit with the code that the user was given, for a project or a feature card."""
    history = session.situation.history
    if session.state.feature:  # A record may have brought in the kata's later steps.
        return next((entry for entry in reversed(history) if entry.kind == "record"), history[0])
    return None if session.project.is_kata else history[0]
