"""`kata run camel`: the winnings at Camel Cards."""

from collections.abc import Sequence

import click

from kata.camel import PART_1, PART_2, Play, Rules, hand_type, parse, ranked, solve
from kata.cli.output import say, warn
from kata.cli.run import (
    JSON_OPTION,
    MOST_EXPLAINED,
    PART_OPTION,
    card_lines,
    each,
    read,
    say_answers,
)

MOST_PLAYS = 1_000_000
PARTS = {1: PART_1, 2: PART_2}
COLUMNS = {"place": ">", "hand": "<", "plays as": "<", "type": "<", "bid": ">", "wins": ">"}


@click.command("camel")
@click.argument("file", required=False)
@PART_OPTION
@JSON_OPTION
@click.option("--explain", is_flag=True, help="Show the ranked table behind each answer.")
def camel_command(file: str | None, part: int | None, as_json: bool, explain: bool) -> None:
    """Add up the winnings at Camel Cards (Advent of Code 2023, day 7).

    Each line of FILE, or of standard input, is five cards and a bid. In part 2 a J is a joker.

    \b
    Example:
      printf 'KTJJT 220\\nKK677 28\\n' | kata run camel --explain
    """
    plays = each(parse, card_lines(read(file), MOST_EXPLAINED if explain else MOST_PLAYS))
    answers = {number: solve(plays, PARTS[number]) for number in ([part] if part else PARTS)}
    if explain:
        show = warn if as_json else say
        for number in answers:
            show(f"Ranking for part {number}\n{table(plays, PARTS[number])}\n")
    say_answers(answers, as_json)


def table(plays: Sequence[Play], rules: Rules) -> str:
    rows = [tuple(COLUMNS)]
    rows += (row(place, play, rules) for place, play in enumerate(ranked(plays, rules), start=1))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    formats = [f"{side}{width}" for side, width in zip(COLUMNS.values(), widths, strict=True)]
    return "\n".join("  ".join(map(format, cells, formats)) for cells in rows)


def row(place: int, play: Play, rules: Rules) -> tuple[str, ...]:
    played = rules.joker(play.hand)
    counts = "-".join(map(str, hand_type(played)))
    return str(place), play.hand, played, counts, str(play.bid), str(place * play.bid)
