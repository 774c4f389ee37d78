import pytest

from kata.dojo.core.written_tests import imported_names, is_touched, new_tests, written_functions

FILE = "tests/k/test_it.py"
SOURCE = """\
import math as m
from kata.k import f
LIMIT = 1
def fixture(): return LIMIT
def test_direct(): assert f(1)
def test_by_fixture(fixture): assert fixture
class TestMany:
    def test_inner(self): assert m
"""
TESTS = ["test_direct[1]", "test_by_fixture", "TestMany::test_inner"]


@pytest.mark.parametrize(
    ("old", "new", "touched"),
    [
        ("f(1)", "f(2)", ["test_direct[1]"]),
        ("f(1)", "f( 1 )  # Only the layout.", []),
        ("import f", "import g as f", ["test_direct[1]"]),
        ("import f", "import f, g", []),
        ("LIMIT = 1", "LIMIT = 2", ["test_by_fixture"]),
        ("LIMIT = 1", "LIMIT = 0\nLIMIT = 1", ["test_by_fixture"]),
        ("math", "cmath", ["TestMany::test_inner"]),
    ],
)
def test_a_test_is_touched_by_a_change_to_it_or_to_what_it_uses(old, new, touched):
    before, after = {FILE: SOURCE}, {FILE: SOURCE.replace(old, new)}
    assert [test for test in TESTS if is_touched(f"{FILE}::{test}", before, after)] == touched


def test_a_whole_file_is_touched_by_any_change_in_it():
    assert is_touched(FILE, {}, {FILE: SOURCE})
    assert not is_touched(FILE, {FILE: SOURCE}, {FILE: SOURCE})
    assert not is_touched(FILE, {FILE: SOURCE}, {})


@pytest.mark.parametrize(
    ("other", "existed", "touches"),
    [
        ("tests/k/data.txt", True, True),
        ("tests/k/data.txt", False, False),
        ("tests/k/test_other.py", True, False),
        ("kata/k/code.py", True, False),
    ],
)
def test_a_change_to_shared_test_files_touches_every_test(other, existed, touches):
    before = {FILE: SOURCE} | ({other: "1"} if existed else {})
    assert is_touched(f"{FILE}::test_direct", before, {FILE: SOURCE, other: "2"}) == touches


def test_tests_assertions_and_imports_are_read_from_test_files_alone():
    tree = {FILE: SOURCE, "kata/k/a.py": SOURCE, "tests/a.txt": SOURCE, "tests/test_b.py": "def ("}
    assert new_tests({FILE: "def test_direct(): 0"}, tree) == ["test_by_fixture", "test_inner"]
    assert (
        sum(check.assertions for check in written_functions(tree).values()),
        imported_names(tree),
    ) == (
        3,
        ["kata.k.f"],
    )


def test_reading_a_learners_file_prints_none_of_pythons_warnings(recwarn):
    assert new_tests({}, {FILE: r"def test_it(): assert '\d'"}) == ["test_it"]
    assert not recwarn


@pytest.mark.parametrize(
    ("old", "new", "touched"),
    [("f(1)", "f(2)", True), ("    2\n", "    3\n", True), ("n + 1", "1 + n", False)],
)
def test_a_doctest_is_touched_by_its_examples_and_not_by_its_code(old, new, touched):
    code = 'def f(n):\n    """\n    >>> f(1)\n    2\n    """\n    return n + 1\n'
    before, after = {"kata/k.py": code}, {"kata/k.py": code.replace(old, new)}
    assert is_touched("kata/k.py::k.f", before, after) == touched
