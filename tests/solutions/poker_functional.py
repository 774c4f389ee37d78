"""Poker as small pure functions, with a pipeline of its own making and no toolz."""

import json
import re
from collections import Counter, namedtuple
from functools import cache, reduce
from itertools import combinations
from reprlib import repr as quote

LABELS = [
    *["High Card", "Pair", "Two Pair", "Three of a Kind", "Straight", "Flush", "Full House"],
    *["Four of a Kind", "Straight Flush"],
]
SHAPES = {(2, 1, 1, 1): 1, (2, 2, 1): 2, (3, 1, 1): 3, (3, 2): 6, (4, 1): 7}
SUITS = "cdhs♣♦♥♠♧♢♡♤"
ONE_CARD = f"(10|[2-9TJQKA])([{SUITS}])[\ufe0e\ufe0f]?"
Player = namedtuple("Player", "line score label")


class Card(str):
    value = property(lambda self: "..23456789TJQKA".index(self[0]))
    suit = property(lambda self: self[1])


class Score(namedtuple("Score", "level values")):
    ranking = property(lambda self: LABELS[self.level])


def through(value, *stages):
    return reduce(lambda so_far, stage: stage(so_far), stages, value)


def card(word):
    if not (match := re.fullmatch(ONE_CARD, word, re.IGNORECASE)):
        raise ValueError(f"{quote(word)} is not a card: write a value and a suit, like As or 10♥")
    return Card(match[1].upper().replace("10", "T") + SUITS[SUITS.index(match[2].lower()) % 4])


def is_flush(cards):
    return len({each.suit for each in cards}) == 1


def split(line):
    if line.strip()[:1] != "[":
        return [word for run in re.findall(r"[^\s,;]+", line) for word in unglue(run)]
    try:
        return [word + "" for word in json.loads(line)]
    except (ValueError, TypeError, RecursionError):
        raise ValueError(f"{quote(line)} is not a JSON array of strings") from None


def unglue(run):
    found = [match[0] for match in re.finditer(ONE_CARD, run, re.IGNORECASE)]
    return found if "".join(found) == run else [run]


def deal(fewest, most):
    def dealt(words):
        cards = tuple(map(card, words))
        if twice := [word for at, word in enumerate(words) if cards[at] in cards[:at]]:
            raise ValueError(f"{quote(twice[0])} appears twice")
        if not fewest <= len(cards) <= most:
            wanted = fewest if fewest == most else f"{fewest} to {most}"
            raise ValueError(f"expected {wanted} cards, found {len(cards)}")
        return cards

    return dealt


@cache
def score(five):
    count = Counter(each.value for each in five)
    low = 14 if set(count) == {14, 2, 3, 4, 5} else None
    cards = sorted(five, key=lambda each: (-count[each.value], each.value == low, -each.value))
    values = tuple(1 if each.value == low else each.value for each in cards)
    is_run = len(count) == 5 and values[0] - values[-1] == 4
    special = {(True, True): 8, (False, True): 5, (True, False): 4}.get((is_run, is_flush(five)))
    level = special or SHAPES.get(tuple(sorted(count.values(), reverse=True)), 0)
    return type("Hand", (Score,), {"cards": tuple(cards)})(level, values)


def best_five(cards):
    return max(map(score, combinations(cards, 5)))


def hand(line):
    return through(line, split, deal(5, 5), score)


def best(line):
    return through(line, split, deal(5, 7), best_five)


strength = best


def player(line):
    shown = best(line) if through(line, split, deal(1, 7), len) == 7 else None
    return Player(line.strip(), shown, shown and shown.ranking)


def winners(players):
    top = max((each.score for each in players if each.score), default=None)
    return [each for each in players if each.score and each.score == top]


def report(players):
    return [
        " ".join(filter(None, [each.line, each.label, each in winners(players) and "(winner)"]))
        for each in players
    ]
