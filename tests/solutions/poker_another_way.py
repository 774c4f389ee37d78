"""Poker with none of the recorded design: no pipeline, no tables, no enum, one file."""

import json
import re
from collections import Counter, namedtuple
from itertools import combinations
from textwrap import shorten

LABELS = [
    *["High Card", "Pair", "Two Pair", "Three of a Kind", "Straight", "Flush", "Full House"],
    *["Four of a Kind", "Straight Flush"],
]
ONE_CARD = "(10|[2-9TJQKA])([cdhs♣♦♥♠♧♢♡♤])[\ufe0e\ufe0f]?"
Player = namedtuple("Player", "line score label")


class Card(str):
    value = property(lambda self: "..23456789TJQKA".index(self[0]))
    suit = property(lambda self: self[1])


class Score(int):
    """One number in base 15, which remembers the cards that made it."""

    ranking = property(lambda self: LABELS[self // 15**5])


def quote(text):
    return repr(text if len(text) < 30 else shorten(text, 20) + "...")


def card(word):
    if not (match := re.fullmatch(ONE_CARD, word, re.IGNORECASE)):
        raise ValueError(f"{quote(word)} is not a card: write a value and a suit, like As or 10♥")
    suit = "cdhs"["cdhs♣♦♥♠♧♢♡♤".index(match[2].lower()) % 4]
    return Card(("T" if match[1] == "10" else match[1].upper()) + suit)


def is_flush(cards):
    return all(each.suit == cards[0].suit for each in cards)


def split(line):
    if line.strip()[:1] == "[":
        try:
            return [word + "" for word in json.loads(line)]
        except (ValueError, TypeError, RecursionError):
            raise ValueError(f"{quote(line)} is not a JSON array of strings") from None
    words = []
    for run in line.replace(",", " ").replace(";", " ").split():
        glued = re.fullmatch(f"({ONE_CARD})+", run, re.IGNORECASE)
        words += [m[0] for m in re.finditer(ONE_CARD, run, re.IGNORECASE)] if glued else [run]
    return words


def deal(line, sizes):
    cards = []
    for word in split(line):
        if card(word) in cards:
            raise ValueError(f"{quote(word)} appears twice")
        cards.append(card(word))
    if len(cards) not in sizes:
        wanted = " to ".join(str(size) for size in sorted({sizes[0], sizes[-1]}))
        raise ValueError(f"expected {wanted} cards, found {len(cards)}")
    return cards


def score(five):
    count = Counter(each.value for each in five)
    wheel = set(count) == {14, 2, 3, 4, 5}
    worth = {value: 1 if wheel and value == 14 else value for value in count}
    cards = sorted(five, key=lambda each: (-count[each.value], -worth[each.value]))
    run = len(count) == 5 and max(worth.values()) - min(worth.values()) == 4
    matches = sum(one.value == other.value for one, other in combinations(five, 2))
    total = 8 if run and is_flush(five) else 5 if is_flush(five) else 4 if run else None
    total = total or {4: 6, 6: 7}.get(matches, matches)
    for each in cards:
        total = total * 15 + worth[each.value]
    result = Score(total)
    result.cards = cards
    return result


def hand(line):
    return score(deal(line, [5]))


def best(line):
    return max(map(score, combinations(deal(line, range(5, 8)), 5)))


def strength(line):
    return best(line)


def player(line):
    shown = best(line) if len(deal(line, range(1, 8))) == 7 else None
    return Player(line.strip(), shown or 0, shown and shown.ranking)


def winners(players):
    return [each for each in players if 0 < each.score == max(p.score for p in players)]


def report(players):
    return [
        f"{each.line} {each.label or ''} {'(winner)' * (each in winners(players))}".strip()
        for each in players
    ]
