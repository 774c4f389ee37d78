"""The whole job. Whatever it needs from the world is handed in."""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from kata.reminders.loans import Fault, read
from kata.reminders.writing import Letter, letters


class Outcome(NamedTuple):
    sent: list[str]
    unsent: list[str]


Send = Callable[[Letter], None]


def remind(load: Callable[[], str], clock: Callable[[], date], send: Send) -> Outcome | Fault:
    loans = read(load())
    if isinstance(loans, Fault):
        return loans
    tried = [(letter.to, attempt(send, letter)) for letter in letters(loans, clock())]
    return Outcome([to for to, went in tried if went], [to for to, went in tried if not went])


def attempt(send: Send, letter: Letter) -> bool:
    try:
        send(letter)
    except OSError:
        return False
    return True
