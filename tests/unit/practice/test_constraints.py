import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.core.project import KATA
from kata.dojo.practice.constraints import breaches
from kata.dojo.practice.state import known_rules


def found(rule, code, before=""):
    trees = ({"a.py": text, "tests/test_a.py": text} for text in (before, code))
    return [(str(place), what) for place, _, what in breaches([rule], *trees, KATA)]


@pytest.mark.parametrize(
    ("rule", "body", "what"),
    [
        ("no-loops", "for x in xs: pass", "a loop"),
        ("no-loops", "while xs: pass", "a loop"),
        ("no-ifs", "return 1 if xs else 2", "an if"),
        ("no-ifs", "return [x for x in xs if x]", "an if"),
        ("pure", "xs.append(1)", "a change to xs"),
        ("pure", "SEEN[xs] = 1", "a change to SEEN"),
        ("pure", "xs.sort(); xs += [1]", "a change to xs"),
        ("pure", "sys.stdout.flush()", "a use of sys.stdout"),
        ("pure", "global n", "a change to n"),
        ("pure", "print(xs)", "a call of print"),
    ],
)
def test_the_line_that_breaks_a_rule_is_named_in_the_code_alone(rule, body, what):
    assert found(rule, f"def f(xs):\n    {body}\n") == [("a.py:2", what)]


@pytest.mark.parametrize(
    ("rule", "body"),
    [
        ("no-loops", "return [x for x in xs]"),
        ("no-ifs", "return 'if'  # if"),
        ("pure", "ys = []; ys.append(1); return ys"),
        ("pure", "return ("),
    ],
)
def test_what_only_looks_like_a_breach_is_none(rule, body):
    assert found(rule, f"def f(xs):\n    {body}\n") == []


def test_code_that_was_there_before_is_not_held_to_the_rules():
    old = "for x in 'a': pass\n"
    assert found("no-loops", old + "while False: pass\n", old) == [("a.py:2", "a loop")]


def test_an_unknown_rule_lists_the_known_ones():
    with pytest.raises(UsageError, match=r"'no-gotos'\. The rules are pure, no-loops, no-ifs"):
        known_rules(["pure", "no-gotos"])
