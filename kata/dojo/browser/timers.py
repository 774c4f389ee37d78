"""`signal.setitimer` for Pyodide, which has none. Endless loops are stopped with it.

While Python runs, the page's worker raises a signal many times a second: see `ticker` in
`web/src/protocol.ts`. Each tick looks for a timer that is due. All timers go by the wall clock.
"""

import signal
from time import monotonic
from types import FrameType
from typing import NamedTuple


class Timer(NamedTuple):
    due: float
    interval: float  # 0: it goes off once.


_timers: dict[int, Timer] = {}


def install() -> None:
    if not hasattr(signal, "setitimer"):
        vars(signal)["setitimer"] = _set
        signal.signal(signal.SIGUSR1, _tick)


def _set(which: int, seconds: float, interval: float = 0) -> None:
    if seconds:
        _timers[which] = Timer(monotonic() + seconds, interval)
    else:
        _timers.pop(which, None)


def _tick(_: int, frame: FrameType | None) -> None:
    for which, (due, interval) in list(_timers.items()):
        if monotonic() >= due:
            _set(which, interval, interval)
            number = signal.SIGVTALRM if which == signal.ITIMER_VIRTUAL else signal.SIGALRM
            if callable(handler := signal.getsignal(number)):
                handler(number, frame)
