"""The two pages that `kata journal` writes, as pure functions of the steps.

The journal tells how each kata grew. The syllabus says which kata teaches which idea.
"""

from collections.abc import Iterator, Mapping, Sequence

from kata.dojo.core.text import counted
from kata.dojo.core.written_tests import new_tests
from kata.dojo.steps.formats import GIVEN_FILE
from kata.dojo.steps.model import Given, Kata, Move, Step, written

MARK = "<!-- Written by `kata journal` from the step files. Edit those, not this. -->"
JOURNAL_PREFACE = """\
How each kata grew, a step at a time. Every step is a git tag, and a file that holds its dialogue
and its diffs. **Red** is a test that forced a change, and **green** the answer to it; a
**refactor** keeps the tests green, and a **pin** is a test that passed at once."""


def journal(katas: Sequence[Kata], steps_folder: str) -> str:
    entries = (part for kata in katas for part in _kata_entry(kata, steps_folder))
    return "\n\n".join(filter(None, [MARK, "# Journal", JOURNAL_PREFACE, *entries])) + "\n"


def _kata_entry(kata: Kata, steps_folder: str) -> Iterator[str]:
    yield f"## {kata.about.title}"
    yield kata.about.summary
    if kata.given:
        yield from _given(kata.given, f"{steps_folder}/{kata.about.name}/{GIVEN_FILE}")
    for step in kata.steps:
        yield from _step_entry(step, steps_folder)


def _given(given: Given, file: str) -> Iterator[str]:
    yield f"### Given: {given.title}"
    yield f"[{', '.join(f'`{path}`' for path in given.files)}]({file.replace(' ', '%20')})"
    yield written(given.words)


def _step_entry(step: Step, steps_folder: str) -> Iterator[str]:
    yield f"### {step.number}. {step.title}"
    yield f"[`{step.tag}`]({steps_folder.replace(' ', '%20')}/{step.tag}.md)"
    yield step.opening
    yield "\n".join(map(_line, step.moves))


def _line(move: Move) -> str:
    tests = ", ".join(f"`{test}`" for test in new_tests(move.before, move.tree))
    line = f"- **{move.kind.title()}:** {move.heading}" + (f" ({tests})" if tests else "")
    return "\n".join([line, *(f"  - Aim: {aim.text}" for aim in move.aims)])


SYLLABUS_PREFACE = """\
Take the katas in this order. Each idea is linked to the step where it first appears. Watch that
step with `kata replay STEP`, or play a whole kata with `kata start KATA DIR`."""


def syllabus(katas: Sequence[Kata]) -> str:
    first_steps = _first_steps([step for kata in katas for step in kata.steps])
    entries = (
        part
        for place, kata in enumerate(katas, 1)
        for part in _kata_ideas(place, kata, first_steps)
    )
    return (
        "\n\n".join(filter(None, [MARK, "# What to learn where", SYLLABUS_PREFACE, *entries]))
        + "\n"
    )


def _first_steps(steps: Sequence[Step]) -> dict[str, Step]:
    """Where each idea first appears, whatever its letter case."""
    return {idea.casefold(): step for step in reversed(steps) for idea in step.ideas}


def _kata_ideas(place: int, kata: Kata, first_steps: Mapping[str, Step]) -> Iterator[str]:
    about = kata.about
    met = {idea.casefold(): idea for step in kata.steps for idea in step.ideas}
    ideas = [(idea, first_steps[key]) for key, idea in met.items()]
    yield f"## {place}. {about.title}"
    base = f", building on `{about.builds_on}`" if about.builds_on else ""
    yield f"`{about.name}`, {counted(len(kata.steps), 'step')}{base}. {about.summary}".strip()
    if new := [_row(idea, step) for idea, step in ideas if step.kata == about.name]:
        yield "\n".join(["| idea | step |", "|---|---|", *new])
    if old := [f"[{idea}]({step.tag}.md)" for idea, step in ideas if step.kata != about.name]:
        yield f"It comes back to: {'; '.join(old)}."


def _row(idea: str, step: Step) -> str:
    cells = (idea, f"[`{step.tag}`]({step.tag}.md) {step.title}")
    return "| {} | {} |".format(*(cell.replace("|", r"\|") for cell in cells))
