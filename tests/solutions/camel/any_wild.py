"""Rules in which any cards are jokers."""

from functools import partial

from kata.camel import PART_1, Rules


def wild(cards: str) -> Rules:
    for card in cards:
        if card not in PART_1.order:
            raise ValueError(f"{card!r} cannot be wild: use any of {PART_1.order}")
    return Rules(cards + without(cards, PART_1.order), partial(join, cards))


def join(wild_cards: str, hand: str) -> str:
    favourite = max(hand, key=without(wild_cards, hand).count)
    return "".join(favourite if card in wild_cards else card for card in hand)


def without(unwanted: str, cards: str) -> str:
    return "".join(card for card in cards if card not in unwanted)
