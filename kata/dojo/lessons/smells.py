"""What an aim may forbid. Each check reads the syntax, and gives the lines at fault."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from toolz import concat

from kata.dojo.core.parsing import parameters
from kata.dojo.core.verdict import Place
from kata.dojo.lessons.reach import Definition, Reach, body_of, free_names, in_scope

Loop = ast.For | ast.AsyncFor | ast.While
Nesting = Loop | ast.If | ast.Match | ast.Try | ast.TryStar | ast.With | ast.AsyncWith


def in_each(find: Callable[..., Iterable[int]]) -> Callable[..., list[Place]]:
    """A check of all that is reached, from a check of one definition."""

    @lru_cache(maxsize=512)
    def places(definition: Definition, *limit: int) -> list[Place]:
        return [Place(definition.path, line) for line in find(definition, *limit)]

    return lambda code, *limit: list(concat(places(each, *limit) for each in code.uses))


@in_each
def loops(definition: Definition) -> Iterator[int]:
    return (node.lineno for node in definition.nodes if isinstance(node, Loop))


@in_each
def floats(definition: Definition) -> Iterator[int]:
    for node in definition.nodes:
        match node:
            case ast.Constant(float()) | ast.Call(ast.Name("float")):
                yield node.lineno


# Variables and values that change


MAKERS = ("__init__", "__new__", "__post_init__")  # They give attributes their first values.
CHANGING_METHODS = {
    *("append", "appendleft", "extend", "insert", "add", "update", "setdefault", "subtract"),
    *("remove", "discard", "clear", "sort", "reverse"),
}


@in_each
def rebindings(definition: Definition) -> Iterator[int]:
    """A name that gets a second value, or a value that is changed in place."""
    for function in definition.functions:
        yield from _bound_again(body_of(function), set(parameters(function)))
    makers = (f for f in definition.functions if getattr(f, "name", "") in MAKERS)
    first_values = {node for maker in makers for node in ast.walk(maker)}
    for node in definition.nodes:
        match node:
            case ast.AugAssign() | ast.Global() | ast.Nonlocal():
                yield node.lineno
            case ast.Subscript(ctx=ast.Store() | ast.Del()):
                yield node.lineno
            case ast.Attribute(ctx=ast.Store() | ast.Del()) if node not in first_values:
                yield node.lineno
            case ast.Expr(ast.Call(ast.Attribute(attr=method))) if method in CHANGING_METHODS:
                yield node.lineno
            case ast.Call(ast.Attribute(attr="pop" | "popleft" | "popitem")):
                yield node.lineno
            case ast.NamedExpr(ast.Name(name), value) if (name,) in free_names(value):
                yield node.lineno


def _bound_again(block: Sequence[ast.stmt | ast.expr], bound: set[str]) -> Iterator[int]:
    """Branches that exclude each other may each bind the name. `bound` grows as it goes."""
    for node in block:
        if branches := _branches(node):
            scopes = [set(bound) for _ in branches]
            for branch, scope in zip(branches, scopes, strict=True):
                yield from _bound_again(branch, scope)
            going_on = (s for b, s in zip(branches, scopes, strict=True) if not _leaves(b))
            bound.update(*going_on)
            continue
        for name, line in _stores(node):
            if name in bound:
                yield line
            bound.add(name)


def _branches(node: ast.AST) -> Sequence[Sequence[ast.stmt]]:
    match node:
        case ast.If(_, body, orelse):
            return [body, orelse]
        case ast.Match(_, cases):
            return [case.body for case in cases]
        case ast.Try(body, handlers, orelse, final):
            return [[*body, *orelse, *final], *(handler.body for handler in handlers)]
        case ast.With(_, body):
            return [body]
        case ast.For(body=body) | ast.While(body=body):
            return [body]
    return []


def _leaves(block: Sequence[ast.stmt]) -> bool:
    return any(isinstance(node, ast.Return | ast.Raise | ast.Continue) for node in block)


def _stores(node: ast.AST) -> Iterator[tuple[str, int]]:
    if isinstance(node, ast.AnnAssign) and not node.value:
        return
    for each in in_scope([node]):
        if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store) and each.id != "_":
            yield each.id, each.lineno


# Functions that are too large


@in_each
def long_functions(definition: Definition, limit: int) -> Iterator[int]:
    """Only the lines of the body on which some code starts count: no blanks, no comments."""
    for function in definition.functions:
        nodes = concat(map(ast.walk, body_of(function)))
        if len({node.lineno for node in nodes if isinstance(node, ast.stmt | ast.expr)}) > limit:
            yield function.lineno


@in_each
def branchy_functions(definition: Definition, limit: int) -> Iterator[int]:
    """Each `if`, `elif`, conditional expression and `case` is a branch."""
    for function in definition.functions:
        nodes = concat(map(ast.walk, body_of(function)))
        if sum(isinstance(node, ast.If | ast.IfExp | ast.match_case) for node in nodes) > limit:
            yield function.lineno


@in_each
def deep_blocks(definition: Definition, limit: int) -> Iterator[int]:
    return _too_deep(definition.node, limit, lambda node: isinstance(node, Nesting))


@in_each
def deep_ifs(definition: Definition, limit: int) -> Iterator[int]:
    return _too_deep(definition.node, limit, lambda node: isinstance(node, ast.If | ast.Match))


def _too_deep(node: ast.AST, room: int, is_a_level: Callable[[ast.AST], bool]) -> Iterator[int]:
    inner_room = room - 1 if is_a_level(node) else room
    if inner_room < 0 and isinstance(node, ast.stmt):
        yield node.lineno
        return
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _too_deep(child, room if _is_elif(child, node) else inner_room, is_a_level)


def _is_elif(node: ast.AST, parent: ast.AST) -> bool:
    match node, parent:
        case ast.If(col_offset=column), ast.If(col_offset=parents_column):
            return column == parents_column
    return False


# Blocks that are said twice


LARGE = 30  # So many nodes make one statement a block.


def repeats(code: Reach) -> list[Place]:
    """Two statements in a row, or a large one, said again with other variables or constants."""
    places = defaultdict(list)
    for definition in code.uses:
        for outline, line in _blocks(definition):
            places[outline].append(Place(definition.path, line))
    return [place for found in places.values() if len(found) > 1 for place in found]


@lru_cache(maxsize=512)
def _blocks(definition: Definition) -> list[tuple[str, int]]:
    """Like statements in a row are a list and no block. Nor is setting a first value."""
    found = []
    for node in definition.nodes:
        for field in ("body", "orelse"):
            block = getattr(node, field, None)
            if isinstance(block, list) and not isinstance(node, ast.ClassDef):
                lines = [(_outline(each), each) for each in block]
                found += [(outline, each.lineno) for outline, each in lines if _is_large(each)]
                found += [
                    (first + second, one.lineno)
                    for (first, one), (second, other) in pairwise(lines)
                    if first != second and _computes(one) and _computes(other)
                ]
    return found


def _is_large(statement: ast.stmt) -> bool:
    return sum(not isinstance(n, ast.expr_context) for n in ast.walk(statement)) >= LARGE


def _computes(statement: ast.stmt) -> bool:
    return any(isinstance(n, ast.Call | ast.BinOp | ast.AugAssign) for n in ast.walk(statement))


def _outline(node: object) -> str:
    """Its syntax, with the names of what it calls, and without its variables and constants."""
    match node:
        case ast.Name() | ast.Constant():
            return "_"
        case ast.Call(ast.Name(name), given, keywords):
            return f"{name}({_outline(given)}{_outline(keywords)})"
        case ast.AST():
            return f"{type(node).__name__}({_outline([v for _, v in ast.iter_fields(node)])})"
        case list():
            return ",".join(map(_outline, node))
    return str(node)
