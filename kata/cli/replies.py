"""What the practice commands share: opening the folder, and showing an outcome."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NoReturn

import click

from kata.cli.views import screen as views
from kata.cli.views.events import whose_turn
from kata.cli.views.outcomes import rendered
from kata.dojo.practice.situation import Decision, Outcome
from kata.dojo.practice.state import State
from kata.dojo.shell.practising.session import Command, Session, bench_for, opened
from kata.dojo.shell.store.repository import Repository


@contextmanager
def practice(folder: Path | None = None) -> Iterator[Session]:
    """This practice folder, or else the one that the user is in."""
    repository = Repository.around(folder.resolve() if folder else Path.cwd())
    steps = click.get_current_context().obj
    with bench_for(repository) as bench, opened(repository, bench, steps) as session:
        yield session


def decide(decision: Decision) -> NoReturn:
    answer(lambda session: session.do(decision))


def answer(command: Command, folder: Path | None = None) -> NoReturn:
    with practice(folder) as session:
        outcome = command(session)
    tell(outcome, session.state)
    click.get_current_context().exit(0 if outcome.yes else 1)


def tell(outcome: Outcome, state: State) -> None:
    turn = whose_turn(state, datetime.now(UTC))
    views.Screen().show(*rendered(outcome.events), views.plain(turn, "bold"))
