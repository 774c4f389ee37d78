"""What a hand is called."""

from enum import IntEnum, auto


class Ranking(IntEnum):
    """Weakest first."""

    HIGH_CARD = auto()
    PAIR = auto()
    TWO_PAIR = auto()
    THREE_OF_A_KIND = auto()
    STRAIGHT = auto()
    FLUSH = auto()
    FULL_HOUSE = auto()
    FOUR_OF_A_KIND = auto()
    STRAIGHT_FLUSH = auto()

    def __str__(self) -> str:
        return self.name.replace("_", " ").title().replace("Of A", "of a")
