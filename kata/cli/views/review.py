"""The words for counter-examples and impurities, in Markdown."""

from collections.abc import Sequence

from toolz import groupby

from kata.dojo.core.finding import Finding
from kata.dojo.core.text import counted
from kata.dojo.mutation.report import about_its_test
from kata.dojo.practice.events import Mistake
from kata.dojo.search.purity import Impurities, Impurity, ImpurityKind
from kata.dojo.steps.markdown import fenced

DESCRIPTIONS = {
    ImpurityKind.ARGUMENT: "changes its argument `{}`",
    ImpurityKind.GLOBAL: "changes the global `{}`",
    ImpurityKind.OUTPUT: "{}",
    ImpurityKind.UNREPEATABLE: "gave two results for the same arguments",
}
ADVICE = {
    ImpurityKind.ARGUMENT: "Build a new value and return it. Leave the caller's value as it is.",
    ImpurityKind.GLOBAL: "Pass the state in and return the new one. To keep results, use `@cache`.",
    ImpurityKind.OUTPUT: "Return the text or the data, and let the caller print or write it.",
    ImpurityKind.UNREPEATABLE: "Take the time, the random value or the state as an argument.",
}
MOST_PLACES = 4  # For one kind of impurity.


def mistake(event: Mistake) -> str:
    if event.failure:
        return f"**The search for a counter-example did not finish:** {event.failure}."
    if not event.example:
        return (
            f"**No counter-example** in {counted(event.tried, 'input')} like those of your tests. "
            "That is no proof that there is none."
        )
    path, test = event.example
    onward = (
        f"It is now `{path}`." if event.is_landed else "`kata review --land` makes it your red."
    )
    verdict = "**A counter-example.** Your code fails this test, and the finished kata passes it."
    return f"{verdict} {onward}\n\n{_source(test)}"


def suggestion(finding: Finding) -> str:
    shown = [_source(finding.example.test)] if finding.example else []
    return "\n\n".join([about_its_test(finding), *shown])


def _source(test: str) -> str:
    return fenced("python", test.replace("\n\n\n", "\n\n").splitlines())


def impurities(result: Impurities) -> str:
    """The advice is given once for each kind."""
    paragraphs = list(map(_of_a_kind, groupby(lambda each: each.kind, result.found).values()))
    if result.failure:
        paragraphs.append(
            "**The check for impurities did not finish.** It runs the tests again, in a copy "
            f"and with tracing on. The result there: {result.failure}."
        )
    return "\n\n".join(paragraphs) or "**No impurity** was seen while the tests ran."


def _of_a_kind(found: Sequence[Impurity]) -> str:
    alike = list(groupby(lambda each: (each.place.path, _described(each)), found).values())
    lines = [_list_item(first, len(rest)) for first, *rest in alike[:MOST_PLACES]]
    if len(alike) > MOST_PLACES:
        lines.append(f"- and {len(alike) - MOST_PLACES:,} more, which `kata review --json` lists")
    return "\n".join([f"**Impure.** {ADVICE[found[0].kind]}", "", *lines])


def _list_item(impurity: Impurity, repeats: int) -> str:
    item = f"- `{impurity.place}`: {_described(impurity)}"
    return f"{item}, here and on {counted(repeats, 'more line')}" if repeats else item


def _described(impurity: Impurity) -> str:
    subject = "the module" if impurity.function == "<module>" else f"`{impurity.function}`"
    return f"{subject} {DESCRIPTIONS[impurity.kind].format(impurity.what)}"


def message(impurity: Impurity) -> str:
    return f"{_described(impurity)}. {ADVICE[impurity.kind]}"
