"""Statements that are compiled into the project's code, and tell which parts of it have run.

Python's tracing would tell that too, but it slows all code, the project's or not, several times.
"""

import ast
from collections.abc import Callable
from typing import Any

CALLS, LINES = "_kata_calls", "_kata_lines"  # Built-in names. Each wire is a look-up in one.
BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
SCOPES = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef


class Tripwires(dict[tuple[str, Any], None]):
    """Only the first crossing of a wire costs a call."""

    def __init__(self, tell: Callable[[str, Any], None]) -> None:
        self.tell = tell

    def __missing__(self, key: tuple[str, Any]) -> None:
        self[key] = None
        self.tell(*key)


def wired(module: ast.Module, path: str) -> ast.Module:
    """Every statement gets a wire. So do the module and its outermost functions, by name.

    >>> print(ast.unparse(wired(ast.parse("def f():\\n return 1"), "a.py")))
    _kata_calls[('a.py', '<module>')]
    _kata_lines[('a.py', 1)]
    <BLANKLINE>
    def f():
        _kata_calls[('a.py', 'f')]
        _kata_lines[('a.py', 2)]
        return 1
    """
    waiting: list[tuple[Any, bool]] = [(module, False)]
    for node, is_local in waiting:
        is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        for block in filter(vars(node).get, BLOCKS):
            parts = getattr(node, block)
            waiting += ((part, is_local or is_function) for part in parts)
            first = _head(node) if isinstance(node, SCOPES) else 0
            if isinstance(parts[0], ast.stmt):
                wires = [_wire(LINES, (path, part.lineno), part) for part in parts]
                rest = zip(wires[first:], parts[first:], strict=True)
                parts[first:] = [*wires[:first], *(each for pair in rest for each in pair)]
            if node is module or (is_function and not is_local):
                key = path, getattr(node, "name", "<module>")
                parts.insert(first, _wire(CALLS, key, parts[min(first, len(parts) - 1)]))
    return module


def _head(scope: Any) -> int:
    """How many statements must stay first: a docstring, and imports from the future."""
    futures = sum(getattr(each, "module", "") == "__future__" for each in scope.body)
    return (ast.get_docstring(scope, clean=False) is not None) + futures


def _wire(name: str, key: Any, beside: ast.stmt) -> ast.stmt:
    at: Any = {"lineno": beside.lineno, "col_offset": beside.col_offset}
    table = ast.Name(name, ast.Load(), **at)
    return ast.Expr(ast.Subscript(table, ast.Constant(key, **at), ast.Load(), **at), **at)
