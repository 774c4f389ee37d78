"""The mutation operators that we add to mutmut's, and the places where none is applied."""

import builtins
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple

import libcst as cst
from mutmut.mutation.mutators import mutation_operators

from kata.dojo.mutation.mutant import Noise
from kata.dojo.mutation.noise import TYPE_NAME, last_name, marks

Changes = Iterator[tuple[cst.CSTNode, cst.CSTNode | str]]  # A node, and what takes its place.
Operator = Callable[[Any], Changes]

# The functions that chain stages, and how many of their arguments come before the first stage.
PIPELINES = {"pipe": 1, "thread_first": 1, "thread_last": 1, "compose": 0, "compose_left": 0}
OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
REVERSED: dict[type, Callable[..., cst.BaseCompOp]] = {
    cst.LessThan: cst.GreaterThan,
    cst.GreaterThan: cst.LessThan,
    cst.LessThanEqual: cst.GreaterThanEqual,
    cst.GreaterThanEqual: cst.LessThanEqual,
}


def drop_stage(call: cst.Call) -> Changes:
    """pipe(x, f, g) -> pipe(x, g)"""
    for at in _stages(call):
        yield call, call.with_changes(args=[*call.args[:at], *call.args[at + 1 :]])


def swap_stages(call: cst.Call) -> Changes:
    """pipe(x, f, g) -> pipe(x, g, f)"""
    for at in _stages(call)[:-1]:
        one, other = call.args[at : at + 2]
        swapped = (
            one.with_changes(value=other.value, star=other.star),
            other.with_changes(value=one.value, star=one.star),
        )
        yield call, call.with_changes(args=[*call.args[:at], *swapped, *call.args[at + 2 :]])


def _stages(call: cst.Call) -> range:
    name = last_name(call.func)
    is_chain = name in PIPELINES and not isinstance(call.func, cst.Call)
    positional = [argument for argument in call.args if not argument.keyword]
    return range(PIPELINES[name], len(positional)) if is_chain else range(0)


def opposite(name: cst.Name) -> Changes:
    """min <-> max, any <-> all, whether called or passed on"""
    if name.value in OPPOSITES:
        yield name, name.with_changes(value=OPPOSITES[name.value])


def reverse_comparison(target: cst.ComparisonTarget) -> Changes:
    """a < b -> a > b"""
    old = target.operator
    if new := REVERSED.get(type(old)):
        yield target, target.with_changes(operator=new(*old.children))


def negate_condition(node: cst.If | cst.IfExp | cst.While | cst.CompIf | cst.MatchCase) -> Changes:
    """if a -> if not (a)"""
    if test := node.guard if isinstance(node, cst.MatchCase) else node.test:
        inner = test.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
        yield test, cst.UnaryOperation(cst.Not(), inner, lpar=test.lpar, rpar=test.rpar)


def drop_statement(statement: cst.Expr) -> Changes:
    """item.save() -> pass"""
    call = statement.value.expression if isinstance(statement.value, cst.Await) else statement.value
    if isinstance(call, cst.Call):
        yield statement, "pass"


def drop_decorator(decorator: cst.Decorator) -> Changes:
    """@audited -> an empty line"""
    yield decorator, ""


def _in_place(mutate: Callable[[Any], Iterable[cst.CSTNode]], node: cst.CSTNode) -> Changes:
    with suppress(cst.CSTValidationError):  # One of them cannot manage `a if(b)else c`.
        yield from ((node, mutated) for mutated in mutate(node))


# Where two operators make the same mutant, the earlier one names it.
OPERATORS: list[tuple[type | tuple[type, ...], str, Operator]] = [
    (cst.Call, "stage.drop", drop_stage),
    (cst.Call, "stage.swap", swap_stages),
    *((kind, name, partial(_in_place, mutate)) for kind, name, mutate in mutation_operators),
    (cst.Name, "opposite", opposite),
    (cst.ComparisonTarget, "comparison.reverse", reverse_comparison),
    ((cst.If, cst.IfExp, cst.While, cst.CompIf, cst.MatchCase), "condition", negate_condition),
    (cst.Expr, "statement.drop", drop_statement),
    (cst.Decorator, "decorator.drop", drop_decorator),
]


@cache
def operators_for(kind: type) -> list[tuple[str, Operator]]:
    return [(name, operator) for kinds, name, operator in OPERATORS if issubclass(kind, kinds)]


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
