"""Texas Hold'em: the best five of seven, who has folded, and who wins."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from kata.poker.cards import read
from kata.poker.hands import Hand, hand
from kata.poker.tables import Strength, strength


class Player(NamedTuple):
    text: str
    strength: Strength | None

    @property
    def label(self) -> str | None:
        return str(self.strength.ranking) if self.strength else None


def best(text: str) -> Hand:
    """The best hand that five of these five to seven cards make."""
    fives = combinations(map(str, read(text, 5, 7)), 5)
    return hand(max(map(" ".join, fives), key=strength))


def player(text: str) -> Player:
    """With fewer than seven cards, a player has folded."""
    stayed = len(read(text, 1, 7)) == 7
    return Player(text.strip(), strength(text) if stayed else None)


def winners(players: Sequence[Player]) -> list[Player]:
    """Everyone with the best hand: several split the pot, and if all have folded nobody wins."""
    top = max((player.strength for player in players if player.strength), default=None)
    return [player for player in players if player.strength and player.strength == top]


def report(players: Sequence[Player]) -> list[str]:
    """A line for each player of one deal."""
    won = set(winners(players))
    return [announce(player, player in won) for player in players]


def announce(player: Player, won: bool) -> str:
    parts = player.text, player.label, "(winner)" if won else None
    return " ".join(part for part in parts if part)
