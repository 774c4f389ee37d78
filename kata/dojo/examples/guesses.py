"""Calls of the functions that no test calls, with arguments borrowed from those that are."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from toolz import groupby, take, unique

from kata.dojo.core.definitions import statements
from kata.dojo.core.project import Project
from kata.dojo.core.tree import Tree
from kata.dojo.examples.assertions import Observation, expression
from kata.dojo.examples.seeds import Sighting

MOST_FOR_A_PARAMETER, MOST_FOR_A_FUNCTION = 8, 16
LISTENER = "said.append"  # What a function is given, if it wants something to call.


class Sample(NamedTuple):
    clue: str  # The name or the annotation of a parameter that it may do for.
    text: str
    imports: str = ""


def guesses(
    seen: Sequence[Sighting], tree: Tree, project: Project, paths: Iterable[str]
) -> Iterator[Sighting]:
    functions = {
        each.name: each for source in project.code(tree).values() for each in _functions(source)
    }
    calls = [each for each in seen if _callee(each) in functions and not each.seen.setup]
    samples = (sample for each in calls for sample in _samples(each, functions[_callee(each)]))
    by_clue = groupby(lambda sample: sample.clue, unique(samples))
    called = set(map(_callee, calls))
    for home, path in product([each.home for each in seen[:1]], paths):
        for function in (each for each in _functions(tree[path]) if each.name not in called):
            importing = f"from {_module(path, project)} import {function.name}"
            for chosen in _arguments(function, by_clue):
                imports = "\n".join([importing, *(each.imports for each in chosen)])
                call = _call(function.name, [each.text for each in chosen])
                yield Sighting(home._replace(preamble=imports, is_inner=True), call)


def _functions(source: str) -> list[ast.FunctionDef]:
    return [each for each in statements(source) if isinstance(each, ast.FunctionDef)]


def _callee(sighting: Sighting) -> str:
    match sighting.seen.expression:
        case ast.Call(ast.Name(name)) if sighting.is_a_call:
            return name
    return ""


def _samples(sighting: Sighting, function: ast.FunctionDef) -> Iterator[Sample]:
    """Its arguments, and the call itself as a way to make what it returns."""
    call, imports = sighting.seen.expression, sighting.home.preamble
    for parameter, argument in zip(function.args.args, getattr(call, "args", ()), strict=False):
        yield from (Sample(clue, ast.unparse(argument), imports) for clue in _clues(parameter))
    kinds = ast.unparse(function.returns).split(" | ") if function.returns else []
    yield from (Sample(clue, ast.unparse(call), imports) for clue in (function.name, *kinds))


def _clues(parameter: ast.arg) -> list[str]:
    """The best comes first."""
    kind = ast.unparse(parameter.annotation) if parameter.annotation else ""
    return [f"{parameter.arg}: {kind}", parameter.arg, *filter(None, [kind])]


def _arguments(
    function: ast.FunctionDef, samples: Mapping[str, list[Sample]]
) -> Iterator[Sequence[Sample]]:
    def choices(parameter: ast.arg) -> list[Sample]:
        known = next(filter(None, map(samples.get, _clues(parameter))), [])
        spread = known[:: len(known) // MOST_FOR_A_PARAMETER + 1]
        is_called = _clues(parameter)[-1].startswith("Callable") and not known
        return [Sample("", LISTENER)] if is_called else spread or _plain(_clues(parameter)[-1])

    required = function.args.args[: len(function.args.args) - len(function.args.defaults)]
    return take(MOST_FOR_A_FUNCTION, product(*map(choices, required)))


def _plain(clue: str) -> list[Sample]:
    items = ["'a'"] if "str" in clue else ["1"] if "int" in clue else ["1", "'a'"]
    is_many = clue.lower().startswith(("list", "seq", "iter", "tuple")) or clue.endswith("s")
    return [Sample("", f"[{item}]" if is_many else item) for item in items]


def _call(name: str, arguments: Sequence[str]) -> Observation:
    call = f"{name}({', '.join(arguments)})"
    if LISTENER in arguments:
        return Observation(statements("said = []"), expression(f"({call}, [*said])"))
    return Observation([], expression(call))


def _module(path: str, project: Project) -> str:
    """
    >>> _module("src/fares/__init__.py", Project())
    'fares'
    """
    folder = max((f"{each}/" for each in project.paths if path.startswith(f"{each}/")), default="")
    return path[len(folder) : -3].removesuffix("/__init__").replace("/", ".")
