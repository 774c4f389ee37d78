"""Tests, read from their source: what they define, what they check, and which cannot fail."""

import ast
import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from kata.dojo.core.parsing import Def, nodes, statements
from kata.dojo.core.project import KATA, Project
from kata.dojo.core.testid import TestId, file_of, function_of, name_in_file, names_in
from kata.dojo.core.tree import Tree, as_source, as_sources, changed


class Binding(NamedTuple):
    shape: str  # The same for the same code, however it is laid out.
    uses: frozenset[str]


@lru_cache(maxsize=64)
def definitions(source: str) -> dict[str, Binding]:
    found: dict[str, Binding] = {}
    for name, node in _defined_in(statements(source)):
        shape, uses = found.get(name, Binding("", frozenset()))
        found[name] = Binding(shape + ast.dump(node), uses.union(_names_used(node)))
    return found


def _defined_in(body: list[ast.stmt]) -> Iterator[tuple[str, ast.AST]]:
    return (pair for statement in body for pair in _defined_by(statement))


def _defined_by(statement: ast.stmt) -> Iterator[tuple[str, ast.AST]]:
    match statement:
        case ast.ClassDef(name=name, body=body):
            yield name, statement
            yield from ((f"{name}::{member}", node) for member, node in _defined_in(body))
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
            yield name, statement
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            yield from ((alias.asname or alias.name, alias) for alias in aliases)
        case _:
            stored = (n for n in ast.walk(statement) if isinstance(n, ast.Name))
            yield from ((n.id, statement) for n in stored if isinstance(n.ctx, ast.Store))


def _names_used(node: ast.AST) -> Iterator[str]:
    for part in ast.walk(node):
        if isinstance(part, ast.Name | ast.arg):
            yield part.id if isinstance(part, ast.Name) else part.arg


def redefined(before: str, after: str) -> set[str]:
    old, new = definitions(before), definitions(after)
    return {name for name in new if old.get(name) != new[name]}


def touched(before: str, after: str) -> set[str]:
    """The names whose definition changed, and those that depend on one.

    >>> sorted(touched("N = 1\\ndef a(): N\\ndef b(): 0", "N = 2\\ndef a(): N\\ndef b(): 0"))
    ['N', 'a']
    """
    names, new = redefined(before, after), definitions(after)
    while more := {name for name in new if new[name].uses & names} - names:
        names |= more
    return names


def is_touched(test: TestId, before: Tree, after: Tree, project: Project = KATA) -> bool:
    """Was this test, or file of tests, added or changed? A change to shared test code counts."""
    path, name = file_of(test), name_in_file(test)
    edited = changed(*(as_sources(project.tests(tree)) for tree in (before, after)))
    if any(p in before and p in after and not project.collects(p) for p in edited):
        return True
    names = touched(before.get(path, ""), after.get(path, ""))
    if not project.is_test(path):  # It is a doctest.
        return _examples(before.get(path, "")) != _examples(after.get(path, ""))
    return names_in(test)[0] in names if name else bool(names)


def _examples(text: str) -> list[str]:
    return re.findall(r">>> .*\n.*", as_source(text))


def imported_names(tree: Tree) -> list[str]:
    """What the tests import from the katas.

    >>> imported_names({"tests/test_it.py": "import os\\nfrom kata.poker import hand"})
    ['kata.poker.hand']
    """
    names = (
        f"{statement.module}.{alias.name}"
        for path, source in sorted(KATA.tests(tree).items())
        if path.endswith(".py")
        for statement in statements(source)
        if isinstance(statement, ast.ImportFrom) and f"{statement.module}.".startswith("kata.")
        for alias in statement.names
    )
    return list(dict.fromkeys(names))


def attributes_used(tree: Tree) -> list[str]:
    """
    >>> attributes_used({"tests/test_it.py": "assert hand('2c').ranking"})
    ['ranking']
    """
    sources = (source for path, source in sorted(tree.items()) if path.endswith(".py"))
    found = (node for source in sources for node in nodes(source))
    return list(dict.fromkeys(node.attr for node in found if isinstance(node, ast.Attribute)))


ASSERTING = re.compile("assert|raises$|warns$")  # The names of calls that check something.
SKIPPING = re.compile(r"\b(skip|xfail|expectedFailure)")
SERVING = re.compile(r"(?i)_|set_?up|tear_?down|pytest_")
TRUTHY = (ast.GeneratorExp, ast.Lambda, ast.JoinedStr)


