"""Each ranking is a question for the grid. The answer is five values, or () for no."""

from collections.abc import Callable
from enum import IntEnum
from itertools import repeat

from toolz import concat, sliding_window

from kata.poker.cards import ACE, FACES
from kata.poker.rankings import Ranking
from kata.wild.grids import Grid, Values

HIGH_FIRST = sorted(FACES, reverse=True)


class WildRanking(IntEnum):
    """Carries on where poker's rankings stop."""

    FIVE_OF_A_KIND = max(Ranking) + 1

    def __str__(self) -> str:
        return "Five of a Kind"


def groups(*sizes: int) -> Callable[[Grid], Values]:
    """The question: do the fullest rows make groups of these sizes?"""

    def question(grid: Grid) -> Values:
        fullest = sorted(HIGH_FIRST, key=grid.held, reverse=True)
        wanted = tuple(concat(map(repeat, fullest, sizes)))
        return wanted if grid.can_make(wanted) else ()

    return question


def flush(grid: Grid) -> Values:
    suited = max(grid.columns(), key=len)
    lacking = [value for value in HIGH_FIRST if value not in suited]
    values = suited + lacking[: grid.wilds]
    return tuple(sorted(values, reverse=True)) if len(values) == 5 else ()


def straight(grid: Grid) -> Values:
    return next(filter(grid.can_make, sliding_window(5, [*HIGH_FIRST, ACE])), ())


def straight_flush(grid: Grid) -> Values:
    return flush(grid) and straight(grid)


# Strongest first: with wild cards, several questions may say yes, and the first one wins.
QUESTIONS: dict[Ranking | WildRanking, Callable[[Grid], Values]] = {
    WildRanking.FIVE_OF_A_KIND: groups(5),
    Ranking.STRAIGHT_FLUSH: straight_flush,
    Ranking.FOUR_OF_A_KIND: groups(4, 1),
    Ranking.FULL_HOUSE: groups(3, 2),
    Ranking.FLUSH: flush,
    Ranking.STRAIGHT: straight,
    Ranking.THREE_OF_A_KIND: groups(3, 1, 1),
    Ranking.TWO_PAIR: groups(2, 2, 1),
    Ranking.PAIR: groups(2, 1, 1, 1),
    Ranking.HIGH_CARD: groups(1, 1, 1, 1, 1),
}


def best(grid: Grid) -> tuple[Ranking | WildRanking, Values]:
    return next((ranking, values) for ranking, ask in QUESTIONS.items() if (values := ask(grid)))
