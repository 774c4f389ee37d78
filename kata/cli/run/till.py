"""`kata run till`: the shell around the till, and the only part of it that reads or prints."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from reprlib import repr as quoted

import click

from kata.cli.output import say, say_json, warn
from kata.cli.run import card_lines, each, read
from kata.till import receipt
from kata.till.offers import best_deal, with_coupon, with_offers
from kata.till.receipts import pounds, row
from kata.till.sales import PRICES, Line, Sale, balance, ring_up

MOST_ITEMS = 100_000


@click.command("till")
@click.argument("file", required=False)
@click.option("--member", is_flag=True, help="The customer has a member's card.")
@click.option("--coupon", is_flag=True, help="A fifth off, if that beats the offers.")
@click.option("--json", "as_json", is_flag=True, help="Print {items, discounts, total}, in pence.")
@click.option("--explain", is_flag=True, help="Show how the total comes about, each way.")
def till_command(
    file: str | None, member: bool, coupon: bool, as_json: bool, explain: bool
) -> None:
    """Print the corner shop's receipt for a basket.

    Each line of FILE, or of standard input, is one item: apple, bread, cheese, coffee, milk, tea
    or wine.

    \b
    Example:
      printf 'coffee\\nmilk\\ntea\\n' | kata run till --member --explain
    """
    basket = each(item, card_lines(read(file), MOST_ITEMS))
    sale = ring_up(basket, member)
    if explain:
        (warn if as_json else say)("\n".join(explanation(sale, coupon)))
    if as_json:
        say_json(record(best_deal(sale, coupon)))
    else:
        say(receipt(basket, member=member, coupon=coupon))


def item(text: str) -> str:
    if text.lower() not in PRICES:
        raise ValueError(f"we do not sell {quoted(text)}. Give one a line of: {', '.join(PRICES)}")
    return text.lower()


def items_and_discounts(sale: Sale) -> tuple[Sequence[Line], Sequence[Line]]:
    """The items' lines, and the discounts'."""
    return sale.lines[: len(sale.basket)], sale.lines[len(sale.basket) :]


def record(sale: Sale) -> dict[str, object]:
    items, discounts = ([line._asdict() for line in lines] for lines in items_and_discounts(sale))
    return {"items": items, "discounts": discounts, "total": balance(sale.lines)}


def explanation(sale: Sale, coupon: bool) -> Iterator[str]:
    yield from running_total("With the offers", with_offers(sale))
    if coupon:
        yield from running_total("With the coupon instead", with_coupon(sale))
        is_used = best_deal(sale, coupon) != with_offers(sale)
        yield "The coupon is cheaper.\n" if is_used else "The coupon is no cheaper: keep it.\n"


def running_total(title: str, sale: Sale) -> Iterator[str]:
    items, discounts = items_and_discounts(sale)
    lines = [Line("shelf prices", balance(items)), *discounts]
    yield f"{title:<26}{'to pay':>8}"
    for line, so_far in zip(lines, accumulate(line.amount for line in lines), strict=True):
        yield row(*line) + f"{pounds(so_far):>8}"
    yield ""