class Flaw(StrEnum):
    """Why a test may never fail."""

    SHADOWED = "is defined twice"
    ALWAYS_TRUE = "asserts what is always true"
    UNASSERTED = "asserts nothing"


class WrittenFunction(NamedTuple):
    """A function in a file of tests: a test, or something that helps one."""

    id: TestId
    is_test: bool  # By its name, or since it asserts and nothing uses it.
    assertions: int  # Those that could fail.
    flaw: Flaw | None
    is_marked: bool  # To be skipped, or to fail.
    is_inherited: bool  # A method of a class that is there to be inherited from.
    expected: frozenset[str]  # The literals in it.

    @property
    def name(self) -> str:
        return function_of(self.id)

    @property
    def is_plain(self) -> bool:
        """Pytest would run it under this very id."""
        return self.name.startswith("test") and not (self.is_marked or self.is_inherited)

    @property
    def can_fail(self) -> bool:
        return not self.flaw or (self.flaw is not Flaw.SHADOWED and self.assertions > 0)


def written_functions(tree: Tree, project: Project = KATA) -> dict[TestId, WrittenFunction]:
    """By id, in the order written."""
    files = (file for file in sorted(project.tests(tree).items()) if file[0].endswith(".py"))
    return {each.id: each for path, text in files for each in _in(path, text, project)}


def written_tests(tree: Tree, project: Project = KATA) -> dict[TestId, WrittenFunction]:
    return {id: check for id, check in written_functions(tree, project).items() if check.is_test}


def kept_out(hidden: Sequence[TestId], tree: Tree, project: Project) -> list[str]:
    """What a run leaves out: the hidden tests, and the files that have no others."""
    files = {path: tree.get(path, "") for path in (file_of(test) for test in hidden)}
    tests = written_tests(files, project).values()
    shown = {file_of(test.id) for test in tests if test.is_plain and test.id not in hidden}
    inherited = {file_of(test.id) for test in tests if test.is_inherited}
    return [
        *hidden,
        *(path for path in files if project.collects(path) and path not in shown | inherited),
    ]


def new_tests(before: Tree, after: Tree, project: Project = KATA) -> list[str]:
    """The names of the tests that were added, in the order written."""
    old = {test.name for test in written_tests(before, project).values()}
    return [test.name for test in written_tests(after, project).values() if test.name not in old]


@lru_cache(maxsize=512)
def _in(path: str, source: str, project: Project) -> list[WrittenFunction]:
    bases = re.findall(r"\w+", " ".join(re.findall(r"(?m)^ *class \w+\((.*)", source)))

    def check(id: str, function: Def, is_shadowed: bool) -> WrittenFunction:
        parts, marks = _reachable(function), " ".join(map(ast.unparse, function.decorator_list))
        assertions = sum(map(_could_fail, parts))
        is_stray = assertions and project.collects(path) and _is_unused(function.name, source)
        is_test = bool(function.name.startswith("test") or is_stray) and "fixture" not in marks
        flaw = Flaw.SHADOWED if is_shadowed else _flaw(function, parts, assertions)
        literals = frozenset(repr(node.value) for node in parts if isinstance(node, ast.Constant))
        *owners, _ = names_in(id)
        is_inherited = bool(owners) and (owners[-1] in bases or not project.collects(path))
        traits = bool(SKIPPING.search(marks)), is_inherited
        return WrittenFunction(
            id, is_test, assertions, flaw if is_test else None, *traits, literals
        )

    return [check(*found) for found in _functions(statements(source), path)]


def _functions(body: Sequence[ast.stmt], scope: str) -> Iterator[tuple[str, Def, bool]]:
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


def _reachable(function: Def) -> list[ast.AST]:
    """All of it but what follows a `return` of its own."""
    ends = (
        at for at, statement in enumerate(function.body, 1) if isinstance(statement, ast.Return)
    )
    kept = (*function.decorator_list, function.args, *function.body[: next(ends, None)])
    return [node for part in kept for node in ast.walk(part)]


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


def _flaw(function: Def, parts: Sequence[ast.AST], assertions: int) -> Flaw | None:
    """A test that only calls the code is sound: it fails if the code raises."""
    if any(isinstance(node, ast.Assert) and _is_always_true(node.test) for node in parts):
        return Flaw.ALWAYS_TRUE
    is_empty = all(map(_does_nothing, function.body))
    is_cut_short = any(map(_could_fail, ast.walk(function)))
    if not assertions and (is_empty or is_cut_short or any(map(_is_thrown_away, function.body))):
        return Flaw.UNASSERTED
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
