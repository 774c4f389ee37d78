"""Each kind of impurity, seen in a real run. A comment marks the line that should be named."""

import re

import pytest

from kata.dojo.search.purity import impurities

TESTS = """
from deck import deal

def test_dealing():
    assert deal([3, 1, 2])
    assert deal([3, 1, 2])
"""
IMPURE = {
    "emptying the caller's list": """
def deal(cards):
    hand = list(cards)
    cards.clear()  # argument
    return hand
""",
    "sorting it in a helper, and no blame for the caller": """
def ordered(cards):
    cards.sort()  # argument
def deal(cards):
    ordered(cards)
    return cards
""",
    "changing it through another name and a library": """
import heapq
def deal(cards):
    heap = cards
    heapq.heapify(heap)  # argument
    return heap
""",
    "a default that remembers": """
def deal(cards, seen=[]):
    seen.append(1)  # argument
    return cards
""",
    "a counter": """
DEALT = 0
def deal(cards):
    global DEALT
    DEALT += 1  # global
    return cards
""",
    "a global that is first set here": """
def deal(cards):
    global last
    last = len(cards)  # global
    return cards
""",
    "a table": """
SEEN = {}
def deal(cards):
    return [SEEN.setdefault(card, card) for card in cards]  # global
""",
    "a class's own attribute": """
class Dealer:
    dealt = []
    def deal(self, cards):
        self.dealt.append(1)  # global
        return cards
deal = Dealer().deal
""",
    "printing": """
import sys
def deal(cards):
    print(cards)  # output
    sys.stderr.write("dealt")  # output
    return cards
""",
    "writing": """
from pathlib import Path
def deal(cards):
    Path("log").write_text("dealt")  # output
    return cards
""",
    "chance, and no blame for the caller": """
import random
def luck():
    return random.random()  # unrepeatable
def deal(cards):
    return [luck(), *cards]
""",
    "none: a list that is built and returned": """
def deal(cards):
    hand = []
    for card in cards:
        hand.append(card)
    cards = list(cards)
    cards.sort()
    return hand
""",
    "none: caches, constructors, iterators and generators": """
import io, logging
from functools import cache, cached_property
LOG = logging.getLogger()
class Hand:
    def __init__(self, cards):
        self.cards = list(cards)
    @cached_property
    def size(self):
        return len(self.cards)
@cache
def worth(card):
    return card * 2
def top(cards):
    return next(cards)
def each(cards):
    cards = list(cards)
    while cards:
        yield cards.pop()
def size(hand):
    LOG.debug("sizing")
    print(hand, file=io.StringIO())
    return hand.size
def deal(cards):
    rest = each(cards)
    return [worth(top(rest)), worth(top(rest)), size(Hand(cards))]
""",
}


@pytest.mark.parametrize("case", IMPURE)
def test_the_impure_lines_are_named_and_no_others(runner, case):
    lines = enumerate(IMPURE[case].split("\n"), 1)
    marked = [(number, mark[1]) for number, line in lines if (mark := re.search(r"# (\w+)", line))]
    tree = {"deck.py": IMPURE[case], "test_deck.py": TESTS}
    assert runner.run(tree).green
    assert [(each.place.line, each.kind) for each in impurities(runner.run, tree).found] == marked


def test_a_call_that_the_tests_make_only_once_is_made_again(runner):
    code = "import time\ndef deal(cards):\n    return time.time_ns()\n"
    tests = "from deck import deal\ndef test_it():\n    assert deal([1])\n"
    [found] = impurities(runner.run, {"deck.py": code, "test_deck.py": tests}).found
    assert (found.kind, found.function) == ("unrepeatable", "deal")


def test_what_a_test_does_itself_is_no_fault_of_the_code(runner):
    tests = (
        "from deck import deal\ndef test_it():\n    assert deal(lambda: print(1, end='')) is None\n"
    )
    code = "def deal(show):\n    return show()\n"
    assert impurities(runner.run, {"deck.py": code, "test_deck.py": tests}) == ([], "")
