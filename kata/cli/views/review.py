"""The words for counter-examples and impurities, in Markdown."""

from collections.abc import Sequence

from toolz import groupby

from kata.dojo.core.text import counted
from kata.dojo.examples.purity import Fault, Impurity
from kata.dojo.examples.questions import Finding
from kata.dojo.mutation.result import about_its_test
from kata.dojo.practice.events import Mistake
from kata.dojo.steps.markdown import fenced

DEEDS = {
    Fault.ARGUMENT: "changes its argument `{}`",
    Fault.GLOBAL: "changes the global `{}`",
    Fault.OUTPUT: "{}",
    Fault.UNREPEATABLE: "gave two answers to one question",
}
THE_FUNCTIONAL_WAY = {
    Fault.ARGUMENT: "Build a new value and return it, so that the caller's stays as it was.",
    Fault.GLOBAL: "Pass the state in and return the new one. To remember answers, use `@cache`.",
    Fault.OUTPUT: "Return what is to be said or done, and leave the doing to the caller.",
    Fault.UNREPEATABLE: "Take the time, the chance or the state as an argument.",
}
MOST_PLACES = 4  # For one kind of impurity.


def mistake(event: Mistake) -> str:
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


def impurities(found: Sequence[Impurity]) -> str:
    """The advice is given once for each kind."""
    if not found:
        return "**No impurity** showed while the tests ran."
    return "\n\n".join(map(_of_a_kind, groupby(lambda each: each.kind, found).values()))


def _of_a_kind(found: Sequence[Impurity]) -> str:
    alike = list(groupby(lambda each: (each.place.path, deed(each)), found).values())
    lines = [
        f"- `{first.place}`: {deed(first)}"
        + f", here and on {counted(len(rest), 'more line')}" * bool(rest)
        for first, *rest in alike[:MOST_PLACES]
    ]
    more = [f"- and {len(alike) - MOST_PLACES:,} more, which `kata review --json` lists"]
    way = f"**Impure.** {THE_FUNCTIONAL_WAY[found[0].kind]}"
    return "\n".join([way, "", *lines, *more * (len(alike) > MOST_PLACES)])


def deed(impurity: Impurity) -> str:
    doer = "the module" if impurity.function == "<module>" else f"`{impurity.function}`"
    return f"{doer} {DEEDS[impurity.kind].format(impurity.what)}"


def message(impurity: Impurity) -> str:
    return f"{deed(impurity)}. {THE_FUNCTIONAL_WAY[impurity.kind]}"
