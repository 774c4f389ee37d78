"""What `watch` knows, how each input changes that, and how it looks. Nothing here has an effect."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from rich.console import Group, RenderableType
from rich.text import Text

from kata.cli.views.messages import rendered, whose_turn
from kata.cli.views.screen import (
    WIDEST,
    Screen,
    badge,
    plain,
    prose,
    run_details,
    run_in_full,
    verdict_line,
)
from kata.dojo.core.verdict import Failure, Progress, Run
from kata.dojo.practice import turns
from kata.dojo.practice.events import Event, Mistake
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


class Frame(NamedTuple):
    rows: list[Text]
    hidden: int  # Lines of the body that do not fit.


def view(model: Model, screen: Screen) -> Frame:
    width = min(screen.width, WIDEST)
    top = [_title(model, width), Text("─" * width, "dim"), _verdict(model), Text()]
    bottom = _key_rows(model.keys | {"q": "quit"}, width)
    room = max(screen.height - len(top) - len(bottom) - 1, 1)
    body = [row for part in _body(model) if part for row in (*screen.lines(part), Text())]
    hidden = max(len(body) - 1 - room, 0)
    shown = [*body[model.scroll :], *[Text()] * room][:room]
    more = " more: ↓ ↑ or space " if hidden else ""
    return Frame([*top, *shown, Text(f"──{more}".ljust(width, "─"), "dim"), *bottom], hidden)


def news(before: Model, after: Model) -> Iterator[RenderableType]:
    """What a pipe is told."""
    if (failure := _first_failure(after)) and not _first_failure(before):
        yield Group(_verdict(after), _failure(failure))
    if after.run and after.run is not before.run:
        yield from (run_in_full(after.run), *rendered(after.asides))
    if after.turn != before.turn or (after.run and not before.run):
        yield plain(whose_turn(after.state, after.now).partition(" · ")[0])


def _title(model: Model, width: int) -> Text:
    state = model.state
    place = f"{state.kata}: {state.feature}" if state.feature else state.step or state.kata
    left = f"{len(state.hidden):,} tests to reveal" if state.hidden else ""
    title = plain(" · ".join(filter(None, [place, state.branch, left])), "dim")
    turn = plain(whose_turn(state, model.now), "bold")
    title.truncate(max(width - turn.cell_len - 1, 1), overflow="ellipsis", pad=True)
    return Text(" ").join([title, turn])


def _verdict(model: Model) -> Text:
    """Red shows as soon as it is known. Green waits for the whole suite."""
    progress = model.progress
    count = f" {progress.started:,} of {progress.total:,}" if progress and progress.total else ""
    if _first_failure(model):
        return Text.assemble(badge("red"), " a test failed; running the rest", (count, "dim"))
    if model.orders or progress or not model.run:
        return Text(f"{[*model.orders, 'running'][0]}{count} …", "dim")
    return verdict_line(model.run)


def _first_failure(model: Model) -> Failure | None:
    return model.progress.failure if model.progress and not model.orders else None


def _failure(failure: Failure) -> RenderableType:
    return run_details(Run(failures=(failure,)))


def _body(model: Model) -> Iterator[RenderableType]:
    """A failure comes before the words that brought it, so that it is always on screen."""
    told = [] if isinstance(model.told, str) else model.told
    if failure := _first_failure(model):
        yield _failure(failure)
    elif isinstance(model.told, str):
        yield prose(model.told)
    elif model.run and (not told or any(isinstance(each, Run) for each in told)):
        yield "" if model.progress else run_details(model.run)
    yield from rendered([each for each in told or model.asides if not isinstance(each, Run)])


def _key_rows(keys: Mapping[str, str], width: int) -> list[Text]:
    rows = [Text()]
    for key, name in keys.items():
        item = Text.assemble((key, "bold"), (f" {name}  ", "dim"))
        if rows[-1].cell_len + item.cell_len - 2 > width:
            rows.append(Text())
        rows[-1].append_text(item)
    for row in rows:
        row.rstrip()
    return rows
