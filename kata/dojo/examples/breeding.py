"""Which question the next one grows from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from math import sqrt
from random import Random

from kata.dojo.examples.questions import Answer, Form, Question

Family = list[list[Question]]  # Of one form, in groups that fared alike.


def families(heard: Iterable[tuple[Question, Answer]]) -> dict[Form, Family]:
    """Grouped by the lines run, or else by the answer, so that a rare one is not crowded out."""
    groups: dict[Form, dict[object, list[Question]]] = defaultdict(lambda: defaultdict(list))
    for question, answer in heard:
        groups[question.form][answer.reached or answer.text].append(question)
    return {form: list(family.values()) for form, family in groups.items() if form.slots}


def parents(
    seeds: dict[Form, Family], heard: dict[Form, Family], dice: Random
) -> Iterator[Question]:
    """Tests are written where mistakes are likely, so a form with many seeds stays near them."""
    forms, sown = list(seeds), {form: sum(map(len, seeds[form])) for form in seeds}
    shares = list(accumulate(_share(form, sown[form], len(heard[form])) for form in forms))
    while forms:
        [form] = dice.choices(forms, cum_weights=shares)
        stays = dice.random() < min(0.7, 0.2 * sown[form])
        yield dice.choice(dice.choice((seeds if stays else heard)[form]))


def _share(form: Form, seeds: int, groups: int) -> float:
    """More for being much tested, for having many answers, and for being what a test calls."""
    return sqrt(seeds + min(groups, 9)) / (3 if form.is_inner else 1)
