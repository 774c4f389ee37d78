"""Work that takes minutes, often in CI: saying how far it is, and stopping it in good order."""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Self, TypeVar

from kata.cli.output import warn
from kata.cli.views import screen
from kata.dojo.core.errors import AnswerIsNo

T = TypeVar("T")

FIRST_SECONDS, LATER_SECONDS = 4, 15  # Between lines of progress in a log.
TIME_IS_UP = "the time was up"
EXIT_CODES = {"SIGINT": 130, "SIGTERM": 143}


class Stopping:
    """Within this `with`, Ctrl-C, SIGTERM and the time limit each raise KeyboardInterrupt.

    Only the first does. A second signal must not cost the report of what is done.
    """

    def __init__(self, minutes: float | None) -> None:
        self.reason, self._is_armed = "", True
        self._timer = threading.Timer(60 * minutes, self._time_is_up) if minutes else None
        self._is_late = False

    def __enter__(self) -> Self:
        for name in EXIT_CODES:
            signal.signal(signal.Signals[name], self._stop)
        if self._timer:
            self._timer.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self.no_more()
        if kind is KeyboardInterrupt and self.reason == TIME_IS_UP:
            raise AnswerIsNo("the time was up before any mutant was made. Give --minutes more.")

    def no_more(self) -> None:
        self._is_armed = False
        if self._timer:
            self._timer.cancel()

    @property
    def exit_code(self) -> int:
        return EXIT_CODES.get(self.reason, 0)

    def _time_is_up(self) -> None:
        self._is_late = True
        if sys.platform == "win32":
            _thread.interrupt_main()
        else:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    def _stop(self, number: int, _: object) -> None:
        if self._is_armed:
            self._is_armed = False
            self.reason = TIME_IS_UP if self._is_late else signal.Signals(number).name
            raise KeyboardInterrupt


class ProgressLog:
    """A bar in a terminal. In a log, a line now and then on standard error, if the work is slow."""

    def __init__(self, heading: Sequence[str]) -> None:
        self._heading, self._state = list(heading), "Starting"
        self._is_over, self._began = threading.Event(), time.monotonic()

    def __enter__(self) -> Self:
        if not sys.stderr.isatty():
            threading.Thread(target=self._keep_telling, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_over.set()

    def watch(self, items: Iterable[T], total: int, doing: str) -> Iterator[T]:
        self._state = f"{doing}: 0 of {total:,}"
        for count, item in enumerate(screen.progress(items, total, doing), start=1):
            self._state = f"{doing}: {count:,} of {total:,}"
            yield item

    def _keep_telling(self) -> None:
        pause, lines = FIRST_SECONDS, self._heading
        while not self._is_over.wait(pause):
            warn(
                "\n".join([*lines, f"{self._state}, after {time.monotonic() - self._began:.0f} s"])
            )
            pause, lines = LATER_SECONDS, []
