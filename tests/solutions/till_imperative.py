"""The till as one long procedure, in pounds, with a table of prices and nothing else to help."""

FOOD = {"apple": 0.40, "bread": 1.35, "cheese": 3.20}
PRICES = {**FOOD, "coffee": 4.50, "milk": 0.95, "tea": 2.10, "wine": 7.99}
LINES = []


def ring(basket, member, coupon):
    LINES.clear()
    full, milks, last = 0, 0, None
    for item in basket:
        if item not in PRICES:
            raise ValueError(f"no such item: {item}")
        LINES.append((item, PRICES[item]))
        full += PRICES[item]
        if (last, item) == ("coffee", "milk"):
            milks += 1
        last = item
    off = {"3 apples for 2": basket.count("apple") // 3 * 0.40, "tea offer": 0}
    if basket.count("tea") > 3:
        off["tea offer"] = basket.count("tea") * 0.30
    elif member:
        off["tea offer"] = basket.count("tea") * 0.10
    off["free milk"] = milks * 0.95
    if member:
        off["loyalty"] = round(full - basket.count("wine") * 7.99 - sum(off.values()), 2) // 10
    fifth = round(full * 100) // 5 / 100
    if coupon and fifth > round(sum(off.values()), 2):
        off = {"coupon": fifth}
    for label in off:
        if off[label]:
            LINES.append((label, -off[label]))
    return full - sum(off.values()), sum(off.values())


def total(basket, member=False, coupon=False):
    return round(ring(basket, member, coupon)[0] * 100)


def receipt(basket, member=False, number=1, coupon=False):
    due, saved = ring(basket, member, coupon)
    text = f"THE CORNER SHOP\nReceipt {number}\n{'-' * 26}\n"
    for label, pounds in LINES:
        text += f"{label:<18}{pounds:>8.2f}\n"
    text += f"{'-' * 26}\n{'TOTAL':<18}{due:>8.2f}"
    if saved:
        text += f"\n{'You saved':<18}{saved:>8.2f}"
    return text


class Till:
    number = 0

    def __init__(self):
        self.basket, self.member = [], False

    def scan(self, item):
        self.basket.append(item)

    def swipe(self):
        self.member = True

    def pay(self):
        Till.number += 1
        print(receipt(self.basket, self.member, Till.number))
        self.__init__()
