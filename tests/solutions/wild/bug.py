"""The bug: a joker that completes straights and flushes, and is otherwise an ace."""

from dataclasses import replace

from kata.poker.rankings import Ranking
from kata.wild.grids import Grid
from kata.wild.hands import Hand, hand
from kata.wild.questions import best

COMPLETED = {Ranking.STRAIGHT, Ranking.FLUSH, Ranking.STRAIGHT_FLUSH}


def bug_hand(text: str) -> Hand:
    dealt = hand(text)
    if dealt.grid.wilds > 1:
        raise ValueError(f"there is only one bug, and this hand has {dealt.grid.wilds}")
    if not dealt.grid.wilds or dealt.ranking in COMPLETED:
        return dealt
    ranking, values = best(with_another_ace(dealt.grid))
    return replace(dealt, ranking=ranking, values=values)


def with_another_ace(grid: Grid) -> Grid:
    """The bug gets a cell of its own, in no suit, at the end of the aces' row."""
    *others, aces = grid.rows
    return Grid((*others, (*aces, True)), wilds=0)
