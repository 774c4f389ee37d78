"""The words with which a dealer makes cards wild."""

from contextlib import suppress
from reprlib import repr as quoted

from kata.poker.cards import DECK, FACES, SUITS, Card, card

PLURALS = "twos threes fours fives sixes sevens eights nines tens jacks queens kings aces"
FACE_OF = {"deuces": "2"} | {name: FACES[n] for n, name in enumerate(PLURALS.split(), start=2)}


def named(word: str) -> set[Card]:
    if word.lower() == "one-eyed-jacks":
        return {DECK["Jh"], DECK["Js"]}
    with suppress(ValueError):
        return {card(word)}
    face = FACE_OF.get(word.lower(), word)
    with suppress(ValueError):
        return {card(face + suit) for suit in SUITS}
    choices = "a value such as 4 or fours, a card, or one-eyed-jacks"
    raise ValueError(f"{quoted(word)} cannot be wild: name {choices}")
