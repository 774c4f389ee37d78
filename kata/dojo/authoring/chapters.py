"""Moves gathered into steps, with tags, titles and places for the words that are still missing."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from itertools import count

from kata.dojo.authoring.fold import Sketch
from kata.dojo.core.moves import Kind
from kata.dojo.steps.cards import Card
from kata.dojo.steps.model import SLUG, Kata, Move, Step

INTRO = "<!-- to write: one or two sentences on what this step teaches -->"
DIALOGUE = "<!-- to write: what the **Navigator:** and the **Driver:** say, and why -->"
HINTS = "> Hint: <!-- to write: a nudge -->\n\n> Hint: <!-- to write: nearly the answer -->"
SLUG_WORDS = 5


def extended(kata: Kata, sketches: Sequence[Sketch]) -> Kata:
    """The kata with these moves as new steps at its end."""
    for chapter in _chapters(sketches):
        kata = kata._replace(steps=(*kata.steps, _step(kata, chapter)))
    return kata


def as_one_feature(sketches: Sequence[Sketch], card: Card) -> list[Sketch]:
    """A solved card is a single step, which ends by pinning its acceptance examples."""
    solved = sketches[-1].move.tree
    pinned = {card.test_path: card.acceptance, **solved}
    pin = Move("", Kind.PIN, "the card's acceptance examples", "", solved, pinned)
    first, *rest = [sketch.move for sketch in sketches] + [pin] * (pinned != solved)
    return [Sketch(first, f"{card.name}: {card.title}", card.intro), *map(Sketch, rest)]


def _chapters(sketches: Sequence[Sketch]) -> list[list[Sketch]]:
    """A step that was given a title runs until the next such. Otherwise each lesson is one."""
    chapters: list[list[Sketch]] = []
    for sketch in sketches:
        if sketch.step or not chapters or _is_a_new_lesson(sketch, chapters[-1][0]):
            chapters.append([])
        chapters[-1].append(sketch)
    return chapters


def _is_a_new_lesson(sketch: Sketch, opener: Sketch) -> bool:
    """Each red is. Before the first red, so is each run of pins, and each run of refactorings."""
    kind, opening = sketch.move.kind, opener.move.kind
    return not opener.step and (kind is Kind.RED or opening not in (Kind.RED, kind))


def _step(kata: Kata, chapter: Sequence[Sketch]) -> Step:
    (_, named, intro), heading = chapter[0], chapter[0].move.heading
    match = re.fullmatch(rf"({SLUG}): +(.+)", named)
    title = match[2] if match else named or heading[:1].upper() + heading[1:]
    slug = _unused(match[1] if match else slug_of(title), {step.slug for step in kata.steps}, "-{}")
    number = kata.steps[-1].number + 1 if kata.steps else 1
    tag = f"{kata.about.name}/{number:02}-{slug}"
    return Step(tag, title, intro or INTRO, tuple(_moves(tag, chapter)))


def _moves(tag: str, chapter: Sequence[Sketch]) -> Iterator[Move]:
    taken: set[str] = set()
    for move, _, _ in chapter:
        subject = _unused(move.subject, taken, " ({})")
        taken.add(subject)
        blank = f"{DIALOGUE}\n\n{HINTS}" if move.kind is Kind.GREEN else DIALOGUE
        yield move._replace(tag=tag, heading=subject.partition(": ")[2], text=move.text or blank)


def _unused(name: str, taken: Collection[str], suffix: str) -> str:
    numbered = (name + suffix.format(number) if number > 1 else name for number in count(1))
    return next(each for each in numbered if each not in taken)


def slug_of(title: str) -> str:
    """
    >>> slug_of("Déjà vu: a pair, again!")
    'deja-vu-a-pair-again'
    """
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", plain.lower())[:SLUG_WORDS]) or "step"
