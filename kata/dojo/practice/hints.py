"""What there is to hint at, the gentlest first."""

import re

from kata.dojo.core.moves import Kind
from kata.dojo.practice import partner
from kata.dojo.steps.cards import Card
from kata.dojo.steps.markdown import prose, sections
from kata.dojo.steps.model import Kata


def for_driver(kata: Kata, at: int, failing: bool) -> list[str]:
    """How to get to green; once there, what to tidy."""
    if failing and partner.is_red(kata, at):
        answer = kata.moves[partner.answer_to(kata, at)]
        return answer.hints or [f"The recording's answer: {answer.heading}."]
    tidying = partner.refactorings(kata, at)
    return [hint for move in tidying for hint in (f"Refactor: {move.heading}.", *move.hints)]


def for_navigator(kata: Kata, at: int) -> list[str]:
    """Which test to write next."""
    red = partner.next_of(Kind.RED, kata, at)
    if red <= at or not partner.is_red(kata, red):
        return []
    move = kata.moves[red]
    return list(filter(None, [f"The recording's next test: {move.heading}.", move.dialogue]))


def for_card(card: Card) -> list[str]:
    """The card's list of tests to write."""
    lists = (s for s in sections(card.name, card.text) if s.heading == "## Tests to write")
    items = (
        item for each in lists for item in re.split(r"(?m)^(?:[-*]|\d+\.) ", prose(each.lines))[1:]
    )
    return [f"A test to write: {' '.join(item.split())}" for item in items]
