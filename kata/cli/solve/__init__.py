"""`kata run`: the finished katas as programs, a module for each."""

import click

from kata.cli.lazy import LazyGroup, Menu

MENU: Menu = {
    "Programs": {
        "poker": ("kata.cli.solve.poker", "Rank five-card hands and mark the winners."),
        "holdem": ("kata.cli.solve.poker", "The same for Texas Hold'em: the best five of seven."),
        "wild": ("kata.cli.solve.wild", "Rank hands with jokers and wild cards."),
        "camel": ("kata.cli.solve.camel", "Add up the winnings at Camel Cards."),
        "bowling": ("kata.cli.solve.bowling", "Print the score sheets of ten-pin bowling."),
        "cube": ("kata.cli.solve.cube", "Walk a board, flat and folded into a cube."),
        "till": ("kata.cli.solve.till", "Print a shop's receipt for a basket."),
    },
}


@click.group("run", cls=LazyGroup, menu=MENU)
def run_command() -> None:
    """Run a finished kata on FILE, or on standard input.

    \b
    Example:
      echo "As Ks Qs Js Ts" | kata run poker --explain
    """
