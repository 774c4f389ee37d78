"""The search loop: generate candidates, compare the versions, shrink a difference, confirm it."""

import ast
import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, combinations, islice
from math import sqrt
from random import Random
from typing import NamedTuple

from toolz import concat, groupby, unique

from kata.dojo.core.finding import Example, Finding, what_went_wrong
from kata.dojo.core.runner import Confirming, Maps, Options, Runs
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run, Verdict
from kata.dojo.search.candidates import (
    Candidate,
    Claim,
    Evaluated,
    Evaluation,
    Evaluator,
    Groups,
    ResultKind,
    Span,
    Template,
)
from kata.dojo.search.generate import shrunk
from kata.dojo.search.writing import file_text, id_of, preamble_size, unused_path

BATCH = 1100  # Candidates in one run.
HOST_COST = 5  # A candidate in a host counts as so many, since its fixtures are set up each time.
MOST_SHRINKS, SHRINKS_AT_ONCE = 10, 150
MOST_CONFIRMATIONS = 3  # In one round. A claim may be false only after other candidates have run.
ANY_EXCEPTION = ResultKind.CRASH, ResultKind.REJECTED
HERE = Confirming()
UNSTEADY = "each test that was found depends on the clock, on chance, or on where and how it is run"


class Strategy(NamedTuple):
    """What differs between the search in a learner's code and in a mutant."""

    name: Callable[[Claim], str]  # Of the test, without `test_`.
    vary: Callable[[Candidate, Random], Candidate]
    admits: Callable[[Candidate], bool]
    claims: Callable[[Candidate, Evaluation], Iterable[Claim]]  # Made of an oracle's result.
    refutations: Sequence[ResultKind] = ANY_EXCEPTION  # How a false claim ends.
    follow_ups: Callable[[dict[Template, Groups]], Iterable[Candidate]] = lambda _: ()
    is_for_keeping: bool = False  # The test must be short, and hold at any time and on any machine.


class Problem(NamedTuple):
    """Find a test that the suspect fails and every oracle passes."""

    evaluator: Evaluator
    oracles: Sequence[Tree]  # The first gives the results, and the others must agree.
    suspect: Tree
    strategy: Strategy
    traced: Sequence[Span] = ()
    first_candidates: Iterable[Candidate] = ()  # They are tried before the random ones.


class Comparison(NamedTuple):
    """What came of one batch of candidates."""

    evaluated: Evaluated
    tried: int
    separating: Sequence[Claim]  # False of the suspect, and true of every oracle.


def search(problem: Problem, seeds: Evaluated, rounds: Sequence[int], each: Maps = map) -> Finding:
    """Each round tries so many new candidates. A round of 0 tries the seeds themselves."""
    rng, evaluated, tried = Random(0), list(seeds), 0
    seen = {candidate.key for candidate, _ in seeds}
    first_candidates, unsteady = iter(problem.first_candidates), set[Template]()
    for size in rounds:
        if size:
            variations = islice(_variations(seeds, evaluated, problem.strategy, rng), 4 * size)
            batches = _in_batches(_worth(size, _fresh(chain(first_candidates, variations), seen)))
            comparisons = list(each(partial(_try, problem), batches))
            evaluated += concat(comparison.evaluated for comparison in comparisons)
        else:
            comparisons = [_compare(problem, seeds)]
        tried += sum(comparison.tried for comparison in comparisons)
        separating = concat(comparison.separating for comparison in comparisons)
        for claim in _worth_confirming(
            each for each in separating if _origin(each) not in unsteady
        ):
            if not (example := _confirmed(problem, _shortest(problem, _smallest(problem, claim)))):
                continue
            if not problem.strategy.is_for_keeping or _holds_elsewhere(problem, example):
                return Finding(example, tried)
            unsteady.add(_origin(claim))
    return Finding(None, tried, problem.evaluator.failure, UNSTEADY if unsteady else "")


def _origin(claim: Claim) -> Template:
    return claim.candidate.template


