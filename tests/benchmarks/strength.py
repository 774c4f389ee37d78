"""`strength` against three evaluators: a fresh process each, from the same text to a ranking."""

import random
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.measure import Figure, best_of, timed

HANDS = 500_000
DECK = [face + suit for face in "23456789TJQKA" for suit in "cdhs"]

# How each peer reads a card and ranks a list of them.
PEERS = {
    "treys": "from treys import Card, Evaluator\ncard, e = Card.new, Evaluator().evaluate\n"
    "rank = lambda text: e([{card} for name in text.split()], [])",
    "phevaluator": "from phevaluator import evaluate_cards\n"
    "rank = lambda text: evaluate_cards(*text.split())",
    "eval7": "from eval7 import Card as card, evaluate\n"
    "rank = lambda text: evaluate([{card} for name in text.split()])",
}
HELPED = "eval7, helped"  # By a table of ours in place of its own parser.
RANKERS = {
    "ours": "from kata.poker import strength as rank",
    **{name: peer.format(card="card(name)") for name, peer in PEERS.items()},
    HELPED: PEERS["eval7"].format(card="made[name]") + "\nmade = {n: card(n) for n in DECK}",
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
        ours, helped = times.pop("ours"), times.pop(HELPED)
        what = f"strength of {size} cards, against the fastest peer"
        detail += f"; ours in {megabytes:.0f} MB"
        yield Figure(what, min(times.values()) / ours, "x", at_least=must, aim=3, detail=detail)
        yield Figure(f"strength of {size} cards, against {HELPED}", helped / ours, "x")
