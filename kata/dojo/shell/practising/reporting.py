"""A practice in a folder joins a room, and after each command queues its new commits for it."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from kata.dojo.core.errors import UsageError
from kata.dojo.core.verdict import Run, Trouble
from kata.dojo.practice.events import Event, RoomNews
from kata.dojo.practice.reports import Standing, standing_of
from kata.dojo.practice.sending import new_moves
from kata.dojo.practice.session import Session
from kata.dojo.practice.state import State
from kata.dojo.practice.status import latest_findings, status
from kata.dojo.shell.store.outbox import Outbox
from kata.dojo.shell.store.repository import Repository, since_the_start


def join_room(repository: Repository, address: str) -> None:
    Outbox.of(repository.rooms, since_the_start(repository.git)[0]).create(address)


def report(
    repository: Repository, state: State, afresh: Callable[[], Session], events: Sequence[Event]
) -> None:
    """The practice's own branch is read, since `done` has left that by now."""
    history = since_the_start(repository.git, state.branch or "HEAD")
    if not (outbox := Outbox.of(repository.rooms, history[0])).exists():
        return
    queue = outbox.read()
    new = list(
        new_moves(
            history, lambda each: repository.tree(each.git_tree), queue.moves, state.is_a_kata
        )
    )
    if new:
        standing = _standing(afresh, events, queue.standing or Standing())
        outbox.write(queue._replace(moves=[*queue.moves, *new], standing=standing))
    if outbox.delivered() < len(queue.moves) + len(new):
        outbox.start_a_sender()


def _standing(afresh: Callable[[], Session], events: Sequence[Event], known: Standing) -> Standing:
    """It runs nothing: what the command has not found out stays as it was."""
    with suppress(UsageError):
        situation = afresh().situation
        names = [each.name for each in situation.state.people or [situation.author]]
        runs = [each for each in events if isinstance(each, Run)]
        if not runs and "Asked" in situation.history[-1].facts:  # No verdict is told before a test.
            runs = [Run(trouble=Trouble.NO_TESTS)]
        if runs:
            return standing_of(names, status(situation, runs[-1], latest_findings(events, None)))
        is_the_same_step = known.step == situation.state.step
        return known._replace(names=names) if is_the_same_step else Standing(names)
    return known


def news(repository: Repository) -> list[RoomNews]:
    """What the senders have to tell. Each piece is told once."""
    told = (Outbox(folder).take_news() for folder in repository.rooms.iterdir())
    return [RoomNews(text) for text in told if text]
