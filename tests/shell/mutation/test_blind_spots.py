"""A gap in each place that stock mutmut skips or misjudges. It survives, until a test closes it."""

import pytest

from tests.shell.mutation.samples import project, verdict

GAPS = {
    "a curried function": (
        "from toolz import curry\n@curry\ndef add(a, b):\n    return a + b",
        "return a - b",
        ("add(1)(0) == 1", "add(1)(2) == 3"),
    ),
    "a property": (
        "class Hand:\n    @property\n    def size(self):\n        return 5",
        "return 6",
        ("Hand().size", "Hand().size == 5"),
    ),
    "a table": ("VALUES = {'K': 13}", "VALUES = {'K': 14}", ("'K' in VALUES", "VALUES['K'] == 13")),
    "an enum's values": (
        "from enum import IntEnum\nclass Rank(IntEnum):\n    PAIR = 1\n    TRIPS = 2",
        "PAIR = 2",
        ("Rank.PAIR <= Rank.TRIPS", "Rank.PAIR < Rank.TRIPS"),
    ),
    "a lambda": ("up = lambda n: n + 1", "up = lambda n: n + 2", ("up(1) > 1", "up(1) == 2")),
    "a point-free pipeline": (
        "from toolz import compose_left\nf = compose_left(sorted, reversed, list)",
        "f = compose_left(reversed, sorted, list)",
        ("f([1]) == [1]", "f([1, 2]) == [2, 1]"),
    ),
    "the argument of len": (
        "def rest(x):\n    return len(x[1:])",
        "return len(x[2:])",
        ("rest('a') == 0", "rest('ab') == 1"),
    ),
    "the argument of isinstance": (
        "def is_named(x):\n    return isinstance(x[0], str)",
        "return isinstance(x[1], str)",
        ("is_named('ab')", "is_named(['a', 1])"),
    ),
    "a default argument": (
        "def first(x=range(3)):\n    return list(x)",
        "def first(x=range(4)):",
        ("first()[0] == 0", "first() == [0, 1, 2]"),
    ),
    "a decorator's argument": (
        "import dataclasses as d\n@d.dataclass(frozen=True)\nclass Card:\n    value: int",
        "@d.dataclass(frozen=False)",
        ("Card(2).value == 2", "Card.__hash__"),
    ),
    "a function called only at import": (
        "def deck():\n    return range(52)\nDECK = deck()",
        "return range(53)",
        ("DECK", "len(DECK) == 52"),
    ),
    "a function behind a cache, which only the first test runs": (
        "from functools import cache\ndef slow():\n    return 7\nfast = cache(slow)",
        "return 8",
        ("fast()", "fast() == 7"),
    ),
    "min for max": ("def top(x):\n    return max(x)", "return min(x)", ("top([1])", "top([0, 1])")),
}


@pytest.mark.parametrize(("code", "mistake", "checks"), GAPS.values(), ids=GAPS)
def test_a_gap_survives_and_dies_once_its_assertion_is_added(runner, code, mistake, checks):
    weak, strong = (f"assert {check}" for check in checks)
    assert verdict(runner, project(code, weak), mistake).status == "survived"
    killed = verdict(runner, project(code, weak, strong), mistake)
    assert (killed.status, killed.test) == ("assertion", "tests/test_sums.py::test_2")
