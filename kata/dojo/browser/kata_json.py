"""A kata as a JSON file. The site's build writes it, and the kata's page reads it."""

import json
from datetime import UTC, datetime

from kata.dojo.browser.playing import reply
from kata.dojo.core.moves import Kind
from kata.dojo.core.runner import Runs
from kata.dojo.core.tree import Tree
from kata.dojo.practice.constraints import RULES
from kata.dojo.practice.saved import Json, applied, changes
from kata.dojo.practice.session import Recording
from kata.dojo.steps.model import About, Given, Kata, Move, Part, Step

ROLES = {
    "solo": "Solo: you write the tests and the code",
    "driver": "Driver: you write the code",
    "navigator": "Navigator: you write the tests",
}
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)  # So that the same kata always gives the same file.


def kata_data(recording: Recording, run: Runs) -> str:
    """`run` is for the preview, which is a real start."""
    kata, cards, next_kata = recording
    about = {"name": kata.about.name, "title": kata.about.title, "needs": kata.about.needs}
    shown = {"preview": _started(recording, {}, run)["view"], "choices": _choices(kata)}
    return json.dumps(about | shown | {"recording": [_kata_json(kata), cards, next_kata]})


def step_previews(recording: Recording, run: Runs) -> Tree:
    """A file for each step: what a practice shows that begins with that step done."""
    return {
        f"{step.tag}.json": json.dumps(_started(recording, {"at": step.tag}, run).get("view"))
        for step in recording.kata.steps
    }


def _started(recording: Recording, settings: Json, run: Runs) -> Json:
    return reply(recording, {"command": "start", "settings": settings}, run, LONG_AGO)


def _choices(kata: Kata) -> Json:
    labels = {
        "roles": {kata.about.role: ROLES[kata.about.role]} | ROLES,
        "rules": {rule: rule for rule in RULES},
        "steps": {step.tag: f"{step.number}. {step.title}" for step in kata.steps},
    }
    return {
        name: [{"value": value, "label": label} for value, label in each.items()]
        for name, each in labels.items()
    }


def _kata_json(kata: Kata) -> Json:
    """A move has only the files that it changes."""

    def move_json(move: Move) -> object:
        return move.kind, move.heading, move.text, changes(move.before, move.tree)

    steps = [(*step[:3], list(map(move_json, step.moves))) for step in kata.steps]
    return kata._asdict() | {"steps": steps}


def read_recording(text: str) -> Recording:
    table, cards, next_kata = json.loads(text)["recording"]
    about = About(*table["about"])
    about = about._replace(needs=tuple(about.needs), parts=tuple(Part(*p) for p in about.parts))
    tree, steps = table["start"], []
    for tag, title, intro, recorded in table["steps"]:
        moves = []
        for kind, heading, words, files in recorded:
            before, tree = tree, applied(tree, files)
            moves.append(Move(tag, Kind(kind), heading, words, before, tree))
        steps.append(Step(tag, title, intro, tuple(moves)))
    given = table["given"] and Given(*table["given"])
    return Recording(
        Kata(about, table["start"], tuple(steps), given, table["domain"]), cards, next_kata
    )
