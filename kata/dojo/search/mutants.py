"""A mutant against its original. Any difference counts, and the search aims at the changed line."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, product
from operator import attrgetter
from random import Random
from typing import Any, NamedTuple

from toolz import groupby, interleave, take, unique

from kata.dojo.core.checks import statements
from kata.dojo.core.finding import Finding
from kata.dojo.core.options import Options, Runs
from kata.dojo.core.project import Project
from kata.dojo.core.tree import Tree
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.search.candidates import (
    Candidate,
    Claim,
    Evaluated,
    Evaluator,
    Result,
    ResultKind,
    Slot,
    Span,
    claim_of,
    templates_with,
    without,
)
from kata.dojo.search.corpus import Corpus, corpora_of, is_a_number, is_atom, pieces
from kata.dojo.search.engine import Problem, Strategy, search
from kata.dojo.search.generate import EDGE_VALUES, boundary_values, varied, with_constant
from kata.dojo.search.seeds import Capture, Observation, captures, constants_by_name, seeds
from kata.dojo.search.source import expression, nodes

ROUNDS = (0, 200, 350, 500)  # The first tries the tests' own inputs, with stricter checks.
MOST_SEEDS = 120
MOST_BOUNDARY_VALUES, MOST_SYSTEMATIC, MOST_COMPARED = 80, 250, 12
COMPARISONS = ("len({{{0}, {0}}})", "{0} == {0}", "{0} < {0}")
PLAIN_CRASHES = ("ValueError", "KeyError", "IndexError", "ZeroDivisionError", "StopIteration")


class ProjectSeeds(NamedTuple):
    """A project's seeds. They are collected once, for all of its mutants."""

    tree: Tree
    options: Options
    by_name: Sequence[Slot]
    seeds: Evaluated
    corpora: Mapping[Slot, Corpus]
    failure: str  # Why the seeds may be incomplete.


def collect_seeds(
    run: Runs, tree: Tree, options: Options, mutants: Sequence[Mutant]
) -> ProjectSeeds:
    project = options.project
    evaluator = Evaluator(run, options, constants_by_name(project.tests(tree)))
    seen = captures(evaluator, tree, [path for path in project.code(tree) if path.endswith(".py")])
    paths = list(unique(mutant.path for mutant in mutants))
    candidates = seeds([*seen, *_guessed_calls(seen, tree, project, paths)], evaluator, tree)
    spans = list(unique(_surroundings(mutant, tree) for mutant in mutants))
    evaluated = evaluator.evaluate(tree, candidates, spans)
    evaluator.require_a_result(evaluated)
    corpora = corpora_of(candidates, project.code(tree).values())
    harmless = without(templates_with(ResultKind.EFFECT, evaluated), evaluated)
    return ProjectSeeds(tree, options, evaluator.by_name, harmless, corpora, evaluator.failure)


def killing_test(run: Runs, collected: ProjectSeeds, mutant: Mutant) -> Finding:
    """A test that passes on the code as it is, and fails on this mutant."""
    return _search(run, collected, mutant, [collected.tree], mutant.applied(collected.tree))


def mistake_mended_by(
    run: Runs, collected: ProjectSeeds, mutant: Mutant, oracles: Sequence[Tree]
) -> Finding:
    """A test that the code fails, and that the mutant and these right versions pass."""
    mutated = mutant.applied(collected.tree)
    return _search(run, collected, mutant, [mutated, *oracles], collected.tree)


def _search(
    run: Runs, collected: ProjectSeeds, mutant: Mutant, oracles: Sequence[Tree], suspect: Tree
) -> Finding:
    span, source = _surroundings(mutant, collected.tree), collected.tree[mutant.path]
    own = boundary_values(source, range(mutant.line, mutant.end[0] + 1))
    own += boundary_values(f"[{mutant.new}]", range(9))
    around = boundary_values(source, range(span.first, span.last + 1))
    constants = [*own * 2, *around, *EDGE_VALUES]
    strategy = _strategy(mutant, collected.corpora, constants)
    evaluator = Evaluator(run, collected.options, collected.by_name, collected.failure)
    pairs = list(_comparisons(collected.seeds, mutant))
    compared = evaluator.evaluate(collected.tree, pairs)
    nearest = [*compared, *_nearest(collected.seeds, mutant, span)]
    first_candidates = [
        *_on_the_boundary(nearest, mutant, own),
        *_with_nearby_constants(nearest, [*own, *around]),
    ]
    problem = Problem(evaluator, oracles, suspect, strategy, [span], first_candidates)
    return search(problem, nearest, ROUNDS)


