"""What a project's tests check, read from their source, and which of them cannot fail."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from kata.dojo.core.definitions import statements
from kata.dojo.core.moves import Slip
from kata.dojo.core.project import KATA, Project
from kata.dojo.core.tree import Tree

Function = ast.FunctionDef | ast.AsyncFunctionDef

ASSERTING = re.compile("assert|raises$|warns$")  # The names of calls that check something.
SKIPPING = re.compile(r"\b(skip|xfail|expectedFailure)")
SERVING = re.compile(r"(?i)_|set_?up|tear_?down|pytest_")
TRUTHY = (ast.GeneratorExp, ast.Lambda, ast.JoinedStr)


class Check(NamedTuple):
    """A function in a file of tests: a test, or something that helps one."""

    id: str  # As pytest would have it.
    is_test: bool  # By its name, or since it asserts and nothing uses it.
    assertions: int  # Those that could fail.
    flaw: Slip | None
    is_marked: bool  # To be skipped, or to fail.
    is_lent: bool  # A method of a class that is there to be inherited from.
    expected: frozenset[str]  # The literals in it.

    @property
    def name(self) -> str:
        return self.id.rpartition("::")[2]

    @property
    def is_plain(self) -> bool:
        """Pytest would run it under this very id."""
        return self.name.startswith("test") and not (self.is_marked or self.is_lent)

    @property
    def can_fail(self) -> bool:
        return not self.flaw or (self.flaw is not Slip.SHADOWED and self.assertions > 0)


def checks(tree: Tree, project: Project = KATA) -> dict[str, Check]:
    """By id, in the order written."""
    files = (file for file in sorted(project.tests(tree).items()) if file[0].endswith(".py"))
    return {each.id: each for path, text in files for each in _in(path, text, project)}


def written_tests(tree: Tree, project: Project = KATA) -> dict[str, Check]:
    return {id: check for id, check in checks(tree, project).items() if check.is_test}


def new_tests(before: Tree, after: Tree, project: Project = KATA) -> list[str]:
    """The names of the tests that were added, in the order written."""
    old = {test.name for test in written_tests(before, project).values()}
    return [test.name for test in written_tests(after, project).values() if test.name not in old]


def whole(test: str) -> str:
    """
    >>> whole("tests/test_it.py::test_pair[2c 2d]")
    'tests/test_it.py::test_pair'
    """
    path, colons, name = test.partition("::")
    return path + colons + name.partition("[")[0]


@lru_cache(maxsize=512)
def _in(path: str, source: str, project: Project) -> list[Check]:
    bases = re.findall(r"\w+", " ".join(re.findall(r"(?m)^ *class \w+\((.*)", source)))

    def check(id: str, function: Function, is_shadowed: bool) -> Check:
        nodes, marks = _reachable(function), " ".join(map(ast.unparse, function.decorator_list))
        assertions = sum(map(_could_fail, nodes))
        is_stray = assertions and project.collects(path) and _is_unused(function.name, source)
        is_test = bool(function.name.startswith("test") or is_stray) and "fixture" not in marks
        flaw = Slip.SHADOWED if is_shadowed else _flaw(function, nodes, assertions)
        literals = frozenset(repr(node.value) for node in nodes if isinstance(node, ast.Constant))
        owner = id.split("::")[-2]
        is_lent = owner != path and (owner in bases or not project.collects(path))
        traits = bool(SKIPPING.search(marks)), is_lent
        return Check(id, is_test, assertions, flaw if is_test else None, *traits, literals)

    return [check(*found) for found in _functions(statements(source), path)]


def _functions(body: Sequence[ast.stmt], scope: str) -> Iterator[tuple[str, Function, bool]]:
    """Each with its id, and whether another definition beside it has the same name."""
    names = [getattr(statement, "name", None) for statement in body]
    for statement in body:
        match statement:
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                yield f"{scope}::{name}", statement, names.count(name) > 1
                inner = _functions(statement.body, f"{scope}::{name}")  # Indented by mistake.
                yield from (each for each in inner if each[1].name.startswith("test_"))
            case ast.ClassDef(name=name):
                yield from _functions(statement.body, f"{scope}::{name}")


def _reachable(function: Function) -> list[ast.AST]:
    """All of it but what follows a `return` of its own."""
    ends = (
        at for at, statement in enumerate(function.body, 1) if isinstance(statement, ast.Return)
    )
    parts = (*function.decorator_list, function.args, *function.body[: next(ends, None)])
    return [node for part in parts for node in ast.walk(part)]


def _is_unused(name: str, source: str) -> bool:
    return not SERVING.match(name) and len(re.findall(rf"\b{name}\b", source)) == 1


def _could_fail(node: ast.AST) -> bool:
    match node:
        case ast.Assert(test=claim):
            return not _is_always_true(claim)
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)):
            return bool(ASSERTING.match(name))
    return False


def _is_always_true(claim: ast.expr) -> bool:
    match claim:
        case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
            return any(not isinstance(item, ast.Starred) for item in items)
        case ast.BoolOp(op=ast.Or(), values=choices):
            return any(map(_is_always_true, choices))
        case ast.Constant(value=value):
            return bool(value)
    return isinstance(claim, TRUTHY)


def _flaw(function: Function, nodes: Sequence[ast.AST], assertions: int) -> Slip | None:
    """A test that only calls the code is sound: it fails if the code raises."""
    if any(isinstance(node, ast.Assert) and _is_always_true(node.test) for node in nodes):
        return Slip.ALWAYS_TRUE
    is_empty = all(map(_does_nothing, function.body))
    is_cut_short = any(map(_could_fail, ast.walk(function)))
    if not assertions and (is_empty or is_cut_short or any(map(_is_thrown_away, function.body))):
        return Slip.UNASSERTED
    return None


def _is_thrown_away(statement: ast.stmt) -> bool:
    match statement:
        case ast.Return(value=ast.expr()) | ast.Expr(value=ast.Compare()):
            return True
    return False


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
    return False
