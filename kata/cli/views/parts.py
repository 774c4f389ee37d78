"""Where a kata's parts begin and end, in Markdown."""

from kata.dojo.steps.model import Kata, Step


def part_opening(kata: Kata, step: Step) -> str:
    part = kata.part_opened_by(step)
    return f"**{part.name}**" if part else ""


def part_closing(kata: Kata, step: Step) -> str:
    part = kata.part_ended_by(step)
    return f"**End of part {part.number}.** {part.closing}".strip() if part else ""
