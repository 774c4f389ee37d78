"""The search: vary what the tests ask, keep what tells two versions apart, shrink it, prove it."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count, islice
from random import Random
from typing import NamedTuple

from toolz import unique

from kata.dojo.core.finding import Example, Finding, what_went_wrong
from kata.dojo.core.options import Maps, Options
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Verdict
from kata.dojo.examples.asking import Asker, Span
from kata.dojo.examples.breeding import Family, families, parents
from kata.dojo.examples.questions import Answer, Claim, Form, Got, Question
from kata.dojo.examples.shrinking import shrunk
from kata.dojo.examples.writing import baggage, file_of

BATCH = 1100  # Questions in one run.
MOST_SHRINKS, SHRINKS_AT_ONCE = 10, 150
MOST_PROOFS = 3  # In one round. A claim that is false only after other questions fails its proof.


class Rules(NamedTuple):
    """What differs between a learner's code and a mutant."""

    name: str  # Of the test, with no test_ before it.
    vary: Callable[[Question, Random], Question]
    admits: Callable[[Question], bool]
    claims: Callable[[Question, Answer], Iterable[Claim]]  # What may be held of a right answer.
    refutations: Sequence[Got] = (Got.CRASH, Got.REFUSAL)  # What shows a claim to be false.
    follows_up: Callable[[dict[Form, Family]], Iterable[Question]] = lambda _: ()  # On the answers.


class Dispute(NamedTuple):
    asker: Asker
    right: Sequence[Tree]  # The first gives the answers, and the others must agree.
    wrong: Tree
    rules: Rules
    aim: Sequence[Span] = ()
    openers: Sequence[Question] = ()  # They are asked before any is left to chance.


Heard = Sequence[tuple[Question, Answer]]


class Hearing(NamedTuple):
    answers: Heard
    tried: int
    separating: Sequence[Claim]  # False of the wrong version, and true of every right one.


def search(dispute: Dispute, seeds: Heard, rounds: Sequence[int], each: Maps = map) -> Finding:
    """Each round asks so many new questions, which grow from those that have been answered."""
    dice, heard, tried = Random(0), list(seeds), 0
    asked = {question.wording for question, _ in seeds}
    openers = iter(dispute.openers)
    for size in rounds:
        offspring = islice(_offspring(seeds, heard, dispute.rules, dice), 4 * size)
        batches = _in_batches(islice(_fresh(chain(openers, offspring), asked), size))
        news = each(partial(_hear, dispute), batches) if size else [_weigh(dispute, seeds)]
        separating: list[Claim] = []
        for hearing in list(news):
            heard += hearing.answers if size else []
            tried += hearing.tried
            separating += hearing.separating
        for claim in islice(_best_of_each_form(separating), MOST_PROOFS):
            if example := _proved(dispute, _smallest(dispute, claim)):
                return Finding(example, tried)
    return Finding(None, tried, dispute.asker.failure)


def _offspring(seeds: Heard, heard: Heard, rules: Rules, dice: Random) -> Iterator[Question]:
    def fertile(some: Heard) -> dict[Form, Family]:
        return families((q, a) for q, a in some if a.reached or any(rules.claims(q, a)))

    known = fertile(heard)
    yield from filter(rules.admits, rules.follows_up(known))
    for parent in parents(fertile(seeds), known, dice):
        child = rules.vary(parent, dice)
        yield child if rules.admits(child) else parent


def _fresh(questions: Iterable[Question], asked: set[tuple[Form, str]]) -> Iterator[Question]:
    for question in questions:
        if (key := question.wording) not in asked:
            asked.add(key)
            yield question


def _in_batches(questions: Iterator[Question]) -> Iterator[Sequence[Question]]:
    """Each is on its way before the next is thought up."""
    while batch := list(islice(questions, BATCH)):
        yield batch


def _hear(dispute: Dispute, questions: Sequence[Question]) -> Hearing:
    answers = dispute.asker.answers(dispute.right[0], questions, dispute.aim)
    return _weigh(dispute, list(zip(questions, answers, strict=True)))


def _weigh(dispute: Dispute, heard: Heard) -> Hearing:
    asker, rules = dispute.asker, dispute.rules
    claims = [claim for each in heard for claim in rules.claims(*each)]
    trials = list(zip(claims, asker.trials(dispute.wrong, claims), strict=True))
    tried = len({id(claim.question) for claim, trial in trials if trial.kind != Got.NONE})
    claims = [claim for claim, trial in trials if trial.kind in rules.refutations]
    for tree in dispute.right:
        trials = list(zip(claims, asker.trials(tree, claims), strict=True))
        claims = [claim for claim, trial in trials if trial.kind == Got.VALUE]
    return Hearing(heard, tried, claims)


def _size(claim: Claim) -> tuple[bool, bool, bool, int, str]:
    """A test is better for being like the others, and then for being short."""
    form, _, is_odd = claim.question
    length = len(claim.body.encode()) + baggage(form)
    return claim.is_a_crash, is_odd, form.is_inner, length, claim.body


def _best_of_each_form(claims: Iterable[Claim]) -> Iterator[Claim]:
    return unique(sorted(claims, key=_size), key=lambda claim: claim.question.form)


def _smallest(dispute: Dispute, claim: Claim) -> Claim:
    """Some neighbours are tried too, which may be plainer without having fewer parts."""
    rules, dice = dispute.rules, Random(0)
    for _ in range(MOST_SHRINKS if claim.question.inputs else 0):
        question = claim.question
        less = (question._replace(inputs=each) for each in shrunk(question.inputs))
        near = (rules.vary(question, dice) for _ in range(SHRINKS_AT_ONCE))
        plainer = (each for each in near if len(each.text.encode()) < len(question.text.encode()))
        questions = list(islice(filter(rules.admits, chain(less, plainer)), SHRINKS_AT_ONCE))
        best = min([claim, *_hear(dispute, questions).separating], key=_size)
        if best is claim:
            break
        claim = best
    return claim


def _proved(dispute: Dispute, claim: Claim) -> Example | None:
    name, folder = f"test_{dispute.rules.name}", posixpath.dirname(claim.question.form.path)
    paths = (posixpath.join(folder, f"{name}{f'_{n}' * (n > 1)}.py") for n in count(1))
    example = Example(next(p for p in paths if p not in dispute.wrong), file_of(claim, name))
    options = Options(dispute.asker.options.project)
    return (
        example
        if separates(example, dispute.right, dispute.wrong, dispute.asker, options)
        else None
    )


def separates(
    example: Example, right: Sequence[Tree], wrong: Tree, asker: Asker, options: Options
) -> bool:
    """By real runs of the very file that is shown."""
    name = re.findall(r"(?m)^def (\w+)", example.test)[-1]
    options = options._replace(only=[f"{example.path}::{name}"])

    def verdict(tree: Tree) -> Verdict:
        run = asker.run({**tree, example.path: example.test}, options)
        if not run.is_complete:
            asker.fail(what_went_wrong(run))
        return run.verdict

    return verdict(wrong) is Verdict.RED and all(verdict(tree) is Verdict.GREEN for tree in right)
