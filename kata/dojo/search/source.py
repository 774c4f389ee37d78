"""Reading Python source: a test file's preamble, and the names that code binds and uses.

The preamble is all that a test file imports and defines for its tests.
"""

import ast
import builtins
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Set
from functools import lru_cache
from typing import Any

from kata.dojo.core.parsing import Def, lines_of, parameters, statements
from kata.dojo.core.tree import Tree, as_source, folders_above

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
LIBRARIES = {*sys.stdlib_module_names, "pytest", "toolz"}  # None is the code under test.
HOST_NAME, BODY = "test_the_candidate", "THE_BODY"  # Placeholders in a template's host.


def preamble_of(path: str, tree: Tree) -> str:
    """The file without its tests, and with imports that work from any folder."""
    lines, tests = as_source(tree[path]).split("\n"), set[str]()
    for statement in statements(tree[path]):
        bases = getattr(statement, "bases", ())
        if is_a_test(statement) or tests & used(bases):
            tests.update(bound(statement))
    return "\n".join(
        ast.unparse(absolute(each, path, tree))
        if isinstance(each, ast.ImportFrom)
        else text_of(each, lines)
        for each in statements(tree[path])
        if tests.isdisjoint(bound(each))
    )


def path_setup(path: str, tree: Tree) -> list[str]:
    """What a test file does so that it can import the code."""
    return needed(preamble_of(path, tree), set()) if path in tree else []


def is_a_test(statement: ast.stmt) -> bool:
    members = statement.body if isinstance(statement, ast.ClassDef) else [statement]
    return any(isinstance(each, DEFINITIONS) and each.name.startswith("test") for each in members)


def absolute(statement: ast.ImportFrom, path: str, tree: Tree) -> ast.ImportFrom:
    if not statement.level:
        return statement
    depth = sum(f"{folder}/__init__.py" in tree for folder in folders_above(path))
    package = path.split("/")[-1 - depth : -statement.level]
    return ast.ImportFrom(
        ".".join([*package, *filter(None, [statement.module])]), statement.names, 0
    )


def text_of(statement: ast.stmt, lines: list[str]) -> str:
    return "\n".join(lines[lines_of(statement).start - 1 : statement.end_lineno])


def needed(preamble: str, names: Set[str]) -> list[str]:
    """The statements of the preamble that these names depend on.

    >>> needed("from a import b, c\\nN = b(1)\\nM = 2", {"N"})
    ['from a import b', 'N = b(1)']
    """
    body, wanted = statements(preamble), {*names, "*", "annotations"}
    while more := used(each for each in body if _serves(each, wanted)) - wanted:
        wanted |= more
    kept = (each for each in body if _serves(each, wanted))
    return [_trimmed(each, wanted) or text_of(each, preamble.split("\n")) for each in kept]


def _serves(statement: ast.stmt, names: Set[str]) -> bool:
    """Does it bind one of the names, or set the path from which they are imported?"""
    return _sets_the_path(statement) or not names.isdisjoint(bound(statement))


@lru_cache(maxsize=1024)
def _sets_the_path(statement: ast.stmt) -> bool:
    is_run = not isinstance(statement, DEFINITIONS)
    return is_run and bool(re.search(r"\bsys\.path\b|\baddsitedir\(", ast.unparse(statement)))


def is_a_fixture(node: ast.AST) -> bool:
    return any("fixture" in ast.unparse(each) for each in getattr(node, "decorator_list", ()))


def sets_up_unasked(statement: ast.stmt) -> bool:
    """Does pytest run it for a test that does not name it?"""
    is_a_hook = re.match(r"(?i)(async)?(set_?up|tear_?down)", getattr(statement, "name", ""))
    marks = getattr(statement, "decorator_list", ())
    return bool(is_a_hook) or any("autouse=True" in ast.unparse(each) for each in marks)


def _trimmed(statement: ast.stmt, names: Set[str]) -> str | None:
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return None
    aliases = [each for each in statement.names if not names.isdisjoint(bound(each))]
    if isinstance(statement, ast.Import):
        return ast.unparse(ast.Import(aliases))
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
    """The free names of some code: those that it reads and does not bind.

    A fixture also reads the fixtures that its parameters name.
    """
    return {name for node in nodes for name in _free(node)}


def _free(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Name):
        return set() if isinstance(node.ctx, ast.Store) else {node.id}
    names = used(ast.iter_child_nodes(node))
    if isinstance(node, Def):
        names -= {name for each in node.body for name in bound(each)}
    if isinstance(node, Def | ast.Lambda):
        names = names.union(parameters(node)) if is_a_fixture(node) else names - {*parameters(node)}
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


def with_body(host: str, body: str) -> str:
    margin = host.rpartition("\n")[2].removesuffix(BODY)
    return host.removesuffix(margin + BODY) + textwrap.indent(body, margin)


def synchronous(code: str) -> str:
    """The code of a candidate, for a test that is not `async`. All of it runs in one event loop.

    >>> synchronous("await price(10)")
    'asyncio.run(price(10))'
    >>> print(synchronous("await log_in()\\nawait price(10)"))
    async def scenario():
        await log_in()
        return await price(10)
    asyncio.run(scenario())
    """
    if "await " not in code and "async " not in code:
        return code
    *setup, last = body = ast.parse(code).body
    waits = [node for statement in body for node in _waits(statement)]
    if not (waits and isinstance(last, ast.Expr)):
        return code
    if waits == [last.value] and isinstance(last.value, ast.Await):
        return "\n".join(
            [*map(ast.unparse, setup), f"asyncio.run({ast.unparse(last.value.value)})"]
        )
    lines = "\n".join([*map(ast.unparse, setup), f"return {ast.unparse(last)}"])
    return f"async def scenario():\n{textwrap.indent(lines, '    ')}\nasyncio.run(scenario())"


def _waits(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Await | ast.AsyncWith | ast.AsyncFor) or getattr(
        node, "is_async", False
    ):
        yield node
    if not isinstance(node, DEFINITIONS):
        yield from (each for child in ast.iter_child_nodes(node) for each in _waits(child))


def constants(code: Iterable[ast.AST | None]) -> list[Any]:
    return [node.value for node in code if isinstance(node, ast.Constant)]


def expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body
