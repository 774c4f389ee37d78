"""The last stretch of every record: verify, ask, and only then write."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from kata.dojo.authoring.material import hold_to_plain_text
from kata.dojo.core.errors import No
from kata.dojo.core.tree import changed, under
from kata.dojo.shell.library import Library
from kata.dojo.shell.playing import verify
from kata.dojo.shell.practising.session import Session
from kata.dojo.shell.recording import publish
from kata.dojo.shell.recording.publish import Edition
from kata.dojo.shell.runner.pool import Pool
from kata.dojo.steps.model import Kata, Move
from kata.dojo.steps.verification import Verified

Checks = Iterable[Verified]


class Onlooker(NamedTuple):
    """The user's part."""

    watches: Callable[[Checks, int, str], Checks]
    agrees: Callable[[Edition], bool]


class OffColour(No):
    def __init__(self, move: Move, fault: str) -> None:
        super().__init__(f"{move.label}: {fault}. No step file has changed.")
        self.move, self.fault = move, fault


def release(
    session: Session, katas: Sequence[Kata], user: Onlooker, solved: str | None = None
) -> list[str]:
    """Put these katas in place of the recorded ones. `solved` is a card of the first one's."""
    library, names = session.library, [kata.about.name for kata in katas]
    hold_to_plain_text(file for kata in katas for move in kata.moves for file in move.tree.items())
    recorded = [library.holder(name).kata(name) for name in names]
    # A killed record may have left the code beside the steps as it was before that.
    ours = [*(under(k.tree, *k.about.folders) for k in recorded), *session.notes.get("ours", [])]
    with publish.staged(library, katas, solved) as stage:
        change = publish.edition(library, stage, names, ours)
        if not changed(*change):
            return ["Nothing to record: the steps already say this."]
        _hold_to_colours(_resting_on(stage, names), user)
        if not user.agrees(change):
            raise No("nothing was written.")
        if change != publish.edition(library, stage, names, ours):
            raise No(f"{library.folder} has changed meanwhile, so nothing was written. Try again.")
        session.repository.remember(ours=ours)
        publish.publish(library, stage, names, change)
        session.repository.remember(ours=[])
    files = (f"- {path}{' (removed)' * (path not in change.after)}" for path in changed(*change))
    return [f"Changed in `{library.folder.parent}`:\n\n" + "\n".join(files)]


def _resting_on(library: Library, names: Sequence[str]) -> list[Kata]:
    """These katas, and every kata that builds on one, each after its bases."""
    lines = ([*(b.about.name for b in library.bases(a)), a.name] for a in library.abouts())
    return [library.kata(line[-1]) for line in sorted(lines, key=len) if set(line) & set(names)]


def _hold_to_colours(katas: Sequence[Kata], user: Onlooker) -> None:
    with Pool() as pool:
        for kata in katas:
            doing = f"Verifying {kata.about.name}"
            for move, _, fault in user.watches(verify(kata.moves, pool), len(kata.moves), doing):
                if fault:
                    raise OffColour(move, fault)
