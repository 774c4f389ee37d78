"""The recording's files, put into a learner's tree."""

from itertools import count
from typing import NamedTuple

from kata.dojo.core.definitions import imported_names
from kata.dojo.core.tree import Tree, as_source, under
from kata.dojo.practice.events import Event, NewNames, SetAside
from kata.dojo.practice.partner.recording import tests_at
from kata.dojo.practice.situation import Situation
from kata.dojo.steps.model import Kata


class Landing(NamedTuple):
    tree: Tree
    news: list[Event]


def land_tests(situation: Situation, at: int, to: int) -> Landing:
    """The recorded tests as of `to`, on the learner's own code. One that they edited goes aside."""
    kata, work = situation.kata, situation.work
    before, after = tests_at(kata, at), tests_at(kata, to)
    # The recording may have been revised since its tests last landed here.
    given = {(path, as_source(situation.landed.get(path, ""))) for path in before} | _versions(kata)
    replaced = sorted({*before, *after} & work.keys())
    aside = {p: _free_place(work, p) for p in replaced if (p, as_source(work[p])) not in given}
    kept = {path: text for path, text in work.items() if path not in before}
    tree = {**kept, **after, **{place: work[path] for path, place in aside.items()}}
    names = [name for name in imported_names(after) if name not in imported_names(before)]
    return Landing(tree, [*map(SetAside._make, aside.items()), *[NewNames(names)] * bool(names)])


def take_code(kata: Kata, recorded: Tree, work: Tree) -> Tree:
    """The recorded code in place of the learner's. Files that only the learner has stay."""
    known = {path for path in recorded_paths(kata) if path.startswith(kata.about.code)}
    code = under(recorded, kata.about.code)
    shadows = tuple(path.removesuffix(".py") + "/" for path in code)  # Packages hide modules.
    kept = {p: text for p, text in work.items() if p not in known and not p.startswith(shadows)}
    lost = {path: text for path, text in kata.start.items() if recorded.get(path) == text == ""}
    around = {p: text for p, text in kata.start.items() if not p.startswith(kata.about.folders)}
    return {**lost, **around, **kept, **code}


def recorded_paths(kata: Kata) -> set[str]:
    return set(kata.start).union(*(move.tree for move in kata.moves))


def _versions(kata: Kata) -> set[tuple[str, str]]:
    """Every path that the recording has, with every text that it has there."""
    return set(kata.start.items()).union(*(move.tree.items() for move in kata.moves))


def _free_place(work: Tree, path: str) -> str:
    places = (f"aside/{number}/{path.removeprefix('tests/')}" for number in count(1))
    return next(place for place in places if place not in work)
