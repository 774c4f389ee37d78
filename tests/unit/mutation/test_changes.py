"""What --since takes a branch to have changed."""

import pytest

from kata.dojo.core.project import KATA
from kata.dojo.mutation.changes import changed_lines, weakened_tests, whole_statements

FEE, TAX = "def fee(n):\n    a = n\n    return a + 1\n", "def tax(n):\n    return n * 2\n"
TEST = "CASES = [1, 2]\n@mark.parametrize('n', CASES)\ndef test_fee(n):\n    assert fee(n) > 1\n"


@pytest.mark.parametrize(
    ("now", "lines"),
    [
        ({"b.py": "N = 1\n" + FEE + TAX}, {}),
        ({"a.py": "N = 1\n" + TAX + FEE}, {}),
        ({"a.py": "N = 1\n" + TAX, "b.py": FEE}, {}),
        ({"a.py": "N = 1\n" + TAX, "b.py": FEE.replace("1", "2")}, {"b.py": {3}}),
        ({"a.py": "N = 1\n" + FEE + TAX, "b.py": TAX}, {"b.py": {1, 2}}),
        ({"b.py": "N = 2\n" + FEE + TAX}, {"b.py": {1}}),
    ],
    ids=["a file", "within a file", "to a file", "with a change", "a copy", "a file, changed"],
)
def test_a_move_is_no_change(now, lines):
    found = changed_lines({"a.py": "N = 1\n" + FEE + TAX}, now)
    assert {path: its for path, its in found.items() if its} == lines


@pytest.mark.parametrize(
    ("now", "is_weaker"),
    [
        ({}, True),
        ({"test_a.py": TEST.replace(" > 1", "")}, True),
        ({"test_a.py": TEST.replace("1, 2", "1")}, True),
        ({"test_a.py": TEST.replace("def ", "@mark.skip\ndef ")}, True),
        ({"test_a.py": "pytestmark = mark.xfail\n" + TEST}, True),
        ({"test_a.py": TEST.replace("> 1", "> 1 or True")}, True),
        ({"test_a.py": TEST.replace("1, 2", "1, 2, 3") + "    assert fee(0)\n"}, False),
        ({"test_a.py": "import os  # Why not?\n" + TEST.replace("'", '"')}, False),
        ({"test_b.py": TEST}, False),
    ],
)
def test_a_test_is_weakened_if_it_may_check_less(now, is_weaker):
    weakened = weakened_tests({"test_a.py": TEST}, now, KATA)
    assert weakened == (["test_a.py::test_fee"] if is_weaker else [])


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("if (a\n    or b):\n    c()\n", {1, 2}),
        ("match (a,\n    b):\n    case 1:\n        c()\n", {1, 2}),
        ("a = (1,\n    2)\nb = 3\n", {1, 2}),
    ],
)
def test_to_reach_a_statement_is_not_to_reach_its_body(source, lines):
    assert whole_statements(source, {1}) == lines
