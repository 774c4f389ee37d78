"""A learner's code against the recording's. Only what their tests already observe is compared."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from operator import attrgetter
from random import Random

from toolz import unique

from kata.dojo.core.finding import FOUND_BY_REVIEW, Finding
from kata.dojo.core.options import Maps, Options, Runs
from kata.dojo.core.project import KATA, Project
from kata.dojo.core.tree import Tree
from kata.dojo.examples.asking import Asker
from kata.dojo.examples.breeding import Family
from kata.dojo.examples.echoes import echoes, in_every_key, orderings
from kata.dojo.examples.kin import Kin, kins_of
from kata.dojo.examples.questions import Answer, Claim, Form, Got, Looks, Question, Slot
from kata.dojo.examples.search import Dispute, Heard, Rules, search
from kata.dojo.examples.seeds import constants_by_name, seeds, sightings
from kata.dojo.examples.stock import nodes
from kata.dojo.examples.varying import varied
from kata.dojo.examples.writing import claim_of

ROUNDS = (2200, 4400)
MOST_OPENERS, MOST_FOLLOW_UPS = 3600, 600  # The rest is left to chance.


def counter_example(
    run: Runs,
    mine: Tree,
    recorded: Tree,
    finished: Sequence[Tree] = (),
    project: Project = KATA,
    each: Maps = map,
) -> Finding:
    """A test that my code fails, and that the recording passes: at this step, and when finished."""
    asker = Asker(run, Options(project), constants_by_name(project.tests(recorded)))
    right = [recorded, *(tree for tree in finished if project.code(tree) != project.code(recorded))]
    questions = seeds(sightings(asker, recorded), asker, recorded)
    questions += orderings(questions[:])
    asker.require_a_result(answers := asker.answers(recorded, questions))
    heard = _fair(asker, mine, list(zip(questions, answers, strict=True)))
    sources = [*project.code(recorded).values(), *project.code(mine).values()]
    questions = [question for question, _ in heard]
    kins = kins_of(questions, sources)
    rules = _rules(heard, kins)._replace(refutations=_refutations(project.code(recorded)))
    openers = list(unique(filter(rules.admits, echoes(questions, kins)), key=attrgetter("wording")))
    openers = Random(0).sample(openers, min(len(openers), MOST_OPENERS))
    return search(Dispute(asker, right, mine, rules, openers=openers), heard, ROUNDS, each)


def _refutations(code: Tree) -> list[Got]:
    """A learner may refuse what a recording lets by, unless it is one that checks its inputs."""
    checks = any(isinstance(node, ast.Raise) for source in code.values() for node in nodes(source))
    return [Got.CRASH, Got.REFUSAL] if checks else [Got.CRASH]


def _fair(asker: Asker, mine: Tree, heard: Heard) -> Heard:
    """Without forms that have effects. One that my green code fails unvaried asks too much."""
    unfair = {question.form for question, answer in heard if answer.kind == Got.EFFECT}
    heard = [
        (question, answer) for question, answer in heard if _is_observed(question.form, answer)
    ]
    asker.require_a_result(results := asker.trials(mine, [claim_of(*each) for each in heard]))
    trials = zip(heard, results, strict=True)
    unfair |= {question.form for (question, _), trial in trials if trial.kind != Got.VALUE}
    return [each for each in heard if each[0].form not in unfair]


def _is_observed(form: Form, answer: Answer) -> bool:
    if form.looks is Looks.FOR_A_REFUSAL:
        return answer.is_raised
    return answer.kind == Got.VALUE and answer.lens == "{}"


def _sort(form: Form, answer: Answer) -> object:
    """A test has judged only answers of its own sort: this exception, or a value with no words."""
    is_exact = answer.is_raised or form.looks is Looks.FOR_A_LINK
    return form, answer.text if is_exact else "'" in answer.text


def _rules(heard: Heard, kins: Mapping[Slot, Kin]) -> Rules:
    sorts = {_sort(question.form, answer) for question, answer in heard}

    def claims(question: Question, answer: Answer) -> Iterator[Claim]:
        if _is_observed(question.form, answer) and _sort(question.form, answer) in sorts:
            yield claim_of(question, answer)

    def admits(question: Question) -> bool:
        return all(map(Kin.admits, map(kins.__getitem__, question.form.slots), question.inputs))

    def vary(question: Question, dice: Random) -> Question:
        inputs = varied(question.inputs, [kins[slot] for slot in question.form.slots], dice)
        return question._replace(inputs=inputs)

    def follows_up(known: dict[Form, Family]) -> Iterator[Question]:
        return islice(unique(in_every_key(known, kins), key=attrgetter("wording")), MOST_FOLLOW_UPS)

    return Rules(FOUND_BY_REVIEW, vary, admits, claims, follows_up=follows_up)
