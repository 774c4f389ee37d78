"""`strength` against three evaluators: a fresh process each, from the same text to a ranking."""

import random
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.measure import Figure, best_of, timed

HANDS = 500_000
DECK = [face + suit for face in "23456789TJQKA" for suit in "cdhs"]

# Each peer gets its quickest way in: its 52 cards are made once, and looked up by name.
RANKERS = {
    "ours": "from kata.poker import strength as rank",
    "treys": """
from treys import Card, Evaluator
card, evaluate = {name: Card.new(name) for name in DECK}, Evaluator().evaluate
rank = lambda text: evaluate([card[name] for name in text.split()], [])""",
    "phevaluator": """
from phevaluator import Card, evaluate_cards
card = {name: int(Card(name)) for name in DECK}
rank = lambda text: evaluate_cards(*[card[name] for name in text.split()])""",
    "eval7": """
from eval7 import Card, evaluate
card = {name: Card(name) for name in DECK}
rank = lambda text: evaluate([card[name] for name in text.split()])""",
}
PROGRAM = "import sys\nDECK = {deck}\n{ranker}\nfor line in open(sys.argv[1]): rank(line)"


def write_hands(file, count, size):
    dice = random.Random(size)
    file.write_text("".join(" ".join(dice.sample(DECK, size)) + "\n" for _ in range(count)))
    return file


def figures():
    for size, must in ((5, 1.5), (7, 1)):
        with TemporaryDirectory() as scratch:
            hands = write_hands(Path(scratch, "hands"), HANDS, size)
            programs = [PROGRAM.format(deck=DECK, ranker=ranker) for ranker in RANKERS.values()]
            runs = [partial(timed, sys.executable, "-c", each, hands) for each in programs]
            times = dict(zip(RANKERS, best_of(3, *runs), strict=True))
            megabytes = runs[0](gauge=True).megabytes
        detail = ", ".join(f"{name} {seconds:.2f} s" for name, seconds in times.items())
        ours = times.pop("ours")
        what = f"strength of {size} cards, against the fastest peer"
        detail += f"; ours in {megabytes:.0f} MB"
        yield Figure(what, min(times.values()) / ours, "x", at_least=must, aim=3, detail=detail)
