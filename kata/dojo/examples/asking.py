"""Putting questions to one version of the code, many in a run."""

from collections.abc import Sequence
from typing import NamedTuple

from kata.dojo.core.options import Options, Runs
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Place
from kata.dojo.examples.questions import Answer, Claim, Form, Question, Slot

MOST_DEATHS = 4  # Of the process, in one batch of questions. The rest then go unanswered.
SECONDS = 30
KATA_MEGABYTES, PROJECT_MEGABYTES = 200, 2048

Script = tuple[Form, str, str]  # Where to ask, some statements, and an expression.


class Span(NamedTuple):
    path: str
    first: int
    last: int

    def holds(self, place: Place) -> bool:
        return place.path == self.path and self.first <= place.line <= self.last


class Asker(NamedTuple):
    run: Runs
    options: Options
    by_name: Sequence[Slot] = ()  # Where tests write a constant by its name.

    def answers(
        self, tree: Tree, questions: Sequence[Question], aim: Sequence[Span] = ()
    ) -> list[Answer]:
        return self._played(tree, list(map(_script, questions)), aim)

    def trials(self, tree: Tree, claims: Sequence[Claim]) -> list[Answer]:
        """What comes of each claim's body. If the claim is false here, it raises."""
        return self._played(tree, [(each.question.form, each.body, "") for each in claims], ())

    def _played(self, tree: Tree, scripts: Sequence[Script], aim: Sequence[Span]) -> list[Answer]:
        """A question that ends the process has no answer, nor have the others of its form."""
        answers: dict[int, Answer] = {}
        waiting = list(range(len(scripts)))
        for _ in range(MOST_DEATHS):
            got = self._batch(tree, [scripts[at] for at in waiting], aim) if waiting else []
            answers.update(zip(waiting, got, strict=False))
            left = waiting[len(got) :]
            waiting = [at for at in left if scripts[at][0] != scripts[left[0]][0]]
        return [answers.get(at, Answer()) for at in range(len(scripts))]

    def _batch(self, tree: Tree, scripts: Sequence[Script], aim: Sequence[Span]) -> list[Answer]:
        forms = {form: at for at, form in enumerate({form: 0 for form, _, _ in scripts})}
        orders = {
            "forms": [(form.path, form.preamble) for form in forms],
            "questions": [(forms[form], *code) for form, *code in scripts],
            "by_name": self.by_name,
            "aim": aim,
        }
        options = Options(
            self.options.project,
            seconds=SECONDS,
            megabytes=KATA_MEGABYTES if self.options.project.is_kata else PROJECT_MEGABYTES,
            only=["no test"],
            probe=("asking", orders),
        )
        notes = self.run(tree, options).probed
        return [Answer(*said)._replace(reached=tuple(map(Place._make, at))) for said, at in notes]


def _script(question: Question) -> Script:
    setup, _, expression = question.text.rpartition("\n")
    is_a_truth = question.form.looks.is_yes_or_no
    return question.form, setup, f"bool({expression})" if is_a_truth else expression
