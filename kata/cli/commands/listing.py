"""`kata list`. It has a module to itself so that it starts quickly."""

import click

from kata.cli import completion
from kata.cli.output import say, say_json
from kata.dojo.shell.library import Library
from kata.dojo.steps.model import About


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
    cards = [library.card(about.name, card) for card in library.card_names(about.name)]
    rows = [(step.tag, step.title) for step in library.outline(about.name)]
    rows += [(f"--feature {card.name}", card.title) for card in cards]
    width = max((len(name) for name, _ in rows), default=0)
    table = (f"  {name:{width}}  {title}" for name, title in rows)
    return "\n".join([f"{about.name}: {about.title}", *table])
