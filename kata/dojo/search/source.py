"""Reading Python source: a test file's preamble, and the names that code binds and uses.

The preamble is all that a test file imports and defines for its tests.
"""

import ast
import builtins
import sys
from collections.abc import Iterable, Iterator, Set
from functools import lru_cache
from typing import Any

from kata.dojo.core.checks import statements
from kata.dojo.core.tree import Tree, as_source, folders_above

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
LIBRARIES = {*sys.stdlib_module_names, "pytest", "toolz"}  # None is the code under test.


def preamble_of(path: str, tree: Tree) -> str:
    """The file without its tests, and with imports that work from any folder."""
    lines = as_source(tree[path]).split("\n")
    return "\n".join(
        ast.unparse(_absolute(each, path, tree))
        if isinstance(each, ast.ImportFrom)
        else _text(each, lines)
        for each in statements(tree[path])
        if not _is_a_test(each)
    )


def _is_a_test(statement: ast.stmt) -> bool:
    members = statement.body if isinstance(statement, ast.ClassDef) else [statement]
    return any(isinstance(each, DEFINITIONS) and each.name.startswith("test") for each in members)


def _absolute(statement: ast.ImportFrom, path: str, tree: Tree) -> ast.ImportFrom:
    if not statement.level:
        return statement
    depth = sum(f"{folder}/__init__.py" in tree for folder in folders_above(path))
    package = path.split("/")[-1 - depth : -statement.level]
    return ast.ImportFrom(
        ".".join([*package, *filter(None, [statement.module])]), statement.names, 0
    )


def _text(statement: ast.stmt, lines: list[str]) -> str:
    first = min(each.lineno for each in (statement, *getattr(statement, "decorator_list", ())))
    return "\n".join(lines[first - 1 : statement.end_lineno])


def needed(preamble: str, names: Set[str]) -> list[str]:
    """The statements of the preamble that these names depend on.

    >>> needed("from a import b, c\\nN = b(1)\\nM = 2", {"N"})
    ['from a import b', 'N = b(1)']
    """
    body, wanted = statements(preamble), {*names, "*"}
    while more := used(each for each in body if _serves(each, wanted)) - wanted:
        wanted |= more
    kept = (each for each in body if _serves(each, wanted))
    return [_trimmed(each, wanted) or _text(each, preamble.split("\n")) for each in kept]


def _serves(statement: ast.stmt, names: Set[str]) -> bool:
    """Does it bind one of the names, or set the path from which they are imported?"""
    is_for_the_path = isinstance(statement, ast.Expr) and "sys.path" in ast.unparse(statement)
    return is_for_the_path or not names.isdisjoint(bound(statement))


def _trimmed(statement: ast.stmt, names: Set[str]) -> str | None:
    if not isinstance(statement, ast.ImportFrom):
        return None
    aliases = [each for each in statement.names if (each.asname or each.name) in names]
    return ast.unparse(ast.ImportFrom(statement.module, aliases, 0))


def bound(node: ast.AST) -> Iterator[str]:
    """The names that a statement gives a value to."""
    match node:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            yield name
        case ast.alias():
            yield (node.asname or node.name).partition(".")[0]
        case ast.Name(id=name, ctx=ast.Store()):
            yield name
        case ast.comprehension():
            return
        case _:
            yield from (name for child in ast.iter_child_nodes(node) for name in bound(child))


def used(nodes: Iterable[ast.AST]) -> set[str]:
    """The free names of some code: those that it reads and does not bind."""
    return {name for node in nodes for name in _free(node)}


def _free(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Name):
        return set() if isinstance(node.ctx, ast.Store) else {node.id}
    names = used(ast.iter_child_nodes(node))
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        names -= {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
    if isinstance(node, ast.FunctionDef):
        names -= {name for each in node.body for name in bound(each)}
    return names - {name for each in getattr(node, "generators", ()) for name in bound(each.target)}


@lru_cache(maxsize=256)
def independent(preamble: str, *, helpers: bool = True) -> frozenset[str]:
    """The names that do not depend on the code under test. `helpers` includes functions.

    >>> names = independent("from poker import hand\\nLOW = str(2)\\nPAIR = hand(LOW)")
    >>> "LOW" in names, "hand" in names, "PAIR" in names
    (True, False, False)
    """
    names = {*vars(builtins), "__file__"}
    for statement in statements(preamble):
        match statement:
            case (
                ast.Import(names=[ast.alias(name=module), *_]) | ast.ImportFrom(module=str(module))
            ):
                is_independent = module.partition(".")[0] in LIBRARIES
            case _:
                is_allowed = helpers or not isinstance(statement, DEFINITIONS)
                is_independent = is_allowed and used([statement]) <= names
        if is_independent:
            names.update(bound(statement))
        else:
            names.difference_update(bound(statement))
    return frozenset(names)


def nodes(source: str) -> Iterator[ast.AST]:
    return (node for statement in statements(source) for node in ast.walk(statement))


def constants(code: Iterable[ast.AST | None]) -> list[Any]:
    return [node.value for node in code if isinstance(node, ast.Constant)]


def expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body
