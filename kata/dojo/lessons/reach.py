"""The code that a public name reaches, by following names and imports through a kata's files."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from kata.dojo.core.parsing import Def, parameters, statements
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Place

DefOrLambda = Def | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Dotted = tuple[str, ...]  # `toolz.curried.map`, in its parts.


class Definition:
    """A statement at the top of a file. It is read once, however often it is checked."""

    def __init__(self, path: str, node: ast.stmt, is_broken: bool = False) -> None:
        self.path, self.node = path, node
        self.is_broken = is_broken  # It stands for a file that is not Python.
        self.nodes = list(ast.walk(node))
        self.functions = [each for each in self.nodes if isinstance(each, DefOrLambda)]
        self.names = list(dict.fromkeys(free_names(node)))

    @property
    def place(self) -> Place:
        return Place(self.path, self.node.lineno)


class Reach(NamedTuple):
    roots: Sequence[Definition]  # Those of the name itself.
    uses: Mapping[Definition, Sequence[Definition | str]]  # A library's name is a dotted string.

    def covers(self, place: Place) -> bool:
        return any(
            each.path == place.path
            and each.node.lineno <= place.line <= (each.node.end_lineno or 0)
            for each in self.uses
        )


def reach(code: Tree, package: str, name: str) -> Reach:
    """From a name that the package offers; with no name, from all that is in the code."""
    files = {_module_name(path): path for path in code if path.endswith(".py")}
    modules = {module: _module(path, code[path]) for module, path in files.items()}
    if name:
        found = _look_up(modules, tuple(package.split(".")), (name,))
        roots = [each for each in found if isinstance(each, Definition)]
    else:
        roots = [each for module in modules.values() for each in module.definitions]
    uses: dict[Definition, list[Definition | str]] = {}
    waiting = list(roots)
    while waiting:
        if (definition := waiting.pop()) not in uses:
            home = _module_name(definition.path)
            uses[definition] = [
                used for dotted in definition.names for used in _in_module(modules, home, dotted)
            ]
            waiting += [used for used in uses[definition] if isinstance(used, Definition)]
    return Reach(roots, uses)


# Names across files


class Module(NamedTuple):
    definitions: Sequence[Definition]
    defined: Mapping[str, Sequence[Definition]] = {}
    imported: Mapping[str, tuple[Dotted, Dotted]] = {}  # The module, and a name in it if any.
    starred: Sequence[Dotted] = ()


Modules = Mapping[Dotted, Module]
Seen = frozenset[tuple[Dotted, str]]  # Imports may go round in a circle.


def _look_up(
    modules: Modules, module: Dotted, name: Dotted, seen: Seen = frozenset()
) -> Sequence[Definition | str]:
    """What `name` means as an attribute of a module, which may be a library."""
    if module[:1] != ("kata",):
        return [".".join(module + name)]
    if not name:
        return []
    found = _in_module(modules, module, name, seen) if module in modules else []
    return found or _look_up(modules, (*module, name[0]), name[1:], seen)


def _in_module(
    modules: Modules, module: Dotted, name: Dotted, seen: Seen = frozenset()
) -> Sequence[Definition | str]:
    """What `name` means to the code in one of the kata's own modules."""
    (definitions, defined, imported, starred), first = modules[module], name[0]
    if (module, first) in seen:
        return []
    seen |= {(module, first)}
    if definitions and definitions[0].is_broken:
        return definitions
    found: list[Definition | str] = list(defined.get(first, ()))
    if first in imported:
        source, attribute = imported[first]
        found += _look_up(modules, source, attribute + name[1:], seen)
    return found or [each for star in starred for each in _look_up(modules, star, name, seen)]


def _module_name(path: str) -> Dotted:
    return tuple(path.removesuffix(".py").removesuffix("/__init__").split("/"))


@lru_cache(maxsize=256)
def _module(path: str, source: str) -> Module:
    body = statements(source)
    if not body and re.search(r"^[ \t]*[^#\s\ufeff]", source, re.MULTILINE):
        return Module([Definition(path, ast.Pass(lineno=1, end_lineno=1), is_broken=True)])
    definitions = [Definition(path, statement) for statement in body]
    defined = defaultdict(list)
    for definition in definitions:
        for name in {*bound_in([definition.node]), *_filled_by(definition.node)}:
            defined[name].append(definition)
    imports = [pair for each in definitions for node in each.nodes for pair in _imports(path, node)]
    starred = [source for name, (source, _) in imports if name == "*"]
    return Module(definitions, dict(defined), dict(imports), starred)


def _imports(path: str, node: ast.AST) -> Iterator[tuple[str, tuple[Dotted, Dotted]]]:
    match node:
        case ast.Import(aliases):
            for alias in aliases:
                module = tuple(alias.name.split("."))
                yield alias.asname or module[0], (module if alias.asname else module[:1], ())
        case ast.ImportFrom(name, aliases, level):
            package = path.split("/")[:-level] if level else []
            module = (*package, *(name.split(".") if name else []))
            yield from ((alias.asname or alias.name, (module, (alias.name,))) for alias in aliases)


def _filled_by(statement: ast.stmt) -> Iterator[str]:
    """The tables that a statement adds to, as in `TABLE[key] = value` or `TABLE.append(row)`."""
    for node in in_scope([statement]):
        match node:
            case ast.Subscript(ast.Name(name), ctx=ast.Store()):
                yield name
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
                yield name


# Names within a file


def in_scope(nodes: Sequence[ast.AST]) -> Iterator[ast.AST]:
    """These nodes and all below them, without the insides of functions and the like."""
    for node in nodes:
        yield node
        if not isinstance(node, DefOrLambda | Comprehension | ast.ClassDef):
            yield from in_scope(list(ast.iter_child_nodes(node)))


def bound_in(nodes: Sequence[ast.AST]) -> Iterator[str]:
    for node in in_scope(nodes):
        match node:
            case ast.Name(name, ast.Store()) | ast.MatchAs(name=str(name)):
                yield name
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                yield name


def body_of(function: DefOrLambda) -> Sequence[ast.stmt | ast.expr]:
    """Without its docstring."""
    if isinstance(function, ast.Lambda):
        return [function.body]
    return function.body[1:] if ast.get_docstring(function, clean=False) else function.body


def locals_of(function: DefOrLambda) -> set[str]:
    body = body_of(function)
    outer = (each.names for each in in_scope(body) if isinstance(each, ast.Global | ast.Nonlocal))
    return {*parameters(function), *bound_in(body)}.difference(*outer)


def free_names(node: ast.AST, local: frozenset[str] = frozenset()) -> Iterator[Dotted]:
    """The names that the code takes from outside itself.

    >>> list(free_names(ast.parse("lambda hand: toolz.first(hand.cards)")))
    [('toolz', 'first')]
    """
    if name := _dotted(node):
        if name[0] not in local:
            yield name
        return
    inside: Sequence[ast.AST] = []
    within = local
    if isinstance(node, DefOrLambda):
        inside, within = body_of(node), local | locals_of(node)
    elif isinstance(node, Comprehension):
        inside = list(ast.iter_child_nodes(node))
        within = local.union(bound_in([each.target for each in node.generators]))
        yield from free_names(node.generators[0].iter, local)
    for child in ast.iter_child_nodes(node):
        yield from free_names(child, within if child in inside else local)


def _dotted(node: ast.AST) -> Dotted:
    match node:
        case ast.Name(name):
            return (name,)
        case ast.Attribute(value, attribute) if owner := _dotted(value):
            return (*owner, attribute)
    return ()
