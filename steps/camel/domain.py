"""The inputs that this kata has an opinion on. `kata review` asks a learner about no others."""

import re
from collections import Counter

from kata import camel


def hand_type(hand):
    return re.fullmatch("[2-9TJQKA]{5}", hand)


def strength(hand, rules=None):
    return hand_type(hand)


def join_jokers(hand):
    """When two cards are as common as each other, the jokers may join either."""
    return hand_type(hand) and ("J" not in hand or len(commonest(hand)) == 1)


def commonest(hand):
    counts = Counter(hand.replace("J", "") or "J")
    return [card for card in counts if counts[card] == max(counts.values())]


# The recording joins the first of them. This joins the last, so that neither is asked for.
camel.PART_2 = camel.PART_2._replace(joker=lambda hand: hand.replace("J", commonest(hand)[-1]))
