"""What the practice commands share: opening the folder, and showing a reply."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import NoReturn

import click
from rich.console import RenderableType

from kata.cli.views import screen as views
from kata.cli.views.side_by_side import SideBySide
from kata.dojo.core.text import minutes
from kata.dojo.core.verdict import Run
from kata.dojo.practice import turns
from kata.dojo.practice.session import Diff, Reply, Session, opened
from kata.dojo.practice.state import State
from kata.dojo.shell.runner.runner import Runner


@contextmanager
def practice(folder: Path | None = None) -> Iterator[Session]:
    """This practice folder, or else the one that the user is in."""
    folder = folder.absolute() if folder else Path.cwd()
    with Runner() as runner, opened(folder, runner, click.get_current_context().obj) as session:
        yield session


def answer(command: Callable[[Session], Reply], folder: Path | None = None) -> NoReturn:
    with practice(folder) as session:
        reply = command(session)
        turn = whose_turn(session.state, session.now)
    views.Screen().show(*rendered(reply), views.plain(turn, "bold"))
    click.get_current_context().exit(0 if reply.yes else 1)


def rendered(reply: Reply, verdicts: bool = True) -> list[RenderableType]:
    """Without `verdicts`, a run shows only its details: the screen has a place for the verdict."""
    return [_view(part, verdicts) for part in reply.parts if part]


def _view(part: str | Diff | Run, verdicts: bool) -> RenderableType:
    if isinstance(part, Run):
        return views.outcome(part) if verdicts else views.details(part)
    if isinstance(part, Diff):
        return (SideBySide if part.beside else views.changes)(part.before, part.after)
    return views.words(part)


def whose_turn(state: State, now: datetime) -> str:
    driver, left = turns.driver(state, now), turns.seconds_left(state, now)
    clock = "" if left is None else f"{minutes(left)} left"
    return " · ".join(filter(None, [driver and f"{driver.name} drives", clock]))
