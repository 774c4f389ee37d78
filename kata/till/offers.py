"""Every offer takes a sale, and gives back one that may cost less."""

from itertools import pairwise

from toolz import pipe

from kata.till.sales import Sale, balance, price, take_off


def best_deal(sale: Sale, coupon: bool) -> Sale:
    """A coupon replaces all the offers, but only if that is cheaper."""
    deals = [with_offers(sale), with_coupon(sale)] if coupon else [with_offers(sale)]
    return min(deals, key=lambda deal: balance(deal.lines))


def with_offers(sale: Sale) -> Sale:
    return pipe(sale, three_for_two, tea_offer, free_milk, loyalty)


def three_for_two(sale: Sale) -> Sale:
    free = sale.basket.count("apple") // 3
    return take_off(sale, "3 apples for 2", free * price("apple"))


def tea_offer(sale: Sale) -> Sale:
    teas = sale.basket.count("tea")
    each = 30 if teas >= 4 else 10 if sale.member else 0
    return take_off(sale, "tea offer", teas * each)


def free_milk(sale: Sale) -> Sale:
    """Only straight after coffee. It looks like a bug, but the café next door relies on it."""
    free = list(pairwise(sale.basket)).count(("coffee", "milk"))
    return take_off(sale, "free milk", free * price("milk"))


def loyalty(sale: Sale) -> Sale:
    """A pound for every whole ten that a member still owes. Wine earns nothing."""
    spent = balance(sale.lines) - sale.basket.count("wine") * price("wine")
    return take_off(sale, "loyalty", spent // 1000 * 100) if sale.member else sale


def with_coupon(sale: Sale) -> Sale:
    return take_off(sale, "coupon", balance(sale.lines) // 5)
