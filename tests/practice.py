"""A practice for tests, with real pytest: in a folder with real git, or in memory."""

from contextlib import ExitStack
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import NamedTuple

from kata.dojo.core.moves import Remark
from kata.dojo.core.verdict import Run
from kata.dojo.practice.check import Words, check
from kata.dojo.practice.positions import placed
from kata.dojo.practice.retro import Changeset
from kata.dojo.practice.saved import records
from kata.dojo.practice.session import Recording, Session
from kata.dojo.practice.situation import Outcome
from kata.dojo.practice.starting import start_in_memory
from kata.dojo.practice.state import Role, State, person, read_state
from kata.dojo.shell.authoring import Prompts
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.library import Library
from kata.dojo.shell.practising.session import opened, runners_for
from kata.dojo.shell.practising.starting import start
from kata.dojo.shell.record import record
from kata.dojo.shell.store.repository import Repository
from kata.dojo.steps.model import find, for_learners
from kata.dojo.words.messages import message
from tests.commands import git

RUNNERS = ExitStack()  # Closed after each test.
ADA, BO, CY = (person(f"{name} <{name.lower()}@example.org>") for name in ("Ada", "Bo", "Cy"))


class Checked(NamedTuple):
    run: Run
    move: str | None
    concerns: list
    outcome: Outcome


class Practice:
    def __init__(self, root, runner):
        self.root, self.runner = root, runner

    def start(self, steps, kata="fizz", at=None, remote=None, files=None, **settings):
        library = steps if isinstance(steps, Library) else Library(steps)
        state = State(kata, **settings)
        tree = library.kata(kata).start
        if at:
            step = find(library.kata(kata).steps, at)
            tree, state = step.tree, placed(state, step.moves[-1])
        tree = for_learners(tree) if state.has_a_recording else tree
        self.begin(library, {**tree, **(files or {})}, state, remote)
        return self

    def begin(self, library, tree, state, remote):
        start(self.root, library, tree, state, self.runner, remote)

    @cached_property
    def runners(self):
        return RUNNERS.enter_context(runners_for(Repository(self.root)))

    def run(self, command, *arguments, **options):
        """A command of the shell's, which is given the session."""
        with opened(Repository.around(self.root), self.runners) as session:
            return command(session, *arguments, **options)

    def do(self, decision, **options):
        return self.run(lambda session: session.do(partial(decision, **options)))

    def write(self, path, text):
        write_tree(self.root, {path: text})
        return self

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def remove(self, path):
        (self.root / path).unlink()

    def paths(self):
        return self.run(lambda session: set(session.work))

    def history(self):
        return self.run(lambda session: session.store.history())

    def log_for_retro(self):
        sent = self.run(lambda session: list(records(session.store)))
        return "pair", [Changeset(each.entry, each.files) for each in sent]

    def subjects(self):
        return [entry.subject for entry in self.history()]

    def check(self, *words, **more):
        outcome = self.do(check, words=Words(*words, **more))
        concerns = [event.concern for event in outcome.events if isinstance(event, Remark)]
        return Checked(
            outcome.events[0], outcome.commit and outcome.commit.entry.subject, concerns, outcome
        )

    def edit(self, steps, move):
        state = placed(State(move.tag.partition("/")[0], Role.EDITOR), move)
        start(self.root, Library(steps), move.tree, state, self.runner)
        return self

    def record(self, agrees=lambda change: True, **options):
        user = Prompts(progress=lambda checks, *_: checks, agrees=agrees)
        return "\n".join(self.run(record, user, **options))

    def git(self, *words):
        identity = ("-c", "user.name=Me", "-c", "user.email=me@example.org")
        return git(*identity, *words, cwd=self.root)

    def log(self, format="%s"):
        return self.git("log", "--reverse", f"--format={format}").splitlines()

    @property
    def state(self):
        return read_state(self.read("practice.toml"))


class MemoryPractice(Practice):
    """Quicker, for a test that does not look at git or the disk."""

    def __init__(self, runner):
        self.runner = runner

    def begin(self, library, tree, state, remote):
        self.library = library
        self.store = start_in_memory(tree, state, self.runner.run, datetime.now(UTC))

    def run(self, command, *arguments, **options):
        session = Session(self.store, self.runner.run, self.recording, datetime.now(UTC))
        return command(session, *arguments, **options)

    def recording(self, name):
        return Recording(self.library.kata(name), self.library.card_names(name))

    def write(self, path, text):
        self.store.files[path] = text
        return self

    def read(self, path):
        return self.store.files[path]

    def remove(self, path):
        del self.store.files[path]


def said(outcome):
    return "\n".join(filter(None, map(message, outcome.events)))


def verdict(outcome):
    return next(event.verdict for event in outcome.events if isinstance(event, Run))
