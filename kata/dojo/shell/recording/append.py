"""Recording a practice's work as new steps at the end of its kata."""

from functools import cache

from kata.dojo.authoring.chapters import as_one_feature, extended
from kata.dojo.authoring.fold import Version, fold
from kata.dojo.authoring.material import material
from kata.dojo.core.errors import Refusal
from kata.dojo.core.tree import Tree, under
from kata.dojo.practice.acceptance import examples
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.partner import recording as partner
from kata.dojo.practice.situation import Commit
from kata.dojo.practice.state import Role
from kata.dojo.shell.practising.session import Session
from kata.dojo.shell.recording.release import Onlooker, release
from kata.dojo.steps.cards import Card
from kata.dojo.steps.model import Kata, judges_learners


def append(session: Session, user: Onlooker) -> list[str]:
    kata, card = session.kata, session.situation.card
    judge = cache(lambda files: session.bench.aside.run(dict(files)))
    sketches = fold(kata.tree, _versions(session), lambda tree, *_: judge(frozenset(tree.items())))
    standing = card and examples(card, session.work, session.run)
    solved = card if standing and standing.solved else None
    new = extended(kata, as_one_feature(sketches, solved) if solved and sketches else sketches)
    news = release(session, [new], user, solved.name if solved and sketches else None)
    if new.steps and new.steps[-1].tag != session.state.step:
        state = partner.placed(session.state, new.moves[-1])
        state = state._replace(feature="") if solved else state
        tree = {**_pinned(new, card), **session.work}
        session.commit(Commit(Entry("record", state.step).settled(session.run(tree)), state, tree))
    if standing and not solved:
        passed, total, _ = standing
        news.append(f"The card stays open: {passed} of {total} acceptance examples pass.")
    return [*(f"New step: `{step.tag}`" for step in new.steps[len(kata.steps) :]), *news]


def _pinned(kata: Kata, card: Card | None) -> Tree:
    """The card's acceptance examples, if they are among the kata's tests."""
    return under(kata.tree, card.test_path) if card else {}


def _versions(session: Session) -> list[Version]:
    """The work since it last stood at the kata's last step, with what is not yet committed."""
    kata = session.kata
    pinned = _pinned(kata, session.situation.card)  # By a record that was cut short just after.
    if session.state.has_a_recording:  # A learner is not given the tests of our wording.
        pinned = {path: text for path, text in kata.tree.items() if not judges_learners(path)}
    versions = [Version(Entry("", ""), material(kata, {**pinned, **session.work}))]
    for entry in reversed(session.situation.history):
        if versions[-1].tree == kata.tree:
            break
        versions.append(
            Version(entry, material(kata, {**pinned, **session.repository.tree(entry.hash)}))
        )
    if versions[-1].tree != kata.tree:
        raise Refusal(_not_at_the_end(session))
    return list(reversed(versions[:-1]))


def _not_at_the_end(session: Session) -> str:
    name, steps = session.state.kata, session.kata.steps
    if session.state.role is Role.AUTHOR and steps:
        return (
            f"the steps of {name} have changed since this folder last matched them. Run "
            f"`kata start {name} DIR --at {steps[-1].number}`, and copy your new work there."
        )
    return (
        f"new steps go at the end, and this practice has never stood at the end of {name}. "
        "Use `kata edit` to change a step, or `kata new` for a new kata."
    )
