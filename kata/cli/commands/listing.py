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
    abouts = [library.about(kata.rstrip("/"))] if kata else library.abouts()
    if as_json:
        every = (step for about in abouts for step in library.outline(about.name))
        say_json([{"kata": step.kata, "tag": step.tag, "title": step.title} for step in every])
    else:
        listings = [_listing(library, about) for about in abouts]
        say("\n\n".join(listings) or f"There is no kata in {library.folder} yet. See `kata new`.")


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
