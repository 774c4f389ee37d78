"""Cheats: a recorded answer with one of its new expressions faked, or with a small mistake in it.

They are made from the syntax alone, and are few, since each costs a run while the learner waits.
"""

import ast
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from toolz import interleave, unique

from kata.dojo.core.parsing import statements
from kata.dojo.core.patches import new_lines
from kata.dojo.core.tree import Tree, changed

MOST = 8
NEAR_MISSES: dict[type[ast.AST], type[ast.cmpop]] = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
}

Edit = tuple[ast.expr, str]  # An expression, and the code that takes its place.


class Cheat(NamedTuple):
    path: str
    text: str  # The whole file.
    lines: str  # Those that cheat.
    function: str  # The one that they are in, if any.
    gives: str  # If it is a fake: the expected value that it always gives.


def cheats(before: Tree, answer: Tree, expected: Sequence[str]) -> list[Cheat]:
    r"""`expected` is the values that a test names, as code. A fake gives one of them every time.

    >>> [c.lines for c in cheats({}, {"a.py": "def f(n):\n    return n + 2"}, ["3"])]
    ['return 3', 'return n + 3', 'return n', 'return None']
    """
    paths = (path for path in changed(before, answer) if path.endswith(".py") and path in answer)
    found = interleave(_in_file(p, before.get(p, ""), answer[p], expected) for p in paths)
    different = (each for each in unique(found) if each.text != answer[each.path])
    return list(islice(different, MOST))


def stubs(path: str, source: str, name: str) -> list[Cheat]:
    """The file, with this function defined anew to do nothing but return."""
    functions = (f"def {name}(*arguments):\n    return {value}" for value in ("True", "None"))
    return [Cheat(path, f"{source}\n\n{lines}\n", lines, "", "") for lines in functions]


def _in_file(path: str, was: str, source: str, expected: Sequence[str]) -> Iterator[Cheat]:
    lines, old = new_lines(was, source), {ast.dump(node) for node in _nodes(was)}
    new = [node for node in _nodes(source) if _is_on(lines, node)]
    fresh = [node for node in new if ast.dump(node) not in old]
    kinds = (
        _fakes(fresh, expected),
        _small_mistakes(fresh),
        _omissions(fresh),
        _fakes(fresh, ["None"]),
    )
    for place, code in interleave(kinds):
        yield _cheat(path, source, place, code, gives=code if code in expected else "")


def _nodes(source: str) -> Iterator[ast.AST]:
    return ast.walk(ast.Module(statements(source), []))


def _is_on(lines: set[int], node: ast.AST) -> bool:
    if not isinstance(node, ast.expr | ast.stmt):
        return False
    return not lines.isdisjoint(range(node.lineno, (node.end_lineno or node.lineno) + 1))


def _fakes(nodes: Sequence[ast.AST], values: Sequence[str]) -> Iterator[Edit]:
    """A constant in place of a result, or of a new part of one."""
    results = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    parts = ([part for part in _parts(result) if part in nodes] for result in results)
    places = [
        place for result, new in zip(results, parts, strict=True) for place in new or [result]
    ]
    return ((place, value) for value in values for place in places)


def _parts(result: ast.expr) -> Sequence[ast.expr]:
    """The fields of a tuple, or of a class's instance."""
    match result:
        case ast.Call(ast.Name(name), fields) if name[0].isupper():
            return fields
        case ast.Tuple(fields):
            return fields
    return []


def _small_mistakes(nodes: Sequence[ast.AST]) -> Iterator[Edit]:
    """Off by one, or the wrong truth value."""
    for node in nodes:
        match node:
            case ast.Constant(bool(truth)):
                yield node, repr(not truth)
            case ast.Constant(int(number)):
                yield node, repr(number + 1)
            case ast.Compare(left, [operator], right) if type(operator) in NEAR_MISSES:
                yield node, ast.unparse(ast.Compare(left, [NEAR_MISSES[type(operator)]()], right))
            case ast.Return(ast.Constant(str(text)) as result):
                yield result, repr(f"{text}?")


def _omissions(nodes: Sequence[ast.AST]) -> Iterator[Edit]:
    """A part of the work is left out."""
    for node in nodes:
        match node:
            case ast.If(test) | ast.IfExp(test):
                yield from ((test, "False"), (test, "True"))
            case ast.BoolOp(_, parts):
                yield from ((node, ast.unparse(part)) for part in parts)
            case ast.BinOp(part) | ast.Call(ast.Attribute(part), []):
                yield node, ast.unparse(part)
            case ast.Raise(ast.Call(error, [_, *_]) as raised):
                yield raised, f"{ast.unparse(error)}()"


def _cheat(path: str, source: str, old: ast.expr, new: str, gives: str) -> Cheat:
    """The syntax tree counts columns in bytes."""
    lines, first, last = source.split("\n"), old.lineno - 1, (old.end_lineno or old.lineno) - 1
    head = lines[first].encode()[: old.col_offset].decode()
    tail = lines[last].encode()[old.end_col_offset :].decode()
    text = "\n".join([*lines[:first], head + new + tail, *lines[last + 1 :]])
    functions = (node for node in _nodes(source) if isinstance(node, ast.FunctionDef))
    around = (function.name for function in functions if _is_on({old.lineno}, function))
    return Cheat(path, text, (head + new + tail).strip(), next(around, ""), gives)
