"""The recording's files, put into a learner's tree. Nothing that the learner wrote is lost."""

import ast
from collections.abc import Iterator, Sequence, Set
from itertools import chain, count
from typing import NamedTuple

from toolz import groupby

from kata.dojo.core.parsing import statements
from kata.dojo.core.testid import TestId, file_of, function_of
from kata.dojo.core.tree import Tree, as_source
from kata.dojo.core.written_tests import imported_names, written_tests
from kata.dojo.practice.events import Event, MovedBeside, NewNames, SetAside
from kata.dojo.practice.positions import tests_at
from kata.dojo.practice.situation import Situation
from kata.dojo.practice.state import Role
from kata.dojo.steps.model import Kata


class Landing(NamedTuple):
    tree: Tree
    news: list[Event]


def land_tests(situation: Situation, at: int, to: int) -> Landing:
    """The recorded tests as of `to`, on the learner's own code.

    A file that they edited goes aside. If writing tests is their task, theirs stay in the suite.
    """
    kata, work, state = situation.kata, situation.work, situation.state
    before, after = tests_at(kata, at), tests_at(kata, to)
    # The recording may have been revised since its tests last landed here.
    given = {
        (path, as_source(situation.landed.get(path, ""))) for path in before
    } | _recorded_files(kata)
    replaced = sorted({*before, *after} & work.keys())
    tree = {path: text for path, text in work.items() if path not in before} | dict(after)
    news: list[Event] = []
    for path in (path for path in replaced if (path, as_source(work[path])) not in given):
        own = _without(_tests_in(before.get(path, "")), as_source(work[path]))
        if (state.role is Role.SOLO or state.asked) and written_tests({path: own}):
            tree[place := _place_beside(tree, path)] = own
            news.append(MovedBeside(path, place))
        else:
            tree[place := place_aside(work, path)] = work[path]
            news.append(SetAside(path, place))
    names = [name for name in imported_names(after) if name not in imported_names(before)]
    return Landing(tree, [*news, NewNames(names)] if names else news)


def _tests_in(source: str) -> Iterator[str]:
    """The text of each test function, with the empty lines above it."""
    lines, start = source.splitlines(keepends=True), 0
    for statement in statements(source):
        if isinstance(statement, ast.FunctionDef) and statement.name.startswith("test"):
            yield "".join(lines[start : statement.end_lineno])
        start = statement.end_lineno or start


def _without(tests: Iterator[str], source: str) -> str:
    for test in {*tests} & {*_tests_in(source)}:
        source = source.replace(test, "", 1)
    return source


def _place_beside(tree: Tree, path: str) -> str:
    numbers = chain([""], (f"_{number}" for number in count(2)))
    places = (f"{path.removesuffix('.py')}_mine{number}.py" for number in numbers)
    return next(place for place in places if place not in tree)


def place_aside(work: Tree, path: str) -> str:
    places = (f"aside/{number}/{path.removeprefix('tests/')}" for number in count(1))
    return next(place for place in places if place not in work)


def with_parked(tree: Tree, tests: Sequence[TestId], reason: str) -> Tree:
    """These tests are marked as skipped."""
    marked = {
        path: _marked(tree[path], set(map(function_of, its_tests)), reason)
        for path, its_tests in groupby(file_of, tests).items()
        if path in tree
    }
    return {**tree, **marked}


def _marked(source: str, names: Set[str], reason: str) -> str:
    lines, body = source.split("\n"), statements(source)
    functions = (n for each in body for n in ast.walk(each) if isinstance(n, ast.FunctionDef))
    tests = [each for each in functions if each.name in names]
    for test in tests:
        indent = lines[test.lineno - 1][: test.col_offset]
        mark = f"{indent}@pytest.mark.skip(reason={reason!r})"
        lines[test.lineno - 1] = f"{mark}\n{lines[test.lineno - 1]}"
    if tests and "import pytest" not in map(ast.unparse, body):
        first = _start_of_the_code(body)
        lines[first] = f"import pytest\n\n{lines[first]}"
    return "\n".join(lines)


def _start_of_the_code(body: Sequence[ast.stmt]) -> int:
    """The index of the line. A docstring and imports from `__future__` must stay above it."""
    code = (each for each in body if not isinstance(each, ast.Expr))
    first = next(each for each in code if getattr(each, "module", "") != "__future__")
    return min(node.lineno for node in [first, *getattr(first, "decorator_list", [])]) - 1


def _recorded_files(kata: Kata) -> set[tuple[str, str]]:
    """Every path that the recording has, with every text that it has there."""
    return set(kata.start.items()).union(*(move.tree.items() for move in kata.moves))
