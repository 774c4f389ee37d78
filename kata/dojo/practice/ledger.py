"""A practice's commits as values. What the tool knows about a commit is in its trailers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from kata.dojo.core.verdict import Run, Trouble
from kata.dojo.practice.people import Person
from kata.dojo.shell.store.git import Git

TRAILERS = re.compile(r"(?:^|\n\n)((?:(?:Kata-\w+|Co-authored-by): .*\n?)+)$")
FAILING, PASSING = "failing", "passing"


class Entry(NamedTuple):
    kind: str  # A move's colour, or a command's name. Empty for the user's own commits.
    heading: str
    body: str = ""
    facts: Mapping[str, str] = {}  # The trailers that start with "Kata-".
    author: str = ""
    time: int = 0
    hash: str = ""

    @property
    def subject(self) -> str:
        return f"{self.kind}: {self.heading}" if self.kind else self.heading

    def number(self, fact: str) -> int:
        return int(value) if (value := self.facts.get(fact, "")).isdecimal() else 0

    def stating(self, **facts: object) -> "Entry":
        return self._replace(facts={**self.facts, **{k: str(v) for k, v in facts.items() if v}})

    def judged(self, run: Run) -> "Entry":
        return self.stating(Verdict=run.verdict, Passed=len(run.passed), Failed=len(run.failed))

    def settled(self, run: Run) -> "Entry":
        """Later work is measured from here, if this is a sound place: a red or a green one."""
        passing = run.green or run.trouble is Trouble.NO_TESTS
        return self.judged(run).stating(Phase=PASSING if passing else run.asks_for_code and FAILING)


def message(entry: Entry, co_authors: Iterable[Person]) -> str:
    facts = {"Move": entry.kind, **entry.facts}
    trailers = [f"Kata-{key}: {' '.join(value.split())}" for key, value in facts.items()]
    trailers += [f"Co-authored-by: {each}" for each in co_authors]
    parts = (" ".join(entry.subject.split()), entry.body.strip("\n"), "\n".join(trailers))
    return "\n\n".join(filter(None, parts)) + "\n"


def read_entry(text: str) -> Entry:
    r"""
    >>> read_entry("red: a pair\n\nWhy.\n\nKata-Move: red\nKata-Failed: 1\n")[:4]
    ('red', 'a pair', 'Why.', {'Failed': '1'})
    """
    words, trailers, *_ = [*TRAILERS.split(text.rstrip("\n")), ""]
    facts = dict(re.findall(r"^Kata-(\w+): (.*)", trailers, re.MULTILINE))
    kind = facts.pop("Move", "")
    subject, _, body = words.partition("\n")
    return Entry(kind, subject.removeprefix(f"{kind}: "), body.strip("\n"), facts)


def entries(git: Git, *revisions: str) -> list[Entry]:
    """The commits that lead to a revision, the oldest first."""
    rows = git.items("log", "-z", "--first-parent", "--format=%H%n%at%n%an%n%B", *revisions, "--")
    return [
        read_entry(text)._replace(hash=hash, time=int(time), author=author)
        for hash, time, author, text in (row.split("\n", 3) for row in reversed(rows))
    ]


def latest(history: Sequence[Entry], fact: str) -> Entry:
    """The last entry that states this fact; failing that, the first of all."""
    return next((entry for entry in reversed(history) if fact in entry.facts), history[0])
