"""A mutant against its original. Any difference will do, so the search is aimed at its lines."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, product
from operator import attrgetter
from random import Random
from typing import Any, NamedTuple

from toolz import groupby, interleave, take, unique

from kata.dojo.core.finding import Finding
from kata.dojo.core.options import Options, Runs
from kata.dojo.core.tree import Tree
from kata.dojo.examples.asking import Asker, Span
from kata.dojo.examples.guesses import guesses
from kata.dojo.examples.kin import Kin, kins_of
from kata.dojo.examples.parts import is_a_number, is_atom, pieces
from kata.dojo.examples.questions import Answer, Claim, Got, Question, Slot
from kata.dojo.examples.search import Dispute, Heard, Rules, search
from kata.dojo.examples.seeds import constants_by_name, seeds, sightings
from kata.dojo.examples.spice import EDGES, spice, spiked
from kata.dojo.examples.stock import nodes
from kata.dojo.examples.varying import varied
from kata.dojo.examples.writing import claim_of
from kata.dojo.mutation.mutant import Mutant

ROUNDS = (0, 200, 350, 500)  # The first asks just what the tests ask, and looks harder.
MOST_SEEDS = 120
MOST_BORDERLINE, MOST_OPENERS, MOST_COMPARED = 80, 250, 12
COMPARISONS = ("len({{{0}, {0}}})", "{0} == {0}", "{0} < {0}")
PLAIN_CRASHES = ("ValueError", "KeyError", "IndexError", "ZeroDivisionError", "StopIteration")


class Ground(NamedTuple):
    """What the search learns of a project once, for all of its mutants."""

    tree: Tree
    options: Options
    by_name: Sequence[Slot]
    seeds: Heard
    kins: Mapping[Slot, Kin]
    failure: str  # Why the seeds may be incomplete.


def ground_of(run: Runs, tree: Tree, options: Options, mutants: Sequence[Mutant]) -> Ground:
    project = options.project
    asker = Asker(run, options, constants_by_name(project.tests(tree)))
    seen = sightings(asker, tree, [path for path in project.code(tree) if path.endswith(".py")])
    paths = list(unique(mutant.path for mutant in mutants))
    questions = seeds([*seen, *guesses(seen, tree, project, paths)], asker, tree)
    spans = list(unique(_surroundings(mutant, tree) for mutant in mutants))
    asker.require_a_result(answers := asker.answers(tree, questions, spans))
    heard = list(zip(questions, answers, strict=True))
    effectful = {question.form for question, answer in heard if answer.kind == Got.EFFECT}
    kins = kins_of(questions, project.code(tree).values())
    sound = [(question, answer) for question, answer in heard if question.form not in effectful]
    return Ground(tree, options, asker.by_name, sound, kins, asker.failure)


def killer(run: Runs, ground: Ground, mutant: Mutant) -> Finding:
    """A test that passes on the code as it is, and fails on this mutant."""
    return _search(run, ground, mutant, [ground.tree], mutant.applied(ground.tree))


def mends(run: Runs, ground: Ground, mutant: Mutant, right: Sequence[Tree]) -> Finding:
    """A test that the code fails, and that the mutant and these right versions pass."""
    mutated = mutant.applied(ground.tree)
    return _search(run, ground, mutant, [mutated, *right], ground.tree)


def _search(
    run: Runs, ground: Ground, mutant: Mutant, right: Sequence[Tree], wrong: Tree
) -> Finding:
    span, source = _surroundings(mutant, ground.tree), ground.tree[mutant.path]
    own = spice(source, range(mutant.line, mutant.end[0] + 1)) + spice(f"[{mutant.new}]", range(9))
    around = spice(source, range(span.first, span.last + 1))
    pinches = [*own * 2, *around, *EDGES]
    rules = _rules(mutant, ground.kins, pinches)
    asker = Asker(run, ground.options, ground.by_name, ground.failure)
    pairs = list(_comparisons(ground.seeds, mutant))
    compared = zip(pairs, asker.answers(ground.tree, pairs), strict=True)
    nearest = [*compared, *_nearest(ground.seeds, mutant, span)]
    openers = [*_borderline(nearest, mutant, own), *_openers(nearest, [*own, *around])]
    dispute = Dispute(asker, right, wrong, rules, [span], openers)
    return search(dispute, nearest, ROUNDS)


def _comparisons(seeds: Heard, mutant: Mutant) -> Iterator[Question]:
    """A mutant in the head or the fields of a class shows in how its objects compare."""
    made = [(q, a) for q, a in seeds if a.text.lstrip("'\"").startswith(f"{mutant.function}(")]
    outer = [each for each in made if not each[0].form.is_inner] or made
    calls = (question for question, _ in _in_turn(outer) if "\n" not in question.form.template)
    for (form, inputs, _), look in product(take(MOST_COMPARED, calls), COMPARISONS):
        pair = form._replace(template=look.format(form.template), slots=form.slots * 2)
        yield Question(pair, [*inputs, *inputs])


def _surroundings(mutant: Mutant, tree: Tree) -> Span:
    """Its outermost function. A constant may matter anywhere in its file."""
    for node in nodes(tree[mutant.path]):
        if isinstance(node, ast.FunctionDef) and node.lineno <= mutant.line <= (
            node.end_lineno or 0
        ):
            return Span(mutant.path, node.lineno, node.end_lineno or 0)
    return Span(mutant.path, 1, tree[mutant.path].count("\n") + 1)


def _nearest(seeds: Heard, mutant: Mutant, span: Span) -> Heard:
    """Those that run the mutant's line, and then those that come near it."""
    seen = [(q, a._replace(reached=tuple(filter(span.holds, a.reached)))) for q, a in seeds]
    near = [each for each in seen if each[1].reached] or seen
    on_it = [each for each in near if (mutant.path, mutant.line) in each[1].reached]
    return list(take(MOST_SEEDS, unique(chain(_in_turn(on_it), _in_turn(near)), key=id)))


