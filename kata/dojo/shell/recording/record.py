"""`record`: a practice folder's work into step files, once every move has verified."""

from collections.abc import Iterator

from kata.dojo.authoring.material import hold_to_plain_text, material
from kata.dojo.core.errors import No, Refusal
from kata.dojo.core.tree import Link, Opaque, changed, under
from kata.dojo.practice.state import Role
from kata.dojo.shell.practising.session import Session
from kata.dojo.shell.recording.amend import amend
from kata.dojo.shell.recording.append import append
from kata.dojo.shell.recording.publish import hold_writable
from kata.dojo.shell.recording.release import Onlooker


def record(session: Session, user: Onlooker, mend: bool = False) -> list[str]:
    """Write the work into the steps folder, and say what came of it."""
    hold_writable(session.library)
    _hold_to_plain_files(session)
    edits = session.state.role is Role.EDITOR
    try:
        return [*(amend(session, user, mend) if edits else append(session, user)), *_lost(session)]
    except No as no:  # What a step cannot hold may be the reason.
        raise No(" ".join([str(no), *_lost(session)])) from None


def _hold_to_plain_files(session: Session) -> None:
    for path, text in under(session.work, *session.kata.about.folders).items():
        if isinstance(text, Link | Opaque):
            raise Refusal(f"{path} is a link, or too large, and a step holds only plain files.")
    hold_to_plain_text(material(session.kata, session.work).items())


def _lost(session: Session) -> Iterator[str]:
    """What the user has changed, and a step does not keep."""
    folders = session.kata.about.folders
    given = [entry for entry in session.situation.history if entry.kind in ("start", "mend")]
    for path in changed(
        session.repository.tree((given or session.situation.history)[-1].hash), session.work
    ):
        if path.endswith((".py", "pyproject.toml")) and not path.startswith((*folders, "aside/")):
            yield f"Left out {path}: a step holds only {' and '.join(folders)}."
    for path, _ in session.snapshot.left_out:
        if path.startswith(folders):
            yield f"Left out {path}: it is a secret by its name, or too large."
    for path, text in under(session.work, *folders).items():
        if "\r\n" in text and not path.endswith((".py", ".md")):
            yield f"{path} has CRLF line ends, which a step holds as LF."
