"""A practice command's events, as things to show."""

from collections.abc import Iterable, Iterator

from rich.console import Group, RenderableType

from kata.cli.views import screen as views
from kata.cli.views.events import words
from kata.cli.views.side_by_side import SideBySide
from kata.dojo.core.tree import as_sources
from kata.dojo.core.verdict import Run
from kata.dojo.practice.events import Comparison, Diff, Event, MutantWaits


def rendered(events: Iterable[Event]) -> list[RenderableType]:
    return [part for event in events for part in _parts(event) if part]


def _parts(event: Event) -> Iterator[RenderableType]:
    yield views.words(words(event))
    match event:
        case Run():
            yield views.outcome(event)
        case Diff(before, after) if before != after:
            yield views.changes(as_sources(before), as_sources(after))
        case Comparison(mine, recorded) if mine != recorded:
            yield SideBySide(mine, recorded)
        case MutantWaits(challenge):
            old, new = challenge.old.split("\n"), challenge.new.split("\n")
            lines = [*(f"-{line}" for line in old), *(f"+{line}" for line in new)]
            yield Group(views.plain(f"line {challenge.line}:", "dim"), *map(views.diff_line, lines))
