"""A mutant against its original. Any difference will do, so the search is aimed at its lines."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from toolz import groupby, interleave, take, unique

from kata.dojo.core.options import Options, Runs
from kata.dojo.core.project import Project
from kata.dojo.core.tree import Tree
from kata.dojo.examples.asking import Asker, Span
from kata.dojo.examples.kin import Kin, kins_of
from kata.dojo.examples.parts import pieces
from kata.dojo.examples.questions import Answer, Claim, Finding, Got, Question, Slot
from kata.dojo.examples.search import Dispute, Heard, Rules, search
from kata.dojo.examples.seeds import Sighting, call_sighting, constants_by_name, questions_of, seeds
from kata.dojo.examples.stock import constants, nodes
from kata.dojo.examples.varying import spiked, varied
from kata.dojo.examples.writing import claim_of
from kata.dojo.mutation.mutant import Mutant

ROUNDS = (0, 150, 300, 450)  # The first asks just what the tests ask, and looks harder.
MOST_SEEDS = 120
EDGES: Sequence[Any] = (0, 1, -1, 2, 10, 100, 0.5, -1.5, "", *" aAX0\n", None, True, [], [0])


class Ground(NamedTuple):
    """What the search learns of a project once, for all of its mutants."""

    tree: Tree
    options: Options
    by_name: Sequence[Slot]
    seeds: Heard
    kins: Mapping[Slot, Kin]


def ground_of(run: Runs, tree: Tree, options: Options, mutants: Sequence[Mutant]) -> Ground:
    project = options.project
    asker = Asker(run, options, constants_by_name(project.tests(tree)))
    questions = seeds(asker, tree, [path for path in project.code(tree) if path.endswith(".py")])
    home = next((each.form.path for each in questions if project.is_test(each.form.path)), "")
    guesses = [call for mutant in mutants for call in _bare_call(mutant, tree, project, home)]
    questions += unique(questions_of(guesses, asker, tree), key=lambda each: each.form)
    spans = list(unique(_surroundings(mutant, tree) for mutant in mutants))
    heard = list(zip(questions, asker.answers(tree, questions, spans), strict=True))
    effectful = {question.form for question, answer in heard if answer.kind == Got.EFFECT}
    kins = kins_of(questions, (tree[path] for path in unique(s.path for s in spans)))
    sound = [(question, answer) for question, answer in heard if question.form not in effectful]
    return Ground(tree, options, asker.by_name, sound, kins)


def killer(run: Runs, ground: Ground, mutant: Mutant) -> Finding:
    """A test that passes on the code as it is, and fails on this mutant."""
    return _search(run, ground, mutant, [ground.tree], mutant.applied(ground.tree))


def mends(run: Runs, ground: Ground, mutant: Mutant, right: Sequence[Tree]) -> bool:
    """Is there a test that the code fails, while the mutant passes it, as these versions do?"""
    mutated = mutant.applied(ground.tree)
    return bool(_search(run, ground, mutant, [mutated, *right], ground.tree).example)


def _search(
    run: Runs, ground: Ground, mutant: Mutant, right: Sequence[Tree], wrong: Tree
) -> Finding:
    span = _surroundings(mutant, ground.tree)
    rules = _rules(mutant, ground.kins, list(_spice(mutant, span, ground.tree)))
    dispute = Dispute(Asker(run, ground.options, ground.by_name), right, wrong, rules, [span])
    return search(dispute, _nearest(ground.seeds, mutant, span), ROUNDS)


def _functions_around(mutant: Mutant, tree: Tree) -> list[ast.FunctionDef]:
    """The outermost comes first."""
    functions = (node for node in nodes(tree[mutant.path]) if isinstance(node, ast.FunctionDef))
    return [each for each in functions if each.lineno <= mutant.line <= (each.end_lineno or 0)]


def _surroundings(mutant: Mutant, tree: Tree) -> Span:
    """Its function. A constant may matter anywhere in its file."""
    for function in _functions_around(mutant, tree):
        return Span(mutant.path, function.lineno, function.end_lineno or 0)
    return Span(mutant.path, 1, tree[mutant.path].count("\n") + 1)


def _bare_call(mutant: Mutant, tree: Tree, project: Project, home: str) -> Iterator[Sighting]:
    """Something to start from, in case no test calls the function."""
    folder = max((f"{p}/" for p in project.paths if mutant.path.startswith(f"{p}/")), default="")
    module = mutant.path[len(folder) : -3].removesuffix("/__init__").replace("/", ".")
    for function in _functions_around(mutant, tree)[:1]:
        if function.col_offset == 0:
            required = function.args.args[: len(function.args.args) - len(function.args.defaults)]
            call = f"{function.name}({', '.join(_sample(each) for each in required)})"
            yield call_sighting(home, [f"from {module} import {function.name}"], call, True)


def _sample(parameter: ast.arg) -> str:
    said = ast.unparse(parameter.annotation).lower() if parameter.annotation else ""
    item = "'a'" if "str" in said else "1"
    return f"[{item}]" if said.startswith(("list", "seq", "iter", "tuple")) else item


def _nearest(seeds: Heard, mutant: Mutant, span: Span) -> Heard:
    """Those that run the mutant's line, then those that come near it, and each form in its turn."""
    seen = [(q, a._replace(reached=tuple(filter(span.holds, a.reached)))) for q, a in seeds]
    near = [each for each in seen if each[1].reached] or seen
    on_it = [each for each in near if (mutant.path, mutant.line) in each[1].reached]
    in_turn = (
        each
        for some in (on_it, near)
        for each in interleave(groupby(lambda s: s[0].form, some).values())
    )
    return list(take(MOST_SEEDS, unique(in_turn, key=id)))


