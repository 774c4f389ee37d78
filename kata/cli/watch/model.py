"""What `watch` knows, how each input changes that, and how it looks. Nothing here has an effect."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from rich.console import Group, RenderableType
from rich.text import Text

from kata.cli.views.events import rendered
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
from kata.cli.watch.keys import KEYS, QUIT_KEYS, SCROLL_KEYS
from kata.dojo.core.verdict import Failure, Progress, Run
from kata.dojo.lessons.judging import Ruling
from kata.dojo.practice import turns
from kata.dojo.practice.commands import Context, Key
from kata.dojo.practice.events import Event, Judged, MutantWaits
from kata.dojo.practice.state import State
from kata.dojo.practice.status import Status
from kata.dojo.words.lessons import place_in_the_kata, task_lines
from kata.dojo.words.messages import whose_turn


class Model(NamedTuple):
    state: State
    now: datetime
    has_remote: bool = False
    run: Run | None = None  # Of the whole suite.
    progress: Progress | None = None  # Of a run that is worth showing before it ends.
    remarks: Sequence[Event] = ()  # Shown with the verdict.
    reply: Sequence[Event] | str = ()  # What the last command said, or why it was refused.
    queue: tuple[Key, ...] = ()  # The commands that wait. The first may be running.
    is_stale: bool = True  # The files have changed since the run.
    is_over: bool = False
    scroll: int = 0
    status: Status | None = None
    is_behind: bool = False  # A hand-over waits at the remote.

    @property
    def keys(self) -> dict[str, str]:
        """The keys that are offered now, with their names."""
        context = Context(self.state, self.has_remote, self.events)
        return {letter: key.name for letter, key in KEYS.items() if key.is_offered(context)}

    @property
    def events(self) -> Sequence[Event]:
        return () if isinstance(self.reply, str) else self.reply

    @property
    def turn(self) -> object:
        """Changes when the turn does."""
        return turns.driver(self.state, self.now), turns.turns_gone(self.state, self.now)


# The update


class Pressed(NamedTuple):
    key: str
    hidden: int = 0  # Lines that do not fit on the screen.


class Saved(NamedTuple):
    state: State


class RunEnded(NamedTuple):
    run: Run
    remarks: Sequence[Event] = ()


class Answered(NamedTuple):
    reply: Sequence[Event] | str
    state: State
    has_written: bool = False


class Looked(NamedTuple):
    """At the remote."""

    is_behind: bool


Input = datetime | Pressed | Saved | Progress | RunEnded | Answered | Status | Looked


def update(model: Model, given: Input) -> Model:
    match given:
        case datetime():
            return model._replace(now=given)
        case Pressed():
            return _pressed(model, *given)
        case Saved(state):
            return model._replace(state=state, is_stale=True, progress=None, reply=(), scroll=0)
        case Status():
            return model._replace(status=given)
        case Looked(is_behind):
            return model._replace(is_behind=is_behind, has_remote=model.has_remote or is_behind)
        case Progress():
            known = model.progress and model.progress.failure
            return model._replace(progress=given._replace(failure=known or given.failure))
        case RunEnded(run, remarks):
            return model._replace(run=run, remarks=remarks, progress=None, is_stale=False)
        case Answered(reply, state, has_written):
            runs = [each for each in reply if isinstance(each, Run)]
            model = model._replace(reply=reply, state=state, queue=model.queue[1:], scroll=0)
            latest = runs[-1] if runs else model.run
            is_stale = model.is_stale or has_written
            return model._replace(run=latest, progress=None, is_stale=is_stale)


def _pressed(model: Model, key: str, hidden: int) -> Model:
    if model.is_over or key in QUIT_KEYS:
        return model._replace(is_over=True)
    if key in SCROLL_KEYS:
        return model._replace(scroll=max(0, min(model.scroll + SCROLL_KEYS[key], hidden)))
    if key not in model.keys:
        return model
    if (question := KEYS[key].question) and model.reply != question:
        return model._replace(reply=question, scroll=0)
    return model._replace(queue=(*model.queue, KEYS[key]), reply=())


# The view


class Frame(NamedTuple):
    rows: list[Text]
    hidden: int  # Lines of the body that do not fit.


def view(model: Model, screen: Screen) -> Frame:
    width = min(screen.width, WIDEST)
    news = Text("A hand-over has arrived. Press j to take it." if model.is_behind else "", "bold")
    top = [_title(model, width), Text("─" * width, "dim"), _verdict(model), news]
    bottom = [*_task(model, screen, width), *_key_rows(model.keys | {"q": "quit"}, width)]
    room = max(screen.height - len(top) - len(bottom) - 1, 1)
    body = [row for part in _body(model) if part for row in (*screen.lines(part), Text())]
    hidden = max(len(body) - 1 - room, 0)
    shown = [*body[model.scroll :], *[Text()] * room][:room]
    more = " more: ↓ ↑ or space " if hidden else ""
    return Frame([*top, *shown, Text(f"──{more}".ljust(width, "─"), "dim"), *bottom], hidden)


def piped_view(before: Model, after: Model) -> Iterator[RenderableType]:
    """What to print when the output is not a terminal: only what has changed."""
    if (failure := _first_failure(after)) and not _first_failure(before):
        yield Group(_verdict(after), _failure(failure))
    if after.run and after.run is not before.run:
        yield from (run_in_full(after.run), *rendered(after.remarks))
    if after.is_behind and not before.is_behind:
        yield prose("A hand-over has arrived. `kata join` takes it.")
    if after.turn != before.turn or (after.run and not before.run):
        yield plain(whose_turn(after.state, after.now).partition(" · ")[0])


def _task(model: Model, screen: Screen, width: int) -> list[Text]:
    """It is always on screen, and takes at most two fifths of it."""
    if not model.status:
        return []
    room = screen.height * 2 // 5
    shown = (task_lines(model.status, most) for most in range(room, 0, -1))
    drawn = (screen.lines(prose("\n".join(lines))) for lines in shown)
    rows = next((rows for rows in drawn if len(rows) <= room), [])
    return [*rows, Text("─" * width, "dim")] if rows else []


def _title(model: Model, width: int) -> Text:
    state = model.state
    reached = place_in_the_kata(model.status) if model.status else state.step
    place = f"{state.kata}: {state.feature}" if state.feature else reached or state.kata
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
    if model.queue or progress or not model.run:
        doing = model.queue[0].name if model.queue else "running"
        return Text(f"{doing}{count} …", "dim")
    return verdict_line(model.run)


def _first_failure(model: Model) -> Failure | None:
    return model.progress.failure if model.progress and not model.queue else None


def _failure(failure: Failure) -> RenderableType:
    return run_details(Run(failures=(failure,)))


def _body(model: Model) -> Iterator[RenderableType]:
    """A failure comes first, so that it is always on screen."""
    events = model.events
    if failure := _first_failure(model):
        yield _failure(failure)
    elif isinstance(model.reply, str):
        yield prose(model.reply)
    elif model.run and _is_about_the_run(events):
        yield "" if model.progress else run_details(model.run)
    yield from rendered([each for each in events or model.remarks if not isinstance(each, Run)])
    if model.status and not model.reply:
        yield prose(model.status.task.dialogue)
    if (challenge := model.state.challenge) and MutantWaits(challenge) not in events:
        yield from rendered([MutantWaits(challenge)])


def _is_about_the_run(events: Sequence[Event]) -> bool:
    """A test that is itself at fault has its own failure to show."""
    if any(
        isinstance(each, Judged) and each.judgement.ruling is not Ruling.STRONG for each in events
    ):
        return False
    return not events or any(isinstance(each, Run) for each in events)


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
