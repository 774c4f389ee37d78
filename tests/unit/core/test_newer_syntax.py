"""Syntax that is newer than the oldest Python on which the tool runs."""

import ast

import pytest

from kata.dojo.core.moves import Change, Checkpoint, name_move
from kata.dojo.core.parsing import statements
from kata.dojo.core.verdict import Failure, Run
from kata.dojo.core.written_tests import is_touched, new_tests
from kata.dojo.mutation.outline import FRAME, parts
from tests.shell.mutation.samples import changes
from tests.values import never

NEWER = [
    "def first[T](xs: list[T]) -> T: return xs[0]",
    "class Box[\n    T: int,  # Bound.\n    *Ts,\n    **P,\n]: pass",
    "class Box[T = int](Base): pass",
    "type Pair[\n    T\n] = tuple[\n    T, T]",
    "type A = int; type B = str",
    'x = f"{d["a"]}"',
    """x = f"{"\\n".join(f"{n["é"]}" for n in ns)}" """,
    'x = f"{\n    a  # Why.\n}"',
    'x = ("{a}"\n     # Why.\n     f"{d["a"]}"\n     "b")',
    'x = f"""\n{d["""a"""]}\n"""',
    'x = t"{a!r:>{width}}"',
    "try: pass\nexcept A, B:\n    type C = int",
    "try: pass\nexcept* A, B: pass",
    "lazy import json",
    "lazy from json import (\n    dumps,\n)",
    "x = [*each for each in rows]",
    "x = {**each for each in rows}",
]


@pytest.mark.parametrize("code", NEWER)
def test_it_is_read_and_every_statement_keeps_its_lines(code):
    before, *middle, after = statements(f"before = 1\n{code}\nafter = 2\n")
    last = 2 + code.count("\n")
    assert (before.lineno, middle[0].lineno, after.lineno) == (1, 2, last + 1)
    assert middle[-1].end_lineno == last


def test_an_f_string_keeps_its_value():
    [statement] = statements('''"{a}" f"{{{d["a"]!r:>{d["w"]}}}}\\t" rf"\\t{"\\n".join("xy")}"''')
    value = eval(ast.unparse(statement), {"d": {"a": "b", "w": 4}})
    assert value == "{a}{ 'b'}\t\\tx\ny"


@pytest.mark.parametrize("code", ["def f[T](:", 'x = f"{"', "x = 1\0", "x = '\udce9'"])
def test_what_is_no_python_has_no_statements(code):
    assert statements(code) == []


def test_a_new_test_beside_newer_syntax_is_a_red():
    old = {"test_it.py": 'def test_show():\n    assert f"{d["a"]}" == "5"\n'}
    new = {"test_it.py": old["test_it.py"] + "def test_baby():\n    assert price(1) == 0\n"}
    run = Run(("test_it.py::test_show",), (Failure("test_it.py::test_baby", "AssertionError", ""),))
    assert name_move(Change(Checkpoint(old, 1), new, run), never)[:2] == ("red", "baby")
    assert new_tests(old, new) == ["test_baby"]
    edited = {"test_it.py": old["test_it.py"].replace('"a"', '"b"')}
    assert is_touched("test_it.py::test_show", old, edited)


def test_it_has_the_mutants_of_the_same_code_in_older_syntax():
    body = "\n    def first(self, xs):\n        return max(xs, key=abs) + 1\n"
    assert changes(f"class Box[T]:{body}").keys() == changes(f"class Box:{body}").keys() != set()
    assert set(changes('x = f"{d["a"]}"')) >= {'x = f"{d["XXaXX"]}"', "x = None"}


def test_a_changed_type_parameter_is_a_change_to_the_module():
    one, other = (parts(f"class Box[T: {bound}]: pass", False) for bound in ("int", "str"))
    assert one[FRAME] != other[FRAME]
