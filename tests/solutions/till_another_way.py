"""The till in another design: each offer is a sum of money, and nothing is threaded through."""

from collections import Counter
from decimal import Decimal
from itertools import count, pairwise

FOOD = {"apple": 40, "bread": 135, "cheese": 320}
PRICES = {**FOOD, "coffee": 450, "milk": 95, "tea": 210, "wine": 799}
NUMBERS = count(1)


def cost(basket):
    if unknown := [item for item in basket if item not in PRICES]:
        raise ValueError(f"no such item: {unknown[0]}")
    return sum(PRICES[item] for item in basket)


def shop_offers(basket, member):
    bought = Counter(basket)
    offers = {
        "3 apples for 2": bought["apple"] // 3 * 40,
        "tea offer": bought["tea"] * (30 if bought["tea"] > 3 else 10 * member),
        "free milk": Counter(pairwise(basket))["coffee", "milk"] * 95,
    }
    earning = cost(basket) - bought["wine"] * 799 - sum(offers.values())
    offers["loyalty"] = member * (earning // 1000) * 100
    return {label: pence for label, pence in offers.items() if pence}


def savings(basket, member, coupon):
    deals = [shop_offers(basket, member), {"coupon": coupon * cost(basket) // 5}]
    return max(deals, key=lambda deal: sum(deal.values()))


def total(basket, member=False, coupon=False):
    return cost(basket) - sum(savings(basket, member, coupon).values())


def table(rows):
    return [f"{label:<18}{Decimal(pence) / 100:>8.2f}" for label, pence in rows]


def receipt(basket, member=False, number=1, coupon=False):
    off = savings(basket, member, coupon)
    saved = sum(off.values())
    body = [(item, PRICES[item]) for item in basket] + [(why, -pence) for why, pence in off.items()]
    foot = [("TOTAL", cost(basket) - saved)] + [("You saved", saved)] * bool(saved)
    rule = "-" * 26
    return "\n".join(
        ["THE CORNER SHOP", f"Receipt {number}", rule, *table(body), rule, *table(foot)]
    )


class Till:
    def __init__(self):
        self.basket, self.member = [], False

    def scan(self, item):
        self.basket.append(item)

    def swipe(self):
        self.member = True

    def pay(self):
        print(receipt(self.basket, self.member, next(NUMBERS)))
        self.__init__()
