"""A mutant against its original. Any difference counts, and the search aims at the changed line."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import partial
from itertools import chain, product
from operator import attrgetter
from random import Random
from typing import Any, NamedTuple

from toolz import groupby, interleave, take, unique

from kata.dojo.core.finding import Finding
from kata.dojo.core.parsing import Def, lines_of, nodes, statements
from kata.dojo.core.runner import Options, Runs
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Place
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.search.candidates import (
    Candidate,
    Claim,
    Evaluated,
    Evaluation,
    Evaluator,
    ResultKind,
    Slot,
    Span,
    templates_with,
    without,
)
from kata.dojo.search.corpus import Corpus, corpora_of, is_a_number, is_atom, pieces, with_item
from kata.dojo.search.engine import Problem, Strategy, search, with_fewer_statements
from kata.dojo.search.generate import EDGE_VALUES, boundary_values, bounds_at, varied, with_constant
from kata.dojo.search.guesses import guessed_calls, with_borrowed_options, with_options
from kata.dojo.search.hosted_seeds import hosted_lines, hosted_seeds
from kata.dojo.search.seeds import (
    captures,
    constants_by_name,
    listened,
    literal,
    seeds,
)
from kata.dojo.search.writing import behaviour_of, claim_of, thorough_claim_of

ROUNDS = (0, 200, 350, 500)  # The first tries the tests' own inputs, with stricter checks.
MOST_SEEDS = 120
MOST_BOUNDARY_VALUES, MOST_SYSTEMATIC, MOST_COMPARED, MOST_BORROWING = 80, 250, 12, 40
COMPARISONS = ("len({{{0}, {0}}})", "{0} == {0}", "{0} < {0}", "hash({0}) == hash({0})")
OF_EACH_TYPE = (0, "a", None)
HASHING = re.compile(r"\b(hash|__hash__|id)\(")  # Its number depends on the machine.
PLAIN_CRASHES = ("ValueError", "KeyError", "IndexError", "ZeroDivisionError", "StopIteration")


class ProjectSeeds(NamedTuple):
    """A project's seeds. They are collected once, for all of its mutants."""

    tree: Tree
    options: Options
    by_name: Sequence[Slot]
    seeds: Evaluated
    corpora: Mapping[Slot, Corpus]
    failure: str  # Why the seeds may be incomplete.
    with_effects: Evaluated  # These seeds are not varied.
    unsteady: Set[str]  # The expressions of the details that differ from run to run.


def collect_seeds(
    run: Runs, tree: Tree, options: Options, mutants: Sequence[Mutant]
) -> ProjectSeeds:
    project = options.project
    evaluator = Evaluator(run, options, constants_by_name(project.tests(tree)), wants_details=True)
    code = [path for path in project.code(tree) if path.endswith(".py")]
    notes = listened(evaluator, tree, code, hosted_lines)
    seen = [*captures(notes, tree), *hosted_seeds(notes, tree)]
    paths = list(unique(mutant.path for mutant in mutants))
    candidates = seeds([*seen, *guessed_calls(seen, tree, project, paths)], evaluator, tree)
    functions = unique(filter(None, (_function_around(mutant, tree) for mutant in mutants)))
    candidates = [*candidates, *with_options(candidates, functions)]
    spans = list(unique(_surroundings(mutant, tree) for mutant in mutants))
    evaluated = evaluator.evaluate(tree, candidates, spans)
    evaluator.require_a_result(evaluated)
    corpora = corpora_of(candidates, project.code(tree).values())
    harmless = without(templates_with(ResultKind.EFFECT, evaluated), evaluated)
    return ProjectSeeds(
        tree,
        options,
        evaluator.by_name,
        harmless,
        corpora,
        evaluator.failure,
        with_effects=[each for each in evaluated if each[1].kind == ResultKind.EFFECT],
        unsteady=_unsteady_details(evaluator, tree, harmless),
    )


