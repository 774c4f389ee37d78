"""`kata watch`: the loop that waits for a key or a save, and the terminal that it draws in."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import click
from rich.control import Control
from rich.segment import ControlType
from rich.text import Text

from kata.cli.views.screen import Screen, is_interactive
from kata.cli.watch.model import (
    Answered,
    Input,
    Looked,
    Model,
    Pressed,
    RunEnded,
    Saved,
    piped_view,
    update,
    view,
)
from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import Tree, changed
from kata.dojo.core.verdict import Progress
from kata.dojo.practice.commands import Key
from kata.dojo.practice.events import Event
from kata.dojo.practice.state import FILE, State, read_state
from kata.dojo.practice.status import Findings, latest_findings, status
from kata.dojo.shell.keyboard import Keyboard
from kata.dojo.shell.practising.session import GitSession, opened, runners_for
from kata.dojo.shell.practising.watching import (
    FolderWatcher,
    RemoteWatcher,
    WatchRunner,
    keep_save,
    with_saved_code,
)
from kata.dojo.shell.store.remote import Remote
from kata.dojo.shell.store.repository import Repository
from kata.dojo.words.messages import whose_turn


class Pipe(ExitStack):
    """The display when the output is not a terminal. It reads no keys."""

    def __init__(self) -> None:
        super().__init__()
        self.screen = Screen()

    def pressed(self, seconds: float) -> list[Pressed]:
        time.sleep(seconds)
        return []

    def show(self, before: Model, after: Model) -> None:
        self.screen.show(*piped_view(before, after))

    @contextmanager
    def lent(self) -> Iterator[None]:
        yield


class Terminal(Pipe):
    """The full-screen display. It leaves the terminal as it found it."""

    def __enter__(self) -> "Terminal":
        self._hidden = 0
        self._drawn_from: object = None
        self._keyboard = self.enter_context(Keyboard())
        self.callback(self._use_full_screen, False)
        self._use_full_screen(True)
        if sys.platform != "win32":
            self.callback(signal.signal, signal.SIGTSTP, signal.signal(signal.SIGTSTP, self._stop))
        return self

    def _use_full_screen(self, on: bool) -> None:
        with self.screen:
            self.screen.show_cursor(not on)
            self.screen.set_alt_screen(on)

    @contextmanager
    def lent(self) -> Iterator[None]:
        """Lend the terminal to git. What is typed for git, even too late, is not read as keys."""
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
        if after.turn != before.turn or (after.is_behind and not before.is_behind):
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


SLOW = 1  # Seconds. A longer run shows its progress, and a waiting key cancels it.
PAUSE = 0.03  # Seconds between looks at the folder during a run, and between counts on screen.


class Cancelled(Exception):
    """Nobody is waiting for this run any more."""


class Loop:
    def __init__(self, session: GitSession, steps: str | None, display: Pipe) -> None:
        self.repository, self.runners, self.steps = session.repository, session.runners, steps
        self.display, self.runner = display, WatchRunner(session)
        self.watcher = FolderWatcher(self.repository.root, session.work)
        self.files, self.is_a_rerun = self.watcher.look(), False
        self.model = Model(session.state, datetime.now(UTC), bool(Remote.of(self.repository)))
        self.situation = session.situation
        self.remote = self.runners.enter_context(RemoteWatcher(self.repository, session.state))
        self.findings: Findings | None = None  # The last command's, until the files change.
        self.began = self.looked = time.monotonic()

    def run(self) -> None:
        while self.model.queue or not self.model.is_over:
            self.began = self.looked = time.monotonic()
            self.update(datetime.now(UTC), Looked(self.remote.is_behind))
            if self.model.queue:
                self.run_command(self.model.queue[0])
            elif self.model.is_stale:
                self.run_tests()
            else:
                self.update(*self.display.pressed(self.watcher.pause))
                if self.look():
                    self.is_a_rerun = False
                    self.saved()

    def saved(self) -> None:
        self.findings = None
        self.update(Saved(self.state()))

    def show_status(self) -> None:
        """It runs nothing, so an aim that needs a run waits for a command."""
        with suppress(UsageError):  # A command will say what is wrong.
            if self.model.state != self.situation.state:
                with opened(self.repository, self.runners, self.steps) as session:
                    self.situation = session.situation
            if self.model.run:
                situation = with_saved_code(self.situation, self.files)
                self.update(status(situation, self.model.run, self.findings))

    def update(self, *inputs: Input) -> None:
        before = self.model
        for each in inputs:
            self.model = update(self.model, each)
        self.display.show(before, self.model)

    def look(self) -> list[str]:
        before, self.files = self.files, self.watcher.look()
        return changed(before, self.files) if before != self.files else []

    def state(self) -> State:
        with suppress(UsageError):  # The user may still be typing. A command reports the error.
            return read_state(self.files.get(FILE, ""))
        return self.model.state

    def run_tests(self) -> None:
        files, is_whole = self.files, False
        with suppress(Cancelled):
            self.update(RunEnded(*self.runner.judge(files, self.model.state, self.follow_a_save)))
            self.show_status()
            is_whole = True
        with suppress(UsageError):  # The next command will say what is wrong with git.
            if is_whole or time.monotonic() - self.began > SLOW:
                run = self.model.run
                keep_save(self.repository, run.verdict if run and is_whole else "unjudged")
        self.look()
        self.rerun_if_changed(files)

    def rerun_if_changed(self, tested: Tree) -> None:
        """Data that changes during a run may be the tests' own output, so it reruns them once."""
        paths = changed(tested, self.files)
        is_code = any(path.endswith(".py") or path == FILE for path in paths)
        if is_code or (paths and not self.is_a_rerun):
            self.saved()
        self.is_a_rerun = bool(paths) and not is_code

    def follow_a_save(self, is_urgent: bool, progress: Progress) -> bool:
        """A newer save cancels the run at once. A key cancels it if it is slow."""
        if is_urgent and progress.failure and not (self.model.progress or Progress()).failure:
            self.update(progress)
        if self.follow(progress):
            is_overdue = self.model.queue and time.monotonic() - self.began > SLOW
            if is_overdue or self.model.is_over or any(p.endswith(".py") for p in self.look()):
                raise Cancelled
        return False

    def follow_a_command(self, progress: Progress) -> bool:
        if self.follow(progress) and self.model.is_over and self.looked - self.began > 2 * SLOW:
            raise Cancelled
        return False

    def follow(self, progress: Progress) -> bool:
        """From time to time, read the keys and draw the screen. True if it did so now."""
        if time.monotonic() - self.looked < max(PAUSE, self.watcher.pause):
            return False
        inputs: list[Input] = [datetime.now(UTC), *self.display.pressed(0)]
        if time.monotonic() - self.began > SLOW:
            inputs.append(progress)
        self.update(*inputs)
        self.looked = time.monotonic()
        return True

    def run_command(self, key: Key) -> None:
        command = (
            partial(key.command, lend=self.display.lent) if key.needs_terminal else key.command
        )
        self.runners.on_progress = self.follow_a_command
        reply: list[Event] | str
        try:
            with opened(self.repository, self.runners, self.steps) as session:
                outcome = command(session)
                reply = [*outcome.events, *session.news_of_its_room()]
                self.situation = (session.again() if outcome.commit else session).situation
        except (UsageError, Cancelled) as why:
            reply = str(why)
        has_written = bool(self.look())
        self.remote.recheck()
        self.update(Answered(reply, self.state(), has_written), Looked(self.remote.is_behind))
        self.findings = latest_findings(self.model.events, None if has_written else self.findings)
        self.show_status()


@click.command("watch")
@click.pass_obj
def watch_command(steps: str | None) -> None:
    """Run the tests each time you save, with a key for each command.

    A save makes no commit, but `kata undo` can go back to it.
    In a pipe, it prints a verdict for each save until you stop it.
    """
    repository = Repository.around(Path.cwd())
    display = Terminal() if is_interactive() else Pipe()
    with runners_for(repository) as runners:
        with opened(repository, runners, steps) as session:
            loop = Loop(session, steps, display)
        with display:
            loop.run()
