"""A practice folder for tests: real git and real pytest, with one warm runner for all of them."""

from kata.dojo.core.verdict import Run
from kata.dojo.practice.check import Words, check
from kata.dojo.practice.partner import placed
from kata.dojo.practice.people import person
from kata.dojo.practice.session import opened
from kata.dojo.practice.start import start
from kata.dojo.practice.state import Role, State, read_state
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.library import Library
from kata.dojo.shell.recording.record import record
from kata.dojo.shell.recording.release import Onlooker
from kata.dojo.steps.targets import find
from tests.commands import git

ADA, BO, CY = (person(f"{name} <{name.lower()}@example.org>") for name in ("Ada", "Bo", "Cy"))


class Practice:
    def __init__(self, root, runner):
        self.root, self.runner = root, runner

    def start(self, steps, kata="fizz", at=None, remote=None, files=None, **settings):
        library, state = Library(steps), State(kata, **settings)
        tree = library.kata(kata).start
        if at:
            step = find(library.kata(kata).steps, at)
            tree, state = step.tree, placed(state, step.moves[-1])
        start(self.root, library, {**tree, **(files or {})}, state, self.runner, remote)
        return self

    def do(self, command, *arguments, **options):
        with opened(self.root, self.runner) as session:
            return command(session, *arguments, **options)

    def write(self, path, text):
        write_tree(self.root, {path: text})
        return self

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def check(self, *words, **more):
        return self.do(check, Words(*words, **more))

    def edit(self, steps, move):
        state = placed(State(move.tag.partition("/")[0], Role.EDITOR), move)
        start(self.root, Library(steps), move.tree, state, self.runner)
        return self

    def record(self, agrees=lambda change: True, **options):
        user = Onlooker(watches=lambda checks, *_: checks, agrees=agrees)
        return "\n".join(self.do(record, user, **options))

    def git(self, *words):
        identity = ("-c", "user.name=Me", "-c", "user.email=me@example.org")
        return git(*identity, *words, cwd=self.root)

    def log(self, format="%s"):
        return self.git("log", "--reverse", f"--format={format}").splitlines()

    @property
    def state(self):
        return read_state(self.read("practice.toml"))


def said(reply):
    return "\n".join(part for part in reply.parts if isinstance(part, str))


def verdict(reply):
    return next(part.verdict for part in reply.parts if isinstance(part, Run))
