"""From a basket to its receipt."""

from collections.abc import Sequence
from decimal import Decimal

from kata.till.offers import best_deal
from kata.till.sales import Line, Pence, balance, ring_up

RULE = "-" * 26


def receipt(
    basket: Sequence[str], *, member: bool = False, coupon: bool = False, number: int = 1
) -> str:
    return render(best_deal(ring_up(basket, member), coupon).lines, number)


def total(basket: Sequence[str], *, member: bool = False, coupon: bool = False) -> Pence:
    return balance(best_deal(ring_up(basket, member), coupon).lines)


def render(lines: Sequence[Line], number: int) -> str:
    saved = -balance(line for line in lines if line.amount < 0)
    head = ["THE CORNER SHOP", f"Receipt {number}"]
    body = [row(*line) for line in lines]
    foot = [row("TOTAL", balance(lines)), *([row("You saved", saved)] if saved else [])]
    return "\n".join([*head, RULE, *body, RULE, *foot])


def row(label: str, amount: Pence) -> str:
    return f"{label:<18}{pounds(amount):>8}"


def pounds(amount: Pence) -> Decimal:
    return Decimal(amount).scaleb(-2)
