"""`kata watch`: the loop that waits for a key or a save, and the terminal that it draws in."""

import signal
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import click
from rich.control import Control
from rich.segment import ControlType
from rich.text import Text

from kata.cli.views.messages import whose_turn
from kata.cli.views.screen import Screen
from kata.cli.watch.model import (
    Answered,
    Happening,
    Judged,
    Model,
    Pressed,
    Saved,
    news,
    update,
    view,
)
from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import Tree, changed
from kata.dojo.core.verdict import Progress
from kata.dojo.practice.check import check
from kata.dojo.practice.events import Event
from kata.dojo.practice.hints import hint
from kata.dojo.practice.pairing import regroup
from kata.dojo.practice.partner import compare, next_move, skip
from kata.dojo.practice.session import undo
from kata.dojo.practice.situation import Decision
from kata.dojo.practice.state import FILE, State, read_state
from kata.dojo.shell.keyboard import Keyboard
from kata.dojo.shell.practising import commands, pairing
from kata.dojo.shell.practising.session import Command, GitSession, opened, runners_for
from kata.dojo.shell.practising.watching import FolderWatcher, WatchRunner, keep_save
from kata.dojo.shell.store.remote import Lend, Remote
from kata.dojo.shell.store.repository import Repository


class Pipe(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self.screen = Screen()

    def pressed(self, seconds: float) -> list[Pressed]:
        time.sleep(seconds)
        return []

    def show(self, before: Model, after: Model) -> None:
        self.screen.show(*news(before, after))

    @contextmanager
    def lent(self) -> Iterator[None]:
        yield


class Terminal(Pipe):
    def __enter__(self) -> "Terminal":
        self._hidden = 0
        self._drawn_from: object = None
        self._keyboard = self.enter_context(Keyboard())
        self.callback(self._use_the_other_screen, False)
        self._use_the_other_screen(True)
        if sys.platform != "win32":
            self.callback(signal.signal, signal.SIGTSTP, signal.signal(signal.SIGTSTP, self._stop))
        return self

    def _use_the_other_screen(self, on: bool) -> None:
        with self.screen:
            self.screen.show_cursor(not on)
            self.screen.set_alt_screen(on)

    @contextmanager
    def lent(self) -> Iterator[None]:
        """Nothing that is typed meanwhile is a key, nor the rest of a password after a refusal."""
        self.close()
        pause = 0.5
        try:
            yield
            pause = 0
        finally:
            self.__enter__()
            self._keyboard.forget(pause)

    def _stop(self, number: int, _: object) -> None:
        """Ctrl-Z. It goes on from here after `fg`."""
        self.close()
        signal.raise_signal(number)
        self.__enter__()

    def pressed(self, seconds: float) -> list[Pressed]:
        return [Pressed(key, self._hidden) for key in self._keyboard.pressed(seconds)]

    def show(self, before: Model, after: Model) -> None:
        if after.turn != before.turn:
            self.screen.bell()
        facts = (
            after._replace(now=datetime.min, is_stale=False),
            whose_turn(after.state, after.now),
            self.screen.size,
        )
        if facts != self._drawn_from:
            rows, self._hidden = view(after, self.screen)
            self._drawn_from = facts
            self._draw(rows)

    def _draw(self, rows: list[Text]) -> None:
        with self.screen:  # One write, so nothing flickers.
            for number, row in enumerate(rows[: self.screen.height]):
                erase = Control((ControlType.ERASE_IN_LINE, 2))
                self.screen.control(Control.move_to(0, number), erase)
                self.screen.print(row, end="", no_wrap=True, overflow="ellipsis")


PATIENCE = 1  # Seconds for which a run may go unseen, or keep a key waiting.
PAUSE = 0.03  # Seconds between looks at the folder during a run, and between counts on screen.


class Moot(Exception):
    """Nobody is waiting for this run any more."""


def _commands(lend: Lend) -> Mapping[str, Command]:
    decisions: Mapping[str, Decision] = {
        "check": check,
        "next": next_move,
        "hint": hint,
        "compare": compare,
        "skip": skip,
        "pass": partial(regroup, rotate=True),
    }
    return {name: partial(GitSession.do, decide=each) for name, each in decisions.items()} | {
        "undo": undo,
        "review": commands.review,
        "land": partial(commands.review, land=True),
        "mutant": commands.challenge,
        "handoff": partial(pairing.handoff, lend=lend),
        "join": partial(pairing.catch_up, lend=lend),
    }


class Loop:
    def __init__(self, session: GitSession, steps: str | None, display: Pipe) -> None:
        self.repository, self.runners, self.steps = session.repository, session.runners, steps
        self.display, self.runner = display, WatchRunner(session)
        self.watcher = FolderWatcher(self.repository.root, session.work)
        self.files, self.is_an_echo = self.watcher.look(), False
        self.model = Model(session.state, datetime.now(UTC), bool(Remote.of(self.repository)))
        self.began = self.looked = time.monotonic()

    def run(self) -> None:
        while self.model.orders or not self.model.is_over:
            self.began = self.looked = time.monotonic()
            self.happen(datetime.now(UTC))
            if self.model.orders:
                self.obey(self.model.orders[0])
            elif self.model.is_stale:
                self.judge()
            else:
                self.happen(*self.display.pressed(self.watcher.pause))
                if self.look():
                    self.is_an_echo = False
                    self.happen(Saved(self.state()))

    def happen(self, *happenings: Happening) -> None:
        before = self.model
        for each in happenings:
            self.model = update(self.model, each)
        self.display.show(before, self.model)

    def look(self) -> list[str]:
        before, self.files = self.files, self.watcher.look()
        return changed(before, self.files) if before != self.files else []

    def state(self) -> State:
        with suppress(UsageError):  # Half typed. A command will say what is wrong with it.
            return read_state(self.files.get(FILE, ""))
        return self.model.state

    def judge(self) -> None:
        files, is_whole = self.files, False
        with suppress(Moot):
            self.happen(Judged(*self.runner.judge(files, self.model.state, self.follow_a_save)))
            is_whole = True
        with suppress(UsageError):  # The next command will say what is wrong with git.
            if is_whole or time.monotonic() - self.began > PATIENCE:
                run = self.model.run
                keep_save(self.repository, run.verdict if run and is_whole else "unjudged")
        self.look()
        self.heed(files)

    def heed(self, judged: Tree) -> None:
        """Data that changes during a run may be the tests' own output, so it reruns them once."""
        paths = changed(judged, self.files)
        is_code = any(path.endswith(".py") or path == FILE for path in paths)
        if is_code or (paths and not self.is_an_echo):
            self.happen(Saved(self.state()))
        self.is_an_echo = bool(paths) and not is_code

    def follow_a_save(self, is_urgent: bool, progress: Progress) -> bool:
        """A run gives way to a newer save at once, and to a key once it has had its time."""
        if is_urgent and progress.failure and not (self.model.progress or Progress()).failure:
            self.happen(progress)
        if self.follow(progress):
            is_overdue = self.model.orders and time.monotonic() - self.began > PATIENCE
            if is_overdue or self.model.is_over or any(p.endswith(".py") for p in self.look()):
                raise Moot
        return False

    def follow_a_command(self, progress: Progress) -> bool:
        if self.follow(progress) and self.model.is_over and self.looked - self.began > 2 * PATIENCE:
            raise Moot
        return False

    def follow(self, progress: Progress) -> bool:
        """Is it time for a look round? If so, the keys have been read and the screen drawn."""
        if time.monotonic() - self.looked < max(PAUSE, self.watcher.pause):
            return False
        is_slow = time.monotonic() - self.began > PATIENCE
        self.happen(datetime.now(UTC), *self.display.pressed(0), *[progress] * is_slow)
        self.looked = time.monotonic()
        return True

    def obey(self, name: str) -> None:
        self.runners.onlooker = self.follow_a_command
        told: list[Event] | str
        try:
            with opened(self.repository, self.runners, self.steps) as session:
                told = list(_commands(self.display.lent)[name](session).events)
        except (UsageError, Moot) as why:
            told = str(why)
        has_written = bool(self.look())
        self.happen(Answered(told, self.state(), has_written))


@click.command("watch")
@click.pass_obj
def watch_command(steps: str | None) -> None:
    """Give a verdict on every save, on one screen, with a key for each command.

    A save is kept where `kata undo` reaches it, but makes no move: only a key does that.
    Piped, it prints a verdict for each save until it is interrupted.
    """
    repository = Repository.around(Path.cwd())
    display = Terminal() if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() else Pipe()
    with runners_for(repository) as runners:
        with opened(repository, runners, steps) as session:
            loop = Loop(session, steps, display)
        with display:
            loop.run()
