"""`kata run`: the finished katas as programs, a module for each, and the input that they share."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import NamedTuple, TypeVar

import click

from kata.cli.main import LazyGroup, Menu
from kata.cli.output import say, say_json
from kata.dojo.core.errors import UsageError
from kata.dojo.core.text import decode

MENU: Menu = {
    "Programs": {
        "poker": ("kata.cli.run.poker", "Rank five-card hands and mark the winners."),
        "holdem": ("kata.cli.run.poker", "The same for Texas Hold'em: the best five of seven."),
        "wild": ("kata.cli.run.wild", "Rank hands with jokers and wild cards."),
        "camel": ("kata.cli.run.camel", "Add up the winnings at Camel Cards."),
        "bowling": ("kata.cli.run.bowling", "Print the score sheets of ten-pin bowling."),
        "cube": ("kata.cli.run.cube", "Walk a board, flat and folded into a cube."),
        "till": ("kata.cli.run.till", "Print a shop's receipt for a basket."),
    },
}


@click.group("run", cls=LazyGroup, menu=MENU)
def run_command() -> None:
    """Run a finished kata on FILE, or on standard input.

    \b
    Example:
      echo "As Ks Qs Js Ts" | kata run poker --explain
    """


T = TypeVar("T")

# Within these limits, and its own, a program needs under 1 GB of memory.
LIMIT_MB = 64
LONGEST_LINE = 1_000_000
MOST_LINES = 3_000_000  # Room for every hand of five cards.
MOST_EXPLAINED = 100_000
SPLIT = "Split the input."


class InputLine(NamedTuple):
    number: int
    text: str


def read(file: str | None, megabytes: int = LIMIT_MB) -> str:
    """All of FILE, or of standard input, however it was saved."""
    limit = megabytes * 2**20
    if file is None or file == "-":
        name, data = "standard input", sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
    else:
        with open(file, "rb") as stream:
            name, data = file, stream.read(limit + 1)
    if len(data) > limit:
        raise UsageError(f"{name} is larger than {megabytes} MB, the most that this command takes.")
    return within_limits(decode(data, name), name)


def within_limits(text: str, name: str) -> str:
    if text.count("\n") > MOST_LINES:
        raise UsageError(f"{name} has more than {MOST_LINES:,} lines. {SPLIT}")
    if too_long := re.search(f"^.{{{LONGEST_LINE + 1}}}", text, re.MULTILINE):
        number = text.count("\n", 0, too_long.start()) + 1
        raise UsageError(f"line {number} is longer than {LONGEST_LINE:,} characters. Shorten it.")
    return text


def card_lines(text: str, most: int = MOST_LINES) -> list[InputLine]:
    r"""The lines that count in a card game: trimmed, without empty ones and comments.

    >>> card_lines("# Friday\n\n As Kd \n")
    [InputLine(number=3, text='As Kd')]
    """
    trimmed = (line.strip() for line in text.split("\n"))
    lines = (InputLine(n, line) for n, line in enumerate(trimmed, 1) if line and line[0] != "#")
    taken = list(islice(lines, most))
    if extra := next(lines, None):
        raise UsageError(f"line {extra.number}: this command takes at most {most:,} lines. {SPLIT}")
    return taken


def each(parse: Callable[[str], T], lines: Iterable[InputLine]) -> list[T]:
    """Parse every line, or refuse the first one that raises a ValueError."""
    parsed = []
    for number, text in lines:
        try:
            parsed.append(parse(text))
        except ValueError as error:
            raise UsageError(f"line {number}: {error}") from None
    return parsed


PART_OPTION = click.option("--part", type=click.Choice([1, 2]), help="Print one answer, alone.")
JSON_OPTION = click.option("--json", "as_json", is_flag=True, help="Print {part1, part2}.")


def say_answers(answers: Mapping[int, int | None], as_json: bool) -> None:
    """None stands for a part that is refused. One part that was asked for alone has no label."""
    given = {number: answer for number, answer in answers.items() if answer is not None}
    if as_json and given:
        say_json({f"part{number}": answer for number, answer in answers.items()})
    else:
        for number, answer in given.items():
            say(f"Part {number}: {answer}" if len(answers) > 1 else str(answer))
