"""How a user names steps: poker, poker/04-pair, poker/4, poker/pair, poker/3..7."""

from collections.abc import Sequence

from kata.dojo.core.errors import Refusal, unknown
from kata.dojo.steps.model import Step


def kata_name(target: str) -> str:
    return target.partition("/")[0]


def select(steps: Sequence[Step], target: str) -> Sequence[Step]:
    """The steps that a target names. A range may leave out either end."""
    kata, _, name = target.partition("/")
    if not steps:
        raise Refusal(f"{kata} has no steps yet. `kata record` writes them.")
    if name and ".." not in name:
        return [find(steps, name)]
    first, _, last = name.partition("..")
    start = steps.index(find(steps, first)) if first else 0
    end = steps.index(find(steps, last)) if last else len(steps) - 1
    if start > end:
        raise Refusal(f"the range {target} runs backwards. Try {kata}/{last}..{first}.")
    return steps[start : end + 1]


def find(steps: Sequence[Step], name: str) -> Step:
    """One step, with or without its kata's name. An exact name wins over a part of one."""
    kata = steps[0].kata if steps else ""
    name = name.removeprefix(f"{kata}/")
    exact = [
        step
        for step in steps
        if step.tag == f"{kata}/{name}" or step.slug == name or str(step.number) == name.lstrip("0")
    ]
    found = exact or [step for step in steps if not name.isdigit() and name in step.slug]
    if len(found) > 1:
        raise Refusal(f"{kata}/{name} could be {' or '.join(step.tag for step in found)}.")
    if not found:
        raise unknown("step", f"{kata}/{name}", (step.tag for step in steps))
    return found[0]
