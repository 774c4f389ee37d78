"""`record`: a practice folder's work into step files, once every move has verified."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from kata.dojo.authoring import publish
from kata.dojo.authoring.chapters import as_one_feature, extended
from kata.dojo.authoring.fold import Version, fold
from kata.dojo.authoring.material import hold_to_plain_text, material
from kata.dojo.authoring.publish import Edition
from kata.dojo.authoring.rebase import Rebase
from kata.dojo.errors import No, Refusal
from kata.dojo.practice import partner
from kata.dojo.practice.check import progress
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.session import Session
from kata.dojo.practice.state import Role
from kata.dojo.runner.pool import Pool
from kata.dojo.steps.colours import verify
from kata.dojo.steps.library import Library
from kata.dojo.steps.model import Kata, Move
from kata.dojo.tree import changed, is_test

Checks = Iterable[tuple[Move, str | None]]


class Onlooker(NamedTuple):
    """The user's part."""

    watches: Callable[[Checks, int, str], Checks]
    agrees: Callable[[Edition], bool]


class OffColour(No):
    def __init__(self, move: Move, fault: str) -> None:
        super().__init__(f"{move.label}: {fault}. No step file has changed.")
        self.move, self.fault = move, fault


def record(session: Session, user: Onlooker, mend: bool = False) -> list[str]:
    """Write the work into the steps folder, and say what came of it."""
    publish.hold_writable(session.library)
    _hold_to_plain_files(session)
    if session.state.role is Role.EDITOR:
        return _amend(session, user, mend)
    return _append(session, user)


def _hold_to_plain_files(session: Session) -> None:
    for row in session.git.items("ls-tree", "-rz", session.snapshot, *session.kata.about.folders):
        if not row.startswith("100"):
            raise Refusal(
                f"{row.split(maxsplit=3)[3]} is a link, and a step holds only plain files."
            )
    hold_to_plain_text(material(session.kata, session.work))


def _append(session: Session, user: Onlooker) -> list[str]:
    kata, card = session.kata, session.card
    judge = cache(lambda files: session.runner.run(dict(files)))
    drafts = fold(kata.tree, _versions(session), lambda tree: judge(frozenset(tree.items())))
    passing, examples = progress(session, card)[:2] if card else (0, 1)
    solved = card if drafts and passing == examples else None
    new = extended(kata, as_one_feature(drafts, solved) if solved else drafts)
    news = _publish(session, new, user, solved and solved.name)
    if drafts:
        state = partner.placed(session.state, new.moves[-1])
        state = state._replace(feature="") if solved else state
        added = {path: text for path, text in new.tree.items() if path not in drafts[-1].move.tree}
        entry = Entry("record", new.steps[-1].tag)
        tree = {**session.work, **added}
        session.commit(entry.settled(session.run(tree)), tree, state)
    if card and not solved:
        news.append(f"The card stays open: {passing} of {examples} acceptance examples pass.")
    return [*(f"New step: `{step.tag}`" for step in new.steps[len(kata.steps) :]), *news]


def _versions(session: Session) -> list[Version]:
    """The work since it last stood at the kata's last step, with what is not yet committed."""
    kata = session.kata
    versions = [Version(Entry("", ""), material(kata, session.work))]
    for entry in reversed(session.history):
        if versions[-1].tree == kata.tree:
            break
        versions.append(Version(entry, material(kata, session.tree(entry.hash))))
    if versions[-1].tree != kata.tree:
        raise Refusal(
            f"new steps go at the end, and this practice has never stood at the end of "
            f"{kata.about.name}. Use `kata edit` to change a step, or `kata new` for a new kata."
        )
    return versions[-2::-1] if len(versions) > 1 else []


def _amend(session: Session, user: Onlooker, mend: bool) -> list[str]:
    kata, rebase = session.kata, Rebase(session.repository)
    edited = kata.moves[session.position]
    try:
        if rebase.waits_for:
            mend = mend or rebase.waits_for == "mending"
            rebase.go_on()
        elif material(kata, session.work) == edited.tree:
            return _publish(session, kata, user)
        else:
            _hold_current(session, edited)
            session.commit(Entry("edit", edited.tag))
            rebase.begin(kata.moves[session.position :])
        return _publish_carried(session, rebase, edited, user, mend)
    finally:
        if not rebase.waits_for:
            rebase.end()


def _publish_carried(
    session: Session, rebase: Rebase, edited: Move, user: Onlooker, mend: bool
) -> list[str]:
    new = rebase.result(session.kata, edited)
    try:
        return _publish(session, new, user)
    except OffColour as off:
        later = [move.label for move in new.moves[session.position + 1 :]]
        if off.move.label not in later:
            raise
        if mend:
            raise rebase.stop_at(off.move, off.fault) from None
        raise No(
            f"{off} Rework your change, or mend that move too: `kata record --mend`."
        ) from None


def _hold_current(session: Session, edited: Move) -> None:
    trees = (material(session.kata, session.tree(entry.hash)) for entry in session.history)
    if edited.tree not in trees:
        raise Refusal(
            f"{edited.label} has changed since this folder was made. "
            "Run `kata edit` again, and copy your change there."
        )


def _publish(session: Session, new: Kata, user: Onlooker, solved: str | None = None) -> list[str]:
    library, old, name = session.library, session.kata, new.about.name
    for move in new.moves[len(old.moves) :]:
        hold_to_plain_text(move.tree)
    with publish.staged(library, old, new, solved) as stage:
        ours = [old.tree, *session.notes.get("published", [])]
        change = publish.edition(library, stage, name, ours)
        if not changed(*change):
            return ["Nothing to record: the steps already say this.", *_left_out(session)]
        _hold_to_colours(_resting_on(stage, name), user)
        if not user.agrees(change):
            raise No("nothing was written.")
        session.repository.remember(published=ours)  # What a kill could leave beside the steps.
        publish.publish(library, stage, name, change)
        session.repository.remember(published=[])
    written = "\n".join(f"- {path}" for path in changed(*change))
    return [f"Written beside `{library.folder}`:\n\n{written}", *_left_out(session)]


def _resting_on(library: Library, name: str) -> list[Kata]:
    """The kata, and every kata that builds on it."""
    others = (about for about in library.abouts() if about.builds_on)
    resting = (a.name for a in others if any(b.about.name == name for b in library.bases(a)))
    return [library.kata(each) for each in (name, *resting)]


def _hold_to_colours(katas: Sequence[Kata], user: Onlooker) -> None:
    with Pool() as pool:
        for kata in katas:
            doing = f"Verifying {kata.about.name}"
            for move, fault in user.watches(verify(kata.moves, pool), len(kata.moves), doing):
                if fault:
                    raise OffColour(move, fault)


def _left_out(session: Session) -> Iterator[str]:
    folders = session.kata.about.folders
    for path in changed(session.tree(session.history[0].hash), session.work):
        if (is_test(path) or path.startswith("kata/")) and not path.startswith(folders):
            yield f"Left out {path}: a step holds only {' and '.join(folders)}."
