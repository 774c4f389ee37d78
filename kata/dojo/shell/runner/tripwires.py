"""A first statement for the project's modules and functions, which tells that they have run.

Python's tracing would tell that too, but it halves the speed of all code, the project's or not.
"""

import ast
import builtins
from collections.abc import Callable

NAME = "_kata_tripwires"
BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")


class Tripwires(dict[tuple[str, str], None]):
    """Each is a look-up in this, so only the first crossing costs a call."""

    def __init__(self, tell: Callable[[str, str], None]) -> None:
        self.tell = tell

    def arm(self) -> None:
        setattr(builtins, NAME, self)

    def __missing__(self, key: tuple[str, str]) -> None:
        self[key] = None
        self.tell(*key)


def wired(module: ast.Module, path: str) -> ast.Module:
    """An inner function needs no wire, since it exists only if its outer one has run.

    >>> print(ast.unparse(wired(ast.parse("def f(): return 1"), "a.py")))
    _kata_tripwires['a.py', '<module>']
    <BLANKLINE>
    def f():
        _kata_tripwires['a.py', 'f']
        return 1
    """
    waiting: list[ast.AST] = [module]
    for node in waiting:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            _lay(node, (path, node.name))
        else:
            waiting += (part for block in BLOCKS for part in getattr(node, block, ()))
    _lay(module, (path, "<module>"))
    return module


def _lay(node: ast.Module | ast.FunctionDef | ast.AsyncFunctionDef, key: tuple[str, str]) -> None:
    """After what must come first: a docstring, and imports from the future."""
    futures = sum(getattr(each, "module", "") == "__future__" for each in node.body)
    at = (ast.get_docstring(node, clean=False) is not None) + futures
    wire = ast.parse(f"{NAME}[{key!r}]").body[0]
    for part in ast.walk(wire) if node.body else ():
        ast.copy_location(part, node.body[min(at, len(node.body) - 1)])
    node.body.insert(at, wire)