def _comparisons(seeds: Evaluated, mutant: Mutant) -> Iterator[Candidate]:
    """A mutant in a class's header or fields shows in how its objects compare."""
    constructor = f"{mutant.function}("
    made = [each for each in seeds if each[1].text.lstrip("'\"").startswith(constructor)]
    outer = [each for each in made if not each[0].template.is_inner] or made
    calls = (candidate for candidate, _ in _in_turn(outer) if "\n" not in candidate.template.code)
    for (template, inputs, _), comparison in product(take(MOST_COMPARED, calls), COMPARISONS):
        pair = template._replace(code=comparison.format(template.code), slots=template.slots * 2)
        yield Candidate(pair, [*inputs, *inputs])


def _surroundings(mutant: Mutant, tree: Tree) -> Span:
    """The mutant's outermost function, or else its whole file."""
    for node in nodes(tree[mutant.path]):
        if isinstance(node, ast.FunctionDef):
            span = Span(mutant.path, node.lineno, node.end_lineno or 0)
            if span.first <= mutant.line <= span.last:
                return span
    return Span(mutant.path, 1, tree[mutant.path].count("\n") + 1)


def _nearest(seeds: Evaluated, mutant: Mutant, span: Span) -> Evaluated:
    """The seeds that run the mutant's line, and then those that run its function."""
    seen = [
        (seed, result._replace(reached=tuple(filter(span.contains, result.reached))))
        for seed, result in seeds
    ]
    near = [each for each in seen if each[1].reached] or seen
    on_it = [each for each in near if (mutant.path, mutant.line) in each[1].reached]
    return list(take(MOST_SEEDS, unique(chain(_in_turn(on_it), _in_turn(near)), key=id)))


def _in_turn(evaluated: Evaluated) -> Iterator[tuple[Candidate, Result]]:
    """One of each template, then a second of each, and so on."""
    return interleave(groupby(lambda each: each[0].template, evaluated).values())


def _strategy(mutant: Mutant, corpora: Mapping[Slot, Corpus], constants: Sequence[Any]) -> Strategy:
    def vary(candidate: Candidate, rng: Random) -> Candidate:
        inputs, chance = candidate.inputs, rng.random()
        if chance < 0.65:
            inputs = varied(inputs, [corpora[slot] for slot in candidate.template.slots], rng)
        if chance > 0.5:
            ways = rng.choices(list(with_constant(inputs, rng.choice(constants))), k=3)
            return min((_with_inputs(candidate, each) for each in ways), key=attrgetter("is_odd"))
        return _with_inputs(candidate, inputs)

    words = "".join(each if each.isalnum() else " " for each in mutant.function.lower()).split()
    name = "_".join([*words, "line", str(mutant.line), *filter(None, [mutant.id[:4]])])
    return Strategy(name, vary, lambda _: True, _claims)


def _on_the_boundary(seeds: Evaluated, mutant: Mutant, own: Sequence[Any]) -> Iterator[Candidate]:
    """The numbers on the mutant's line, in every place of the simplest seeds that run it."""
    on_it = [each for each in seeds if (mutant.path, mutant.line) in each[1].reached]
    numbers = list(filter(is_a_number, own))
    return take(MOST_BOUNDARY_VALUES, _with_constants(numbers[:6], _simplest(on_it)[:2]))


def _with_nearby_constants(seeds: Evaluated, constants: Sequence[Any]) -> Iterator[Candidate]:
    return take(MOST_SYSTEMATIC, _with_constants(constants[:24], _simplest(seeds)[:8]))


def _simplest(seeds: Evaluated) -> list[Candidate]:
    with_holes = (candidate for candidate, _ in seeds if candidate.inputs)
    return sorted(with_holes, key=lambda each: (each.template.is_inner, len(each.text)))


def _with_constants(constants: Sequence[Any], seeds: Sequence[Candidate]) -> Iterator[Candidate]:
    """Each seed with each constant: first as a whole input or a length, and then as a part."""
    pairs = product(seeds, constants)
    ways = (
        map(partial(_with_inputs, seed), with_constant(seed.inputs, constant))
        for seed, constant in pairs
    )
    return (each for each in interleave(ways) if not each.is_odd)


