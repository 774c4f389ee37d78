"""JOURNAL.md: each kata's story in one sitting, as a pure function of its steps."""

from collections.abc import Iterator, Sequence

from kata.dojo.core.checks import new_tests
from kata.dojo.steps.given import FILE as GIVEN
from kata.dojo.steps.model import Given, Kata, Move, Step, written

MARK = "<!-- Written by `kata journal` from the step files. Edit those, not this. -->"
PREFACE = """\
How each kata grew, a step at a time. Every step is a git tag, and a file that holds its dialogue
and its diffs. **Red** is a test that forced a change, and **green** the answer to it; a
**refactor** keeps the tests green, and a **pin** is a test that passed at once."""


def journal(katas: Sequence[Kata], steps_folder: str) -> str:
    stories = (part for kata in katas for part in _story(kata, steps_folder))
    return "\n\n".join(filter(None, [MARK, "# Journal", PREFACE, *stories])) + "\n"


def _story(kata: Kata, steps_folder: str) -> Iterator[str]:
    yield f"## {kata.about.title}"
    yield kata.about.summary
    if kata.given:
        yield from _given(kata.given, f"{steps_folder}/{kata.about.name}/{GIVEN}")
    for step in kata.steps:
        yield from _chapter(step, steps_folder)


def _given(given: Given, file: str) -> Iterator[str]:
    yield f"### Given: {given.title}"
    yield f"[{', '.join(f'`{path}`' for path in given.files)}]({file.replace(' ', '%20')})"
    yield written(given.words)


def _chapter(step: Step, steps_folder: str) -> Iterator[str]:
    yield f"### {step.number}. {step.title}"
    yield f"[`{step.tag}`]({steps_folder.replace(' ', '%20')}/{step.tag}.md)"
    yield step.opening
    yield "\n".join(map(_line, step.moves))


def _line(move: Move) -> str:
    tests = ", ".join(f"`{test}`" for test in new_tests(move.before, move.tree))
    return f"- **{move.kind.title()}:** {move.heading}" + (f" ({tests})" if tests else "")
