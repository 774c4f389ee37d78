"""Newer syntax, rewritten so that an older Python can parse it.

A project may run on a newer Python than the tool does, and libcst reads the syntax of both.
The result is for reading a file's shape. Every statement stays on the lines that it had.
"""

import ast
import warnings
from collections.abc import Iterator, Sequence
from itertools import accumulate

import libcst as cst
from libcst.metadata import CodeRange, MetadataWrapper, PositionProvider

UNREADABLE = (cst.ParserSyntaxError, cst.CSTLogicError, SyntaxError, ValueError, RecursionError)
Field = cst.FormattedStringExpression | cst.TemplatedStringExpression


def backported(source: str) -> str:
    """It is unchanged if it is not Python of any version.

    >>> print(backported('def name[T](row: dict[str, T]): return f"{row["name"]!r}"'))
    def name(row: dict[str, T]): return ("{!r}".format((row["name"])))
    """
    try:
        wrapper = MetadataWrapper(cst.parse_module(source), unsafe_skip_copy=True)
        if not (rewritten := list(_rewritten(wrapper.module))):
            return source
        places = wrapper.resolve(PositionProvider)
    except UNREADABLE:
        return source
    edited = _edited(source, [(places[node], new) for node, new in rewritten])
    return source if edited == source else backported(edited)  # One may lie inside another.


def _rewritten(node: cst.CSTNode) -> Iterator[tuple[cst.CSTNode, str]]:
    """The outermost nodes that are in newer syntax, in order, each with its replacement."""
    match node:
        case cst.TypeParameters():
            yield node, ""
        case cst.TypeAlias(name, value):
            end = ";" if isinstance(node.semicolon, cst.Semicolon) else ""
            yield node, f"{name.value} = ({_code(value)}){end}"
        case cst.ConcatenatedString() | cst.FormattedString() | cst.TemplatedString():
            if not _is_known(node):
                yield node, _as_format_call(node)
        case cst.ExceptHandler(type=cst.Tuple(lpar=[]) as errors):
            yield errors, f"({_code(errors)})"
        case cst.ExceptStarHandler(type=cst.Tuple(lpar=[]) as errors):
            yield errors, f"({_code(errors)})"
        case cst.LazyImport() | cst.LazyImportFrom():
            alone = node.with_changes(semicolon=cst.MaybeSentinel.DEFAULT)
            yield node, _code(alone).removeprefix("lazy").lstrip()
        case cst.BaseSimpleComp(elt=cst.StarredElement(value) as starred):
            yield starred, f"({_code(value)})"
        case cst.StarredDictComp():
            yield node, _code(node.with_changes(lpar=(), rpar=())).replace("**", "", 1)
        case _:
            for child in node.children:
                yield from _rewritten(child)


def _edited(source: str, edits: Sequence[tuple[CodeRange, str]]) -> str:
    """A replacement that has fewer lines gets the rest before its closing bracket."""
    starts = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]
    for place, new in reversed(edits):
        start, end = (starts[each.line - 1] + each.column for each in (place.start, place.end))
        padding = "\\\n" * (place.end.line - place.start.line - new.count("\n"))
        source = source[:start] + new[:-1] + padding + new[-1:] + source[end:]
    return source


def _code(node: cst.CSTNode) -> str:
    return cst.Module([]).code_for_node(node)


def _is_known(expression: cst.CSTNode) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(f"({_code(expression)})")
    except SyntaxError:
        return False
    return True


def _as_format_call(string: cst.CSTNode) -> str:
    values = ", ".join(f"({_code(field.expression)})" for field in _fields(string))
    return f"({_template(string)}.format({values}))"


def _fields(node: cst.CSTNode) -> Iterator[Field]:
    """Those of one string, with the ones in their format specifications."""
    parts = node.children
    if isinstance(node, Field):
        yield node
        parts = node.format_spec or ()
    for part in parts:
        yield from _fields(part)


def _template(node: cst.CSTNode) -> str:
    """A string with its expressions taken out, as `str.format` wants it."""
    match node:
        case cst.ConcatenatedString(left, right):
            return f"{_template(left)} {_template(right)}"
        case cst.SimpleString():
            return repr(node.evaluated_value).replace("{", "{{").replace("}", "}}")
        case cst.FormattedString() | cst.TemplatedString():
            opening = "r" + node.end if "r" in node.start.lower() else node.end
            return opening + "".join(map(_template, node.parts)) + node.end
        case cst.FormattedStringExpression() | cst.TemplatedStringExpression():
            conversion = f"!{node.conversion}" if node.conversion else ""
            spec = ":" + "".join(map(_template, node.format_spec)) if node.format_spec else ""
            return "{" + conversion + spec + "}"
    return _code(node)
