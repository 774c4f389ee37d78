"""The user navigates: the partner answers their tests with the least code that it has."""

from kata.dojo.core.moves import Kind
from kata.dojo.core.options import Options
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run, Trouble
from kata.dojo.practice import partner
from kata.dojo.practice.check import with_unchecked_move
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.naming import blames_a_test
from kata.dojo.practice.people import Person
from kata.dojo.practice.session import Diff, Reply, Session
from kata.dojo.steps.history import DOJO_MAIL
from kata.dojo.steps.model import Move

PARTNER = Person("Recorded partner", DOJO_MAIL)
HANDOVER = (
    "No recorded code passes these tests. The keyboard is yours: write the code too. "
    "Or see if a name in your test differs from the recording's: `kata hint` has those."
)


def answer(session: Session) -> Reply:
    present = session.run(session.work)
    if present.green:
        return Reply([present, "The code passes already. Write a test that it fails."])
    if present.trouble is Trouble.NO_TESTS:
        return Reply([present, f"Write a test in `{session.kata.about.tests}` first."], False)
    if blames_a_test(present):
        return Reply([present, "No code could pass that. Mend the test first."], False)
    if not (found := _earliest_that_passes(session, present)):
        return Reply([present, HANDOVER], False)
    move, tree, run = found
    kata, work = session.kata, session.work
    had_own_code = work != partner.take_code(kata, partner.tree_at(kata, session.position), work)
    entry = Entry(Kind.GREEN, move.heading, move.dialogue).settled(run)
    entry = with_unchecked_move(session, present, entry)
    session.commit(entry, tree, partner.placed(session.state, move), author=PARTNER)
    words = f"**The partner answers: {move.heading}**\n{move.dialogue}"
    note = "That replaced code of your own. `kata undo` brings it back." if had_own_code else ""
    return Reply([words, Diff(work, tree), run, note, "Your turn: write the next test."])


def _earliest_that_passes(session: Session, run: Run) -> tuple[Move, Tree, Run] | None:
    for move, tree in partner.answers(session.kata, session.position, session.work):
        # Most versions fail where the one before did, which is quick to find out.
        run = session.run(tree, Options(hasty=True, only=[each.test for each in run.failures[:1]]))
        if run.trouble is Trouble.TIME:
            break
        if not run.failures and (run := session.run(tree)).green:
            return move, tree, run
    return None
