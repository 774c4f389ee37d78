"""A learner's code against the recording's. Only what the tests already check is compared."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from random import Random

from toolz import pipe, unique

from kata.dojo.core.finding import FOUND_BY_REVIEW, Finding
from kata.dojo.core.parsing import nodes
from kata.dojo.core.project import KATA, Project
from kata.dojo.core.runner import Maps, Options, Runs
from kata.dojo.core.tree import Tree
from kata.dojo.search.candidates import (
    Candidate,
    CheckKind,
    Claim,
    Evaluated,
    Evaluation,
    Evaluator,
    Groups,
    ResultKind,
    Slot,
    Template,
    templates_with,
    without,
)
from kata.dojo.search.corpus import Corpus, corpora_of
from kata.dojo.search.engine import Problem, Strategy, search
from kata.dojo.search.generate import orderings, shifted_samples, systematic_variants, varied
from kata.dojo.search.seeds import captures, constants_by_name, listened, seeds
from kata.dojo.search.writing import claim_of

ROUNDS = (2200, 4400)  # Candidates in each.
MOST_SYSTEMATIC, MOST_FOLLOW_UPS = 3600, 600  # The other candidates are random.


def counter_example(
    run: Runs,
    mine: Tree,
    recorded: Tree,
    finished: Sequence[Tree] = (),
    project: Project = KATA,
    each: Maps = map,
) -> Finding:
    """A test that my code fails and the recording passes, both at this step and when finished."""
    evaluator = Evaluator(run, Options(project), constants_by_name(project.tests(recorded)))
    code = project.code(recorded)
    oracles = [recorded, *(tree for tree in finished if project.code(tree) != code)]
    evaluated = _comparable_seeds(evaluator, mine, recorded)
    candidates = [candidate for candidate, _ in evaluated]
    corpora = corpora_of(candidates, [*code.values(), *project.code(mine).values()])
    strategy = _strategy(evaluated, corpora)._replace(refutations=_refutations(code))
    first = pipe(
        systematic_variants(candidates, corpora),
        partial(filter, strategy.admits),
        _distinct,
        _sample,
    )
    problem = Problem(evaluator, oracles, mine, strategy, first_candidates=first)
    return search(problem, evaluated, ROUNDS, each)


def _comparable_seeds(evaluator: Evaluator, mine: Tree, recorded: Tree) -> Evaluated:
    """Without the templates that have side effects, and those whose seeds my green code fails."""
    found = seeds(captures(listened(evaluator, recorded), recorded), evaluator, recorded)
    theirs = evaluator.evaluate(recorded, [*found, *orderings(found)])
    evaluator.require_a_result(theirs)
    observed = [(seed, result) for seed, result in theirs if _is_observed(seed.template, result)]
    checked = evaluator.check_the_suspect(mine, [claim_of(*each) for each in observed])
    failed = {claim.candidate.template for claim, got in checked if got.kind != ResultKind.VALUE}
    return without(failed | templates_with(ResultKind.EFFECT, theirs), observed)


def _sample(candidates: Iterable[Candidate]) -> list[Candidate]:
    population = list(candidates)
    return Random(0).sample(population, min(len(population), MOST_SYSTEMATIC))


def _distinct(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    return unique(candidates, key=lambda candidate: candidate.key)


def _refutations(code: Tree) -> list[ResultKind]:
    """A learner may reject an input that the recording accepts, unless it validates inputs too."""
    checks = any(isinstance(node, ast.Raise) for source in code.values() for node in nodes(source))
    return [ResultKind.CRASH, ResultKind.REJECTED] if checks else [ResultKind.CRASH]


def _is_observed(template: Template, result: Evaluation) -> bool:
    """Is the result of the kind that this template's test checks?"""
    if template.check is CheckKind.EXCEPTION:
        return result.is_raised
    return result.kind == ResultKind.VALUE and result.view == "{}"


def _result_class(template: Template, result: Evaluation) -> object:
    """A claim is made only of a kind of result that a test has seen.

    That is the same exception, the same answer to a relation, or a value that has text in it, or
    has none, as the test's had.
    """
    is_exact = result.is_raised or template.check is CheckKind.RELATION
    return template, result.text if is_exact else "'" in result.text


def _strategy(evaluated: Evaluated, corpora: Mapping[Slot, Corpus]) -> Strategy:
    classes = {_result_class(candidate.template, result) for candidate, result in evaluated}

    def claims(candidate: Candidate, result: Evaluation) -> Iterator[Claim]:
        if (
            _is_observed(candidate.template, result)
            and _result_class(candidate.template, result) in classes
        ):
            yield claim_of(candidate, result)

    def admits(candidate: Candidate) -> bool:
        return all(
            corpora[slot].admits(value)
            for slot, value in zip(candidate.template.slots, candidate.inputs, strict=True)
        )

    def vary(candidate: Candidate, rng: Random) -> Candidate:
        inputs = varied(candidate.inputs, [corpora[slot] for slot in candidate.template.slots], rng)
        return candidate._replace(inputs=inputs)

    def follow_ups(known: dict[Template, Groups]) -> Iterator[Candidate]:
        return islice(_distinct(shifted_samples(known, corpora)), MOST_FOLLOW_UPS)

    return Strategy(lambda _: FOUND_BY_REVIEW, vary, admits, claims, follow_ups=follow_ups)


# The inputs that a kata has an answer for


DOMAIN_GUARD = """

from . import _domain


def _guarded(function, is_allowed):
    def guarded(*arguments, **keywords):
        if not (verdict := is_allowed(*arguments, **keywords)):
            raise NotImplementedError("the kata leaves this open")
        answer = function(*arguments, **keywords)
        return _guarded(answer, verdict) if callable(verdict) else answer

    return guarded


for _name, _is_allowed in vars(_domain).items():
    if getattr(_is_allowed, "__module__", "") == _domain.__name__ and _name in globals():
        globals()[_name] = _guarded(globals()[_name], _is_allowed)
"""


def within_domain(tree: Tree, package: str, domain: str) -> Tree:
    """The tree, with a package whose functions raise on inputs outside the kata's domain.

    `domain` is the source of the kata's optional domain.py. It has a predicate for each function
    that it limits, with the same name and parameters. For a function that returns a function, the
    predicate may return a predicate.
    """
    init = f"{package}__init__.py"
    guard = {init: tree.get(init, "") + DOMAIN_GUARD, f"{package}_domain.py": domain}
    return {**tree, **guard} if domain else tree
