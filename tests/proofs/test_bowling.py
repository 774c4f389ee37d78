"""Bowling against a second scorer, which never looks ahead.

The kata gives each frame the rolls that follow it. This one is the machine at the lane: it takes a
roll at a time, and pays it to every frame that is still owed one.
"""

import random
from itertools import accumulate, product

import pytest

from kata.bowling import Fault, sheet


class Lane:
    def __init__(self):
        self.points, self.owed, self.boxes = [], [], []
        self.standing, self.fresh, self.frame_ended = 10, True, True

    @property
    def frame(self):
        return min(len(self.boxes) + self.frame_ended, 10)

    @property
    def over(self):
        return len(self.owed) == 10 and not any(self.owed)

    def totals(self):
        return list(
            accumulate(p for p, owed in zip(self.points, self.owed, strict=True) if not owed)
        )

    def roll(self, pins):
        """False if the roll is impossible."""
        if self.over or pins > self.standing:
            return False
        if self.frame_ended and len(self.boxes) < 10:
            self.points.append(0)
            self.owed.append(2)
            self.boxes.append("")
        cleared = pins == self.standing
        if cleared and not {"X", "/"} & set(self.boxes[-1]):
            self.owed[-1] += 1
        self.boxes[-1] += ("X" if self.fresh else "/") if cleared else "-123456789"[pins]
        for frame, owed in enumerate(self.owed):
            if owed:
                self.points[frame] += pins
                self.owed[frame] -= 1
        self.fresh = self.frame_ended = cleared or not self.fresh
        self.standing = 10 if self.fresh else self.standing - pins
        return True


def agree(rolls):
    """Both scorers refuse in the same frame, or write the same sheet from counts and from marks."""
    lane, ours = Lane(), sheet(str(rolls))
    if not all(map(lane.roll, rolls)):
        assert (type(ours), ours.frame) == (Fault, lane.frame), rolls
        return "impossible"
    assert list(ours.totals) == lane.totals(), rolls
    assert ours.score == (sum(lane.points) if lane.over else None), rolls
    assert list(filter(None, ours.marks)) == lane.boxes, rolls
    assert sheet(" ".join(lane.boxes)) == ours, rolls
    return "finished" if lane.over else "unfinished"


def generated(chance):
    """A whole game, rich in strikes and misses. Some are then cut short, or have a roll put in."""
    lane, rolls = Lane(), []
    while not lane.over:
        rolls.append(chance.choice([0, lane.standing, chance.randint(0, lane.standing)]))
        lane.roll(rolls[-1])
    at = chance.randint(0, len(rolls))
    return chance.choice([rolls, rolls[:at], [*rolls[:at], chance.randint(0, 11), *rolls[at:]]])


@pytest.mark.parametrize("games", [500, pytest.param(5_000, marks=pytest.mark.slow)])
def test_the_scorers_agree_on_generated_games(games):
    chance = random.Random(games)
    seen = {agree(generated(chance)) for _ in range(games)}
    assert seen == {"finished", "unfinished", "impossible"}


@pytest.mark.slow
@pytest.mark.parametrize("ninth", [[10], [3, 7], [3, 4]])
def test_the_scorers_agree_on_every_tenth_frame(ninth):
    tenths = (tenth for size in range(4) for tenth in product(range(11), repeat=size))
    verdicts = [agree([*[10] * 8, *ninth, *tenth]) for tenth in tenths]
    assert verdicts.count("finished") == 241  # 55 open, 110 after a spare and 76 after a strike.
