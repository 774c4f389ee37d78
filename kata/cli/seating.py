"""The flags that `start`, `init` and `new` share: who takes part, and how they play."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import wraps
from pathlib import Path
from typing import Any

import click

from kata.dojo.core.errors import UsageError
from kata.dojo.practice.people import turns
from kata.dojo.practice.people.persons import Person, distinct, lookup, person
from kata.dojo.practice.rules import RULES
from kata.dojo.practice.state import LONGEST_TURN, State, known_rules
from kata.dojo.shell.store.remote import address
from kata.dojo.shell.store.repository import git_user

option = click.option


def seated(command: Callable[..., None]) -> Callable[..., None]:
    """The command is given `seating`, a state that says all that the flags do, and `remote`."""

    @option(
        "--with", "names", metavar='"NAME <MAIL>"', multiple=True, help="Repeat for each person."
    )
    @option("--remote", metavar="URL", help="A git remote for `handoff` and `join`.")
    @option("--turn", type=float, metavar="MINUTES", help="Rotate by the clock, not by ping-pong.")
    @option("--tcr", is_flag=True, help="Let `check` revert code that fails.")
    @option("--rule", "rules", multiple=True, help=f"A constraint, repeatable: {', '.join(RULES)}.")
    @wraps(command)
    def with_seating(
        *others: Any,
        names: tuple[str, ...],
        remote: str | None,
        turn: float | None,
        tcr: bool,
        rules: tuple[str, ...],
        **more: Any,
    ) -> None:
        if turn is not None and not 0 < turn <= LONGEST_TURN:
            most = f"more than 0 and up to {LONGEST_TURN}"
            raise UsageError(f"--turn takes minutes, {most}, not {turn:g}.")
        people = _people(names)
        state = State(people=people, turn_minutes=turn or 0, tcr=tcr, rules=known_rules(rules))
        state = turns.hand_to(state, next(iter(people), None), datetime.now(UTC))
        command(*others, seating=state, remote=remote and address(remote), **more)

    return with_seating


def _people(names: tuple[str, ...]) -> tuple[Person, ...]:
    """Whoever names just one other person means "that person and me"."""
    people = distinct([person(name) for name in names])
    me = git_user(Path.cwd()) if len(people) == 1 else None
    is_new = me and not (lookup(people, me.name) or lookup(people, me.mail))
    return (me, *people) if me and is_new else people
