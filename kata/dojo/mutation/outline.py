"""A file's shape: which statement and function a mutant is in, and what its parts say."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from functools import lru_cache
from typing import NamedTuple

from kata.dojo.core.parsing import Def, in_known_syntax, lines_of, statements
from kata.dojo.core.runner import Swap
from kata.dojo.core.tree import Tree
from kata.dojo.mutation.mutant import Mutant

BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
FRAME = "<module>"  # Python's name for a file's own code. Here: all but its functions' bodies.


class Setting(NamedTuple):
    """The lines around a mutant."""

    statement: range
    body: range = range(0)  # Of its outermost function. Empty if it is in none.
    default_of: int = 0  # If it is in a literal default: the first line of that function.


def setting(mutant: Mutant, tree: Tree) -> Setting:
    """A docstring is in no body, since it can be read without a call."""
    around = list(_around(statements(tree[mutant.path]), mutant))
    function = next((each for each in around if isinstance(each, Def)), None)
    body = function.body if function else []
    if function and ast.get_docstring(function) is not None:
        body = body[1:]
    lines = range(lines_of(body[0]).start, lines_of(body[-1]).stop) if body else range(0)
    if function and mutant.line not in lines and _is_in_a_literal_default(mutant, function, tree):
        return Setting(lines, lines, default_of=lines_of(function).start)
    if function and mutant.line not in lines:
        return Setting(lines_of(function))
    statement = lines_of(around[-1]) if around else range(mutant.line, mutant.end[0] + 1)
    return Setting(statement, lines)


def top_level_lines(source: str, line: int) -> range:
    """Of the module-level statement that holds this line."""
    return next((each for each in map(lines_of, statements(source)) if line in each), range(0))


def _is_in_a_literal_default(mutant: Mutant, function: Def, tree: Tree) -> bool:
    """Such a mutant shows only when the function is called, or its defaults are looked at."""
    defaults = (*function.args.defaults, *function.args.kw_defaults)
    literals = (each for each in defaults if isinstance(each, ast.Constant))
    return any((each.lineno, each.col_offset) == mutant.place_in(tree) for each in literals)


def swap(mutant: Mutant, tree: Tree) -> Swap:
    """For a mutant in a function's body."""
    around = list(_around(statements(tree[mutant.path]), mutant))
    function, top = next(each for each in around if isinstance(each, Def)), lines_of(around[0])
    stop = top.stop + mutant.new.count("\n") - mutant.old.count("\n")
    lines = mutant.text(tree).split("\n")[top.start - 1 : stop - 1]
    code = "\n" * (top.start - 1) + "\n".join(lines)
    return Swap(mutant.path, function.name, lines_of(function).start, code)


def _around(body: Sequence[ast.stmt], mutant: Mutant) -> Iterator[ast.stmt]:
    """The statements that hold all of the mutant's lines, outermost first."""
    for statement in body:
        if mutant.line in (lines := lines_of(statement)) and mutant.end[0] in lines:
            yield statement
            if mutant.line > statement.lineno:
                yield from _around(_inner(statement), mutant)
            return


def _inner(node: ast.AST) -> list[ast.stmt]:
    blocks = (getattr(node, name, ()) for name in BLOCKS)
    parts = (part for block in blocks for part in block)
    return [s for part in parts for s in ([part] if isinstance(part, ast.stmt) else _inner(part))]


@lru_cache(maxsize=512)
def parts(source: str, is_test: bool) -> dict[str, str]:
    r"""What the outermost functions of each name say, and the frame. Tests are no part of that.

    >>> old, new = (parts(f"N = 1\ndef f(): return {n}", False) for n in (1, 2))
    >>> [name for name in old if old[name] != new[name]]
    ['f']
    """
    lines, found = source.split("\n"), defaultdict[str, str](str)

    def framed(node: ast.AST) -> ast.AST:
        node = copy(node)
        if isinstance(node, Def):
            text = "\n".join(lines[lines_of(node).start - 1 : node.end_lineno])
            found[node.name] += text
            node.body = [ast.Expr(ast.Constant(f"{ast.get_docstring(node)} {'yield' in text}"))]
            return node
        for name in filter(vars(node).__contains__, BLOCKS):
            block = map(framed, getattr(node, name))
            setattr(node, name, [each for each in block if not (is_test and _is_test(each))])
        return node

    frame = ast.dump(framed(ast.Module(statements(source), [])))
    known = in_known_syntax(source).split("\n")  # The statements leave out type parameters.
    rewritten = [line for line, other in zip(lines, known, strict=True) if line != other]
    return {**found, FRAME: "\n".join([frame, *rewritten])}


def _is_test(node: ast.AST) -> bool:
    if not (isinstance(node, Def) and node.name.startswith("test")):
        return False
    return not any("fixture" in ast.unparse(each) for each in node.decorator_list)
