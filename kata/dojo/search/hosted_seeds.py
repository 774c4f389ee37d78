"""Seeds that repeat a test's own statements, with its fixtures, and then observe more.

A plain seed is an assertion taken out of its test. That is quick to run, but it loses whatever
cannot be written as a value: a fixture's object, a frozen clock, a patch, a row in a database. A
hosted seed keeps them. Its *host* is a copy of the test's class, marks and parameters.
"""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from copy import copy, deepcopy
from functools import cache, partial
from typing import NamedTuple

from toolz import groupby, unique

from kata.dojo.core.parsing import Def, nodes, parameters, statements
from kata.dojo.core.testid import file_of, names_in
from kata.dojo.core.tree import Tree
from kata.dojo.search.candidates import CheckKind, Template
from kata.dojo.search.seeds import Capture, Inliner, Note, Observation, literal
from kata.dojo.search.source import (
    BODY,
    DEFINITIONS,
    HOST_NAME,
    absolute,
    bound,
    independent,
    is_a_test,
    preamble_of,
    sets_up_unasked,
    used,
)

MOST_STATEMENTS = 30  # Before the one that is observed.
MOST_CASES = 6  # Of one statement of one test.
# Marks that make several cases of a test, or choose its event loop, or expect it to fail.
LEFT_BEHIND = {"parametrize", "given", "example", "settings", "asyncio", "anyio", "trio", "xfail"}
EXPECTING = re.compile(r"\b(raises|assertRaises\w*|subTest)\(")


# The statements of a test


class TestStatement(NamedTuple):
    """A statement of a test, and the way there."""

    statement: ast.stmt
    before: Sequence[ast.stmt] = ()  # In the innermost `with`, or else in the test.
    contexts: Sequence[tuple[Sequence[ast.stmt], ast.With]] = ()  # Each, after some statements.


def _statements_in(body: Sequence[ast.stmt], outer: TestStatement) -> Iterator[TestStatement]:
    before = list(outer.before)
    for statement in body:
        here = TestStatement(statement, tuple(before), outer.contexts)
        if isinstance(statement, ast.With) and not _expects(statement):
            yield from _statements_in(
                statement.body,
                TestStatement(statement, (), [*here.contexts, (here.before, statement)]),
            )
        elif isinstance(statement, ast.With | ast.For | ast.If):
            yield from _statements_in(statement.body, here)
        elif not isinstance(statement, DEFINITIONS):
            yield here
        if not any(map(_expects, ast.walk(statement))):
            before.append(statement)


def _expects(node: ast.AST) -> bool:
    """Is it an assertion of any kind?"""
    match node:
        case ast.Assert():
            return True
        case ast.Expr(ast.Call(ast.Attribute(attr=name) | ast.Name(name))):
            return name.startswith("assert")
        case ast.With(items):
            return any(EXPECTING.search(ast.unparse(item)) for item in items)
    return False


def _observed(node: ast.AST) -> Iterator[ast.expr]:
    """The expressions in a statement whose values are worth a closer look."""
    match node:
        case (
            ast.Assert(inner)
            | ast.Expr(inner)
            | ast.Assign(value=inner)
            | ast.UnaryOp(ast.Not(), inner)
        ):
            yield from _observed(inner)
        case ast.BoolOp(values=operands) | ast.Call(
            ast.Name("isinstance" | "len" | "bool"), operands
        ):
            yield from (each for operand in operands for each in _observed(operand))
        case ast.Compare(left, _, rest):
            yield from (each for operand in (left, *rest) for each in _observed(operand))
            yield node
        case ast.Call(
            ast.Attribute(attr="assertRaises"), [_, function, *arguments], keywords
        ) | ast.Call(
            ast.Attribute(attr="assertRaisesRegex"), [_, _, function, *arguments], keywords
        ):
            yield ast.Call(function, arguments, keywords)
        case ast.Call(ast.Attribute(attr=name), arguments) if name.startswith("assert"):
            yield from (each for argument in arguments for each in _observed(argument))
        case ast.Call() | ast.Await() | ast.Attribute() | ast.Subscript() | ast.BinOp():
            yield node


@cache
def _statements_of(function: Def) -> dict[int, TestStatement]:
    return {
        at.statement.lineno: at for at in _statements_in(function.body, TestStatement(function))
    }