def _with_inputs(candidate: Candidate, inputs: Sequence[Any]) -> Candidate:
    """The candidate with other inputs, marked as odd if they bring a new type."""
    is_odd = candidate.is_odd or not _types(inputs) <= _types(candidate.inputs)
    return Candidate(candidate.template, inputs, is_odd)


def _types(inputs: Sequence[Any]) -> set[tuple[int, type, type]]:
    return {
        (at, type(one), type(piece))
        for at, one in enumerate(inputs)
        for piece in pieces(one, is_whole=lambda each: type(each) is str or is_atom(each))
    }


def _claims(candidate: Candidate, result: Result) -> Iterator[Claim]:
    """A crash is a claim only for an input like the tests', and it is the last choice."""
    if result.kind in (ResultKind.VALUE, ResultKind.REJECTED):
        yield claim_of(candidate, result)
    if result.kind == ResultKind.REJECTED:
        yield claim_of(candidate, result, with_message=True)
    if result.kind == ResultKind.CRASH and not candidate.is_odd and result.text in PLAIN_CRASHES:
        yield claim_of(candidate, result)._replace(is_a_crash=True)


# Seeds for the functions that no test calls


MOST_FOR_A_PARAMETER, MOST_FOR_A_FUNCTION = 8, 16
CALLBACK = "said.append"  # The argument for a parameter that is a Callable.


class Sample(NamedTuple):
    """An argument that may be borrowed."""

    clue: str  # The name or the annotation of a parameter that it fits.
    text: str
    imports: str = ""


def _guessed_calls(
    seen: Sequence[Capture], tree: Tree, project: Project, paths: Iterable[str]
) -> Iterator[Capture]:
    """Calls of the functions that no test calls, with arguments borrowed from other calls."""
    functions = {
        each.name: each for source in project.code(tree).values() for each in _functions(source)
    }
    calls = [each for each in seen if _callee(each) in functions and not each.seen.setup]
    samples = (sample for each in calls for sample in _samples(each, functions[_callee(each)]))
    by_clue = groupby(lambda sample: sample.clue, unique(samples))
    called = set(map(_callee, calls))
    for origin, path in product([each.origin for each in seen[:1]], paths):
        for function in (each for each in _functions(tree[path]) if each.name not in called):
            importing = f"from {_module(path, project)} import {function.name}"
            for chosen in _arguments(function, by_clue):
                imports = "\n".join([importing, *(each.imports for each in chosen)])
                call = _call(function.name, [each.text for each in chosen])
                yield Capture(origin._replace(preamble=imports, is_inner=True), call)


def _functions(source: str) -> list[ast.FunctionDef]:
    return [each for each in statements(source) if isinstance(each, ast.FunctionDef)]


def _callee(captured: Capture) -> str:
    match captured.seen.expression:
        case ast.Call(ast.Name(name)) if captured.is_a_call:
            return name
    return ""


def _samples(captured: Capture, function: ast.FunctionDef) -> Iterator[Sample]:
    """A call's arguments, and the call itself as a way to make what it returns."""
    call, imports = captured.seen.expression, captured.origin.preamble
    for parameter, argument in zip(function.args.args, getattr(call, "args", ()), strict=False):
        yield from (Sample(clue, ast.unparse(argument), imports) for clue in _clues(parameter))
    kinds = ast.unparse(function.returns).split(" | ") if function.returns else []
    yield from (Sample(clue, ast.unparse(call), imports) for clue in (function.name, *kinds))


def _clues(parameter: ast.arg) -> list[str]:
    """What to look for among the samples, with the best match first."""
    kind = ast.unparse(parameter.annotation) if parameter.annotation else ""
    return [f"{parameter.arg}: {kind}", parameter.arg, *filter(None, [kind])]


def _arguments(
    function: ast.FunctionDef, samples: Mapping[str, list[Sample]]
) -> Iterator[Sequence[Sample]]:
    def choices(parameter: ast.arg) -> list[Sample]:
        known = next(filter(None, map(samples.get, _clues(parameter))), [])
        spread = known[:: len(known) // MOST_FOR_A_PARAMETER + 1]
        is_called = _clues(parameter)[-1].startswith("Callable") and not known
        return [Sample("", CALLBACK)] if is_called else spread or _plain(_clues(parameter)[-1])

    required = function.args.args[: len(function.args.args) - len(function.args.defaults)]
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
    return [Sample("", f"[{item}]" if is_many else item) for item in items]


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
