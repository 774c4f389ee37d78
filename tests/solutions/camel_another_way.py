"""Camel Cards in a design unlike the recorded one, which settles what is left open otherwise."""

import re
from collections import Counter, namedtuple
from dataclasses import dataclass

Rules = namedtuple("Rules", "order joker")


@dataclass(frozen=True)
class Play:
    hand: str
    bid: int


def hand_type(hand):
    assert len(hand) == 5
    return tuple(count for _, count in Counter(hand).most_common())


def join_jokers(hand):
    others = hand.replace("J", "") or "J"
    return hand.replace("J", min(others, key=lambda card: (-others.count(card), card)))


PART_1 = Rules("23456789TJQKA", str)
PART_2 = Rules("J23456789TQKA", join_jokers)


def strength(hand, rules=PART_1):
    total = sum(count * count for count in hand_type(rules.joker(hand)))
    for card in hand:
        total = total * 20 + rules.order.find(card)
    return total


def ranked(plays, rules=PART_1):
    return sorted(plays, key=lambda play: strength(play.hand, rules))


def solve(plays, rules=PART_1):
    total = 0
    for place, play in enumerate(ranked(plays, rules)):
        total += (place + 1) * play.bid
    return total


def parse(line):
    words = line.replace(",", " ").replace(";", " ").split()
    if len(words) != 2:
        raise ValueError(f"two words, please: {line[:60]}")
    hand = words[0].upper().replace("10", "T")
    if not re.fullmatch("[2-9TJQKA]{5}", hand):
        raise ValueError(f"no hand: {words[0][:60]}")
    if not re.fullmatch("[0-9]{1,1000}", words[1]):
        raise ValueError(f"no bid: {words[1][:60]}")
    return Play(hand, int(words[1]))
