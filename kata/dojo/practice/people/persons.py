"""Who takes part."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from kata.dojo.core.errors import UsageError, unknown
from kata.dojo.steps.history import DOJO_MAIL

NO_MAIL = "@kata-dojo.invalid"


class Person(NamedTuple):
    name: str
    mail: str

    def __str__(self) -> str:
        return f"{self.name} <{self.mail}>"


def person(text: str) -> Person:
    """
    >>> person("Ada <ada@example.org>"), person("Bo")
    (Person(name='Ada', mail='ada@example.org'), Person(name='Bo', mail='bo@kata-dojo.invalid'))
    """
    match = re.fullmatch(r"([^<>]*?) *(?:<([^<> ]+)>)?", text.strip())
    if not (match and text.isprintable() and re.search(r"\w", match[1])):
        raise UsageError(f'{text!r} is not a person. Write "Name <mail>", or just the name.')
    return Person(match[1], match[2] or re.sub(r"\W+", ".", match[1].lower()).strip(".") + NO_MAIL)


def distinct(people: Sequence[Person]) -> tuple[Person, ...]:
    names = [_plain(each.name) for each in people]
    for each in people:
        if names.count(_plain(each.name)) > 1:
            raise UsageError(f"two people are called {each.name}. Give one a longer name.")
    return tuple(people)


def lookup(people: Sequence[Person], name: str) -> Person | None:
    """By name, by mail, by both, or by a first name that only one of them has."""
    wanted = _plain(name)
    for each in people:
        if wanted in (_plain(each.name), _plain(each.mail), _plain(str(each))):
            return each
    by_first_name = [each for each in people if _plain(each.name).split()[0] == wanted]
    return by_first_name[0] if len(by_first_name) == 1 else None


def find(people: Sequence[Person], name: str) -> Person:
    if found := lookup(people, name):
        return found
    raise unknown("person", name, (each.name for each in people))


def _plain(name: str) -> str:
    """The same for every way to type it: in any case, and with accents joined on or apart."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


NOBODY = Person("Learner", f"learner{NO_MAIL}")
PARTNER = Person("Recorded partner", DOJO_MAIL)
