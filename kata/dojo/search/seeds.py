"""Seeds: the candidates that the tests already try. Every search starts from them.

The tests are run, and each assertion is captured with the values that its variables had. What it
checks is taken out of its test, and each input to the code becomes a hole.
"""

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from copy import deepcopy
from functools import cache, partial
from typing import Any, NamedTuple

from toolz import concat, unique

from kata.dojo.core.parsing import nodes, statements
from kata.dojo.core.tree import Tree
from kata.dojo.search.candidates import (
    HOLE,
    Candidate,
    CheckKind,
    Evaluator,
    Name,
    ResultKind,
    Slot,
    Template,
)
from kata.dojo.search.source import (
    DEFINITIONS,
    bound,
    expression,
    independent,
    path_setup,
    preamble_of,
    used,
)

# From an assertion to what it checks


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
    should_raise: bool = False


class Observation(NamedTuple):
    """An expression whose value a test checks, and the statements that it needs."""

    setup: Sequence[ast.stmt]
    expression: ast.expr
    check: CheckKind = CheckKind.VALUE


def assertions(
    body: Sequence[ast.stmt], before: Sequence[ast.stmt] = (), in_a_with: bool = False
) -> Iterator[Assertion]:
    """Every assertion in these statements. A call in a `with` may be expected to raise."""
    for statement in body:
        match statement:
            case ast.Assert(test=test):
                yield Assertion(statement.lineno, before, test)
            case ast.Expr(ast.Call(ast.Attribute(attr=name), [first, *rest])) if name in UNITTEST:
                text = UNITTEST[name].format(*map(ast.unparse, [first, *rest, first]))
                yield Assertion(statement.lineno, before, expression(text))
            case ast.Expr(value=ast.Call() | ast.Await() as call) if in_a_with:
                yield Assertion(statement.lineno, before, call, should_raise=True)
            case ast.With(body=inner):
                yield from assertions(inner, before, in_a_with=True)
            case _:
                leading = () if isinstance(statement, DEFINITIONS) else before
                within = list(assertions(getattr(statement, "body", ()), leading))
                yield from within
                before = before if within else [*before, statement]


def observations(
    assertion: Assertion, values: Mapping[str, str], independent: Set[str]
) -> Iterator[Observation]:
    """What an assertion checks, with the test's variables replaced by their `values`.

    A learner's design is their own. `hand(a) > hand(b)` checks an order, and not what a hand is
    made of. So an expression counts as a value only if it is compared with a written-out one.
    """
    setup = list(_calling_the_code(assertion.before, {*independent, *values}))
    made = {name for statement in setup for name in bound(statement)}
    inliner = Inliner({name: text for name, text in values.items() if name not in made})
    test = inliner.visit(deepcopy(assertion.test))
    setup = [inliner.visit(deepcopy(statement)) for statement in setup]
    checked = (
        [(test, CheckKind.EXCEPTION)]
        if assertion.should_raise
        else _checked_parts(test, independent - made)
    )
    for observed, check in checked:
        if used([observed]) - (independent - made):
            yield Observation(_leading_to(observed, setup), observed, check)


def _calling_the_code(before: Sequence[ast.stmt], known: set[str]) -> Iterator[ast.stmt]:
    """The statements that use the code under test. The others only prepare known inputs."""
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


def _checked_parts(test: ast.expr, independent: Set[str]) -> Iterator[tuple[ast.expr, CheckKind]]:
    """The parts of a condition, each with what is checked about it."""
    match test:
        case ast.BoolOp(ast.And(), parts):
            yield from (each for part in parts for each in _checked_parts(part, independent))
        case ast.UnaryOp(ast.Not(), operand):
            yield from _checked_parts(operand, independent)
        case ast.Compare(left, [first, *ops], [middle, *rest]) if ops:
            yield from _checked_parts(ast.Compare(left, [first], [middle]), independent)
            yield from _checked_parts(ast.Compare(middle, ops, rest), independent)
        case ast.Compare(part, [ast.In() | ast.NotIn()], [words]) if _is_text(part):
            yield words, CheckKind.TRUTH  # Another input may rightly give other words.
        case ast.Compare(_, [ast.In() | ast.NotIn()], [whole]) if not used([whole]) <= independent:
            yield test, CheckKind.RELATION
        case ast.Compare(left, [ast.Eq()], [right]) if _is_expected(right, independent):
            yield left, CheckKind.VALUE
        case ast.Compare(left, [ast.Eq()], [right]) if _is_expected(left, independent):
            yield right, CheckKind.VALUE
        case ast.Compare(left, [ast.Eq()], [right]) if used([left]) != used([right]):
            yield test, CheckKind.RELATION
        case _:
            yield test, CheckKind.TRUTH


def _is_text(node: ast.expr) -> bool:
    match node:
        case ast.Constant(str()) | ast.JoinedStr() | ast.Call(ast.Name("str" | "repr")):
            return True
    return False


