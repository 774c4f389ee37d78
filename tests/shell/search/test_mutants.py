"""Tests that kill mutants, in real runs."""

import pytest

from kata.dojo.core.runner import USUAL
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.search.mutants import collect_seeds, killing_test

CODE = """
class Purse:
    def __init__(self, coins=0):
        self.coins = coins

    def add(self, coins):
        self.coins += min(coins, 50)

def postage(grams, abroad=False):
    if grams > 2000:
        raise ValueError(f"{grams} g is too heavy")
    return (3 if grams > 100 else 1) * (4 if abroad else 1)

def label(name):
    return name.replace("\\'\\"\\n", "?")

def untested(words: list[str]):
    return len(words) + 1

def largest(one, other):
    return one if one > other else other

def evens(limit):
    yield from range(0, limit, 2)
"""
TESTS = """
import unittest

from .helpers import heavy
from post import Purse, evens, label, largest, postage

def test_a_letter():
    assert postage(20) == 1 < postage(heavy())

def test_others():
    assert label("Ann") and largest(1, 2) == 2 and evens(5)
    next(evens(5))

class TestPurse(unittest.TestCase):
    def test_adding(self):
        purse = Purse()
        purse.add(5)
        self.assertEqual(purse.coins, 5)
"""
TREE = {
    "post.py": CODE,
    "tests/__init__.py": "",
    "tests/helpers.py": "def heavy():\n    return 500\n",
    "tests/test_post.py": TESTS,
}


def mutant(old, new):
    before = CODE[: CODE.index(old)]
    line, column = before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
    return Mutant("post.py", "post", "", line, column, len(before), old, new)


SURVIVORS = {
    "a boundary": (mutant("grams > 100", "grams >= 100"), "postage(100) == 1"),
    "a default that no test changes": (mutant("4 if", "5 if"), "abroad=True"),
    "a message": (mutant("too heavy", "XX"), 'str(raised.value) == "2001 g is too heavy"'),
    "a method that changes its object": (mutant("50", "51"), "purse.add(51)"),
    "an awkward text": (mutant('"?"', '"!"'), "label("),
    "a function that no test calls": (mutant("+ 1", "- 1"), 'untested(["a"]) == 2'),
    "a generator": (mutant("limit, 2", "limit, 3"), "list(evens(5)) == [0, 2, 4]"),
}
EQUIVALENT = mutant("abroad=False", "abroad=None")


@pytest.fixture(scope="module")
def collected(runner):
    mutants = [EQUIVALENT, *(each for each, _ in SURVIVORS.values())]
    return collect_seeds(runner.run, TREE, USUAL, mutants)


@pytest.mark.parametrize("kind", SURVIVORS)
def test_a_survivor_gets_a_test_that_kills_it(runner, collected, kind):
    survivor, expected = SURVIVORS[kind]
    assert runner.run(survivor.applied(TREE)).green
    path, test = killing_test(runner.run, collected, survivor).example
    assert expected in test
    assert runner.run({**TREE, path: test}).green
    assert runner.run({**survivor.applied(TREE), path: test}).failed[0].startswith(path)


def test_a_mutant_that_nothing_tells_apart_gets_a_count(runner, collected):
    finding = killing_test(runner.run, collected, EQUIVALENT)
    assert finding.example is None
    assert finding.tried > 100
    assert not finding.failure
