"""The mutation operators: mutmut's, and those that we add.

To add one, write its function and give it a row in `OPERATORS` and in the table of docs/mutate.md.
Its survivors are shown among the first, unless `RANKS` in gaps.py has its name's first word.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any

import libcst as cst
from mutmut.mutation.mutators import mutation_operators

from kata.dojo.mutation.noise import last_name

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
