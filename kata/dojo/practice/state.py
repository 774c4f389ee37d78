"""practice.toml: the kata, the position, the people and the turn."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple

from kata.dojo.core.errors import UsageError, unknown
from kata.dojo.practice.constraints import RULES
from kata.dojo.steps.formats import is_kata_name, read_toml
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


FILE = "practice.toml"
FORMAT = 3  # Of this file, and of the commit trailers and local notes that go with it.
HEADER = (
    "# Where this practice stands. The kata commands keep it up to date; you may edit it too.\n"
)
LONGEST_TURN = 24 * 60
BRANCH = "main"  # Of a practice that is a repository by itself.
OURS = "dojo/"  # How the names of the branches that the tool makes begin.


class Role(StrEnum):
    DRIVER = "driver"  # The recorded partner writes the tests.
    SOLO = "solo"  # The learner writes both, and the recorded tests land beside theirs.
    NAVIGATOR = "navigator"  # The recorded partner writes the code.
    AUTHOR = "author"  # No partner: a feature card, or a new kata.
    EDITOR = "editor"  # A recorded move is open for a change.
    OWN = "own"  # No partner, and no kata: a project of one's own.
    REVEAL = "reveal"  # The same, but its tests are the partner, and come one at a time.


class Challenge(NamedTuple):
    """A mutant that the tests missed: in this file, these lines replaced by those."""

    path: str
    line: int
    old: str
    new: str


class State(NamedTuple):
    kata: str = ""
    role: Role = Role.DRIVER
    step: str = ""  # With `move`, the last recorded move that has landed. Empty: none has.
    move: str = ""
    feature: str = ""
    people: tuple[Person, ...] = ()
    driver: str = ""
    turn_minutes: float = 0  # 0: ping-pong.
    turn_began: datetime | None = None
    tcr: bool = False
    challenge: Challenge | None = None
    rules: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()  # The tests that are yet to be revealed.
    home: str = ""  # In someone's repository: the branch that `done` goes back to,
    branch: str = ""  # and the only one on which the tool commits.
    asked: str = ""  # The next recorded move, while the learner writes their own test for it.

    @property
    def has_a_recording(self) -> bool:
        return self.role in (Role.DRIVER, Role.SOLO, Role.NAVIGATOR)

    @property
    def writes_the_code(self) -> bool:
        """For the recorded tests."""
        return self.role in (Role.DRIVER, Role.SOLO)

    @property
    def is_a_kata(self) -> bool:
        return self.role not in (Role.OWN, Role.REVEAL)


TYPES: dict[str, Any] = dict.fromkeys(State._fields, str) | {
    "people": list,
    "turn_minutes": int | float,
    "turn_began": datetime,
    "tcr": bool,
    "challenge": dict,
    "rules": list,
    "hidden": list,
}


def read_state(text: str) -> State:
    table = read_toml(FILE, text.removeprefix("\ufeff"), FORMAT, TYPES)
    state = State()._replace(**{key: table[key] for key in TYPES if key in table})
    if state.role not in list(Role):
        raise UsageError(f"{FILE}: role must be one of {', '.join(Role)}, not {state.role!r}.")
    if state.is_a_kata and not is_kata_name(state.kata):
        way = "" if "role" in table else ' In your own project, role = "own" is missing.'
        raise UsageError(f"{FILE}: kata must be a kata's name, not {state.kata!r}.{way}")
    if not 0 <= state.turn_minutes <= LONGEST_TURN:
        raise UsageError(f"{FILE}: turn_minutes must be from 0 to {LONGEST_TURN}.")
    if state.home and not state.branch.startswith(OURS):
        raise UsageError(f"{FILE}: branch must start with {OURS}, not be {state.branch!r}.")
    people = distinct([person(str(each)) for each in state.people])
    if state.driver and people and not lookup(people, state.driver):
        raise UsageError(f"{FILE}: the driver, {state.driver}, is not one of the people.")
    return state._replace(
        role=Role(state.role),
        people=people,
        rules=known_rules(state.rules),
        hidden=tuple(map(str, state.hidden)),
        turn_began=state.turn_began and _in_utc(state.turn_began),
        challenge=_challenge(table["challenge"]) if "challenge" in table else None,
    )


def _in_utc(began: datetime) -> datetime:
    try:
        return began.astimezone(UTC)
    except (OverflowError, ValueError):
        raise UsageError(f"{FILE}: turn_began is too early or too late to be a time.") from None


def known_rules(rules: Sequence[object]) -> tuple[str, ...]:
    for rule in map(str, rules):
        if rule not in RULES:
            raise UsageError(f"there is no rule {rule!r}. The rules are {', '.join(RULES)}.")
    return tuple(dict.fromkeys(map(str, rules)))


def _challenge(table: dict[str, Any]) -> Challenge:
    if {key: type(value) for key, value in table.items()} != Challenge.__annotations__:
        raise UsageError(f"{FILE}: [challenge] is damaged. Delete that table.")
    return Challenge(**table)


def render_state(state: State) -> str:
    """In the oldest format that can say it, so that a partner's older release reads it too."""
    import tomlkit

    table = state._asdict() | {
        "role": str(state.role),
        "people": [str(each) for each in state.people],
        "hidden": tomlkit.item(list(state.hidden)).multiline(True),
        "challenge": state.challenge and state.challenge._asdict(),
    }
    said = {key: value for key, value in table.items() if value}
    return HEADER + tomlkit.dumps({"format": _oldest_format(state)} | said)


def _oldest_format(state: State) -> int:
    if state.role is Role.SOLO or state.asked:
        return 3
    return 1 if state.is_a_kata and not state.rules else 2
