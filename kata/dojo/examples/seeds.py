"""The questions that the tests already ask. Every search starts from these."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple

from toolz import unique

from kata.dojo.core.definitions import statements
from kata.dojo.core.tree import Tree
from kata.dojo.examples.asking import Asker
from kata.dojo.examples.assertions import Observation, assertions, expression, observations
from kata.dojo.examples.holes import NO_VALUE, literal, question_of
from kata.dojo.examples.preambles import innocent, preamble_of
from kata.dojo.examples.questions import Form, Got, Looks, Question, Slot

Note = Mapping[str, Any]  # From the probe that listens.


class Sighting(NamedTuple):
    home: Form  # It has no template yet.
    seen: Observation
    is_a_call: bool = False  # And no assertion.


def sightings(asker: Asker, tree: Tree, code: Sequence[str] = ()) -> list[Sighting]:
    """One for each assertion as it was really run, and for calls into these files of code."""
    tests = [path for path in asker.options.project.tests(tree) if path.endswith(".py")]
    lines = {path: [each.line for each in assertions(statements(tree[path]))] for path in tests}
    notes = tuple(unique(asker.listen(tree, {"lines": lines, "code": code}), key=repr))
    return [*_asserted(notes, tree), *_called(notes)]


def constants_by_name(tests: Tree) -> list[Slot]:
    """
    >>> constants_by_name({"test_walk.py": "assert walk(1) == Pose(0, 1, UP)"})
    [('Pose', 2)]
    """
    body = (each for path in tests if path.endswith(".py") for each in statements(tests[path]))
    calls = (node for each in body for node in ast.walk(each) if isinstance(node, ast.Call))
    slots = (
        (getattr(call.func, "id", ""), position)
        for call in calls
        for position, argument in enumerate(call.args)
        if isinstance(argument, ast.Name) and argument.id.isupper()
    )
    return list(unique(slots))


def _asserted(notes: Iterable[Note], tree: Tree) -> Iterator[Sighting]:
    homes = cache(lambda path: Form(path, preamble_of(path, tree), "", Looks.AT_THE_VALUE))
    found = cache(lambda path: {each.line: each for each in assertions(statements(tree[path]))})
    for note in (each for each in notes if "line" in each):
        home, assertion = homes(note["path"]), found(note["path"])[note["line"]]
        for seen in observations(assertion, note["locals"], innocent(home.preamble)):
            yield Sighting(home, seen)


def _called(notes: Iterable[Note]) -> Iterator[Sighting]:
    for note in notes:
        for call in note.get("calls", ()):
            imports, is_inner = "\n".join(note["imports"]), note["is_inner"]
            home = Form(note["path"], imports, "", Looks.AT_THE_VALUE, is_inner=is_inner)
            yield Sighting(home, Observation([], expression(call)), is_a_call=True)


def seeds(sightings: Sequence[Sighting], asker: Asker, tree: Tree) -> list[Question]:
    """An input that a helper builds is varied in two ways: as the helper's arguments, and whole."""
    values: dict[tuple[Form, str], Any] = {}

    def worth(home: Form, text: str) -> Any:
        return values.setdefault((home, text), literal(text))

    def questions() -> Iterator[Question]:
        for home, seen, _ in sightings:
            for names in unique(innocent(home.preamble, helpers=each) for each in (False, True)):
                with suppress(ValueError, SyntaxError):  # Not every value fits in an f-string.
                    yield question_of(seen, home, names, partial(worth, home))

    list(questions())  # It gathers the inputs that are no literals, which only a run can work out.
    unknown = [key for key, value in values.items() if value is NO_VALUE]
    asked = [Question(home._replace(template=f"repr({text})")) for home, text in unknown]
    for key, answer in zip(unknown, asker.answers(tree, asked), strict=True):
        if answer.kind == Got.VALUE and answer.lens == "{}":
            values[key] = literal(ast.literal_eval(answer.text))
    return list(unique(questions(), key=lambda each: (each.form, each.text)))
