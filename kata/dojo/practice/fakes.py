"""Fake it: a recorded function that ignores its arguments, made to return what a test expects."""

import ast
from collections.abc import Iterator

from toolz import unique

from kata.dojo.core.checks import statements
from kata.dojo.core.moves import Kind
from kata.dojo.core.tree import Tree, changed, to_bytes, to_text
from kata.dojo.steps.model import Move


def fakes(move: Move, tests: Tree) -> Iterator[Tree]:
    """The move's tree, with one value in its fake answer changed to one that the tests expect."""
    if move.kind is not Kind.GREEN:
        return
    for path in changed(move.before, move.tree):
        source = move.tree.get(path, "")
        known = {ast.dump(answer) for answer in _fake_answers(move.before.get(path, ""))}
        answers = [answer for answer in _fake_answers(source) if ast.dump(answer) not in known]
        parts = [p for answer in answers for p in ast.walk(answer) if isinstance(p, ast.expr)]
        for value in _expected(tests) if parts else ():
            for part in parts:
                if _can_replace(value, part):
                    yield {**move.tree, path: _replaced(source, part, ast.unparse(value))}


def _fake_answers(source: str) -> Iterator[ast.expr]:
    """What those functions return that take arguments and use none of them."""
    for function in (each for each in statements(source) if isinstance(each, ast.FunctionDef)):
        parameters = {each.arg for each in ast.walk(function.args) if isinstance(each, ast.arg)}
        match function.body[-1]:
            case ast.Return(value=ast.expr() as answer):
                if parameters and parameters.isdisjoint(_names(function)):
                    yield answer


def _expected(tests: Tree) -> Iterator[ast.expr]:
    """What the tests compare things with, the last first, and then the two truth values."""
    sources = (source for path, source in sorted(tests.items()) if path.endswith(".py"))
    nodes = (node for source in sources for each in statements(source) for node in ast.walk(each))
    sides = [s for n in nodes if isinstance(n, ast.Compare) for s in (n.left, *n.comparators)]
    return iter(unique([*reversed(sides), ast.Constant(True), ast.Constant(False)], key=ast.dump))


def _can_replace(value: ast.expr, part: ast.expr) -> bool:
    """It is another value of the same kind, and needs no name that the part does not use."""
    is_another = ast.dump(value) != ast.dump(part)
    return is_another and _kind(value) is _kind(part) and _names(value) <= _names(part)


def _kind(node: ast.expr) -> type:
    return type(node.value if isinstance(node, ast.Constant) else node)


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _replaced(source: str, part: ast.expr, text: str) -> str:
    lines = to_bytes(source).splitlines(keepends=True)  # A node's columns count bytes.
    start = sum(map(len, lines[: part.lineno - 1])) + part.col_offset
    end = start + len(to_bytes(ast.get_source_segment(source, part) or ""))
    whole = b"".join(lines)
    return to_text(whole[:start]) + text + to_text(whole[end:])
