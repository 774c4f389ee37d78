"""A refund is the difference between two totals."""

from collections.abc import Sequence
from functools import partial, reduce

from kata.till import total


def refund(
    basket: Sequence[str], returned: Sequence[str], *, member: bool = False, coupon: bool = False
) -> int:
    cost = partial(total, member=member, coupon=coupon)
    return max(cost(basket) - cost(reduce(without_last, returned, basket)), 0)


def without_last(basket: Sequence[str], item: str) -> Sequence[str]:
    if item not in basket:
        raise ValueError(f"{item!r} came back more often than it was bought")
    last = max(place for place, each in enumerate(basket) if each == item)
    return [*basket[:last], *basket[last + 1 :]]