def _is_expected(side: ast.expr, independent: Set[str]) -> bool:
    """Is it written out from literals, classes and names, without calling the code?"""
    match side:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return all(isinstance(i, ast.Name) or _is_expected(i, independent) for i in items)
        case ast.Call(ast.Name(name), arguments, keywords) if name[0].isupper():
            return _is_expected(ast.List([*arguments, *(k.value for k in keywords)]), independent)
    return used([side]) <= independent


class Inliner(ast.NodeTransformer):
    """Replaces variables with the source of their values."""

    def __init__(self, values: Mapping[str, str]) -> None:
        self.values = values

    def visit(self, node: ast.AST) -> Any:
        free = {name: self.values[name] for name in used([node]) & self.values.keys()}
        if free and isinstance(node, ast.Name):
            return expression(free[node.id])
        if free:
            node = Inliner(free).generic_visit(node)
        match node:
            case ast.FormattedValue(ast.Constant(value), conversion=-1, format_spec=None):
                return ast.Constant(format(value))
        return node


# From what is checked to a candidate


LONGEST_INPUT = 400
NO_VALUE = object()

ValueOf = Callable[[str], Any]  # From an expression, such as `[0] * 20`, to its value or NO_VALUE.


class Hole(NamedTuple):
    node: ast.expr
    slot: Slot
    value: Any


def _with_holes(
    seen: Observation, origin: Template, independent: Set[str], value_of: ValueOf
) -> Candidate:
    """Make a hole of each input that goes into the code.

    >>> seen = Observation([], expression("hand('As', wild=[4]).cards[0]"), CheckKind.VALUE)
    >>> seed = _with_holes(seen, Template("", "", "", seen.check), set(), literal)
    >>> seed.inputs, seed.template.slots
    (['As', [4]], (('hand', 0), ('hand', 'wild')))
    """
    text = "\n".join(map(ast.unparse, [*seen.setup, seen.expression]))
    made = {name for statement in seen.setup for name in bound(statement)}
    lines = text.encode().split(b"\n")
    finder = _HoleFinder(lines, independent - made, value_of)
    holes = sorted(finder.within(ast.parse(text), None), key=lambda hole: _span(hole.node))
    for line, start, stop in (_span(hole.node) for hole in reversed(holes)):
        lines[line] = lines[line][:start] + HOLE.encode() + lines[line][stop:]
    code, slots = b"\n".join(lines).decode(), tuple(hole.slot for hole in holes)
    template = origin._replace(code=code, check=seen.check, slots=slots)
    return Candidate(template, [hole.value for hole in holes])


def _span(node: ast.expr) -> tuple[int, int, int | None]:
    return node.lineno - 1, node.col_offset, node.end_col_offset


def literal(text: str) -> Any:
    with suppress(ValueError, TypeError, SyntaxError):
        if len(text) <= LONGEST_INPUT:
            return ast.literal_eval(text)
    return NO_VALUE


class _HoleFinder(NamedTuple):
    """Finds the largest expressions that are arguments of the code and do not depend on it."""

    lines: Sequence[bytes]  # The source of the nodes.
    independent: Set[str]
    value_of: ValueOf

    def within(self, node: ast.AST, slot: Slot | None) -> Iterator[Hole]:
        """The holes in a node. Without a slot, the node itself is no input and stays as it is."""
        if slot and isinstance(node, ast.expr) and (value := self.value(node)) is not NO_VALUE:
            yield Hole(node, slot, value)
        else:
            yield from (hole for each in self.children(node, slot) for hole in self.within(*each))

    def value(self, node: ast.expr) -> Any:
        if (
            not isinstance(node, ast.Starred | ast.GeneratorExp)
            and used([node]) <= self.independent
        ):
            line, start, stop = _span(node)
            return self.value_of(self.lines[line][start:stop].decode())
        return Name(node.id) if isinstance(node, ast.Name) and node.id.isupper() else NO_VALUE

    def children(self, node: ast.AST, slot: Slot | None) -> Iterator[tuple[ast.AST, Slot | None]]:
        """The node's children, each with its slot if it may be an input."""
        match node:
            case ast.Call(function, arguments, keywords):
                name = getattr(function, "id", getattr(function, "attr", ""))
                is_a_library_call = (
                    name in vars(str)
                    if isinstance(function, ast.Attribute)
                    else name in self.independent
                )
                places: list[tuple[int | str, ast.expr]] = [
                    *enumerate(arguments),
                    *((k.arg or "", k.value) for k in keywords),
                ]
                yield function, None
                for place, argument in places:
                    yield argument, None if is_a_library_call and name != "map" else (name, place)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                yield from ((item, slot and (f"{slot[0]}[]", slot[1])) for item in items)
            case (
                ast.ListComp(item, loops) | ast.GeneratorExp(item, loops) | ast.SetComp(item, loops)
            ):
                yield item, None
                yield from ((loop.iter, slot or ("for", ast.unparse(item))) for loop in loops)
            case ast.JoinedStr() | ast.FunctionDef() | ast.ClassDef():
                return
            case _:
                yield from ((child, None) for child in ast.iter_child_nodes(node))


# From a run of the tests to the seeds


MOST_LONG_CALLS = 12  # Of one function, by the code itself.

