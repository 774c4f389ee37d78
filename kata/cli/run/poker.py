"""`kata run poker` and `kata run holdem`: labels and winners, a deal at a time."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator

import click
from toolz import partition_all

from kata.cli.output import say, warn
from kata.cli.run import MOST_EXPLAINED, MOST_LINES, card_lines, each, read
from kata.poker import best, player, report, strength, winners
from kata.poker.cards import CARD, distinct, show, words
from kata.poker.hands import Hand, group, parse, promote_flush, promote_straight, rank, sort
from kata.poker.holdem import Player

END_OF_DEAL = "---"
LINES_A_WRITE = 1000
MOST_RECORDS = 1_000_000

Deal = list[Player]

file_argument = click.argument("file", required=False)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print [{deal, line, label, best, winner}]."
)
explain_option = click.option("--explain", is_flag=True, help="Show what each stage makes.")


@click.command("poker")
@file_argument
@json_option
@explain_option
def poker_command(file: str | None, as_json: bool, explain: bool) -> None:
    """Rank five-card hands and mark the winners.

    Each line of FILE, or of standard input, is one player's five cards. A line --- ends a deal.

    \b
    Example:
      echo "Ah 2c 3d 4s 5h" | kata run poker --explain
    """
    print_deals(read_deals(file, five_card_player, most_lines(as_json, explain)), as_json, explain)


@click.command("holdem")
@file_argument
@json_option
@explain_option
def holdem_command(file: str | None, as_json: bool, explain: bool) -> None:
    """Rank Texas Hold'em hands, the best five of seven, and mark the winners.

    Each line of FILE, or of standard input, is one player's cards, the board included. With fewer
    than seven, the player has folded. A line --- ends a deal.

    \b
    Example:
      printf 'Kc 9s Ks Kd 9d 3c 6d\\n9h 5s\\n' | kata run holdem
    """
    print_deals(read_deals(file, player, most_lines(as_json, explain)), as_json, explain)


def five_card_player(text: str) -> Player:
    parse(text)  # Refuses six or seven cards, which strength would take.
    return Player(text, strength(text))


def most_lines(as_json: bool, explain: bool) -> int:
    if explain:
        return MOST_EXPLAINED
    return MOST_RECORDS if as_json else MOST_LINES


def read_deals(file: str | None, read_player: Callable[[str], Player], most: int) -> list[Deal]:
    """A deal before the first ---, and one after each, even if it is empty."""
    deals: list[Deal] = [[]]
    lines = card_lines(read(file), most)
    for one in each(lambda text: None if text == END_OF_DEAL else read_player(text), lines):
        if one:
            deals[-1].append(one)
        else:
            deals.append([])
    return deals


def print_deals(deals: list[Deal], as_json: bool, explain: bool) -> None:
    if explain or not as_json:
        for lines in partition_all(LINES_A_WRITE, transcript(deals, explain)):
            (warn if as_json else say)("\n".join(lines))
    if as_json:
        sys.stdout.writelines(json_array(records(deals)))


def json_array(items: Iterable[object]) -> Iterator[str]:
    """An item a line, in pieces, so that the whole is never in memory."""
    yield "["
    for number, item in enumerate(items):
        yield (",\n " if number else "") + json.dumps(item)
    yield "]\n"


def transcript(deals: Iterable[Deal], explain: bool) -> Iterator[str]:
    for number, deal in enumerate(deals):
        if number:
            yield END_OF_DEAL
        for one, line in zip(deal, report(deal), strict=True):
            yield line
            if explain:
                yield from (f"  {stage:18}{value}" for stage, value in explanation(one))


def records(deals: Iterable[Deal]) -> Iterator[dict[str, object]]:
    for number, deal in enumerate(deals, start=1):
        won = set(winners(deal))
        for one in deal:
            yield {
                "deal": number,
                "line": one.text,
                "label": one.label,
                "best": list(map(str, best(one.text).cards)) if one.strength else None,
                "winner": one in won,
            }


def explanation(one: Player) -> Iterator[tuple[str, str]]:
    """Each stage's name, and what it makes of this player's cards."""
    dealt = distinct(words(one.text, CARD))
    if not one.strength:
        yield "folded", f"{len(dealt)} of 7 cards"
        return
    five = best(one.text).cards
    chosen = show(card for card in dealt if card in five)
    if len(dealt) > len(five):
        yield "best five", f"{chosen}, without {show(card for card in dealt if card not in five)}"
    yield "parse", show(cards := parse(chosen))
    yield "sort", show(cards := sort(cards))
    yield "group", " | ".join(map(show, groups := group(cards)))
    yield "rank", described(hand := rank(groups))
    yield "promote straight", described(hand := promote_straight(hand))
    yield "promote flush", described(promote_flush(hand))


def described(hand: Hand) -> str:
    return f"{show(hand.cards)}  {hand.ranking}"
