"""Changing a kata's steps: what a step can hold, new steps at the end, and edits to old ones."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import count
from typing import NamedTuple

from kata.dojo.authoring.fold import Sketch
from kata.dojo.core.errors import UsageError
from kata.dojo.core.moves import Kind
from kata.dojo.core.text import decode
from kata.dojo.core.tree import Tree, graft, path_fault, to_bytes, under
from kata.dojo.steps.formats import Card
from kata.dojo.steps.history import to_commits, to_steps
from kata.dojo.steps.model import LARGEST_FILE, SLUG, Kata, Move, Step

# What a step file can hold


LARGEST_TEXT = LARGEST_FILE // 2


def recordable(kata: Kata, tree: Tree) -> Tree:
    """The kata's own folders as the practice has them, and the rest as the kata starts."""
    own = {
        path: text.replace("\r\n", "\n").removeprefix("\ufeff")
        for path, text in under(tree, *kata.about.folders).items()
    }
    return graft(kata.start, own, *kata.about.folders)


def require_plain_text(files: Iterable[tuple[str, str]]) -> None:
    for path, text in dict.fromkeys(files):
        if fault := path_fault(path):
            raise UsageError(f"the path {path} {fault}. Rename the file.")
        if len(to_bytes(text)) > LARGEST_TEXT:
            raise UsageError(f"{path} is too large for a step: the limit is half a megabyte.")
        if decode(to_bytes(text), path) != text:
            raise UsageError(f"{path} is not plain UTF-8 text, which is all that a step can hold.")


# New steps, with tags, titles and places for the words that are still missing


INTRO = "<!-- to write: one or two sentences on what this step teaches -->"
DIALOGUE = "<!-- to write: what the **Navigator:** and the **Driver:** say, and why -->"
HINTS = "> Hint: <!-- to write: a nudge -->\n\n> Hint: <!-- to write: nearly the answer -->"
SLUG_WORDS = 5


def extended(kata: Kata, sketches: Sequence[Sketch]) -> Kata:
    """The kata with these moves as new steps at its end."""
    for group in _grouped(sketches):
        kata = kata._replace(steps=(*kata.steps, _step(kata, group)))
    return kata


def as_one_feature(sketches: Sequence[Sketch], card: Card) -> list[Sketch]:
    """A solved card is a single step, which ends by pinning its acceptance examples."""
    solved = sketches[-1].move.tree
    pinned = {card.test_path: card.acceptance, **solved}
    pin = Move("", Kind.PIN, "the card's acceptance examples", "", solved, pinned)
    first, *rest = [sketch.move for sketch in sketches]
    if pinned != solved:
        rest.append(pin)
    return [Sketch(first, f"{card.name}: {card.title}", card.intro), *map(Sketch, rest)]


def _grouped(sketches: Sequence[Sketch]) -> list[list[Sketch]]:
    """The moves of each step. A step that was given a title runs until the next title."""
    groups: list[list[Sketch]] = []
    for sketch in sketches:
        if sketch.step or not groups or _starts_a_step(sketch, groups[-1][0]):
            groups.append([])
        groups[-1].append(sketch)
    return groups


def _starts_a_step(sketch: Sketch, opener: Sketch) -> bool:
    """Each red does. Before the first red, so does each run of pins, or of refactorings."""
    kind, opening = sketch.move.kind, opener.move.kind
    return not opener.step and (kind is Kind.RED or opening not in (Kind.RED, kind))


def _step(kata: Kata, group: Sequence[Sketch]) -> Step:
    (_, named, intro), heading = group[0], group[0].move.heading
    match = re.fullmatch(rf"({SLUG}): +(.+)", named)
    title = match[2] if match else named or heading[:1].upper() + heading[1:]
    slug = _unused(match[1] if match else slug_of(title), {step.slug for step in kata.steps}, "-{}")
    number = kata.steps[-1].number + 1 if kata.steps else 1
    tag = f"{kata.about.name}/{number:02}-{slug}"
    return Step(tag, title, intro or INTRO, tuple(_moves(tag, group)))


def _moves(tag: str, group: Sequence[Sketch]) -> Iterator[Move]:
    taken: set[str] = set()
    for move, _, _ in group:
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


# Edits to recorded moves


class Draft(NamedTuple):
    """An edit that is not published yet: new trees for the moves of one kata or more."""

    home: str  # The commit with the first change.
    trees: Mapping[str, Sequence[Tree]] = {}  # By kata: its own files, at each of its moves.
    made_from: Mapping[str, str] = {}  # By kata: the fingerprint of its recorded moves.

    def applied(self, kata: Kata) -> Kata:
        """The kata with the draft's trees, and its words as they are now."""
        if (trees := self.trees.get(kata.about.name)) is None:
            return kata
        start, *commits = to_commits(kata)
        redone = (
            commit._replace(tree=graft(kata.start, tree, *kata.about.folders))
            for commit, tree in zip(commits, trees, strict=True)
        )
        return kata._replace(steps=to_steps([start, *redone]))

    def fits(self, recorded: Kata) -> bool:
        """Is the kata as the draft found it, or as an interrupted record left it?"""
        name = recorded.about.name
        is_published = own_trees(recorded) == self.trees[name]
        return is_published or fingerprint(recorded) == self.made_from[name]

    def revised(self, recorded: Kata, at: int, trees: Sequence[Tree]) -> "Draft":
        """With these trees for the kata's moves from this one on."""
        name, owned = recorded.about.name, own_trees(self.applied(recorded))
        owned[at : at + len(trees)] = [under(tree, *recorded.about.folders) for tree in trees]
        made_from = {**self.made_from, name: fingerprint(recorded)}
        return self._replace(trees={**self.trees, name: owned}, made_from=made_from)


def own_trees(kata: Kata) -> list[Tree]:
    return [under(move.tree, *kata.about.folders) for move in kata.moves]


def fingerprint(kata: Kata) -> str:
    """It changes with the kata's code and tests, and not with its words."""
    return sha256(json.dumps(own_trees(kata), sort_keys=True).encode()).hexdigest()
