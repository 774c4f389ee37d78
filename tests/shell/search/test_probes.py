"""What the probes trace. One that could not trace a test says so, and gives no clean result."""

import pytest

from kata.dojo.core.runner import Options
from kata.dojo.search.candidates import Candidate, CheckKind, Evaluator, Span, Template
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


def test_a_function_is_traced_though_another_file_has_the_same_one_on_the_same_lines(runner):
    tree = {"deck.py": CODE, "twin.py": CODE, "test_deck.py": ""}
    calls = ["twin.deal([1])", "deck.deal([1])"]
    candidates = [
        Candidate(Template("test_deck.py", "import deck, twin", call, CheckKind.VALUE))
        for call in calls
    ]
    evaluated = Evaluator(runner.run, Options()).evaluate(tree, candidates, [Span("deck.py", 1, 6)])
    assert [result.reached for _, result in evaluated] == [(), (("deck.py", 6),)]


def test_calls_are_counted_apart_for_the_same_function_in_two_files(runner):
    test = "import deck, twin\ndef test_it():\n" + " twin.deal([1])\n" * 9 + " deck.deal([1])\n"
    tree = {"deck.py": CODE, "twin.py": CODE, "test_deck.py": test}
    orders = {"lines": {}, "code": ["deck.py", "twin.py"]}
    heard = Evaluator(runner.run, Options()).listen(tree, orders)
    assert ["from deck import deal"] in [call["imports"] for call in heard]