def _unsteady_details(evaluator: Evaluator, tree: Tree, evaluated: Evaluated) -> set[str]:
    """Such as a timestamp. It would make every claim about its object false."""
    detailed = (each for each in evaluated if each[1].details and each[1].reached)
    first = list(unique(detailed, key=lambda each: each[0].template))
    second = evaluator.evaluate(tree, [candidate for candidate, _ in first])
    pairs = zip(first, second, strict=True)
    return {
        detail.expression
        for (_, one), (_, other) in pairs
        for detail in {*one.details} - {*other.details}
        if other.details and "." in detail.expression
    }


def killing_test(run: Runs, collected: ProjectSeeds, mutant: Mutant) -> Finding:
    """A test that passes on the code as it is, and fails on this mutant."""
    mutated = mutant.applied(collected.tree)
    found = _search(run, collected, mutant, [collected.tree], mutated, is_for_keeping=True)
    if found.example or found.obstacle:
        return found
    return found._replace(obstacle=_obstacle(collected, mutant, found.tried))


def _obstacle(collected: ProjectSeeds, mutant: Mutant, tried: int) -> str:
    """Why the search could not get at the mutant. Empty if it could."""
    function, span = _function_around(mutant, collected.tree), _surroundings(mutant, collected.tree)

    def is_run_by(evaluated: Evaluated) -> bool:
        places = (place for _, result in evaluated for place in result.reached)
        return not function or any(map(span.contains, places))

    if tried and is_run_by([each for each in collected.seeds if any(_claims(set(), *each))]):
        return ""
    if collected.with_effects and is_run_by(collected.with_effects):
        return "its calls use a file, a program or the network, so their inputs are not varied"
    return "no test makes a call of it that can be repeated with other inputs"


def mistake_mended_by(
    run: Runs, collected: ProjectSeeds, mutant: Mutant, oracles: Sequence[Tree]
) -> Finding:
    """A test that the code fails, and that the mutant and these right versions pass."""
    mutated = mutant.applied(collected.tree)
    return _search(
        run, collected, mutant, [mutated, *oracles], collected.tree, is_for_keeping=False
    )


def _search(
    run: Runs,
    collected: ProjectSeeds,
    mutant: Mutant,
    oracles: Sequence[Tree],
    suspect: Tree,
    is_for_keeping: bool,
) -> Finding:
    span, source = _surroundings(mutant, collected.tree), collected.tree[mutant.path]
    bounds = bounds_at(source, *mutant.place_in(collected.tree))
    own = [*bounds, *boundary_values(source, range(mutant.line, mutant.end[0] + 1))]
    own += boundary_values(f"[{mutant.new}]", range(9))
    around = boundary_values(source, range(span.first, span.last + 1))
    constants = [*own * 2, *around, *EDGE_VALUES]
    strategy = _strategy(collected, constants)._replace(is_for_keeping=is_for_keeping)
    evaluator = Evaluator(
        run, collected.options, collected.by_name, collected.failure, wants_details=True
    )
    pairs = list(_comparisons(collected.seeds, mutant))
    compared = evaluator.evaluate(collected.tree, pairs)
    nearest = [*compared, *_nearest(collected, mutant, span)]
    first_candidates = chain(
        _on_the_boundary(nearest, mutant, own),
        _with_options_that_lead_there(collected.seeds, mutant, span),
        _with_nearby_constants(nearest, [*own, *around]),
        _with_less_or_other(nearest, mutant),
    )
    problem = Problem(evaluator, oracles, suspect, strategy, [span], first_candidates)
    return search(problem, nearest, ROUNDS)


