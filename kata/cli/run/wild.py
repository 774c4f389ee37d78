"""`kata run wild`: poker hands with jokers and wild cards."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import click

from kata.cli.output import say, say_json, warn
from kata.cli.run import card_lines, each, read
from kata.dojo.core.errors import UsageError
from kata.poker.cards import FACES, SUITS, Card
from kata.poker.rankings import Ranking
from kata.wild import hand
from kata.wild.declared import named
from kata.wild.grids import Grid
from kata.wild.hands import Hand
from kata.wild.questions import QUESTIONS

MOST_HANDS = 100_000
SUITED = {Ranking.FLUSH, Ranking.STRAIGHT_FLUSH}


@click.command("wild")
@click.argument("file", required=False)
@click.option(
    "--wild",
    metavar="WORD",
    multiple=True,
    help="Make wild a value (4, fours, deuces), a card (JH) or one-eyed-jacks. Repeats.",
)
@click.option("--json", "as_json", is_flag=True, help="Print [{cards, label, low, high}].")
@click.option("--explain", is_flag=True, help="Draw the grid, and say what each wild card became.")
def wild_command(file: str | None, wild: tuple[str, ...], as_json: bool, explain: bool) -> None:
    """Rank poker hands with jokers and wild cards.

    Each line of FILE, or of standard input, is five cards, plain or as a JSON array. A joker is
    the letter O.

    \b
    Example:
      echo "4C 7H 9H TH O" | kata run wild --wild fours --explain
    """
    check_words(wild)
    hands = each(partial(hand, wild=wild), card_lines(read(file), MOST_HANDS))
    for dealt in hands:
        if not as_json:
            say(report(dealt))
        if explain:
            (warn if as_json else say)(explanation(dealt))
    if as_json:
        say_json([as_record(dealt) for dealt in hands])


def check_words(wild: tuple[str, ...]) -> None:
    """A bad option is refused before any input is read, so the message names no line."""
    try:
        for word in wild:
            named(word)
    except ValueError as error:
        raise UsageError(f"--wild: {error}") from None


def report(dealt: Hand) -> str:
    cards = " ".join(dealt.cards)
    return f"{cards}\n{dealt.ranking!s}\nLow card: {dealt.low}\nHigh card: {dealt.high}"


def as_record(dealt: Hand) -> dict[str, object]:
    return {"cards": dealt.cards, "label": str(dealt.ranking), "low": dealt.low, "high": dealt.high}


def explanation(dealt: Hand) -> str:
    lines = [*drawing(dealt.grid), *answers(dealt), *wild_card_uses(dealt)]
    return "".join(f"  {line}\n" for line in lines)


def drawing(grid: Grid) -> Iterator[str]:
    """The grid on its side, which takes four lines and not thirteen."""
    yield "  " + " ".join(FACES.values())
    for suit, held in zip(SUITS.upper(), grid.columns(), strict=True):
        yield " ".join([suit, *("#" if value in held else "." for value in FACES)])
    yield f"Wild cards: {grid.wilds}"


def answers(dealt: Hand) -> Iterator[str]:
    """The questions, as far as the first yes."""
    for ranking, ask in QUESTIONS.items():
        if values := ask(dealt.grid):
            yield f"{ranking!s}? yes: {' '.join(FACES[value] for value in values)}"
            return
        yield f"{ranking!s}? no"


def wild_card_uses(dealt: Hand) -> Iterator[str]:
    """Each wild card, paired with one of the holes."""
    columns = zip(SUITS, dealt.grid.columns(), strict=True)
    naturals = [Card(value, suit) for suit, held in columns for value in held]
    wild_cards = Counter(dealt.cards) - Counter(str(card).upper() for card in naturals)
    holes = Counter(dealt.values) - Counter(card.value for card in naturals)
    suit = naturals[0].suit.upper() if dealt.ranking in SUITED else " of any suit"
    for card, value in zip(wild_cards.elements(), holes.elements(), strict=True):
        yield f"{card} became {FACES[value]}{suit}"