def _in_turn(heard: Heard) -> Iterator[tuple[Question, Answer]]:
    """One of each form, then a second of each, and so on."""
    return interleave(groupby(lambda each: each[0].form, heard).values())


def _rules(mutant: Mutant, kins: Mapping[Slot, Kin], pinches: Sequence[Any]) -> Rules:
    def vary(question: Question, dice: Random) -> Question:
        inputs, chance = question.inputs, dice.random()
        if chance < 0.65:
            inputs = varied(inputs, [kins[slot] for slot in question.form.slots], dice)
        if chance > 0.5:
            ways = dice.choices(list(spiked(inputs, dice.choice(pinches))), k=3)
            return min((_asked(question, each) for each in ways), key=attrgetter("is_odd"))
        return _asked(question, inputs)

    words = "".join(each if each.isalnum() else " " for each in mutant.function.lower()).split()
    name = "_".join([*words, "line", str(mutant.line), *filter(None, [mutant.id[:4]])])
    return Rules(name, vary, lambda _: True, _claims)


def _borderline(seeds: Heard, mutant: Mutant, own: Sequence[Any]) -> Iterator[Question]:
    """The numbers on the mutant's line, in every place of the simplest seeds that run it."""
    on_it = [each for each in seeds if (mutant.path, mutant.line) in each[1].reached]
    numbers = list(filter(is_a_number, own))
    return take(MOST_BORDERLINE, _spiked_with(numbers[:6], _simplest(on_it)[:2]))


def _openers(seeds: Heard, pinches: Sequence[Any]) -> Iterator[Question]:
    return take(MOST_OPENERS, _spiked_with(pinches[:24], _simplest(seeds)[:8]))


def _simplest(seeds: Heard) -> list[Question]:
    open_ones = (question for question, _ in seeds if question.inputs)
    return sorted(open_ones, key=lambda each: (each.form.is_inner, len(each.text)))


def _spiked_with(pinches: Sequence[Any], seeds: Sequence[Question]) -> Iterator[Question]:
    """First as whole inputs and lengths, and then within."""
    pairs = product(seeds, pinches)
    ways = (map(partial(_asked, seed), spiked(seed.inputs, pinch)) for seed, pinch in pairs)
    return (each for each in interleave(ways) if not each.is_odd)


def _asked(question: Question, inputs: Sequence[Any]) -> Question:
    is_odd = question.is_odd or not _types(inputs) <= _types(question.inputs)
    return Question(question.form, inputs, is_odd)


def _types(inputs: Sequence[Any]) -> set[tuple[int, type, type]]:
    return {
        (at, type(one), type(piece))
        for at, one in enumerate(inputs)
        for piece in pieces(one, is_whole=lambda each: type(each) is str or is_atom(each))
    }


def _claims(question: Question, answer: Answer) -> Iterator[Claim]:
    """A crash is worth pinning only on an input like the tests', and for want of anything else."""
    if answer.kind in (Got.VALUE, Got.REFUSAL):
        yield claim_of(question, answer)
    if answer.kind == Got.REFUSAL:
        yield claim_of(question, answer, to_the_letter=True)
    if answer.kind == Got.CRASH and not question.is_odd and answer.text in PLAIN_CRASHES:
        yield claim_of(question, answer)._replace(is_a_crash=True)