def _variations(
    seeds: Evaluated, evaluated: Evaluated, strategy: Strategy, rng: Random
) -> Iterator[Candidate]:
    """Endless variations of the candidates that have been useful so far."""

    def useful(some: Evaluated) -> dict[Template, Groups]:
        return _grouped(
            (candidate, result)
            for candidate, result in some
            if result.reached or any(strategy.claims(candidate, result))
        )

    known = useful(evaluated)
    yield from filter(strategy.admits, strategy.follow_ups(known))
    for parent in _parents(useful(seeds), known, rng):
        child = strategy.vary(parent, rng)
        yield child if strategy.admits(child) else parent


def _fresh(candidates: Iterable[Candidate], seen: set[tuple[Template, str]]) -> Iterator[Candidate]:
    for candidate in candidates:
        if (key := candidate.key) not in seen:
            seen.add(key)
            yield candidate


def _worth(size: int, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    """As many as cost about the same to run as `size` plain ones."""
    for candidate in candidates:
        yield candidate
        if (size := size - (HOST_COST if candidate.template.host else 1)) <= 0:
            return


def _in_batches(candidates: Iterator[Candidate]) -> Iterator[Sequence[Candidate]]:
    """Lazily, so that one batch runs while the next is generated."""
    while batch := list(islice(candidates, BATCH)):
        yield batch


def _try(problem: Problem, candidates: Sequence[Candidate]) -> Comparison:
    """Ask the first oracle for the results, and compare the suspect with them."""
    evaluated = problem.evaluator.evaluate(problem.oracles[0], candidates, problem.traced)
    return _compare(problem, evaluated)


def _compare(problem: Problem, evaluated: Evaluated) -> Comparison:
    """Keep the claims that are false of the suspect and true of every oracle."""
    claims = [claim for each in evaluated for claim in problem.strategy.claims(*each)]
    return _separating(problem, claims)._replace(evaluated=evaluated)


def _separating(problem: Problem, claims: Sequence[Claim]) -> Comparison:
    evaluator, strategy = problem.evaluator, problem.strategy
    checked = evaluator.check_the_suspect(problem.suspect, claims)
    tried = {id(claim.candidate) for claim, result in checked if result.kind != ResultKind.NONE}
    claims = [claim for claim, result in checked if result.kind in strategy.refutations]
    for oracle in problem.oracles:
        checked = evaluator.check(oracle, claims)
        claims = [claim for claim, result in checked if result.kind == ResultKind.VALUE]
    return Comparison((), len(tried), claims)


def _size(claim: Claim) -> tuple[bool, bool, bool, int, int, str]:
    """The best test is like the user's own, and then short."""
    template, _, is_odd = claim.candidate
    length = len(claim.body.encode()) + preamble_size(template)
    return claim.is_a_crash, is_odd, template.is_inner, claim.novelty, length, claim.body


def _worth_confirming(claims: Iterable[Claim]) -> list[Claim]:
    """The best of a few templates. Some have a host, which may be what holds a clock still."""
    best = unique(sorted(claims, key=_size), key=_origin)
    kinds = groupby(lambda claim: bool(_origin(claim).host), best).values()
    return sorted(concat(each[:MOST_CONFIRMATIONS] for each in kinds), key=_size)


def _smallest(problem: Problem, claim: Claim) -> Claim:
    """Shrink a counter-example. Random neighbours are tried too, if they are shorter."""
    if not claim.candidate.inputs:
        return claim
    strategy, rng = problem.strategy, Random(0)
    for _ in range(MOST_SHRINKS):
        candidate = claim.candidate
        less = (candidate._replace(inputs=each) for each in shrunk(candidate.inputs))
        near = (strategy.vary(candidate, rng) for _ in range(SHRINKS_AT_ONCE))
        plainer = (each for each in near if len(each.text.encode()) < len(candidate.text.encode()))
        candidates = list(_worth(SHRINKS_AT_ONCE, filter(strategy.admits, chain(less, plainer))))
        best = min([claim, *_try(problem, candidates).separating], key=_size)
        if best is claim:
            break
        claim = best
    return claim


def _shortest(problem: Problem, claim: Claim) -> Claim:
    """Without the statements that it does not need, and with only one thing to check."""
    if problem.strategy.is_for_keeping:
        claim = _without_needless_statements(problem, claim)
    return min(_separating(problem, list(claim.parts())).separating, key=_size, default=claim)


def _without_needless_statements(problem: Problem, claim: Claim) -> Claim:
    for _ in range(MOST_SHRINKS):
        shorter = _try(problem, list(with_fewer_statements(claim.candidate))).separating
        if not shorter:
            break
        claim = min(shorter, key=lambda each: (len(each.candidate.text), _size(each)))
    return claim


def with_fewer_statements(candidate: Candidate) -> Iterator[Candidate]:
    """Each run of set-up statements is left out in turn."""
    *setup, last = map(ast.unparse, ast.parse(candidate.text).body)
    for start, stop in islice(combinations(range(len(setup) + 1), 2), SHRINKS_AT_ONCE):
        code = "\n".join([*setup[:start], *setup[stop:], last])
        yield Candidate(candidate.template._replace(code=code, slots=()), (), candidate.is_odd)


def _confirmed(problem: Problem, claim: Claim) -> Example | None:
    """The claim as a test file, if real runs of that file agree."""
    name, folder = f"test_{problem.strategy.name(claim)}", posixpath.dirname(_origin(claim).path)
    example = Example(unused_path(folder, name, problem.suspect), file_text(claim, name))

    def verdict(tree: Tree) -> Verdict:
        run = run_of_examples(problem.evaluator.run, tree, [example], problem.evaluator.options)
        if not run.is_complete:
            problem.evaluator.fail(what_went_wrong(run))
        return run.verdict

    is_caught = verdict(problem.suspect) is Verdict.RED
    holds = is_caught and all(verdict(oracle) is Verdict.GREEN for oracle in problem.oracles)
    return example if holds else None


def _holds_elsewhere(problem: Problem, example: Example) -> bool:
    """It must always pass on the oracle. With a date as an input, it may also cease to kill."""
    evaluator, kind = problem.evaluator, Confirming(is_elsewhere=True)
    run = partial(run_of_examples, evaluator.run, examples=[example], like=evaluator.options)
    outcome = run(problem.oracles[0], kind=kind)
    if not outcome.is_complete:  # A project may refuse to be imported with other settings.
        kind = kind._replace(imports_as_usual=True)
        outcome = run(problem.oracles[0], kind=kind)
    return outcome.green and not run(problem.suspect, kind=kind._replace(is_once=True)).green


def run_of_examples(
    run: Runs, tree: Tree, examples: Sequence[Example], like: Options, kind: Confirming = HERE
) -> Run:
    """A real run of these test files, and of no others."""
    tests = list(map(id_of, examples))
    options = Options(like.project, kind, tests, fail_fast=like.fail_fast, hash_seed=like.hash_seed)
    return run({**tree, **dict(examples)}, options)


# Which candidate to vary next


def _grouped(evaluated: Iterable[tuple[Candidate, Evaluation]]) -> dict[Template, Groups]:
    """Grouped by the lines that they ran, or else by result, so that a rare one gets picked."""
    groups: dict[Template, dict[object, list[Candidate]]] = defaultdict(lambda: defaultdict(list))
    for candidate, result in evaluated:
        groups[candidate.template][result.reached or result.text].append(candidate)
    return {
        template: list(by_behaviour.values())
        for template, by_behaviour in groups.items()
        if template.slots
    }


def _parents(
    seeds: dict[Template, Groups], evaluated: dict[Template, Groups], rng: Random
) -> Iterator[Candidate]:
    """Endless random candidates to vary.

    Tests are written where mistakes are likely, so a template with many seeds stays near them.
    """
    templates = list(seeds)
    sizes = {each: sum(map(len, seeds[each])) for each in templates}
    weights = list(accumulate(_weight(each, sizes[each], len(evaluated[each])) for each in seeds))
    while templates:
        [template] = rng.choices(templates, cum_weights=weights)
        is_from_a_seed = rng.random() < min(0.7, 0.2 * sizes[template])
        yield rng.choice(rng.choice((seeds if is_from_a_seed else evaluated)[template]))


def _weight(template: Template, seeds: int, groups: int) -> float:
    """Higher for a template with many seeds or many results, and lower for an inner call."""
    return sqrt(seeds + min(groups, 9)) / (3 if template.is_inner else 1)
