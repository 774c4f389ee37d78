"""Putting questions to one version of the code, many in a run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from textwrap import shorten
from typing import Any, NamedTuple

from kata.dojo.core.finding import what_went_wrong
from kata.dojo.core.options import Options, Runs
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Place, Trouble
from kata.dojo.examples.questions import Answer, Claim, Form, Got, Question, Slot

MOST_DEATHS = 4  # Of the process, in one batch of questions. The rest then go unanswered.
SECONDS = 30
LONGEST_QUOTE = 200
KATA_MEGABYTES, PROJECT_MEGABYTES = 200, 2048

Script = tuple[Form, str, str]  # Where to ask, some statements, and an expression.


class Span(NamedTuple):
    path: str
    first: int
    last: int

    def holds(self, place: Place) -> bool:
        return place.path == self.path and self.first <= place.line <= self.last


@dataclass
class Asker:
    """Makes every run of one search, and remembers the first that did not finish."""

    run: Runs
    options: Options
    by_name: Sequence[Slot] = ()  # Where tests write a constant by its name.
    failure: str = ""

    def fail(self, why: str) -> None:
        self.failure = self.failure or why

    def listen(self, tree: Tree, orders: Mapping[str, object]) -> Sequence[Any]:
        """Run the tests with the listening probe. It must not change which of them fail."""
        probe = "listening", {**orders, "by_name": self.by_name}
        run = self.run(tree, self.options._replace(probe=probe))
        if not run.is_complete or (
            run.failed and run.failed != self.run(tree, self.options).failed
        ):
            self.fail(what_went_wrong(run))
        return run.probed

    def require_a_result(self, answers: Sequence[Answer]) -> None:
        """The tests' own inputs do have results. If none came, the probe did not work."""
        if answers and all(each.kind == Got.NONE for each in answers):
            self.fail("no assertion could be run outside its test")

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
        run = self.run(tree, options)
        notes = run.probed
        if len(notes) < len(scripts):
            _, setup, expression = scripts[len(notes)]
            code = shorten(f"{setup} {expression}", LONGEST_QUOTE)
            self.fail(f"{run.trouble or Trouble.DIED}, at `{code}`")
        elif not run.is_complete:
            self.fail(what_went_wrong(run))
        return [Answer(*said)._replace(reached=tuple(map(Place._make, at))) for said, at in notes]


def _script(question: Question) -> Script:
    setup, _, expression = question.text.rpartition("\n")
    is_a_truth = question.form.looks.is_yes_or_no
    return question.form, setup, f"bool({expression})" if is_a_truth else expression
