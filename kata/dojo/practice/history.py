"""A practice's commits as values. What the tool knows about a commit is in its trailers."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from kata.dojo.core.verdict import Run
from kata.dojo.practice.state import Person

# Others may follow ours, as after `git commit --amend --signoff`.
TRAILERS = re.compile(r"(?:^|\n\n)((?:Kata-\w+|Co-authored-by): .*(?:\n[\w-]+: .*)*)$")
FAILING, PASSING = "failing", "passing"
MOST_TESTS = 50  # In one trailer.


class Entry(NamedTuple):
    kind: str  # A move's colour, or a command's name. Empty for the user's own commits.
    heading: str
    body: str = ""
    facts: Mapping[str, str] = {}  # The trailers that start with "Kata-".
    author: str = ""
    time: int = 0
    hash: str = ""
    git_tree: str = ""
    mail: str = ""  # The author's.
    text: str = ""  # The whole message, as it was committed.

    @property
    def subject(self) -> str:
        return f"{self.kind}: {self.heading}" if self.kind else self.heading

    def number(self, fact: str) -> int:
        value = self.facts.get(fact, "")
        return int(value) if re.fullmatch(r"\d{1,9}", value) else 0

    def stating(self, **facts: object) -> "Entry":
        return self._replace(facts={**self.facts, **{k: str(v) for k, v in facts.items() if v}})

    def tests(self, fact: str) -> tuple[str, ...]:
        with suppress(ValueError, TypeError):
            return tuple(map(str, json.loads(self.facts.get(fact, "[]"))))
        return ()

    def naming(self, **facts: Sequence[str]) -> "Entry":
        """As JSON with no two spaces in a row, since a trailer would not keep them."""
        lists = {fact: json.dumps(tests[:MOST_TESTS]) for fact, tests in facts.items() if tests}
        return self.stating(**{k: text.replace("  ", r" \u0020") for k, text in lists.items()})

    def judged(self, run: Run) -> "Entry":
        counts = {"Passed": len(run.passed), "Failed": len(run.failed), "Skipped": len(run.skipped)}
        return self.stating(Verdict=run.verdict, **counts)

    def agrees_with(self, run: Run) -> bool:
        """Is this run's result the one that the entry states?"""
        stated = Entry("", "").settled(run).facts
        facts = ("Verdict", "Passed", "Failed", "Skipped", *({"Red"} & self.facts.keys()))
        return all(self.facts.get(fact) == stated.get(fact) for fact in facts)

    def settled(self, run: Run, parked: Sequence[str] = ()) -> "Entry":
        """Later work is measured from here, if this is a sound place: a red or a green one."""
        if not (run.is_passing or run.asks_for_code):
            return self.judged(run)
        phase = PASSING if run.is_passing else FAILING
        return self.judged(run).stating(Phase=phase).naming(Red=run.red, Parked=parked)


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


def committed(text: str, author: Person, time: int) -> Entry:
    """The entry of a commit with this message."""
    return read_entry(text)._replace(author=author.name, mail=author.mail, time=time, text=text)


def without_undone(history: Sequence[Entry]) -> list[Entry]:
    """Without the undos, and what they took back. An undo's `Before` says how far it went."""
    kept, at = [], len(history) - 1
    while at >= 0:
        entry = history[at]
        if entry.kind != "undo":
            kept.append(entry)
        undone = (n for n in reversed(range(at)) if history[n].subject == entry.facts.get("Before"))
        at = (next(undone, at) if entry.kind == "undo" else at) - 1
    return kept[::-1]


def latest(history: Sequence[Entry], fact: str) -> Entry:
    """The last entry that states this fact; failing that, the first of all."""
    return next((entry for entry in reversed(history) if fact in entry.facts), history[0])
