"""What `watch` knows, and how each happening changes that. Nothing here has an effect."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from kata.dojo.core.verdict import Progress, Run
from kata.dojo.practice.events import Event, Mistake
from kata.dojo.practice.people import turns
from kata.dojo.practice.state import Role, State

COMMANDS = {
    "c": "check",
    "n": "next",
    "h": "hint",
    "d": "compare",
    "s": "skip",
    "u": "undo",
    "r": "review",
    "l": "land",
    "m": "mutant",
    "p": "pass",
    "o": "handoff",
    "j": "join",
}
QUIT_KEYS = ("q", "\x04")
SCROLL = {"down": 1, "up": -1, "space": 10, "b": -10}
SURE = "Press `s` again to take the recorded answer in place of your code."


class Model(NamedTuple):
    state: State
    now: datetime
    has_remote: bool = False
    run: Run | None = None  # Of the whole suite.
    progress: Progress | None = None  # Of a run that is worth showing before it ends.
    asides: Sequence[Event] = ()  # What goes with the verdict.
    told: Sequence[Event] | str = ()  # What the last command said, or why it was refused.
    orders: tuple[str, ...] = ()  # The commands that wait their turn. The first may be under way.
    is_stale: bool = True  # The files have changed since the run.
    is_over: bool = False
    scroll: int = 0

    @property
    def keys(self) -> dict[str, str]:
        unfit = "" if self.state.has_a_recording else "nds"[self.state.role is Role.REVEAL :]
        unfit += "" if self.state.is_a_kata else "h" * (not self.state.challenge)
        unfit += "p" * (len(self.state.people) < 2) + "oj" * (not self.has_remote)
        unfit += "l" * (not any(map(_awaits_landing, self.told)))
        return {key: name for key, name in COMMANDS.items() if key not in unfit}

    @property
    def turn(self) -> object:
        """Changes when the turn does."""
        return turns.driver(self.state, self.now), turns.turns_gone(self.state, self.now)


def _awaits_landing(event: object) -> bool:
    return isinstance(event, Mistake) and bool(event.example) and not event.is_landed


class Pressed(NamedTuple):
    key: str
    hidden: int = 0  # Lines that do not fit on the screen.


class Saved(NamedTuple):
    state: State


class Judged(NamedTuple):
    run: Run
    asides: Sequence[Event] = ()


class Answered(NamedTuple):
    told: Sequence[Event] | str
    state: State
    has_written: bool = False


Happening = datetime | Pressed | Saved | Progress | Judged | Answered


def update(model: Model, happening: Happening) -> Model:
    match happening:
        case datetime():
            return model._replace(now=happening)
        case Pressed():
            return _pressed(model, *happening)
        case Saved(state):
            return model._replace(state=state, is_stale=True, progress=None, told=(), scroll=0)
        case Progress():
            known = model.progress and model.progress.failure
            return model._replace(progress=happening._replace(failure=known or happening.failure))
        case Judged(run, asides):
            return model._replace(run=run, asides=asides, progress=None, is_stale=False)
        case Answered(told, state, has_written):
            runs = [each for each in told if isinstance(each, Run)]
            model = model._replace(told=told, state=state, orders=model.orders[1:], scroll=0)
            is_stale = model.is_stale or has_written
            return model._replace(run=[model.run, *runs][-1], progress=None, is_stale=is_stale)


def _pressed(model: Model, key: str, hidden: int) -> Model:
    if model.is_over or key in QUIT_KEYS:
        return model._replace(is_over=True)
    if key in SCROLL:
        return model._replace(scroll=max(0, min(model.scroll + SCROLL[key], hidden)))
    if key not in model.keys:
        return model
    if key == "s" and model.told != SURE:
        return model._replace(told=SURE, scroll=0)
    return model._replace(orders=(*model.orders, model.keys[key]), told=())
