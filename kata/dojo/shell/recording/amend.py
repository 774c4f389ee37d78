"""Recording a change to an early move. It is kept as a draft until every move verifies."""

from kata.dojo.authoring.draft import Draft
from kata.dojo.authoring.material import material
from kata.dojo.core.errors import No, Refusal
from kata.dojo.core.moves import Kind
from kata.dojo.core.project import KATA
from kata.dojo.core.tree import changed, graft
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.partner import recording as partner
from kata.dojo.practice.situation import Commit
from kata.dojo.shell.practising.session import Session
from kata.dojo.shell.recording.rebase import WAYS_ON, Rebase
from kata.dojo.shell.recording.release import OffColour, Onlooker, release
from kata.dojo.steps.model import Kata, Move


def amend(session: Session, user: Onlooker, mend: bool) -> list[str]:
    rebase = Rebase(session.repository)
    try:
        draft = _carried(session, rebase, _current_draft(session, rebase))
    finally:
        if not rebase.awaits_the_user:
            rebase.end()
    names = dict.fromkeys([*draft.trees, session.state.kata])
    try:
        news = release(session, [draft.applied(_recorded(session, name)) for name in names], user)
    except OffColour as off:
        raise _way_on(session, off, mend or bool(_first_mend(session, draft))) from None
    session.repository.remember(draft=None)
    return news


def _recorded(session: Session, name: str) -> Kata:
    return session.library.holder(name).kata(name)


def _first_mend(session: Session, draft: Draft) -> str | None:
    """The commit with which the folder left the draft's first change, if it has."""
    mends = (entry.hash for entry in session.situation.history if entry.kind == "mend")
    return next((each for each in mends if session.git.is_ancestor(draft.home, each)), None)


def _current_draft(session: Session, rebase: Rebase) -> Draft | None:
    if not session.notes.get("draft"):
        return None
    draft = Draft(*session.notes["draft"])
    if stale := [name for name in draft.trees if not draft.fits(_recorded(session, name))]:
        rebase.end()
        give_up(session.again())
        raise No(
            f"the steps of {stale[0]} have changed since this record began, so it was given up. "
            "The folder is back at your change: run `kata record` again."
        )
    return draft


def _carried(session: Session, rebase: Rebase, draft: Draft | None) -> Draft:
    """The draft, with the folder's change carried through the moves that follow it."""
    kata, at = draft.applied(session.kata) if draft else session.kata, session.situation.position
    if draft and rebase.awaits_the_user:
        rebase.go_on()
    elif material(kata, session.work) == kata.moves[at].tree:
        return draft or Draft("")
    else:
        _hold_current(session, kata, kata.moves[at])
        session.commit(Commit(Entry("edit", kata.moves[at].tag), session.state))
        draft = (draft or Draft(session.git("rev-parse", "HEAD"))).revised(session.kata, at, [])
        session.repository.remember(draft=draft)
        rebase.begin(kata.moves[at:])
    trees = [material(kata, tree) for tree in rebase.trees(len(kata.moves) - at)]
    draft = draft.revised(session.kata, at, trees)
    session.repository.remember(draft=draft)
    return draft


def _hold_current(session: Session, kata: Kata, edited: Move) -> None:
    trees = (
        material(kata, session.repository.tree(entry.hash)) for entry in session.situation.history
    )
    if edited.tree not in trees:
        raise Refusal(
            f"{edited.label} has changed since this folder was made. "
            "Run `kata edit` again, and copy your change there."
        )


def _way_on(session: Session, off: OffColour, mend: bool) -> No:
    """With `mend`, the folder goes to the move that is off its colour, to be changed in turn."""
    move, here = off.move, session.kata.moves[session.situation.position]
    if move.label == here.label:
        has_tests = move.kind is Kind.GREEN and any(
            map(KATA.is_test, changed(move.before, move.tree))
        )
        return No(f"{off} `kata edit --move N` opens the move with the test.") if has_tests else off
    if not mend:
        return No(f"{off} Rework your change, or mend that move too: `kata record --mend`.")
    session = session.again()
    tree = graft(session.work, move.tree, "kata/", "tests/", "pyproject.toml")
    state = partner.placed(session.state._replace(kata=move.tag.partition("/")[0]), move)
    session.commit(Commit(Entry("mend", move.label).settled(session.run(tree)), state, tree))
    return No(f"{move.label}: {off.fault}. The folder is now at that move. Mend it, {WAYS_ON}")


def give_up(session: Session) -> None:
    """Drop the draft. If the folder has gone on to mend later moves, bring it back."""
    if not session.notes.get("draft"):
        raise Refusal("no record is under way here, so there is nothing to abort.")
    if left := _first_mend(session, Draft(*session.notes["draft"])):
        tree = session.repository.tree(f"{left}~")
        session.commit(Commit(Entry("edit", "given up"), session.state, tree))
    session.repository.remember(draft=None)
