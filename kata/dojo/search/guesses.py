"""Seeds that no test makes: calls of unused functions, and calls with unused options."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from toolz import groupby, interleave, take, unique

from kata.dojo.core.parsing import Def, statements
from kata.dojo.core.project import Project
from kata.dojo.core.tree import Tree
from kata.dojo.search.candidates import HOLE, Candidate, Evaluated, Evaluation
from kata.dojo.search.corpus import with_item
from kata.dojo.search.seeds import Capture, Observation, literal
from kata.dojo.search.source import expression, path_setup

# Functions that no test calls


MOST_FOR_A_PARAMETER, MOST_FOR_A_FUNCTION = 8, 16
MOST_OBJECTS, MOST_FOR_A_METHOD = 2, 4
CALLBACK = "said.append"  # The argument for a parameter that is a Callable.


class Sample(NamedTuple):
    """An argument that may be borrowed."""

    text: str
    imports: str = ""


Samples = Callable[[str], Sequence[Sample]]  # By clue: the name or the annotation of a parameter.


def guessed_calls(
    seen: Sequence[Capture], tree: Tree, project: Project, paths: Sequence[str]
) -> Iterator[Capture]:
    """Calls of the functions that no test calls, with arguments borrowed from other calls."""
    functions = {
        each.name: each for source in project.code(tree).values() for each in _functions(source)
    }
    calls = [each for each in seen if _callee(each) in functions and not each.seen.setup]
    samples, called = _samples(calls, functions), set(map(_callee, calls))
    for origin, path in product([each.origin for each in seen[:1]], paths):
        for function in (each for each in _functions(tree[path]) if each.name not in called):
            importing = f"from {_module(path, project)} import {function.name}"
            for chosen in _arguments(function, samples):
                imports = "\n".join(
                    [*path_setup(origin.path, tree), importing, *(each.imports for each in chosen)]
                )
                call = _call(function.name, [each.text for each in chosen])
                yield Capture(origin._replace(preamble=imports, is_inner=True, host=""), call)
    for path in paths:
        yield from _guessed_methods(seen, tree[path], samples)


def _guessed_methods(seen: Sequence[Capture], source: str, samples: Samples) -> Iterator[Capture]:
    """Calls of the public methods that no test calls, on objects that the tests make."""
    classes = (each for each in statements(source) if isinstance(each, ast.ClassDef))
    if not (owners := list(filter(_public_methods, classes))):
        return
    calls = [
        (each.origin, node)
        for each in seen
        if each.is_a_call
        for node in ast.walk(each.seen.expression)
        if isinstance(node, ast.Call)
    ]
    by_name = groupby(lambda pair: _name_of(pair[1].func), calls)
    for owner in owners:
        made = unique((origin, ast.unparse(call)) for origin, call in by_name.get(owner.name, ()))
        objects = list(take(MOST_OBJECTS, made))
        unused = (each for each in _public_methods(owner) if each.name not in by_name)
        for method, (origin, receiver) in product(unused, objects):
            for chosen in take(MOST_FOR_A_METHOD, _arguments(method, samples)):
                imports = "\n".join([origin.preamble, *(each.imports for each in chosen)])
                call = _call(f"{receiver}.{method.name}", [each.text for each in chosen])
                if any(_name_of(each).endswith("property") for each in method.decorator_list):
                    call = Observation([], expression(f"{receiver}.{method.name}"))
                yield Capture(origin._replace(preamble=imports, is_inner=True), call)


def _public_methods(owner: ast.ClassDef) -> list[ast.FunctionDef]:
    return [
        each for each in owner.body if isinstance(each, ast.FunctionDef) and each.name[0] != "_"
    ]


def _name_of(callee: ast.expr) -> str:
    return str(getattr(callee, "id", getattr(callee, "attr", "")))


def _functions(source: str) -> list[ast.FunctionDef]:
    return [each for each in statements(source) if isinstance(each, ast.FunctionDef)]


def _callee(captured: Capture) -> str:
    match captured.seen.expression:
        case ast.Call(ast.Name(name)) if captured.is_a_call:
            return name
    return ""


def _samples(calls: Sequence[Capture], functions: Mapping[str, ast.FunctionDef]) -> Samples:
    """Only those of a clue that is asked for are written out, since there may be thousands."""
    by_clue = defaultdict(list)
    for each in calls:
        for clue, node in _offered(each.seen.expression, functions[_callee(each)]):
            by_clue[clue].append((node, each.origin.preamble))

    @cache
    def samples(clue: str) -> list[Sample]:
        return list(unique(Sample(ast.unparse(node), imports) for node, imports in by_clue[clue]))

    return samples


def _offered(call: ast.expr, function: ast.FunctionDef) -> Iterator[tuple[str, ast.expr]]:
    """A call's arguments, and the call itself as a way to make what it returns, by clue."""
    for parameter, argument in zip(function.args.args, getattr(call, "args", ()), strict=False):
        yield from ((clue, argument) for clue in _clues(parameter))
    kinds = ast.unparse(function.returns).split(" | ") if function.returns else []
    yield from ((clue, call) for clue in (function.name, *kinds))


def _clues(parameter: ast.arg) -> list[str]:
    """What to look for among the samples, with the best match first."""
    kind = ast.unparse(parameter.annotation) if parameter.annotation else ""
    return [f"{parameter.arg}: {kind}", parameter.arg, *filter(None, [kind])]