def hosted_lines(source: str) -> Iterator[int]:
    """The lines of a test file at which a hosted seed needs to know the variables."""
    tests = (node for node in nodes(source) if isinstance(node, Def) and is_a_test(node))
    return (line for test in tests for line in _statements_of(test))


# A test, with all that it inherits


class Test(NamedTuple):
    path: str  # Of the file that runs it. It may be defined in another.
    preamble: str
    function: Def
    owner: ast.ClassDef | None  # With no tests, and with the members of the test classes above it.

    @property
    def fixtures(self) -> list[str]:
        """Its parameters, but for those that a mark gives their values."""
        marks = [*self.function.decorator_list, *(self.owner.decorator_list if self.owner else ())]
        cases = (
            ast.unparse(each)
            for each in marks
            if re.search(r"parametrize\(|given\(", ast.unparse(each))
        )
        given = {name for mark in cases for name in _names_given_by(mark, self.function)}
        return [name for name in parameters(self.function) if name not in given]


def _names_given_by(mark: str, function: Def) -> list[str]:
    match ast.parse(mark, mode="eval").body:
        case ast.Call(ast.Attribute(attr="parametrize"), [names, *_]):
            return re.findall(r"\w+", ast.unparse(names))
    return [name for name in parameters(function) if name != "self"]


def _test(test_id: str, tree: Tree) -> Test | None:
    path, (*classes, name) = file_of(test_id), names_in(test_id) or [""]
    if path not in tree or classes[1:]:
        return None
    lineage = list(_lineage(classes[0], path, tree)) if classes else []
    members = (
        [member for _, each in lineage for member in each.body]
        if classes
        else statements(tree[path])
    )
    functions = [each for each in members if isinstance(each, Def) and each.name == name]
    paths = unique([*(each for each, _ in lineage), path])
    lines = "\n".join(preamble_of(each, tree) for each in paths).split("\n")
    preamble = "\n".join(sorted(lines, key=lambda line: not line.startswith("from __future__")))
    owner = _flattened([each for _, each in lineage]) if lineage else None
    return Test(path, preamble, functions[-1], owner) if functions else None


def _lineage(name: str, path: str, tree: Tree) -> Iterator[tuple[str, ast.ClassDef]]:
    """A class after those of its bases that have tests, each with its file."""
    for statement in statements(tree[path]):
        if isinstance(statement, ast.ClassDef) and statement.name == name:
            for base in reversed(statement.bases):
                inherited = (
                    list(_lineage(ast.unparse(base), path, tree))
                    if ast.unparse(base) != name
                    else []
                )
                yield from inherited if any(is_a_test(each) for _, each in inherited) else ()
            yield path, statement
        elif isinstance(statement, ast.ImportFrom) and name in bound(statement):
            file = f"/{absolute(statement, path, tree).module}".replace(".", "/") + ".py"
            for other in [each for each in tree if f"/{each}".endswith(file) and each != path][:1]:
                yield from _lineage(name, other, tree)


def _flattened(lineage: Sequence[ast.ClassDef]) -> ast.ClassDef:
    """One class that sets up as the last of these does, and inherits no test."""
    names = {each.name for each in lineage}
    bases = (base for each in reversed(lineage) for base in each.bases)
    members = (member for each in lineage for member in each.body if not is_a_test(member))
    flat = deepcopy(lineage[-1])
    flat.bases = [base for base in unique(bases, key=ast.unparse) if ast.unparse(base) not in names]
    flat.body = list({name: member for member in members for name in bound(member)}.values())
    return flat


# From a statement to a seed


def hosted_seeds(notes: Iterable[Note], tree: Tree) -> Iterator[Capture]:
    tests = cache(partial(_test, tree=tree))
    at_lines = groupby(lambda note: (note["test"], note["line"]), (e for e in notes if "line" in e))
    for (test_id, line), cases in at_lines.items():
        if (test := tests(test_id)) and (at := _statements_of(test.function).get(line)):
            for case in cases[:MOST_CASES]:
                yield from _seeds_at(test, at, case["locals"])


