"""A probe that could not trace a test says so, and does not give a clean result."""

import pytest

from kata.dojo.core.options import Options
from kata.dojo.search.candidates import Evaluator
from kata.dojo.search.purity import impurities

CODE = 'def deal(cards):\n    """\n    >>> deal([1])\n    1\n    """\n    return cards[0]\n'
TEST = """
import doctest, sys, threading
import deck

def test_it():
    before = sys.gettrace()
    {}
    assert deck.deal([1]) == 1
    {}
"""


def failures(runner, first, last="pass"):
    tree = {"deck.py": CODE, "test_deck.py": TEST.format(first, last)}
    evaluator = Evaluator(runner.run, Options())
    evaluator.listen(tree, {"lines": {}, "code": ["deck.py"]})
    return [evaluator.failure, impurities(runner.run, tree).failure]


@pytest.mark.parametrize("function", ["None", "lambda *_: None"])
@pytest.mark.parametrize("last", ["pass", "sys.settrace(before)"])
def test_a_test_replaces_the_trace_function(runner, function, last):
    for failure in failures(runner, f"sys.settrace({function})", last):
        assert "sys.settrace" in failure


@pytest.mark.parametrize(
    "harmless",
    [
        "doctest.testmod(deck)",
        "t = threading.Thread(target=sys.settrace, args=[None]); t.start(); t.join()",
    ],
)
def test_a_test_leaves_the_trace_function_in_place(runner, harmless):
    assert failures(runner, harmless) == ["", ""]
