"""Bowling with generators, recursion and closures, and with no toolz."""

import functools
import itertools
import re
from collections import namedtuple

Fault = namedtuple("Fault", "reason frame")
Card = namedtuple("Card", "rolls marks totals score")
Night = namedtuple("Night", "sheets complaints")
Game = namedtuple("Game", "rolls marks frame first")


def chain(*stages):
    """A fault skips the stages that are left."""

    def step(value, stage):
        return value if isinstance(value, Fault) else stage(value)

    return lambda value: functools.reduce(step, stages, value)


def knocks_all(balls):
    return lambda rolls: sum(rolls[:balls]) == 10


strike, spare = knocks_all(1), knocks_all(2)


def windows(rolls):
    """The rolls that count for each frame, until one is not known yet."""
    wanted = 2 + (strike(rolls) or spare(rolls))
    if len(rolls) >= wanted:
        yield rolls[:wanted]
        yield from windows(rolls[2 - strike(rolls) :])


def running(points, so_far=0):
    if not points:
        return ()
    total = so_far + points[0]
    return (total, *running(points[1:], total))


totals = chain(windows, lambda each: [sum(w) for w in itertools.islice(each, 10)], running)


def score(rolls):
    found = totals(rolls)
    return found[9] if len(found) == 10 else None


def tokens(line):
    if set(line) & set(",;[") or ("\t" in line and line.replace("\t", "").isdigit()):
        inside = line.strip("[] ,;\t")
        return [token.strip(' "') for token in re.split("[,;\t]", inside)] if inside else []
    return list("".join(line.replace("|", "").split()))


def roll(token, game):
    left, all_down = (10, "X") if game.first is None else (10 - game.first, "/")
    pins = {"-": 0, all_down: left} | {str(number): number for number in range(left + 1)}
    if score(game.rolls) is not None or token.upper() not in pins:
        return Fault(f"no room for {token}", game.frame)
    down = pins[token.upper()]
    mark = (game.frame, all_down if down == left else str(down or "-"))
    first = down if game.first is None and down < 10 else None
    frame = min(10, game.frame + 1) if first is None else game.frame
    return Game((*game.rolls, down), (*game.marks, mark), frame, first)


def play(words):
    return chain(*(functools.partial(roll, word) for word in words))(Game((), (), 1, None))


def write_up(game):
    marks = ["".join(mark for at, mark in game.marks if at == frame) for frame in range(1, 11)]
    return Card(game.rolls, marks, totals(game.rolls), score(game.rolls))


read = chain(tokens, play, lambda game: game.rolls)
sheet = chain(tokens, play, write_up)


def draw(card):
    rows = (card.marks, [*card.totals, *[""] * (10 - len(card.totals))])
    return "".join("| " + " | ".join(str(cell).rjust(3) for cell in row) + " |\n" for row in rows)


def report(lines):
    games = ((n, x) for n, x in enumerate(lines, 1) if x.strip(",; \t") and x.split()[0] != "#")
    cards = {number: sheet(line) for number, line in games}
    faults = {number: card for number, card in cards.items() if isinstance(card, Fault)}
    return Night(
        {number: card for number, card in cards.items() if number not in faults},
        [f"line {n}, frame {fault.frame} - {fault.reason}" for n, fault in faults.items()],
    )


def run(lines, show, complain):
    night = report(lines)
    if not night.complaints:
        show(night.sheets)
    for complaint in night.complaints:
        complain(complaint)
    return 2 if night.complaints else 0
