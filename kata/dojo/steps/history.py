"""Steps as git history, in both directions. The same steps give the same hashes everywhere."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kata.dojo.core.moves import Kind
from kata.dojo.core.tree import Tree, changed, to_bytes
from kata.dojo.steps.model import Kata, Move, Step

DOJO_NAME, DOJO_MAIL = "kata-dojo", "dojo@kata-dojo.invalid"
EPOCH = 946_684_800  # 1 January 2000. Each commit is a minute after its parent.


class Tag(NamedTuple):
    name: str
    message: str


class CommitToWrite(NamedTuple):
    """A commit that `fast_import` will make."""

    message: str
    tree: Tree
    tag: Tag | None = None


def to_commits(kata: Kata) -> list[CommitToWrite]:
    """The kata's start, then a commit for each move. A step's last move has its tag."""
    commits = [CommitToWrite(_message(f"start: {kata.about.title}", _opening(kata)), kata.start)]
    for step in kata.steps:
        commits += [
            CommitToWrite(_message(move.subject, move.text), move.tree) for move in step.moves
        ]
        commits[-1] = commits[-1]._replace(tag=Tag(step.tag, _message(step.title, step.intro)))
    return commits


def _opening(kata: Kata) -> str:
    given = (f"Given: {kata.given.title}", kata.given.words) if kata.given else ()
    return "\n\n".join(filter(None, [kata.about.summary, *given]))


def to_steps(commits: Sequence[CommitToWrite]) -> tuple[Step, ...]:
    """The inverse of `to_commits`."""
    ends = [(index, commit.tag) for index, commit in enumerate(commits) if commit.tag]
    starts = [0, *(index for index, _ in ends)]
    return tuple(
        Step(
            tag.name,
            *_parts(tag.message),
            tuple(_move(tag.name, commits[at], commits[at + 1]) for at in range(start, end)),
        )
        for start, (end, tag) in zip(starts, ends, strict=False)
    )


def _move(tag: str, parent: CommitToWrite, commit: CommitToWrite) -> Move:
    subject, text = _parts(commit.message)
    kind, _, heading = subject.partition(": ")
    return Move(tag, Kind(kind), heading, text, parent.tree, commit.tree)


def _message(subject: str, body: str) -> str:
    return f"{subject}\n\n{body}\n" if body else f"{subject}\n"


def _parts(message: str) -> tuple[str, str]:
    subject, _, body = message.removesuffix("\n").partition("\n\n")
    return subject, body


def fast_import(ref: str, commits: Sequence[CommitToWrite]) -> bytes:
    """What `git fast-import` reads to build these commits, from nothing, at `ref`."""
    return b"".join(map(to_bytes, _commands(ref, commits)))


def _commands(ref: str, commits: Sequence[CommitToWrite]) -> Iterator[str]:
    yield f"reset {ref}\n"
    before: Tree = {}
    for number, (message, tree, tag) in enumerate(commits, 1):
        identity = f"{DOJO_NAME} <{DOJO_MAIL}> {EPOCH + 60 * number} +0000"
        yield f"commit {ref}\nmark :{number}\ncommitter {identity}\n{_data(message)}"
        for path in sorted(changed(before, tree), key=tree.__contains__):  # Removals first.
            yield f"M 100644 inline {path}\n{_data(tree[path])}" if path in tree else f"D {path}\n"
        if tag:
            yield f"tag {tag.name}\nfrom :{number}\ntagger {identity}\n{_data(tag.message)}"
        before = tree


def _data(text: str) -> str:
    return f"data {len(to_bytes(text))}\n{text}\n"


# The history of any other repository


class LoggedCommit(NamedTuple):
    """A commit of any repository, as `kata replay` shows it."""

    hash: str
    since: str | None  # The commit from which its change is measured, if it has one.
    author: str
    date: str
    message: str
    tags: Sequence[str] = ()

    @property
    def subject(self) -> str:
        return self.message.strip().partition("\n")[0]

    @property
    def body(self) -> str:
        """The message after its subject, without a practice's trailers."""
        _, *lines = self.message.strip().split("\n")
        return "\n".join(line for line in lines if not line.startswith("Kata-")).strip("\n")

    @property
    def move(self) -> Kind | None:
        """The kind of move that its subject names. A run may show otherwise.

        >>> [LoggedCommit("", None, "", "", text).move for text in ("Red: a pair", "red herring")]
        [<Kind.RED: 'red'>, None]
        """
        return next((kind for kind in Kind if self.subject.lower().startswith(f"{kind}: ")), None)

    @property
    def heading(self) -> str:
        return self.subject.partition(": ")[2] if self.move else self.subject


def tagged(commits: Sequence[LoggedCommit]) -> list[LoggedCommit]:
    """The commits that have a tag, each with all the change since the one before."""
    kept = [commit for commit in commits if commit.tags]
    bases = [*(first.since for first in commits[:1]), *(commit.hash for commit in kept)]
    return [commit._replace(since=base) for commit, base in zip(kept, bases, strict=False)]
