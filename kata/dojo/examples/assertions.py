"""What each assertion observes, cut loose from the test around it.

A learner's design is theirs. `hand(a) > hand(b)` observes an order, and not what a hand is made
of, so only what an assertion compares with a plain expectation is looked at as a value.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence, Set
from copy import deepcopy
from typing import Any, NamedTuple

from kata.dojo.examples.preambles import DEFINITIONS, bound, used
from kata.dojo.examples.questions import Looks

UNITTEST = {
    "assertTrue": "{0}",
    "assertFalse": "{0}",
    "assertEqual": "({0}) == ({1})",
    "assertListEqual": "({0}) == ({1})",
    "assertNotEqual": "({0}) != ({1})",
    "assertLess": "({0}) < ({1})",
    "assertGreater": "({0}) > ({1})",
    "assertIsNone": "({0}) is None",
    "assertIn": "({0}) in ({1})",
}


class Assertion(NamedTuple):
    line: int
    before: Sequence[ast.stmt]  # The statements of its test that lead up to it.
    test: ast.expr
    is_a_refusal: bool = False


class Observation(NamedTuple):
    setup: Sequence[ast.stmt]
    expression: ast.expr
    looks: Looks = Looks.AT_THE_VALUE


def assertions(
    body: Sequence[ast.stmt], before: Sequence[ast.stmt] = (), in_a_with: bool = False
) -> Iterator[Assertion]:
    """A call in a `with` may be one that is expected to raise."""
    for statement in body:
        match statement:
            case ast.Assert(test=test):
                yield Assertion(statement.lineno, before, test)
            case ast.Expr(ast.Call(ast.Attribute(attr=name), [first, *rest])) if name in UNITTEST:
                text = UNITTEST[name].format(*map(ast.unparse, [first, *rest, first]))
                yield Assertion(statement.lineno, before, expression(text))
            case ast.Expr(value=ast.Call() as call) if in_a_with:
                yield Assertion(statement.lineno, before, call, is_a_refusal=True)
            case ast.With(body=inner):
                yield from assertions(inner, before, in_a_with=True)
            case _:
                leading = () if isinstance(statement, DEFINITIONS) else before
                within = list(assertions(getattr(statement, "body", ()), leading))
                yield from within
                before = before if within else [*before, statement]


def expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def observations(
    assertion: Assertion, values: Mapping[str, str], innocent: Set[str]
) -> Iterator[Observation]:
    """`values` spells the test's variables, as they were when it came to the assertion."""
    setup = list(_calling_the_code(assertion.before, {*innocent, *values}))
    made = {name for statement in setup for name in bound(statement)}
    inliner = _Inliner({name: text for name, text in values.items() if name not in made})
    test, setup = (
        inliner.visit(deepcopy(assertion.test)),
        [inliner.visit(deepcopy(s)) for s in setup],
    )
    seen = [(test, Looks.FOR_A_REFUSAL)] if assertion.is_a_refusal else _seen(test, innocent - made)
    for observed, looks in seen:
        if used([observed]) - (innocent - made):
            yield Observation(_leading_to(observed, setup), observed, looks)


def _calling_the_code(before: Sequence[ast.stmt], known: set[str]) -> Iterator[ast.stmt]:
    """The other statements only prepare inputs, whose values have been seen."""
    for statement in before:
        if not (used([statement]) | {*bound(statement)}) <= known:
            known = known - {*bound(statement)}
            yield statement


def _leading_to(observed: ast.expr, setup: Sequence[ast.stmt]) -> list[ast.stmt]:
    """The statements that make what is observed, or that may have changed it."""
    made = {name for statement in setup for name in bound(statement)}
    names, kept = used([observed]), []
    for statement in reversed(setup):
        if names & made & ({*bound(statement)} or used([statement])):
            names |= used([statement])
            kept.append(statement)
    return kept[::-1]


def _seen(test: ast.expr, innocent: Set[str]) -> Iterator[tuple[ast.expr, Looks]]:
    match test:
        case ast.BoolOp(ast.And(), parts):
            yield from (each for part in parts for each in _seen(part, innocent))
        case ast.UnaryOp(ast.Not(), operand):
            yield from _seen(operand, innocent)
        case ast.Compare(left, [first, *ops], [middle, *rest]) if ops:
            yield from _seen(ast.Compare(left, [first], [middle]), innocent)
            yield from _seen(ast.Compare(middle, ops, rest), innocent)
        case ast.Compare(part, [ast.In() | ast.NotIn()], [words]) if _is_text(part):
            yield words, Looks.AT_ITS_TRUTH  # Which words are right for another input?
        case ast.Compare(_, [ast.In() | ast.NotIn()], [whole]) if not used([whole]) <= innocent:
            yield test, Looks.FOR_A_LINK
        case ast.Compare(left, [ast.Eq()], [right]) if _is_expected(right, innocent):
            yield left, Looks.AT_THE_VALUE
        case ast.Compare(left, [ast.Eq()], [right]) if _is_expected(left, innocent):
            yield right, Looks.AT_THE_VALUE
        case ast.Compare(left, [ast.Eq()], [right]) if used([left]) != used([right]):
            yield test, Looks.FOR_A_LINK
        case _:
            yield test, Looks.AT_ITS_TRUTH


def _is_text(node: ast.expr) -> bool:
    match node:
        case ast.Constant(str()) | ast.JoinedStr() | ast.Call(ast.Name("str" | "repr")):
            return True
    return False


def _is_expected(side: ast.expr, innocent: Set[str]) -> bool:
    """Is it written out, from literals, classes and names, with no function of the code's?"""
    match side:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return all(isinstance(i, ast.Name) or _is_expected(i, innocent) for i in items)
        case ast.Call(ast.Name(name), arguments, keywords) if name[0].isupper():
            return _is_expected(ast.List([*arguments, *(k.value for k in keywords)]), innocent)
    return used([side]) <= innocent


class _Inliner(ast.NodeTransformer):
    def __init__(self, values: Mapping[str, str]) -> None:
        self.values = values

    def visit(self, node: ast.AST) -> Any:
        free = {name: self.values[name] for name in used([node]) & self.values.keys()}
        if free and isinstance(node, ast.Name):
            return expression(free[node.id])
        match node := _Inliner(free).generic_visit(node) if free else node:
            case ast.FormattedValue(ast.Constant(value), conversion=-1, format_spec=None):
                return ast.Constant(format(value))
        return node
