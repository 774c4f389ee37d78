"""`kata replay`: the words, the diff and a real test run of each move or commit."""

import shlex
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Protocol

import click
from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from kata.cli import completion
from kata.cli.output import say_json, warn
from kata.cli.views.screen import (
    Screen,
    coloured_diff,
    diff_line,
    headline,
    inline,
    introduction,
    plain,
    progress,
    prose,
    run_in_full,
)
from kata.dojo.core.errors import UsageError, unknown
from kata.dojo.core.options import USUAL, OldCommit, Options
from kata.dojo.core.project import project_of
from kata.dojo.core.text import counted
from kata.dojo.core.tree import LINE_CHANGES, Patch, Tree
from kata.dojo.core.verdict import Run
from kata.dojo.practice.reveal import kept_out
from kata.dojo.practice.state import FILE, read_state
from kata.dojo.shell.copies import mirror
from kata.dojo.shell.disk import files_in
from kata.dojo.shell.keyboard import Keyboard
from kata.dojo.shell.library import Library
from kata.dojo.shell.playing import play
from kata.dojo.shell.pythons import python_for
from kata.dojo.shell.runner import Pool, PytestRunner
from kata.dojo.shell.store.reading import Checkouts, History
from kata.dojo.steps.formats import is_kata_name
from kata.dojo.steps.history import LoggedCommit
from kata.dojo.steps.model import Given, Kata, Step, kata_name, select

ON, PAST, BACK, OUT = "on", "past", "back", "out"
LEAVING = {"b": BACK, "left": BACK, "backspace": BACK, "q": OUT, "escape": OUT, "\x04": OUT}
MOVING = dict.fromkeys(("enter", "space", "n", "right"), ON) | LEAVING
READING = MOVING | {"s": PAST}
GUESSING = {"r": "red", "g": "green"} | LEAVING


class Scene(NamedTuple):
    """What is shown of a move or a commit, around its run."""

    opening: Sequence[RenderableType]
    talk: Sequence[RenderableType]  # It gives the colour away, so it waits for any guess.
    changes: Sequence[RenderableType]
    closing: Sequence[RenderableType] = ()


class Replay(Protocol):
    """A row of stops. Each is known by its index, and is asked for only when its turn comes."""

    most_runners: int | None

    def __len__(self) -> int: ...
    def opening(self) -> Sequence[RenderableType]: ...
    def scene(self, at: int) -> Scene: ...
    def trial(self, at: int) -> tuple[Tree, Options]: ...
    def runs(self, pool: Pool) -> Iterator[Run]: ...
    def row(self, at: int) -> Mapping[str, str | None]: ...
    def farewell(self, at: int) -> str: ...


def signpost(place: str) -> RenderableType:
    return Rule(plain(place, "bold"), align="left", style="dim")


class Tour:
    """The replay in a terminal."""

    def __init__(self, screen: Screen, runner: PytestRunner, keys: Iterator[str], guess: bool):
        self.screen, self.runner = screen, runner
        self.keys, self.guess = keys, guess
        self.guesses: dict[int, bool] = {}
        self.room = screen.height - 1  # Lines to go until the reader must be asked.

    def give(self, replay: Replay) -> None:
        at, way = 0, self.page(replay.opening())
        while way != OUT and at < len(replay) and (way := self.visit(replay, at)) != OUT:
            at = at + 1 if way == ON else max(at - 1, 0)
        if self.guesses:
            score = f"You guessed {sum(self.guesses.values())} of {len(self.guesses)} right."
            self.screen.show(plain(score, "bold"))
        self.screen.show(prose(replay.farewell(at)))

    def visit(self, replay: Replay, at: int) -> str:
        scene, (tree, options) = replay.scene(at), replay.trial(at)
        self.runner.warm_up(tree, options)
        secret = self.guess and at not in self.guesses
        way = self.page([*scene.opening, *(() if secret else scene.talk), *scene.changes])
        if way == ON and secret:
            way = self.ask("Red or green?  r red · g green · b back · q quit", GUESSING)
        if way in (BACK, OUT):
            return way
        self.prompt("Running the tests…")
        run = self.runner.run(tree, options)
        self.unprompt()
        reveal: list[RenderableType] = []
        if secret:
            self.guesses[at] = run.green == (way == "green")
            reveal = [plain("Right." if self.guesses[at] else "Wrong.", "bold"), *scene.talk]
        way = self.page([*reveal, run_in_full(run), *scene.closing])
        return self.ask("Enter go on · b back · q quit", MOVING) if way == ON else way

    def page(self, parts: Iterable[RenderableType]) -> str:
        """Show the parts, and wait for a key before anything unread would scroll away."""
        for part in filter(None, parts):
            lines = [*self.screen.lines(part), Text()]
            if self.room < len(lines) < self.screen.height:  # Keep it in one piece.
                self.room = 0
            for line in lines:
                if not self.room and (way := self.more()) != ON:
                    return ON if way == PAST else way
                self.screen.print(line, soft_wrap=True)
                self.room -= 1
        return ON

    def more(self) -> str:
        return self.ask("Enter more · s skip the rest · b back · q quit", READING)

    def ask(self, prompt: str, answers: Mapping[str, str]) -> str:
        self.prompt(prompt)
        self.room = self.screen.height - 1
        try:
            return next((answers[key] for key in self.keys if key in answers), OUT)
        finally:
            self.unprompt()

    def prompt(self, words: str) -> None:
        self.screen.print(Text(words, "dim"), end="", no_wrap=True)

    def unprompt(self) -> None:
        self.screen.file.write("\r" + " " * (self.screen.width - 1) + "\r")


