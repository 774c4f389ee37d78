"""Bowling in a design unlike the recorded one: lists, loops, dataclasses and words of its own."""

import re
from dataclasses import dataclass, field


@dataclass
class Fault:
    reason: str
    frame: int


@dataclass
class Card:
    rolls: list = field(default_factory=list)
    marks: list = field(default_factory=lambda: [""] * 10)
    totals: list = field(default_factory=list)
    score: int | None = None


@dataclass
class Night:
    sheets: dict = field(default_factory=dict)
    complaints: list = field(default_factory=list)


def totals(rolls):
    found, at, total = [], 0, 0
    while len(found) < 10 and at + 1 < len(rolls):
        counted = 3 if 10 in (rolls[at], rolls[at] + rolls[at + 1]) else 2
        if at + counted > len(rolls):
            break
        total += sum(rolls[at : at + counted])
        found.append(total)
        at += 1 if rolls[at] == 10 else 2
    return found


def score(rolls):
    found = totals(rolls)
    return found[9] if len(found) == 10 else None


def tokens(line):
    if set(line) & set(",;[") or ("\t" in line and line.replace("\t", "").isdigit()):
        inside = line.strip("[] ,;\t")
        return [token.strip(' "') for token in re.split("[,;\t]", inside)] if inside else []
    return list("".join(line.replace("|", "").split()))


def play(line):
    card, frame, first = Card(), 1, None
    for token in tokens(line):
        left, all_down = (10, "X") if first is None else (10 - first, "/")
        pins = {"-": 0, all_down: left} | {str(number): number for number in range(left + 1)}
        if card.score is not None or token.upper() not in pins:
            return Fault(f"no room for {token}", frame)
        down = pins[token.upper()]
        card.rolls.append(down)
        card.marks[frame - 1] += all_down if down == left else str(down or "-")
        card.totals, card.score = totals(card.rolls), score(card.rolls)
        first = down if first is None and down < 10 else None
        if first is None and frame < 10:
            frame += 1
    return card


def read(line):
    card = play(line)
    return card if isinstance(card, Fault) else card.rolls


def sheet(line):
    return play(line)


def draw(card):
    rows = (card.marks, card.totals + [""] * (10 - len(card.totals)))
    return "".join("| " + " | ".join(str(cell).rjust(3) for cell in row) + " |\n" for row in rows)


def report(lines):
    night = Night()
    for number, line in enumerate(lines, 1):
        if line.strip(",; \t") and line.split()[0] != "#":
            card = play(line)
            if isinstance(card, Fault):
                night.complaints.append(f"line {number}, frame {card.frame} - {card.reason}")
            else:
                night.sheets[number] = card
    return night


def run(lines, show, complain):
    night = report(lines)
    if not night.complaints:
        show(night.sheets)
    for complaint in night.complaints:
        complain(complaint)
    return 2 if night.complaints else 0
