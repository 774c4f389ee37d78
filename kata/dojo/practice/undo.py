"""`undo`: commit an earlier tree. What it replaces is kept too, so an undo can be undone."""

from kata.dojo.core.errors import No, Refusal
from kata.dojo.core.tree import changed
from kata.dojo.practice import points
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.session import Reply, Session
from kata.dojo.practice.state import FILE, read_state


def undo(session: Session, number: int | None = None) -> Reply:
    """Go back to the point with this number, or to the one before the last command."""
    point = _point(points.kept(session.repository), number)
    tree = session.tree(point.hash)
    session.state = read_state(tree.get(FILE, ""))  # Undo must work on a spoilt practice.toml.
    run = session.run(tree)
    entry = Entry("undo", f"back to {describe(point)}").settled(run)
    git_tree = session.git("rev-parse", f"{point.hash}^{{tree}}")
    session.commit_git_tree(entry, git_tree, session.snapshot, session.author)
    files = "\n".join(f"- {path}" for path in changed(session.work, tree) if path != FILE)
    more = "`kata undo` again takes this back. `kata undo --list` shows earlier points."
    return Reply([f"Went back to {describe(point)}.", files, run, more])


def _point(kept: list[Entry], number: int | None) -> Entry:
    if number is None:
        commands = [point for point in kept if point.kind == points.BEFORE]
        if not commands:
            raise No("there is no command to undo yet. `kata undo --list` shows any saves.")
        return commands[-1]
    if not 1 <= number <= len(kept):
        raise Refusal(f"there is no point {number}. `kata undo --list` shows them.")
    return kept[number - 1]


def describe(point: Entry) -> str:
    if point.kind == points.SAVE:
        return f"a save ({point.heading})"
    is_undo = point.heading.startswith("undo: ")
    return "before an undo" if is_undo else f"before '{point.heading}'"
