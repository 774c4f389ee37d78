"""The code that a kata starts from, in a terminal."""

from collections.abc import Iterator, Mapping

from rich.console import Group, RenderableType
from rich.rule import Rule
from toolz import groupby

from kata.cli.views import screen as views
from kata.dojo.core.text import counted
from kata.dojo.steps.model import Given, written


def introduction(given: Given) -> Iterator[RenderableType]:
    yield views.inline(given.title, "bold underline")
    yield views.words(written(given.words))


def in_full(name: str, given: Given) -> Iterator[RenderableType]:
    """Whole files, and no diff: no move wrote them."""
    yield Rule(views.plain(f"{name} · the given code", "bold"), align="left", style="dim")
    yield from introduction(given)
    for path, text in given.files.items():
        heading = f"{path} (given, {counted(len(text.splitlines()), 'line')})"
        yield Group(views.plain(heading, "bold underline"), views.plain(text.rstrip("\n")))


def left_behind(reasons: Mapping[str, str], most: int = 5) -> Iterator[RenderableType]:
    """A line for each reason why a file is no part of the given code."""
    for why, paths in groupby(reasons.__getitem__, reasons).items():
        more = f" and {len(paths) - most:,} more" if len(paths) > most else ""
        yield views.plain(f"Left out ({why}): {', '.join(paths[:most])}{more}.")
