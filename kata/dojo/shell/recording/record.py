"""`record`: a practice folder's work into step files, once every move has verified."""

from collections.abc import Iterator

from kata.dojo.authoring.material import hold_to_plain_text, material
from kata.dojo.core.errors import No, Refusal
from kata.dojo.core.tree import changed, under
from kata.dojo.practice.session import Session
from kata.dojo.practice.state import Role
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
    for row in session.git.items("ls-tree", "-rz", session.snapshot, *session.kata.about.folders):
        mode, _, _, path = row.split(maxsplit=3)
        if not mode.startswith("100"):
            raise Refusal(f"{path} is a link, and a step holds only plain files.")
    hold_to_plain_text(material(session.kata, session.work).items())


def _lost(session: Session) -> Iterator[str]:
    """What the user has changed, and a step does not keep."""
    folders = session.kata.about.folders
    given = [entry for entry in session.history if entry.kind in ("start", "mend")]
    for path in changed(session.tree((given or session.history)[-1].hash), session.work):
        if path.endswith((".py", "pyproject.toml")) and not path.startswith((*folders, "aside/")):
            yield f"Left out {path}: a step holds only {' and '.join(folders)}."
    for path, text in under(session.work, *folders).items():
        if "\r\n" in text:
            yield f"{path} has CRLF line ends, which a step holds as LF."