def _spice(mutant: Mutant, span: Span, tree: Tree) -> Iterator[Any]:
    """The mutated line's constants count most, then its function's, then the usual edges."""
    around = [
        n
        for n in nodes(tree[span.path])
        if isinstance(n, ast.Constant) and span.first <= n.lineno <= span.last
    ]
    on_the_line = [n.value for n in around if n.lineno == mutant.line] + constants(
        nodes(mutant.new)
    )
    for value in [*on_the_line * 3, *unique((n.value for n in around), key=repr)]:
        if isinstance(value, int | float):
            yield from (value - 1, value, value + 1)
        elif isinstance(value, str | bytes) and len(value) < 60:
            yield from [value, value, *Random(0).choices(list(pieces(value)), k=3)]
    yield from EDGES


def _rules(mutant: Mutant, kins: Mapping[Slot, Kin], spice: Sequence[Any]) -> Rules:
    def vary(question: Question, dice: Random) -> Question:
        inputs, chance = question.inputs, dice.random()
        if chance < 0.65:
            inputs = varied(inputs, [kins[slot] for slot in question.form.slots], dice)
        inputs = spiked(inputs, spice, dice) if chance > 0.5 else inputs
        is_odd = question.is_odd or not _types(inputs) <= _types(question.inputs)
        return Question(question.form, inputs, is_odd)

    words = "".join(each if each.isalnum() else " " for each in mutant.function.lower()).split()
    name = "_".join([*words, "line", str(mutant.line), mutant.id[:4]])
    return Rules(name, vary, lambda _: True, _claims)


def _types(inputs: Sequence[Any]) -> set[tuple[int, type]]:
    return {(at, type(piece)) for at, each in enumerate(inputs) for piece in pieces(each)}


def _claims(question: Question, answer: Answer) -> Iterator[Claim]:
    """A crash on an odd input is nothing to pin."""
    if answer.kind in (Got.VALUE, Got.REFUSAL):
        yield claim_of(question, answer)
    if answer.kind == Got.REFUSAL:
        yield claim_of(question, answer, to_the_letter=True)
