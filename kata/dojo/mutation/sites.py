"""Where mutants are made: every node of a file that is code, and not a type, import or layout."""

import builtins
from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from kata.dojo.mutation.mutant import Noise
from kata.dojo.mutation.noise import TYPE_NAME, last_name, marks

TYPE_MAKERS = {"TypeVar", "TypeVarTuple", "ParamSpec", "NewType"}
BUILT_IN_TYPES = {name for name, value in vars(builtins).items() if isinstance(value, type)}
TYPES = (cst.Annotation, cst.TypeAlias, cst.TypeParameters)
LAYOUT = (cst.BaseParenthesizableWhitespace, cst.TrailingWhitespace, cst.EmptyLine, cst.Comma)
IMPORTS = (cst.Import, cst.ImportFrom, cst.LazyImport, cst.LazyImportFrom)


class Site(NamedTuple):
    node: cst.CSTNode
    top: cst.CSTNode  # The module-level statement that it is in.
    statement: cst.CSTNode  # The innermost one, whose indentation it shares.
    owner: str = ""  # Its function, class or module-level name.
    is_local: bool = False  # Inside a function, whose name then stands for all that it holds.
    noise: Noise | None = None


def sites(module: cst.Module, marked: dict[cst.CSTNode, Noise]) -> Iterator[Site]:
    """Every node that is code, outer before inner. It adds to `marked` the noise that it meets."""
    waiting = [Site(top, top, top) for top in reversed(module.body)]
    while waiting:
        site = _entered(waiting.pop())
        marked.update(marks(site.node, site.owner))
        site = site._replace(noise=site.noise or marked.get(site.node))
        if isinstance(node := site.node, cst.If) and _is_for_type_checkers(node.test):
            waiting += [site._replace(node=node.orelse)] if node.orelse else []
        elif not _only_declares(site):
            yield site
            waiting += (site._replace(node=child) for child in reversed(_parts(site.node)))


def _entered(site: Site) -> Site:
    node = site.node
    if isinstance(node, cst.BaseStatement | cst.MatchCase):
        site = site._replace(statement=node)
    if site.is_local:
        return site
    if isinstance(node, cst.FunctionDef | cst.ClassDef):
        owner = f"{site.owner}.{node.name.value}".lstrip(".")
        return site._replace(owner=owner, is_local=isinstance(node, cst.FunctionDef))
    return site._replace(owner=site.owner or _assigned(node))


def _parts(node: cst.CSTNode) -> list[cst.CSTNode]:
    """A node's children, but for layout and for a label: the `max` of `f(max=1)` or `def max()`."""
    labels = (getattr(node, field, None) for field in ("keyword", "name"))
    label = next((each for each in labels if isinstance(each, cst.Name)), None)
    return [
        child for child in node.children if child is not label and not isinstance(child, LAYOUT)
    ]


def _assigned(node: cst.CSTNode) -> str:
    match node:
        case cst.Assign(targets=[cst.AssignTarget(cst.Name(name))]) | cst.AnnAssign(cst.Name(name)):
            return name
    return ""


def _is_for_type_checkers(test: cst.CSTNode) -> bool:
    return isinstance(test, cst.Name | cst.Attribute) and last_name(test) == "TYPE_CHECKING"


def _only_declares(site: Site) -> bool:
    node = site.node
    if isinstance(node, cst.Assign | cst.AnnAssign) and not site.is_local:
        return _assigned(node) == "__all__" or _names_a_type(node)
    return isinstance(node, TYPES + IMPORTS)


def _names_a_type(node: cst.Assign | cst.AnnAssign) -> bool:
    """As `Cards = tuple[Card, ...]` and `T = TypeVar("T")` do."""
    match node:
        case cst.AnnAssign(annotation=cst.Annotation(annotation)):
            return last_name(annotation) == "TypeAlias"
        case cst.Assign(value=cst.Call(func)):
            return last_name(func) in TYPE_MAKERS
    return bool(TYPE_NAME.fullmatch(_assigned(node))) and _is_type(node.value)


def _is_type(node: cst.CSTNode | None) -> bool:
    match node:
        case cst.BinaryOperation(left, cst.BitOr(), right):
            return _is_type(left) and _is_type(right)
        case cst.Name() | cst.Subscript():
            name = last_name(node)
            return name in BUILT_IN_TYPES or bool(TYPE_NAME.fullmatch(name))
    return False
