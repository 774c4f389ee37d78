"""Where `watch` is seen: a terminal that it owns, and gives back as it found it, or a pipe."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime

from rich.control import Control
from rich.segment import ControlType
from rich.text import Text

from kata.cli.views import screen as views
from kata.cli.views.events import whose_turn
from kata.cli.watch.model import Model, Pressed
from kata.cli.watch.view import news, view
from kata.dojo.shell.keyboard import Keyboard


class Pipe(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self.screen = views.Screen()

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
