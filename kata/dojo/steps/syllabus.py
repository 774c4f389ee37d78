"""The steps folder's README: which kata teaches which idea, as a pure function of the steps."""

from collections.abc import Iterator, Mapping, Sequence

from kata.dojo.core.text import counted
from kata.dojo.steps.journal import MARK
from kata.dojo.steps.model import Kata, Step

PREFACE = """\
Take the katas in this order. Each idea is linked to the step where it first appears. Watch that
step with `kata replay STEP`, or play a whole kata with `kata start KATA DIR`."""


def syllabus(katas: Sequence[Kata]) -> str:
    debuts = _debuts([step for kata in katas for step in kata.steps])
    courses = (part for place, kata in enumerate(katas, 1) for part in _course(place, kata, debuts))
    return "\n\n".join(filter(None, [MARK, "# What to learn where", PREFACE, *courses])) + "\n"


def _debuts(steps: Sequence[Step]) -> dict[str, Step]:
    """Where each idea first appears, whatever its letter case."""
    return {idea.casefold(): step for step in reversed(steps) for idea in step.ideas}


def _course(place: int, kata: Kata, debuts: Mapping[str, Step]) -> Iterator[str]:
    about = kata.about
    met = {idea.casefold(): idea for step in kata.steps for idea in step.ideas}
    ideas = [(idea, debuts[key]) for key, idea in met.items()]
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