class KataReplay:
    most_runners: int | None = None

    def __init__(self, library: Library, target: str) -> None:
        library.require_runnable(kata_name(target))
        self.kata = library.kata(kata_name(target))
        self.steps = select(self.kata.steps, target)
        self.stops = [(step, move) for step in self.steps for move in step.moves]

    def __len__(self) -> int:
        return len(self.stops)

    def opening(self) -> list[RenderableType]:
        """A replay from the beginning shows any given code, and what its tests say."""
        kata = self.kata
        if not kata.given or self.steps[0] != kata.steps[0]:
            return []
        with PytestRunner() as runner:
            return [*in_full(kata.about.name, kata.given), run_in_full(runner.run(kata.start))]

    def scene(self, at: int) -> Scene:
        step, move = self.stops[at]
        number = step.moves.index(move) + 1
        place = signpost(f"{step.tag} · move {number} of {len(step.moves)}")
        return Scene(
            [place, *self._title(step)] if number == 1 else [place],
            [headline(move.kind, move.heading), prose(move.dialogue)],
            [coloured_diff(move.before, move.tree)],
            [prose(part_closing(self.kata, step))] if move is step.moves[-1] else [],
        )

    def _title(self, step: Step) -> Iterator[RenderableType]:
        yield prose(part_opening(self.kata, step))
        yield inline(step.title, "bold underline")
        yield prose(step.opening)

    def trial(self, at: int) -> tuple[Tree, Options]:
        return self.stops[at][1].tree, USUAL

    def runs(self, pool: Pool) -> Iterator[Run]:
        return (run for _, run in play([move for _, move in self.stops], pool))

    def row(self, at: int) -> dict[str, str | None]:
        _, move = self.stops[at]
        return {"tag": move.tag, "move": move.kind, "heading": move.heading}

    def farewell(self, at: int) -> str:
        last = self.steps[-1]
        if at < len(self):
            return f"Go on later with `kata replay {last.kata}/{self.stops[at][0].number}..`"
        return f"That was {last.tag}. Your turn: `kata start {last.kata} my-{last.kata}`"


def in_full(name: str, given: Given) -> Iterator[RenderableType]:
    """Whole files, and no diff: no move wrote them."""
    yield Rule(plain(f"{name} · the given code", "bold"), align="left", style="dim")
    yield from introduction(given)
    for path, text in given.files.items():
        heading = f"{path} (given, {counted(len(text.splitlines()), 'line')})"
        yield Group(plain(heading, "bold underline"), plain(text.rstrip("\n")))


def part_opening(kata: Kata, step: Step) -> str:
    part = kata.part_opened_by(step)
    return f"**{part.name}**" if part else ""


def part_closing(kata: Kata, step: Step) -> str:
    part = kata.part_ended_by(step)
    return f"**End of part {part.number}.** {part.closing}".strip() if part else ""


class HistoryReplay:
    most_runners: int | None = 1  # Somebody's tests may hold a port or a file, so they take turns.

    def __init__(self, target: str, tags: bool, span: str | None, python: str | None) -> None:
        self.folder = Path(target).resolve()
        self.history = History.of(self.folder)
        self.commits = self.history.commits(span, tags)
        if not self.commits:
            where = f"the range {span}" if span else "the branch that it is on"
            raise UsageError(f"{target} has no {'tagged ' * tags}commit in {where}.")
        self.python = python_for(self.folder, python)
        self.checkouts = Checkouts(self.history)
        self.command = [target, *["--tags"] * tags, *(["--python", python] if python else [])]
        self.end = (span or "").partition("..")[2]

    def __len__(self) -> int:
        return len(self.commits)

    def opening(self) -> list[RenderableType]:
        python, why = self.python
        words = f"{counted(len(self), 'commit')}. The tests run in {python} ({why})."
        return [plain(words, "dim")]

    def scene(self, at: int) -> Scene:
        commit = self.commits[at]
        place = " · ".join([*commit.tags, commit.hash[:9], f"commit {at + 1} of {len(self)}"])
        changes = [file_change(patch) for patch in self.history.patches(commit)]
        return Scene([signpost(place)], message(commit), changes or ["It changes no file."])

    def trial(self, at: int) -> tuple[Tree, Options]:
        checkout = self.checkouts.folder_at(self.commits[at].hash)
        tree = mirror(checkout, files_in(checkout))
        original = "" if self.history.is_bare else str(self.folder)
        project, hidden = project_of(tree, original, self.python.path), None
        with suppress(KeyError, UsageError):  # In a practice, tests may be yet to be revealed.
            hidden = kept_out(read_state(tree[FILE]).hidden, tree, project)
        return tree, Options(project, OldCommit(str(checkout)), hidden=hidden)

    def runs(self, pool: Pool) -> Iterator[Run]:
        return pool.map(lambda run, at: run(*self.trial(at)), range(len(self)))

    def row(self, at: int) -> dict[str, str | None]:
        commit = self.commits[at]
        named = {"commit": commit.hash, "tag": next(iter(commit.tags), None)}
        return {**named, "move": commit.move, "heading": commit.heading}

    def farewell(self, at: int) -> str:
        if at == len(self):
            return "That was the last commit."
        span = f"{(self.commits[at].since or '')[:9]}..{self.end}"
        return f"Go on later with `kata replay {shlex.join([*self.command, '--range', span])}`"