def _seeds_at(test: Test, at: TestStatement, values: Mapping[str, str]) -> Iterator[Capture]:
    """None where the plain seed does as well: for an assertion that needs no set-up."""
    known = independent(test.preamble)
    inliner = Inliner(inputs := _inputs(test, at, values))
    for observed in _observed(at.statement):
        if used([observed]) <= known.union(inputs):
            continue
        setup = _leading_to(observed, at.before, {*test.fixtures}, inputs.keys())
        host = _host(test, at, [*setup, observed], inliner)
        if (host or setup) and len(setup) <= MOST_STATEMENTS:
            *before, last = (inliner.visit(deepcopy(each)) for each in (*setup, observed))
            origin = Template(test.path, test.preamble, "", CheckKind.VALUE, host=host)
            yield Capture(origin, Observation(before, last))


def _inputs(test: Test, at: TestStatement, values: Mapping[str, str]) -> dict[str, str]:
    """The variables that are written as their values, so that they can be varied."""
    earlier = [
        *(each for before, context in at.contexts for each in (*before, *context.items)),
        *at.before,
    ]
    plain = independent(test.preamble).union(parameters(test.function)) - {*test.fixtures}
    made = {name for each in earlier for name in bound(each)}
    computed = {name for each in earlier if not used([each]) <= plain for name in bound(each)}

    def is_an_input(name: str, text: str) -> bool:
        is_scalar = isinstance(literal(text), str | bytes | int | float)
        return name not in computed and (is_scalar or name not in {*made, *test.fixtures})

    return {name: text for name, text in values.items() if is_an_input(name, text)}


def _leading_to(
    observed: ast.AST, before: Sequence[ast.stmt], fixtures: Set[str], inputs: Set[str]
) -> list[ast.stmt]:
    """Without the assignments that have nothing to do with what is observed."""
    variables = fixtures | {name for each in before for name in bound(each)}
    names, kept = used([observed]), []
    for statement in reversed(before):
        made = {*bound(statement)}
        is_an_input = bool(made) and made <= inputs
        if not is_an_input and (not made or names & (made | used([statement]) & variables)):
            names |= used([statement])
            kept.append(statement)
    return kept[::-1]


def _host(test: Test, at: TestStatement, code: Sequence[ast.AST], inliner: Inliner) -> str:
    """The test, as far as this statement's innermost `with`. Empty if the code needs none of it."""
    body: list[ast.stmt] = [ast.Expr(ast.Name(BODY, ast.Load()))]
    for before, context in reversed(at.contexts):
        body = [*before, ast.With(context.items, body, lineno=0)]
    marks = _kept(test.function.decorator_list) + _module_marks(test.preamble)
    host = ast.parse(f"def {HOST_NAME}({', '.join(test.fixtures)}): pass").body[0]
    assert isinstance(host, ast.FunctionDef)
    host.body, host.decorator_list = [inliner.visit(deepcopy(each)) for each in body], marks
    surroundings = [*statements(test.preamble), *(test.owner.body if test.owner else ())]
    is_needed = (
        marks
        or at.contexts
        or {*test.fixtures} - {"self"}
        or "self" in used(code)
        or any(map(sets_up_unasked, surroundings))
        or (test.owner and _has_a_setup_of_its_own(test.owner))
    )
    if not is_needed:
        return ""
    if not test.owner:
        return ast.unparse(host)
    owner = copy(test.owner)
    owner.body, owner.decorator_list = [*owner.body, host], _kept(owner.decorator_list)
    return ast.unparse(owner)


def _has_a_setup_of_its_own(owner: ast.ClassDef) -> bool:
    bases = {ast.unparse(each) for each in owner.bases} - {"object", "unittest.TestCase"}
    return bool(bases or _kept(owner.decorator_list))


def _module_marks(preamble: str) -> list[ast.expr]:
    """`pytestmark` is put on the test itself, which may share a file with other tests."""
    for statement in statements(preamble):
        match statement:
            case ast.Assign([ast.Name("pytestmark")], value):
                return _kept(value.elts if isinstance(value, ast.List | ast.Tuple) else [value])
    return []


def _kept(marks: Iterable[ast.expr]) -> list[ast.expr]:
    names = ((mark, ast.unparse(getattr(mark, "func", mark))) for mark in marks)
    return [mark for mark, name in names if name.rpartition(".")[2] not in LEFT_BEHIND]
