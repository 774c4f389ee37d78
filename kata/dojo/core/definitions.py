"""What a test file defines and imports, read from its source without running it."""

import ast
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from kata.dojo.core.project import KATA, Project
from kata.dojo.core.tree import Tree, as_source, as_sources, changed, to_bytes


class Definition(NamedTuple):
    shape: str  # The same for the same code, however it is laid out.
    uses: frozenset[str]


@lru_cache(maxsize=512)
def statements(source: str) -> list[ast.stmt]:
    """Empty if it is not Python. It may be a newer Python than the one that runs the tool."""
    source = as_source(source)
    module = _parsed(source) or _parsed(in_known_syntax(source))
    return module.body if module else []


@lru_cache(maxsize=512)
def in_known_syntax(source: str) -> str:
    """The source, with what this Python cannot parse rewritten on the same lines."""
    if _parsed(source):
        return source
    try:
        from kata.dojo.core.syntax import backported  # It is slow to import, and seldom needed.
    except ImportError:  # Some systems have no libcst.
        return source
    return backported(source)


def _parsed(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(to_bytes(source))
    except (SyntaxError, ValueError, RecursionError):
        return None


@lru_cache(maxsize=64)
def definitions(source: str) -> dict[str, Definition]:
    found: dict[str, Definition] = {}
    for name, node in _defined_in(statements(source)):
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


def is_touched(test: str, before: Tree, after: Tree, project: Project = KATA) -> bool:
    """Was this test, or file of tests, added or changed? A change to shared test code counts."""
    path, _, name = test.partition("::")
    edited = changed(*(as_sources(project.tests(tree)) for tree in (before, after)))
    if any(p in before and p in after and not project.collects(p) for p in edited):
        return True
    names = touched(before.get(path, ""), after.get(path, ""))
    if not project.is_test(path):  # It is a doctest.
        return _examples(before.get(path, "")) != _examples(after.get(path, ""))
    return re.split(r"::|\[", name)[0] in names if name else bool(names)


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
    nodes = (node for source in sources for each in statements(source) for node in ast.walk(each))
    return list(dict.fromkeys(node.attr for node in nodes if isinstance(node, ast.Attribute)))
