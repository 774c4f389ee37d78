"""From an observation to a question: the inputs that go into the code become holes."""

import ast
from collections.abc import Callable, Iterator, Set
from contextlib import suppress
from typing import Any, NamedTuple

from kata.dojo.examples.assertions import Observation
from kata.dojo.examples.preambles import bound, used
from kata.dojo.examples.questions import HOLE, Form, Name, Question, Slot

LONGEST_INPUT = 400
NO_VALUE = object()

Worth = Callable[[str], Any]  # From an expression, such as `[0] * 20`, to its value or NO_VALUE.


class Hole(NamedTuple):
    node: ast.expr
    slot: Slot
    value: Any


def question_of(seen: Observation, home: Form, innocent: Set[str], worth: Worth) -> Question:
    """
    >>> from kata.dojo.examples.assertions import Looks, expression
    >>> seen = Observation([], expression("hand('As', wild=[4]).cards[0]"), Looks.AT_THE_VALUE)
    >>> question = question_of(seen, Form("", "", "", seen.looks), set(), literal)
    >>> question.inputs, question.form.slots
    (['As', [4]], (('hand', 0), ('hand', 'wild')))
    """
    text = "\n".join(map(ast.unparse, [*seen.setup, seen.expression]))
    finder = _Finder(innocent - {name for each in seen.setup for name in bound(each)}, worth)
    holes = sorted(finder.within(ast.parse(text), None), key=lambda hole: _span(hole.node))
    lines = text.encode().split(b"\n")
    for line, start, stop in (_span(hole.node) for hole in reversed(holes)):
        lines[line] = lines[line][:start] + HOLE.encode() + lines[line][stop:]
    template, slots = b"\n".join(lines).decode(), tuple(hole.slot for hole in holes)
    form = home._replace(template=template, looks=seen.looks, slots=slots)
    return Question(form, [hole.value for hole in holes])


def _span(node: ast.expr) -> tuple[int, int, int | None]:
    return node.lineno - 1, node.col_offset, node.end_col_offset


def literal(text: str) -> Any:
    with suppress(ValueError, TypeError, SyntaxError):
        if len(text) <= LONGEST_INPUT:
            return ast.literal_eval(text)
    return NO_VALUE


class _Finder(NamedTuple):
    innocent: Set[str]
    worth: Worth

    def within(self, node: ast.AST, slot: Slot | None) -> Iterator[Hole]:
        """Without a slot, this is part of how the test looks at the answer, and stays as it is."""
        if slot and isinstance(node, ast.expr) and (value := self.value(node)) is not NO_VALUE:
            yield Hole(node, slot, value)
        else:
            yield from (hole for each in self.parts(node, slot) for hole in self.within(*each))

    def value(self, node: ast.expr) -> Any:
        if not isinstance(node, ast.Starred | ast.GeneratorExp) and used([node]) <= self.innocent:
            return self.worth(ast.unparse(node))
        return Name(node.id) if isinstance(node, ast.Name) and node.id.isupper() else NO_VALUE

    def parts(self, node: ast.AST, slot: Slot | None) -> Iterator[tuple[ast.AST, Slot | None]]:
        match node:
            case ast.Call(function, arguments, keywords):
                name = getattr(function, "id", getattr(function, "attr", ""))
                is_a_look = (
                    name in vars(str)
                    if isinstance(function, ast.Attribute)
                    else name in self.innocent
                )
                places: list[tuple[int | str, ast.expr]] = [
                    *enumerate(arguments),
                    *((k.arg or "", k.value) for k in keywords),
                ]
                yield function, None
                for place, argument in places:
                    yield argument, None if is_a_look and name != "map" else (name, place)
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
