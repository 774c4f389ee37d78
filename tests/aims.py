"""Moves that state aims, for a kata named `demo`."""

from kata.dojo.core.moves import Kind
from kata.dojo.steps.model import About, Move, scaffold

CODE = "kata/demo/__init__.py"
START = scaffold(About("demo", "Demo"), {})


def aiming(*checks, before=START, after=START, kind=Kind.REFACTOR):
    text = "\n\n".join(f"> Aim: It holds.\n> Check: `{check}`" for check in checks)
    return Move("demo/01-tidy", kind, "tidy", text, before, after)


def lines(checked):
    return [place.line for place in checked.places]
