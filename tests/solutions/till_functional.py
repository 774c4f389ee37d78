"""The till as a fold of offers over a dict of discounts. The class goes when it is retired."""

from functools import reduce
from itertools import count, pairwise

FOOD = {"apple": 40, "bread": 135, "cheese": 320}
PRICES = {**FOOD, "coffee": 450, "milk": 95, "tea": 210, "wine": 799}


def cost(basket):
    if unknown := [item for item in basket if item not in PRICES]:
        raise ValueError(f"no such item: {unknown[0]}")
    return sum(PRICES[item] for item in basket)


def shop_offers(basket, member):
    teas = basket.count("tea")
    tea_rate = 30 if teas > 3 else 10 if member else 0
    earning = cost(basket) - basket.count("wine") * 799 if member else 0
    offers = [
        lambda off: off | {"3 apples for 2": basket.count("apple") // 3 * 40},
        lambda off: off | {"tea offer": teas * tea_rate},
        lambda off: off | {"free milk": list(pairwise(basket)).count(("coffee", "milk")) * 95},
        lambda off: off | {"loyalty": max(0, earning - sum(off.values())) // 1000 * 100},
    ]
    return reduce(lambda off, offer: offer(off), offers, {})


def savings(basket, member, coupon):
    deals = [shop_offers(basket, member), {"coupon": cost(basket) // 5 if coupon else 0}]
    best = max(deals, key=lambda deal: sum(deal.values()))
    return {label: pence for label, pence in best.items() if pence}


def total(basket, member=False, coupon=False):
    return cost(basket) - sum(savings(basket, member, coupon).values())


def table(rows):
    return [f"{label:<18}{pence / 100:>8.2f}" for label, pence in rows]


def receipt(basket, member=False, number=1, coupon=False):
    full, off = cost(basket), savings(basket, member, coupon)
    saved = sum(off.values())
    body = [(item, PRICES[item]) for item in basket] + [(why, -pence) for why, pence in off.items()]
    foot = [("TOTAL", full - saved), *([("You saved", saved)] if saved else [])]
    head, rule = ["THE CORNER SHOP", f"Receipt {number}"], "-" * 26
    return "\n".join([*head, rule, *table(body), rule, *table(foot)])


class Till:
    numbers = count(1)

    def __init__(self):
        self.basket, self.member = [], False

    def scan(self, item):
        self.basket.append(item)

    def swipe(self):
        self.member = True

    def pay(self):
        print(receipt(self.basket, self.member, next(self.numbers)))
        self.__init__()
