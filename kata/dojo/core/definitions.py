"""What a test file defines and imports, read from its source without running it."""

import ast
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from kata.dojo.core.tree import Tree, changed, is_test


class Definition(NamedTuple):
    shape: str  # The same for the same code, however it is laid out.
    uses: frozenset[str]


@lru_cache(maxsize=512)
def _statements(source: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError):
        return []


def definitions(source: str) -> dict[str, Definition]:
    found: dict[str, Definition] = {}
    for name, node in _defined_in(_statements(source)):
        shape, uses = found.get(name, Definition("", frozenset()))
        found[name] = Definition(shape + ast.dump(node), uses.union(_names_in(node)))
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


def _names_in(node: ast.AST) -> Iterator[str]:
    for part in ast.walk(node):
        if isinstance(part, ast.Name | ast.arg):
            yield part.id if isinstance(part, ast.Name) else part.arg


def touched(before: str, after: str) -> set[str]:
    """The names whose definition changed, and those that depend on one.

    >>> sorted(touched("N = 1\\ndef a(): N\\ndef b(): 0", "N = 2\\ndef a(): N\\ndef b(): 0"))
    ['N', 'a']
    """
    old, new = definitions(before), definitions(after)
    names = {name for name in new if old.get(name) != new[name]}
    while more := {name for name in new if new[name].uses & names} - names:
        names |= more
    return names


def is_touched(test: str, before: Tree, after: Tree) -> bool:
    """Was this test, or file of tests, added or changed? A change to shared test code counts."""
    path, _, name = test.partition("[")[0].partition("::")
    support = (p for p in changed(before, after) if is_test(p) and p in before and p in after)
    if any(not p.rpartition("/")[2].startswith("test_") for p in support):
        return True
    names = touched(before.get(path, ""), after.get(path, ""))
    return name.partition("::")[0] in names if name else bool(names)


def new_tests(before: Tree, after: Tree) -> list[str]:
    """The names of the test functions that were added, in the order written."""
    old = set(_tests(before))
    return [name for name in _tests(after) if name not in old]


def assertions(tree: Tree) -> int:
    statements = (each for source in _test_sources(tree) for each in _statements(source))
    return sum(isinstance(node, ast.Assert) for each in statements for node in ast.walk(each))


def _tests(tree: Tree) -> Iterator[str]:
    for source in _test_sources(tree):
        names = (name.rpartition("::")[2] for name in dict(_defined_in(_statements(source))))
        yield from (name for name in names if name.startswith("test"))


def imported_names(tree: Tree) -> list[str]:
    """What the tests import from the katas.

    >>> imported_names({"tests/test_it.py": "import os\\nfrom kata.poker import hand"})
    ['kata.poker.hand']
    """
    names = (
        f"{statement.module}.{alias.name}"
        for source in _test_sources(tree)
        for statement in _statements(source)
        if isinstance(statement, ast.ImportFrom) and f"{statement.module}.".startswith("kata.")
        for alias in statement.names
    )
    return list(dict.fromkeys(names))


def _test_sources(tree: Tree) -> list[str]:
    return [text for path, text in sorted(tree.items()) if is_test(path) and path.endswith(".py")]
