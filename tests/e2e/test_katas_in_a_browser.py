"""The recorded answers, played in the page and in the terminal side by side.

With EVERY_KATA=1, each kata is played to its end.
"""

import os
import re

import pytest

from kata.dojo.core.moves import Kind
from kata.dojo.core.tree import changed, under
from kata.dojo.practice.positions import answer_to, must_wait, position, tidies_the_code
from kata.dojo.practice.state import FILE, read_state
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.library import Library
from kata.dojo.steps.model import for_learners
from tests.browser import browser  # noqa: F401
from tests.commands import KATA, git, kata, run
from tests.playing import Learner, hosted, profile
from tests.sites import play_site

# ruff: noqa: F811
pytestmark = pytest.mark.slow

ALL = 999
STEPS = (
    dict.fromkeys(Library().names(), ALL)
    if os.environ.get("EVERY_KATA")
    else {"slug": ALL, "poker": 10}
)
VERDICT = re.compile(r"^ (RED|GREEN|AMBER)  (.*)", re.MULTILINE)


class Twins:
    """Does each thing in both, and holds the page to what the terminal says."""

    def __init__(self, learner, folder, recording):
        self.learner, self.folder, self.recording = learner, folder, recording

    def do(self, command):
        self.learner.do(command)
        said = run(*KATA, command, cwd=self.folder).stdout
        verdicts = VERDICT.findall(said)
        assert verdicts or command == "next", said
        for colour, summary in verdicts[-1:]:
            assert self.learner.verdict == f"{colour.lower()} {summary}", said
        assert self.learner.trail == self.trail(), said
        assert not self.learner.notices

    def trail(self):
        subject_and_verdict = "--format=%s%x00%(trailers:key=Kata-Verdict,valueonly,separator=)"
        log = git("log", "--reverse", subject_and_verdict, cwd=self.folder)
        rows = (line.split("\0") for line in log.splitlines())
        return [(subject.replace(": ", " ", 1), verdict) for subject, verdict in rows]

    def write(self, before, after):
        for path in changed(before, after):
            if path in after:
                self.learner.type(path, after[path])
                write_tree(self.folder, {path: after[path]})
            else:
                self.learner.delete(path)
                (self.folder / path).unlink()

    def go_on_to(self, at):
        """`next` stops on the way, to offer each refactoring or to ask for a test."""
        for _ in self.recording.steps:
            if self.position() < at:
                self.do("next")
        assert self.position() >= at

    def position(self):
        return position(self.recording, read_state((self.folder / FILE).read_text()), {})


@pytest.mark.parametrize("name", STEPS)
def test_each_verdict_and_each_moves_name_is_the_terminals(browser, tmp_path, name):
    recording = Library().kata(name)
    moves = [move for step in recording.steps[: STEPS[name]] for move in step.moves]
    kata("start", name, tmp_path / name, "--role", "driver")
    with hosted(play_site(*STEPS)) as site, profile(browser) as context:
        learner = Learner(context, f"{site}/{name}/play.html?role=driver").wait()
        twins = Twins(learner, tmp_path / name, recording)
        if not recording.given:  # The page begins with the first task, or else with code to read.
            run(*KATA, "next", cwd=twins.folder)
        for at, move in enumerate(moves):
            if move.kind is Kind.GREEN or tidies_the_code(recording, move):
                twins.write(*(under(tree, move.code) for tree in (move.before, move.tree)))
                twins.do("check")
            elif must_wait(recording, at - 1):
                trees = (under(tree, recording.about.tests) for tree in (move.before, move.tree))
                twins.write(*map(for_learners, trees))
                twins.do("check")
            elif learner.colour == "green" or answer_to(recording, twins.position()) < at:
                twins.go_on_to(at)  # Else a red is still open, and we need not park it.
        assert learner.colour == "green"
        twins.go_on_to(len(moves) - 1)
        if STEPS[name] == ALL:
            assert f"{len(recording.steps)} of {len(recording.steps)}" in learner.text("#standing")
