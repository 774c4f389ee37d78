"""What the shell offers when Tab is pressed."""

from collections.abc import Callable

import click

from kata.dojo.core.errors import UsageError
from kata.dojo.shell.library import Library

Completer = Callable[[click.Context, click.Parameter, str], list[str]]


def offers(names: Callable[[Library, str], list[str]]) -> Completer:
    """`names` is given the library, and the kata that the line has named so far."""

    def complete(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
        library = Library(context.find_root().params.get("steps"))
        kata = context.params.get("kata") or next(iter(context.args), "")
        try:
            return [name for name in names(library, kata) if name.startswith(typed)]
        except UsageError:
            return []

    return complete


@offers
def katas(library: Library, _: str) -> list[str]:
    return library.offered()


@offers
def targets(library: Library, _: str) -> list[str]:
    names = library.offered()
    return [*names, *(step.tag for name in names for step in library.offering(name).outline(name))]


@offers
def steps(library: Library, kata: str) -> list[str]:
    return [step.slug for step in library.offering(kata).outline(kata)]


@offers
def cards(library: Library, kata: str) -> list[str]:
    return library.offering(kata).card_names(kata)
