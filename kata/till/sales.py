"""A sale is a value: a basket, and the lines that it has come to so far."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

Pence = int

PRICES = {
    "apple": 40,
    "bread": 135,
    "cheese": 320,
    "coffee": 450,
    "milk": 95,
    "tea": 210,
    "wine": 799,
}


class Line(NamedTuple):
    label: str
    amount: Pence  # Negative for a discount.


class Sale(NamedTuple):
    basket: tuple[str, ...]
    member: bool
    lines: tuple[Line, ...]


def price(item: str) -> Pence:
    if item not in PRICES:
        raise ValueError(f"we do not sell {item!r}")
    return PRICES[item]


def ring_up(basket: Sequence[str], member: bool) -> Sale:
    return Sale(tuple(basket), member, tuple(Line(item, price(item)) for item in basket))


def take_off(sale: Sale, label: str, amount: Pence) -> Sale:
    return sale._replace(lines=(*sale.lines, Line(label, -amount))) if amount else sale


def balance(lines: Iterable[Line]) -> Pence:
    return sum(line.amount for line in lines)