def _comparisons(seeds: Evaluated, mutant: Mutant) -> Iterator[Candidate]:
    """A mutant in a class's header, fields or hash shows in how its objects compare."""
    constructor = f"{mutant.function.removesuffix('.__hash__')}("
    made = [each for each in seeds if each[1].text.lstrip("'\"").startswith(constructor)]
    outer = [each for each in made if not each[0].template.is_inner] or made
    calls = (candidate for candidate, _ in _in_turn(outer) if "\n" not in candidate.template.code)
    for (template, inputs, _), comparison in product(take(MOST_COMPARED, calls), COMPARISONS):
        pair = template._replace(code=comparison.format(template.code), slots=template.slots * 2)
        yield Candidate(pair, [*inputs, *inputs])


def _surroundings(mutant: Mutant, tree: Tree) -> Span:
    """The mutant's outermost function, or else its whole file."""
    if function := _function_around(mutant, tree):
        return _span_of(function, mutant.path)
    return Span(mutant.path, 1, tree[mutant.path].count("\n") + 1)


def _function_around(mutant: Mutant, tree: Tree) -> Def | None:
    functions = (node for node in nodes(tree[mutant.path]) if isinstance(node, Def))
    place = Place(mutant.path, mutant.line)
    return next((each for each in functions if _span_of(each, mutant.path).contains(place)), None)


def _class_around(mutant: Mutant, tree: Tree) -> Span | None:
    classes = (each for each in statements(tree[mutant.path]) if isinstance(each, ast.ClassDef))
    spans = (_span_of(each, mutant.path) for each in classes)
    return next((each for each in spans if each.contains(Place(mutant.path, mutant.line))), None)


def _span_of(definition: Def | ast.ClassDef, path: str) -> Span:
    lines = lines_of(definition)
    return Span(path, lines[0], lines[-1])


def _nearest(collected: ProjectSeeds, mutant: Mutant, span: Span) -> Evaluated:
    """The seeds that run its surroundings: first those that run its line, and then its class."""
    seen = [
        (seed, result._replace(reached=tuple(filter(span.contains, result.reached))))
        for seed, result in collected.seeds
    ]
    near = [each for each in seen if each[1].reached] or seen
    on_it = [each for each in near if (mutant.path, mutant.line) in each[1].reached]
    owner = _class_around(mutant, collected.tree) or span
    in_its_class = [each for each in near if any(map(owner.contains, each[1].reached))]
    in_order = chain(_in_turn(on_it), _in_turn(in_its_class), _in_turn(near))
    return list(take(MOST_SEEDS, unique(in_order, key=id)))


def _in_turn(evaluated: Evaluated) -> Iterator[tuple[Candidate, Evaluation]]:
    """One of each template, then a second of each, and so on."""
    return interleave(groupby(lambda each: each[0].template, evaluated).values())


def _strategy(collected: ProjectSeeds, constants: Sequence[Any]) -> Strategy:
    corpora = collected.corpora

    def vary(candidate: Candidate, rng: Random) -> Candidate:
        inputs, chance = candidate.inputs, rng.random()
        if chance < 0.65:
            inputs = varied(inputs, [corpora[slot] for slot in candidate.template.slots], rng)
        if chance > 0.5:
            ways = rng.choices(list(with_constant(inputs, rng.choice(constants))), k=3)
            return min((_with_inputs(candidate, each) for each in ways), key=attrgetter("is_odd"))
        return _with_inputs(candidate, inputs)

    def claims(candidate: Candidate, result: Evaluation) -> Iterator[Claim]:
        places = zip(candidate.template.slots, candidate.inputs, strict=True)
        novelty = sum(repr(value) not in corpora[slot].short_values for slot, value in places)
        made = _claims(collected.unsteady, candidate, result)
        return (claim._replace(novelty=novelty) for claim in made)

    return Strategy(behaviour_of, vary, lambda _: True, claims)


