"""A command's events in a terminal: their messages, with the runs and the diffs drawn."""

from collections.abc import Iterable, Iterator

from rich.console import Group, RenderableType

from kata.cli.views.screen import SideBySide, coloured_diff, diff_line, plain, prose, run_in_full
from kata.dojo.core.tree import as_sources
from kata.dojo.core.verdict import Run
from kata.dojo.practice.events import Comparison, Diff, Event, MutantWaits
from kata.dojo.words.messages import message


def rendered(events: Iterable[Event]) -> list[RenderableType]:
    return [part for event in events for part in _parts(event) if part]


def _parts(event: Event) -> Iterator[RenderableType]:
    yield prose(message(event))
    match event:
        case Run():
            yield run_in_full(event)
        case Diff(before, after) if before != after:
            yield coloured_diff(as_sources(before), as_sources(after))
        case Comparison(pairs):
            yield from (SideBySide(mine, recorded) for mine, recorded in pairs)
        case MutantWaits(challenge):
            old, new = challenge.old.split("\n"), challenge.new.split("\n")
            lines = [*(f"-{line}" for line in old), *(f"+{line}" for line in new)]
            yield Group(plain(f"line {challenge.line}:", "dim"), *map(diff_line, lines))
