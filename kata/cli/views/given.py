"""The code that a kata starts from, in a terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.rule import Rule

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
