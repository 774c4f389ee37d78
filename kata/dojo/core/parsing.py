"""Python source as a syntax tree, and the few questions that every reader asks of one."""

import ast
import warnings
from collections.abc import Iterator
from functools import lru_cache

from kata.dojo.core.tree import as_source, to_bytes

Def = ast.FunctionDef | ast.AsyncFunctionDef


@lru_cache(maxsize=512)
def statements(source: str) -> list[ast.stmt]:
    """Empty if it is not Python. It may be a newer Python than the one that runs the tool."""
    source = as_source(source)
    module = parsed(source) or parsed(in_known_syntax(source))
    return module.body if module else []


@lru_cache(maxsize=512)
def in_known_syntax(source: str) -> str:
    """The source, with what this Python cannot parse rewritten on the same lines."""
    if parsed(source):
        return source
    try:  # It is slow to import, and seldom needed.
        from kata.dojo.core.newer_syntax import backported
    except ImportError:  # Some systems have no libcst.
        return source
    return backported(source)


def parsed(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(to_bytes(source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def nodes(source: str) -> Iterator[ast.AST]:
    return (node for statement in statements(source) for node in ast.walk(statement))


def lines_of(statement: ast.stmt) -> range:
    """With its decorators."""
    first = next(iter(getattr(statement, "decorator_list", ())), statement)
    return range(first.lineno, (statement.end_lineno or 0) + 1)


def parameters(function: Def | ast.Lambda) -> list[str]:
    listed = function.args
    every = [*listed.posonlyargs, *listed.args, listed.vararg, *listed.kwonlyargs, listed.kwarg]
    return [each.arg for each in every if each]
