"""A learner with the recorded answers plays a kata in a page and in a git folder, side by side.

With EVERY_KATA=1, each kata is played.
"""

import os

import pytest

from kata.cli.watch.keys import KEYS
from kata.dojo.browser.markup import told
from kata.dojo.core.tree import under
from kata.dojo.practice import positions
from kata.dojo.practice.events import NewFiles
from kata.dojo.practice.state import Role
from kata.dojo.shell.library import Library
from kata.dojo.steps.model import for_learners
from tests.page import Page, data_of, in_pyodide

LIBRARY = Library()
EVERY_KATA = LIBRARY.names() if os.environ.get("EVERY_KATA") else []
COMMANDS = {key.name: key.command for key in KEYS.values()}


class Twins:
    def __init__(self, page, practice, name, role):
        self.page, self.practice, self.kata = page, practice, LIBRARY.kata(name)
        page.start(role=role)
        practice.start(LIBRARY, name, role=role)
        if not self.kata.given:
            practice.run(COMMANDS["next"])

    def do(self, command):
        view, outcome = self.page.do(command), self.practice.run(COMMANDS[command])
        events = (each for each in outcome.events if not isinstance(each, NewFiles))  # New in git.
        assert view["said_html"] == list(filter(None, map(told, events)))
        self.situation, verdict = self.practice.run(
            lambda session: (session.situation, session.run(session.work))
        )
        assert [view["verdict"][key] for key in ("colour", "summary")] == [
            verdict.verdict,
            verdict.summary,
        ]
        assert [(move["kind"], move["heading"], move["colour"]) for move in view["trail"]] == [
            (each.kind, each.heading, each.facts.get("Verdict")) for each in self.situation.history
        ]
        assert view["files"].items() <= self.situation.work.items()

    def answer(self):
        """Type what the recording has for the task at hand, and nothing else."""
        kata, at = self.kata, self.situation.position
        if self.situation.state.asked:
            tree = (positions.safety_net_from(kata, at + 1) or [kata.moves[at + 1]])[-1].tree
        else:
            to = at + 1 if positions.must_wait(kata, at) else positions.answer_to(kata, at)
            tree = positions.tree_at(kata, to)
        tree = for_learners(under(tree, *kata.about.folders))
        for path in under(self.page.files, *kata.about.folders).keys() - tree.keys():
            del self.page.files[path]
            self.practice.remove(path)
        for path, text in tree.items():
            if self.situation.work.get(path) != text:
                self.page.write(path, text)
                self.practice.write(path, text)

    def play(self):
        self.do("hint")
        for _ in range(2 * len(self.kata.moves)):
            self.answer()
            self.do("check")
            self.do("next")
            if "That was the last recorded test" in self.page.said:
                return self.page.view
        pytest.fail(f"stuck at {self.page.subjects[-3:]}: {self.page.said}")


def has_ended(view):
    progress = view["progress"]
    return view["verdict"]["colour"] == "green" and progress["done"] == progress["total"]


@pytest.mark.parametrize("role", [Role.DRIVER, Role.SOLO])
def test_slug(page, practice, role):
    assert has_ended(Twins(page, practice, "slug", role).play())


@pytest.mark.slow
@pytest.mark.parametrize("role", [Role.DRIVER, Role.SOLO])
@pytest.mark.parametrize("name", sorted({"camel", *EVERY_KATA} - {"slug"}))
def test_every_other_kata(worker, runner, practice, name, role):
    assert has_ended(Twins(Page(worker, data_of(name, runner)), practice, name, role).play())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "role"), [*((name, Role.DRIVER) for name in EVERY_KATA), ("slug", Role.SOLO)]
)
def test_every_kata_in_pyodide(tmp_path, runner, practice, name, role):
    with in_pyodide(tmp_path / "pyodide") as worker:
        twins = Twins(Page(worker, data_of(name, runner)), practice, name, role)
        assert has_ended(twins.play())
        assert worker.starts == 1
