"""`kata list`. It has a module to itself so that it starts quickly."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import click

from kata.cli import completion
from kata.cli.output import say, say_json
from kata.dojo.shell.library import Library
from kata.dojo.steps.model import About


class Row(NamedTuple):
    heading: str  # Empty if the row is under no heading.
    name: str
    title: str


@click.command("list")
@click.argument("kata", required=False, shell_complete=completion.katas)
@click.option("--json", "as_json", is_flag=True, help="Print [{kata, tag, title}], a row a step.")
@click.pass_obj
def list_command(steps: str | None, kata: str | None, as_json: bool) -> None:
    """List the katas, their steps and their feature cards.

    \b
    Example:
      kata list poker
    """
    library = Library(steps)
    katas = [_named(library, kata.rstrip("/"))] if kata else _every(library)
    if as_json:
        every = (step for holder, about in katas for step in holder.outline(about.name))
        say_json([{"kata": step.kata, "tag": step.tag, "title": step.title} for step in every])
    else:
        say("\n\n".join(_listing(holder, about) for holder, about in katas))


def _named(library: Library, name: str) -> tuple[Library, About]:
    holder = library.offering(name)
    return holder, holder.about(name)


def _every(library: Library) -> list[tuple[Library, About]]:
    """One's own katas come first."""
    katas = (_named(library, name) for name in library.offered())
    return sorted(katas, key=lambda kata: (kata[0] is not library, kata[1].order))


def _listing(library: Library, about: About) -> str:
    rows = list(_rows(library, about))
    width = max((len(row.name) for row in rows), default=0)
    lines = [f"{about.name}: {about.title}"]
    for heading, group in groupby(rows, lambda row: row.heading):
        lines += [f" {heading}"] if heading else []
        lines += (f"  {row.name:{width}}  {row.title}" for row in group)
    return "\n".join(lines)


def _rows(library: Library, about: About) -> Iterator[Row]:
    for step in library.outline(about.name):
        part = about.part_of(step)
        yield Row(part.name if part else "", step.tag, step.title)
    for name in library.card_names(about.name):
        heading = "Feature cards" if about.parts else ""
        yield Row(heading, f"--feature {name}", library.card(about.name, name).title)
