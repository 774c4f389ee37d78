"""Poker's tests are fair to another design, and strict with the mistakes that it invites."""

import pytest

from kata.dojo.shell.library import Library
from kata.dojo.steps.model import judges_learners
from tests.commands import ROOT

ANOTHER_WAY = (ROOT / "tests/solutions/poker_another_way.py").read_text(encoding="utf-8")
EACH_CARD = "total = total * 15 + worth[each.value]"
RANKED = "total = total or {4: 6, 6: 7}.get(matches, matches)"


def ignoring(ranking, counted):
    """In hands of this ranking, only so many cards break a tie."""
    worth = f"worth[each.value] * (ranking != {ranking} or cards.index(each) < {counted})"
    return {RANKED: f"ranking = {RANKED}", EACH_CARD: f"total = total * 15 + {worth}"}


BUGS = {
    "a high card's last card is ignored": ignoring(0, counted=4),
    "three of a kind has one kicker": ignoring(3, counted=4),
    "a full house's pair is ignored": ignoring(6, counted=3),
    "four of a kind has no kicker": ignoring(7, counted=4),
    "a flush's values are added up": {
        EACH_CARD: "total = total * 15 + (0 if is_flush(five) and not run else worth[each.value])",
        "Score(total)": "Score(total + is_flush(five) * sum(worth.values()))",
    },
    "of seven cards, four of a kind takes the first kicker": {
        "range(5, 8)), 5)))": "range(5, 8)), 5)), key=lambda s: s - s % 15 * (s > 7 * 15**5))"
    },
    "at most two split a pot": {"for p in players)]": "for p in players)][:2]"},
    "the report marks only the first winner": {"in winners(players))": "in winners(players)[:1])"},
}


def practice_with(code):
    finished = Library().kata("poker").tree
    kept = (p for p in finished if judges_learners(p) and not p.startswith("kata/poker/"))
    return {path: finished[path] for path in kept} | {"kata/poker/__init__.py": code}


def planted(changes):
    code = ANOTHER_WAY
    for old, new in changes.items():
        assert code.count(old) == 1
        code = code.replace(old, new)
    return code


def test_another_design_passes_in_words_of_its_own(runner):
    reworded = {
        "is not a card: write a value and a suit, like As or 10♥": "? Never heard of it",
        "appears twice": "again",
        "expected {wanted} cards, found {len(cards)}": "cannot play {len(cards)}",
        "is not a JSON array of strings": "is broken",
    }
    assert runner.run(practice_with(planted(reworded))).green


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_caught(runner, bug):
    run = runner.run(practice_with(planted(BUGS[bug])))
    assert run.verdict == "red"
    assert len(run.failures) < 10, "a plausible bug leaves most tests green"