def _on_the_boundary(seeds: Evaluated, mutant: Mutant, own: Sequence[Any]) -> Iterator[Candidate]:
    """The numbers on the mutant's line, in every place of the simplest seeds that run it.

    A bound may also be a variable. So each seed's own numbers, and its objects', are tried too.
    """
    on_it = [each for each in seeds if (mutant.path, mutant.line) in each[1].reached]
    numbers, simplest = (
        list(unique(each for each in own if type(each) in (int, float))),
        _simplest(on_it)[:4],
    )
    results = {candidate.key: result for candidate, result in on_it}
    yield from take(MOST_BOUNDARY_VALUES, _with_constants(numbers[:6], simplest))
    for seed in simplest:
        held = [*seed.inputs, *(literal(each.text) for each in results[seed.key].details)]
        near = unique(each + step for each in filter(is_a_number, held) for step in (0, -1, 1))
        yield from take(MOST_BOUNDARY_VALUES // 4, _with_constants(list(near), [seed]))


def _with_options_that_lead_there(
    seeds: Evaluated, mutant: Mutant, span: Span
) -> Iterator[Candidate]:
    """The seeds that run the mutant's function and miss its line, with options of those that do."""
    near = [each for each in seeds if any(map(span.contains, each[1].reached))]
    lenders = [each for each in near if (mutant.path, mutant.line) in each[1].reached]
    others = [each for each in near if (mutant.path, mutant.line) not in each[1].reached]
    return take(MOST_BORROWING, with_borrowed_options(lenders, others))


def _with_nearby_constants(seeds: Evaluated, constants: Sequence[Any]) -> Iterator[Candidate]:
    return take(MOST_SYSTEMATIC, _with_constants(constants[:24], _simplest(seeds)[:8]))


def _with_less_or_other(seeds: Evaluated, mutant: Mutant) -> Iterator[Candidate]:
    """The simplest seeds that run the line: without some steps, or with an input of a new type."""
    on_it = [each for each in seeds if (mutant.path, mutant.line) in each[1].reached]
    for seed in _simplest(on_it)[:6]:
        yield from take(6, with_fewer_statements(seed))
        for at, value in take(12, product(range(len(seed.inputs)), OF_EACH_TYPE)):
            yield _with_inputs(seed, with_item(seed.inputs, at, value))
    shortest = sorted(on_it, key=lambda each: len(each[0].text))
    for seed, _ in take(12, _in_turn(shortest)):
        yield from _with_a_plain_argument(seed)


def _with_a_plain_argument(seed: Candidate) -> Iterator[Candidate]:
    """An argument that is an object has no hole of its own, only holes inside it."""
    *setup, last = ast.parse(seed.text).body
    match last:
        case ast.Expr(ast.Call(callee, arguments, keywords)):
            for at, value in product(range(len(arguments)), OF_EACH_TYPE):
                call = ast.Call(callee, with_item(arguments, at, ast.Constant(value)), keywords)
                code = "\n".join(map(ast.unparse, [*setup, call]))
                yield Candidate(seed.template._replace(code=code, slots=()), is_odd=True)


def _simplest(seeds: Evaluated) -> list[Candidate]:
    """The shortest of each template come first."""
    with_holes = (each for each in seeds if each[0].inputs)
    in_order = sorted(with_holes, key=lambda each: (each[0].template.is_inner, len(each[0].text)))
    return [candidate for candidate, _ in _in_turn(in_order)]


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


def _claims(unsteady: Set[str], candidate: Candidate, result: Evaluation) -> Iterator[Claim]:
    """A crash is a claim only for an input like the tests', and it is the last choice."""
    if result.text.lstrip("-").isdecimal() and HASHING.search(candidate.template.code):
        return
    if result.imports:
        preamble = f"{candidate.template.preamble}\n{result.imports}"
        candidate = candidate._replace(template=candidate.template._replace(preamble=preamble))
    if result.kind in (ResultKind.VALUE, ResultKind.REJECTED):
        yield claim_of(candidate, result)
        if details := tuple(each for each in result.details if each.expression not in unsteady):
            yield thorough_claim_of(candidate, result._replace(details=details))
    if result.kind == ResultKind.CRASH and not candidate.is_odd and result.text in PLAIN_CRASHES:
        yield claim_of(candidate, result)._replace(is_a_crash=True)