MARKS = {change: mark for mark, change in LINE_CHANGES.items()}
LONGEST_PATCH = 1000  # Lines. A longer one was not written by hand.


def message(commit: LoggedCommit) -> list[RenderableType]:
    subject = plain(commit.subject, "bold")
    if commit.move:
        subject = headline(commit.move, commit.heading)
    byline = plain(f"{commit.author}, {commit.date}", "dim")
    return [Group(subject, byline), plain(commit.body)]


def file_change(patch: Patch) -> RenderableType:
    title = plain(patch.path + (patch.note and f" ({patch.note})"), "bold underline")
    lines = _lines(patch)
    shown = list(map(diff_line, islice(lines, LONGEST_PATCH)))
    if left_out := sum(1 for _ in lines):
        shown.append(Text(f"… and {left_out:,} more lines", "dim"))
    return Group(title, *shown)


def _lines(patch: Patch) -> Iterator[str]:
    for hunk in patch.hunks:
        yield f"@@ line {next((line.number for line in hunk if line.number), 1)} @@"
        yield from (MARKS[line.change] + line.text for line in hunk)


@click.command("replay")
@click.argument("target", metavar="TARGET|DIR", shell_complete=completion.targets)
@click.option("--guess", is_flag=True, help="Ask red or green before each run.")
@click.option(
    "--json", "as_json", is_flag=True, help="Print [{tag, move, verdict, passed, failed}]."
)
@click.option("--tags", is_flag=True, help="Of a repository: only the tagged commits.")
@click.option("--range", "span", metavar="A..B", help="Of a repository: after A, up to B.")
@click.option("--python", metavar="PATH", help="Of a repository: the Python for its tests.")
@click.pass_obj
def replay_command(
    steps: str | None,
    target: str,
    guess: bool,
    as_json: bool,
    tags: bool,
    span: str | None,
    python: str | None,
) -> None:
    """Watch a kata, or any git repository, grow with every test really running.

    In a terminal, Enter goes on, b goes back and q quits. Piped, it prints straight through.

    \b
    Examples:
      kata replay poker
      kata replay poker/pair --guess
      kata replay poker/3..7
      kata replay ./my-project --range HEAD~20..
    """
    replay = _replay(Library(steps), target, tags, span, python)
    if not as_json and sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        with PytestRunner() as runner, Keyboard() as keyboard:
            Tour(Screen(), runner, iter(keyboard), guess).give(replay)
        return
    if guess:
        warn("kata: --guess needs a terminal, so this prints straight through.")
    with Pool(replay.most_runners) as pool:
        (_print_json if as_json else _print_through)(replay, pool)


def _replay(
    library: Library, target: str, tags: bool, span: str | None, python: str | None
) -> Replay:
    """A kata's name wins over a folder's."""
    if Path(target).is_dir() and not library.has(target):
        return HistoryReplay(target, tags, span, python)
    if not library.has(kata_name(target)):
        if Path(target).exists():
            raise UsageError(f"{target} is a file. Name a kata, or the folder of a git repository.")
        if not is_kata_name(kata_name(target)):
            raise unknown("kata or folder", target, library.names())
    if Path(target).is_dir():
        warn(f"This is the recorded kata. For the folder of that name: kata replay ./{target}")
    replay = KataReplay(library, target)
    if tags or span or python:
        raise UsageError(
            "--tags, --range and --python are for a repository's folder. "
            f"A range of steps is written {kata_name(target)}/3..7."
        )
    return replay


def _print_json(replay: Replay, pool: Pool) -> None:
    runs = progress(replay.runs(pool), len(replay), "Running")
    say_json([{**replay.row(at), **run.figures()} for at, run in enumerate(runs)])


def _print_through(replay: Replay, pool: Pool) -> None:
    screen = Screen()
    screen.show(*replay.opening())
    runs = replay.runs(pool)
    for scene in map(replay.scene, range(len(replay))):
        screen.show(*scene.opening, *scene.talk, *scene.changes)
        screen.show(run_in_full(next(runs)), *scene.closing)
