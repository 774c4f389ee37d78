"""The model as one calm screen, or as a line for each verdict when piped."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rich.console import Group, RenderableType
from rich.text import Text

from kata.cli.views import screen as views
from kata.cli.views.events import whose_turn
from kata.cli.views.outcomes import rendered
from kata.cli.watch.model import Model
from kata.dojo.core.verdict import Failure, Run


class Frame(NamedTuple):
    rows: list[Text]
    hidden: int  # Lines of the body that do not fit.


def view(model: Model, screen: views.Screen) -> Frame:
    width = min(screen.width, views.WIDEST)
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
        yield from (views.outcome(after.run), *rendered(after.asides))
    if after.turn != before.turn or (after.run and not before.run):
        yield views.plain(whose_turn(after.state, after.now).partition(" · ")[0])


def _title(model: Model, width: int) -> Text:
    state = model.state
    place = f"{state.kata}: {state.feature}" if state.feature else state.step or state.kata
    left = f"{len(state.hidden):,} tests to reveal" if state.hidden else ""
    title = views.plain(" · ".join(filter(None, [place, state.branch, left])), "dim")
    turn = views.plain(whose_turn(state, model.now), "bold")
    title.truncate(max(width - turn.cell_len - 1, 1), overflow="ellipsis", pad=True)
    return Text(" ").join([title, turn])


def _verdict(model: Model) -> Text:
    """Red shows as soon as it is known. Green waits for the whole suite."""
    progress = model.progress
    count = f" {progress.started:,} of {progress.total:,}" if progress and progress.total else ""
    if _first_failure(model):
        return Text.assemble(views.badge("red"), " a test failed; running the rest", (count, "dim"))
    if model.orders or progress or not model.run:
        return Text(f"{[*model.orders, 'running'][0]}{count} …", "dim")
    return views.verdict_line(model.run)


def _first_failure(model: Model) -> Failure | None:
    return model.progress.failure if model.progress and not model.orders else None


def _failure(failure: Failure) -> RenderableType:
    return views.details(Run(failures=(failure,)))


def _body(model: Model) -> Iterator[RenderableType]:
    """A failure comes before the words that brought it, so that it is always on screen."""
    told = [] if isinstance(model.told, str) else model.told
    if failure := _first_failure(model):
        yield _failure(failure)
    elif isinstance(model.told, str):
        yield views.words(model.told)
    elif model.run and (not told or any(isinstance(each, Run) for each in told)):
        yield "" if model.progress else views.details(model.run)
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