def _arguments(function: ast.FunctionDef, samples: Samples) -> Iterator[Sequence[Sample]]:
    def choices(parameter: ast.arg) -> Sequence[Sample]:
        known = next(filter(None, map(samples, _clues(parameter))), [])
        spread = known[:: len(known) // MOST_FOR_A_PARAMETER + 1]
        is_called = _clues(parameter)[-1].startswith("Callable") and not known
        return [Sample(CALLBACK)] if is_called else spread or _plain(_clues(parameter)[-1])

    positional = [*function.args.posonlyargs, *function.args.args]
    without_defaults = positional[: len(positional) - len(function.args.defaults)]
    required = [each for each in without_defaults if each.arg not in ("self", "cls")]
    return take(MOST_FOR_A_FUNCTION, product(*map(choices, required)))


def _plain(clue: str) -> list[Sample]:
    """Default arguments, for a parameter that no sample fits."""
    if "str" in clue:
        items = ["'a'"]
    elif "int" in clue:
        items = ["1"]
    else:
        items = ["1", "'a'"]
    is_many = clue.lower().startswith(("list", "seq", "iter", "tuple")) or clue.endswith("s")
    return [Sample(f"[{item}]" if is_many else item) for item in items]


def _call(name: str, arguments: Sequence[str]) -> Observation:
    call = f"{name}({', '.join(arguments)})"
    if CALLBACK in arguments:
        return Observation(statements("said = []"), expression(f"({call}, [*said])"))
    return Observation([], expression(call))


def _module(path: str, project: Project) -> str:
    """
    >>> _module("src/fares/__init__.py", Project())
    'fares'
    """
    folder = max((f"{each}/" for each in project.paths if path.startswith(f"{each}/")), default="")
    return path[len(folder) : -3].removesuffix("/__init__").replace("/", ".")


# Options that a call does not give


MOST_CALLS_OF_A_FUNCTION, MOST_BORROWED = 4, 3
PLAIN_OPTIONS = ("a", -1, 1, True, False, 0.5, b"a")


def with_options(seeds: Sequence[Candidate], functions: Iterable[Def]) -> Iterator[Candidate]:
    """Some seeds that end in a call of one of these functions, each with one more argument."""
    templates = unique(
        sorted(seeds, key=lambda each: len(each.text)), key=lambda each: each.template
    )
    calls = groupby(_last_called, templates)
    given = groupby(
        lambda pair: pair[0][1],
        (pair for seed in seeds for pair in zip(seed.template.slots, seed.inputs, strict=True)),
    )
    for function in functions:
        by_host = groupby(lambda each: bool(each.template.host), calls.get(function.name, ()))
        some = take(MOST_CALLS_OF_A_FUNCTION, interleave(by_host.values()))
        for seed, (parameter, default) in product(some, _options(function)):
            name = parameter.arg
            values = [value for _, value in given.get(name, ())[:2]] + _others(parameter, default)
            if f"{name}=" not in seed.template.code.rpartition("\n")[2]:
                yield from (_with_option(seed, name, each) for each in unique(values, key=repr))


def with_borrowed_options(lenders: Evaluated, others: Evaluated) -> Iterator[Candidate]:
    """Each option that only the lenders give, in the shortest other call of each behaviour.

    One test may turn a check off, and another may fail that check. No test does both.
    """
    usual = {repr(option) for seed, _ in others for option in _given_options(seed)}
    lent = unique((option for seed, _ in lenders for option in _given_options(seed)), key=repr)
    shortest = sorted(others, key=lambda each: (each[0].template.is_inner, len(each[0].text)))
    for callee, name, value in take(MOST_BORROWED, (e for e in lent if repr(e) not in usual)):
        calls = (each for each in shortest if _last_called(each[0]) == callee)
        yield from (_with_option(seed, name, value) for seed, _ in unique(calls, key=_behaviour))


def _behaviour(evaluated: tuple[Candidate, Evaluation]) -> object:
    """The lines that it ran, and what it raised."""
    _, result = evaluated
    return result.reached, result.text if result.is_raised else None


def _given_options(seed: Candidate) -> Iterator[tuple[str, str, object]]:
    """Each argument that it gives by name: the function, that name, and the value."""
    for (callee, place), value in zip(seed.template.slots, seed.inputs, strict=True):
        if str(place).isidentifier():
            yield callee, str(place), value


def _last_called(seed: Candidate) -> str:
    match statements(seed.text)[-1:]:
        case [ast.Expr(ast.Call(callee) | ast.Await(ast.Call(callee)))]:
            return _name_of(callee)
    return ""


def _options(function: Def) -> list[tuple[ast.arg, ast.expr]]:
    """Its optional parameters, each with its default."""
    taken = function.args
    positional = zip(reversed(taken.args), reversed(taken.defaults), strict=False)
    named = zip(taken.kwonlyargs, taken.kw_defaults, strict=True)
    return [(each, default) for each, default in (*positional, *named) if default]


def _others(parameter: ast.arg, default: ast.expr) -> list[object]:
    """Values of the type that the default has, or else of a type that the annotation names."""
    value = literal(ast.unparse(default))
    kinds = {type(value).__name__, *re.findall(r"\w+", _clues(parameter)[0].partition(":")[2])}
    fitting = [each for each in PLAIN_OPTIONS if type(each).__name__ in kinds]
    return [each for each in fitting or PLAIN_OPTIONS[:3] if each != value]


def _with_option(seed: Candidate, name: str, value: object) -> Candidate:
    """The seed with this argument in its last call, in place of any that has that name."""
    slot, slots = (_last_called(seed), name), seed.template.slots
    earlier = seed.template.code.rpartition("\n")[0].count(HOLE)
    if slot in slots[earlier:]:
        return seed._replace(inputs=with_item(seed.inputs, slots.index(slot, earlier), value))
    opened = seed.template.code.removesuffix(")")
    code = f"{opened}{'' if opened.endswith('(') else ', '}{name}={HOLE})"
    return Candidate(seed.template._replace(code=code, slots=(*slots, slot)), [*seed.inputs, value])