Note = Mapping[str, Any]  # From the listening probe.


class Capture(NamedTuple):
    """An observation that a real run of the tests made."""

    origin: Template  # Its path and preamble. It has no code yet.
    seen: Observation
    is_a_call: bool = False  # Otherwise it is an assertion.


def listened(
    evaluator: Evaluator,
    tree: Tree,
    code: Sequence[str] = (),
    more_lines: Callable[[str], Iterable[int]] = lambda _source: (),
) -> Sequence[Note]:
    """Run the tests. Note the variables at each assertion, and each call into these files."""

    def lines_of(source: str) -> list[int]:
        return [*(each.line for each in assertions(statements(source))), *more_lines(source)]

    tests = evaluator.options.project.tests(tree)
    lines = {path: lines_of(source) for path, source in tests.items() if path.endswith(".py")}
    return tuple(unique(evaluator.listen(tree, {"lines": lines, "code": code}), key=repr))


def captures(notes: Sequence[Note], tree: Tree) -> list[Capture]:
    return [*_asserted(notes, tree), *_called(notes, tree)]


def constants_by_name(tests: Tree) -> list[Slot]:
    """The slots in which the tests write a constant by its name.

    >>> constants_by_name({"test_walk.py": "assert walk(1) == Pose(0, 1, UP)"})
    [('Pose', 2)]
    """
    found = (node for path in tests if path.endswith(".py") for node in nodes(tests[path]))
    calls = (node for node in found if isinstance(node, ast.Call))
    slots = (
        (getattr(call.func, "id", ""), position)
        for call in calls
        for position, argument in enumerate(call.args)
        if isinstance(argument, ast.Name) and argument.id.isupper()
    )
    return list(unique(slots))


def _asserted(notes: Iterable[Note], tree: Tree) -> Iterator[Capture]:
    origins = cache(lambda path: Template(path, preamble_of(path, tree), "", CheckKind.VALUE))
    found = cache(lambda path: {each.line: each for each in assertions(statements(tree[path]))})
    for note in (each for each in notes if "line" in each and each["line"] in found(each["path"])):
        origin, assertion = origins(note["path"]), found(note["path"])[note["line"]]
        for seen in observations(assertion, note["locals"], independent(origin.preamble)):
            yield Capture(origin, seen)


def _called(notes: Sequence[Note], tree: Tree) -> Iterator[Capture]:
    """A call that a doctest made is set up as the first test of another kind is."""
    setups = cache(partial(path_setup, tree=tree))
    tests = [note["path"] for note in notes if "line" in note]
    for note in _with_few_long_calls(each for each in notes if "calls" in each):
        for call in note["calls"]:
            path = tests[0] if tests and note["is_a_doctest"] else note["path"]
            imports = "\n".join([*setups(path), *note["imports"]])
            origin = Template(path, imports, "", CheckKind.VALUE, is_inner=note["is_inner"])
            yield Capture(origin, Observation([], expression(call)), is_a_call=True)


def _with_few_long_calls(notes: Iterable[Note]) -> Iterator[Note]:
    """The code may pass a large value about, and each piece of it would be a hole."""
    seen: Counter[str] = Counter()
    for note in notes:
        if note["is_inner"] and len(note["calls"][0]) > LONGEST_INPUT:
            seen[note["function"]] += 1
            if seen[note["function"]] > MOST_LONG_CALLS:
                continue
        yield note


def seeds(captures: Sequence[Capture], evaluator: Evaluator, tree: Tree) -> list[Candidate]:
    """The candidates that the tests already try.

    An input that a helper builds gives two: one with holes for the helper's arguments, and one
    with a hole for the whole value.
    """
    looked_up: dict[tuple[Template, str], Any] = {}  # The inputs that are not literals.
    literal_of = cache(literal)

    def value_of(origin: Template, text: str) -> Any:
        value = literal_of(text)
        return looked_up.setdefault((origin, text), value) if value is NO_VALUE else value

    def candidates(origin: Template, seen: Observation) -> Iterator[Candidate]:
        choices = (independent(origin.preamble, helpers=each) for each in (False, True))
        for names in unique(choices):
            with suppress(ValueError, SyntaxError):  # Not every value fits in an f-string.
                yield _with_holes(seen, origin, names, partial(value_of, origin))

    drafts = [(origin, seen, list(candidates(origin, seen))) for origin, seen, _ in captures]
    unknown = list(looked_up)  # The drafts have asked for them. Their values need a run.
    lookups = [
        Candidate(origin._replace(code=f"repr({text})", host="")) for origin, text in unknown
    ]
    for key, (_, result) in zip(unknown, evaluator.evaluate(tree, lookups), strict=True):
        if result.kind == ResultKind.VALUE and result.view == "{}":
            looked_up[key] = literal(ast.literal_eval(result.text))
    stale = {origin for (origin, _), value in looked_up.items() if value is not NO_VALUE}
    made = (
        candidates(origin, seen) if origin in stale else draft for origin, seen, draft in drafts
    )
    return list(unique(concat(made), key=lambda each: each.key))
