"""Any repository's history, as the stops of a replay."""

from collections.abc import Sequence
from typing import NamedTuple

from kata.dojo.core.moves import Kind


class Commit(NamedTuple):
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
        """Without what a practice notes there: the verdict that is shown comes from a run."""
        _, *lines = self.message.strip().split("\n")
        return "\n".join(line for line in lines if not line.startswith("Kata-")).strip("\n")

    @property
    def move(self) -> Kind | None:
        """What its subject calls it. The run may say otherwise.

        >>> [Commit("", None, "", "", text).move for text in ("Red: a pair", "red herring")]
        [<Kind.RED: 'red'>, None]
        """
        return next((kind for kind in Kind if self.subject.lower().startswith(f"{kind}: ")), None)

    @property
    def heading(self) -> str:
        return self.subject.partition(": ")[2] if self.move else self.subject


def tagged(commits: Sequence[Commit]) -> list[Commit]:
    """Those with a tag, each with all the change since the one before."""
    kept = [commit for commit in commits if commit.tags]
    bases = [*(first.since for first in commits[:1]), *(commit.hash for commit in kept)]
    return [commit._replace(since=base) for commit, base in zip(kept, bases, strict=False)]
