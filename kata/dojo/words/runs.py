"""What is said of a run besides its verdict: a failure, the output and the warnings."""

from collections.abc import Iterator, Sequence
from textwrap import shorten

from kata.dojo.core.text import counted
from kata.dojo.core.verdict import Failure, PytestWarning, Run, Trouble

SUSPICIONS: dict[Trouble | None, str] = {
    Trouble.TIME: "An endless loop?",
    Trouble.OBJECTION: "Is coverage too low?",
    Trouble.OUTSIDE: "Is this folder's own package, or its __init__.py, missing?",
}


def complaint(failure: Failure) -> str:
    """
    >>> complaint(Failure("test_it", "AssertionError", "assert 1 == 2"))
    'assert 1 == 2'
    >>> complaint(Failure("test_it", "KeyError", "'Zs'"))
    "KeyError: 'Zs'"
    """
    if failure.error == "AssertionError" and failure.message.startswith("assert"):
        return clipped(failure.message)
    return clipped(f"{failure.error}: {failure.message}".removesuffix(": "))


def printed(run: Run) -> str:
    """By the first test that failed; with none, by all the code."""
    output = run.failures[0].output if run.failed else run.output
    return "" if run.trouble is Trouble.FLOOD else clipped(output)


def cautions(warnings: Sequence[PytestWarning], most: int = 2) -> Iterator[str]:
    """Each message once. Pytest's own come first, since they are about the tests."""
    kinds = {(each.category, each.message): each for each in warnings}.values()
    shown = sorted(kinds, key=lambda each: not each.category.startswith("Pytest"))[:most]
    for category, message, place in shown:
        gist = f"{category}: {shorten(message, 140, placeholder=' …')}"
        yield f"{place}: {gist}" if place else gist
    if more := len(warnings) - len(shown):
        yield f"and {counted(more, 'more warning')}"


def clipped(text: str, most_lines: int = 12) -> str:
    lines = [line if len(line) <= 300 else f"{line[:300]}…" for line in text.rstrip().split("\n")]
    return "\n".join(lines if len(lines) <= most_lines else [*lines[:most_lines], "…"])
