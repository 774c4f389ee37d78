"""The commands whose decisions need more from the shell than the situation."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial

from kata.dojo.core.errors import Refusal
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Progress
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.mutation.result import Result
from kata.dojo.mutation.subject import Subject
from kata.dojo.practice import challenge as challenging
from kata.dojo.practice import undo as undoing
from kata.dojo.practice.ledger import FAILING
from kata.dojo.practice.partner.revealing import kept_out
from kata.dojo.practice.review import reviewing
from kata.dojo.practice.situation import Outcome
from kata.dojo.practice.state import FILE, read_state
from kata.dojo.shell.mutating.survey import mutants_of
from kata.dojo.shell.mutating.targets import tree_subject
from kata.dojo.shell.mutating.trial import judged
from kata.dojo.shell.practising.session import Session
from kata.dojo.shell.store import points


def undo(session: Session, number: int | None = None) -> Outcome:
    entry = undoing.chosen(points.kept(session.repository), number)
    tree = session.repository.tree(entry.hash)
    state = present = read_state(tree.get(FILE, ""))
    with suppress(Refusal):  # Undo must work on a spoilt practice.toml too.
        present = session.state
    session.state = present
    return session.do(partial(undoing.undo, point=undoing.Point(entry, tree, state)))


def review(session: Session, land: bool = False) -> Outcome:
    with session.bench.on_two_cores(session.work, session.project) as each:
        return session.do(partial(reviewing.review, land=land, each=each))


def challenge(session: Session) -> Outcome:
    subject = cache(partial(subject_of, session))

    def among(paths: Sequence[str]) -> tuple[Tree, list[Mutant]]:
        return subject().sources, [each for each in mutants_of(subject()) if each.path in paths]

    def results(mutants: Sequence[Mutant]) -> Iterator[Result]:
        for result in judged(subject(), mutants, session.bench.aside):
            session.bench.onlooker(Progress())
            yield result

    mutants = challenging.Mutants(among, results)
    return session.do(partial(challenging.challenge, older=_older(session), mutants=mutants))


def subject_of(session: Session) -> Subject:
    work, project = session.work, session.project
    subject = tree_subject(session.library, "this practice", work, project)
    return subject._replace(hidden=kept_out(session.state.hidden, work, project))


def _older(session: Session) -> Tree:
    """The code at the last red. With none yet, all of a kata is new, and none of a project."""
    history = session.situation.history
    reds = [entry for entry in history if entry.facts.get("Phase") == FAILING]
    if not reds and session.state.is_a_kata:
        return {}
    return session.repository.tree((reds or history[:1])[-1].hash)
