"""`kata replay`: the words, the diff and a real test run of each move or commit."""

import shlex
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
    is_interactive,
    plain,
    progress,
    prose,
    run_in_full,
)
from kata.dojo.core.errors import UsageError, unknown
from kata.dojo.core.patches import LINE_CHANGES, Patch
from kata.dojo.core.project import project_of
from kata.dojo.core.runner import USUAL, OldCommit, Options
from kata.dojo.core.text import counted
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run
from kata.dojo.core.written_tests import kept_out
from kata.dojo.practice.state import FILE, read_state
from kata.dojo.shell.copies import mirror
from kata.dojo.shell.disk import files_in
from kata.dojo.shell.keyboard import Keyboard
from kata.dojo.shell.library import Library
from kata.dojo.shell.pythons import python_for
from kata.dojo.shell.runner import Pool, PytestRunner
from kata.dojo.shell.store.other_repositories import Checkouts, History
from kata.dojo.shell.verification import play
from kata.dojo.steps.formats import is_kata_name
from kata.dojo.steps.history import LoggedCommit
from kata.dojo.steps.model import Given, Kata, Step, kata_name, select

NEXT, SKIP, BACK, QUIT = "next", "skip", "back", "quit"
LEAVING_KEYS = {"b": BACK, "left": BACK, "backspace": BACK, "q": QUIT, "escape": QUIT, "\x04": QUIT}
MOVING_KEYS = dict.fromkeys(("enter", "space", "n", "right"), NEXT) | LEAVING_KEYS
READING_KEYS = MOVING_KEYS | {"s": SKIP}
GUESSING_KEYS = {"r": "red", "g": "green"} | LEAVING_KEYS


class Slide(NamedTuple):
    """What is shown of a move or a commit, around its run."""

    opening: Sequence[RenderableType]
    explanation: Sequence[RenderableType]  # It tells the colour, so it comes after a guess.
    changes: Sequence[RenderableType]
    closing: Sequence[RenderableType] = ()


class Replay(Protocol):
    """A sequence of moves or commits. Each is read by its index, only when it is needed."""

    most_runners: int | None

    def __len__(self) -> int: ...
    def opening(self) -> Sequence[RenderableType]: ...
    def slide(self, at: int) -> Slide: ...
    def what_to_run(self, at: int) -> tuple[Tree, Options]: ...
    def runs(self, pool: Pool) -> Iterator[Run]: ...
    def json_row(self, at: int) -> Mapping[str, str | None]: ...
    def last_words(self, at: int) -> str: ...


def _header(place: str) -> RenderableType:
    return Rule(plain(place, "bold"), align="left", style="dim")


class Pager:
    """Shows a replay in a terminal, a screen at a time."""

    def __init__(self, screen: Screen, runner: PytestRunner, keys: Iterator[str], guess: bool):
        self.screen, self.runner = screen, runner
        self.keys, self.guess = keys, guess
        self.guesses: dict[int, bool] = {}
        self.lines_left = screen.height - 1  # Lines that fit before the next prompt.

    def show(self, replay: Replay) -> None:
        at, choice = 0, self.page(replay.opening())
        while choice != QUIT and at < len(replay):
            choice = self.show_slide(replay, at)
            if choice == NEXT:
                at += 1
            elif choice == BACK:
                at = max(at - 1, 0)
        if self.guesses:
            score = f"You guessed {sum(self.guesses.values())} of {len(self.guesses)} right."
            self.screen.show(plain(score, "bold"))
        self.screen.show(prose(replay.last_words(at)))

    def show_slide(self, replay: Replay, at: int) -> str:
        slide, (tree, options) = replay.slide(at), replay.what_to_run(at)
        self.runner.warm_up(tree, options)
        must_guess = self.guess and at not in self.guesses
        choice = self.page(
            [*slide.opening, *(() if must_guess else slide.explanation), *slide.changes]
        )
        if choice == NEXT and must_guess:
            choice = self.ask("Red or green?  r red · g green · b back · q quit", GUESSING_KEYS)
        if choice in (BACK, QUIT):
            return choice
        self.prompt("Running the tests…")
        run = self.runner.run(tree, options)
        self.erase_prompt()
        reveal: list[RenderableType] = []
        if must_guess:
            self.guesses[at] = run.green == (choice == "green")
            reveal = [plain("Right." if self.guesses[at] else "Wrong.", "bold"), *slide.explanation]
        choice = self.page([*reveal, run_in_full(run), *slide.closing])
        return self.ask("Enter go on · b back · q quit", MOVING_KEYS) if choice == NEXT else choice

    def page(self, parts: Iterable[RenderableType]) -> str:
        """Show the parts, and wait for a key before anything unread would scroll away."""
        for part in filter(None, parts):
            lines = [*self.screen.lines(part), Text()]
            if self.lines_left < len(lines) < self.screen.height:  # Keep it in one piece.
                self.lines_left = 0
            for line in lines:
                if not self.lines_left and (choice := self.more()) != NEXT:
                    return NEXT if choice == SKIP else choice
                self.screen.print(line, soft_wrap=True)
                self.lines_left -= 1
        return NEXT

    def more(self) -> str:
        return self.ask("Enter more · s skip the rest · b back · q quit", READING_KEYS)

    def ask(self, prompt: str, answers: Mapping[str, str]) -> str:
        self.prompt(prompt)
        self.lines_left = self.screen.height - 1
        try:
            return next((answers[key] for key in self.keys if key in answers), QUIT)
        finally:
            self.erase_prompt()

    def prompt(self, words: str) -> None:
        self.screen.print(Text(words, "dim"), end="", no_wrap=True)

    def erase_prompt(self) -> None:
        self.screen.file.write("\r" + " " * (self.screen.width - 1) + "\r")


class KataReplay:
    """The moves of a recorded kata."""

    most_runners: int | None = None

    def __init__(self, library: Library, target: str) -> None:
        library.require_runnable(kata_name(target))
        self.kata = library.kata(kata_name(target))
        self.steps = select(self.kata.steps, target)
        self.moves = [(step, move) for step in self.steps for move in step.moves]

    def __len__(self) -> int:
        return len(self.moves)

    def opening(self) -> list[RenderableType]:
        """A replay from the beginning shows any given code, and what its tests say."""
        kata = self.kata
        if not kata.given or self.steps[0] != kata.steps[0]:
            return []
        with PytestRunner() as runner:
            return [*_given_code(kata.about.name, kata.given), run_in_full(runner.run(kata.start))]

    def slide(self, at: int) -> Slide:
        step, move = self.moves[at]
        number = step.moves.index(move) + 1
        place = _header(f"{step.tag} · move {number} of {len(step.moves)}")
        return Slide(
            [place, *self._title(step)] if number == 1 else [place],
            [headline(move.kind, move.heading), prose(move.dialogue_and_aims)],
            [coloured_diff(move.before, move.tree)],
            [prose(_part_closing(self.kata, step))] if move is step.moves[-1] else [],
        )

    def _title(self, step: Step) -> Iterator[RenderableType]:
        yield prose(_part_opening(self.kata, step))
        yield inline(step.title, "bold underline")
        yield prose(step.opening)

    def what_to_run(self, at: int) -> tuple[Tree, Options]:
        return self.moves[at][1].tree, USUAL

    def runs(self, pool: Pool) -> Iterator[Run]:
        return (run for _, run in play([move for _, move in self.moves], pool))

    def json_row(self, at: int) -> dict[str, str | None]:
        _, move = self.moves[at]
        return {"tag": move.tag, "move": move.kind, "heading": move.heading}

    def last_words(self, at: int) -> str:
        last = self.steps[-1]
        if at < len(self):
            return f"Go on later with `kata replay {last.kata}/{self.moves[at][0].number}..`"
        return f"That was {last.tag}. Your turn: `kata start {last.kata} my-{last.kata}`"


def _given_code(name: str, given: Given) -> Iterator[RenderableType]:
    """The code that a kata starts from, as whole files."""
    yield _header(f"{name} · the given code")
    yield from introduction(given)
    for path, text in given.files.items():
        heading = f"{path} (given, {counted(len(text.splitlines()), 'line')})"
        yield Group(plain(heading, "bold underline"), plain(text.rstrip("\n")))


def _part_opening(kata: Kata, step: Step) -> str:
    part = kata.part_opened_by(step)
    return f"**{part.name}**" if part else ""


def _part_closing(kata: Kata, step: Step) -> str:
    part = kata.part_ended_by(step)
    return f"**End of part {part.number}.** {part.closing}".strip() if part else ""


class HistoryReplay:
    """The commits of a git repository."""

    most_runners: int | None = 1  # The tests may use a port or a file, so one runs at a time.

    def __init__(self, target: str, tags: bool, span: str | None, python: str | None) -> None:
        self.folder = Path(target).resolve()
        self.history = History.of(self.folder)
        self.commits = self.history.commits(span, tags)
        if not self.commits:
            where = f"the range {span}" if span else "the branch that it is on"
            what = "tagged commit" if tags else "commit"
            raise UsageError(f"{target} has no {what} in {where}.")
        self.python = python_for(self.folder, python)
        self.checkouts = Checkouts(self.history)
        self.command = [target, "--tags"] if tags else [target]
        if python:
            self.command += ["--python", python]
        self.end = (span or "").partition("..")[2]

    def __len__(self) -> int:
        return len(self.commits)

    def opening(self) -> list[RenderableType]:
        python, why = self.python
        words = f"{counted(len(self), 'commit')}. The tests run in {python} ({why})."
        return [plain(words, "dim")]

    def slide(self, at: int) -> Slide:
        commit = self.commits[at]
        place = " · ".join([*commit.tags, commit.hash[:9], f"commit {at + 1} of {len(self)}"])
        changes = [_file_change(patch) for patch in self.history.patches(commit)]
        return Slide([_header(place)], _commit_message(commit), changes or ["It changes no file."])

    def what_to_run(self, at: int) -> tuple[Tree, Options]:
        checkout = self.checkouts.folder_at(self.commits[at].hash)
        tree = mirror(checkout, files_in(checkout))
        original = "" if self.history.is_bare else str(self.folder)
        project, hidden = project_of(tree, original, self.python.path), None
        with suppress(KeyError, UsageError):  # In a practice, tests may be yet to be revealed.
            hidden = kept_out(read_state(tree[FILE]).hidden, tree, project)
        return tree, Options(project, OldCommit(str(checkout)), hidden=hidden)

    def runs(self, pool: Pool) -> Iterator[Run]:
        return pool.map(lambda run, at: run(*self.what_to_run(at)), range(len(self)))

    def json_row(self, at: int) -> dict[str, str | None]:
        commit = self.commits[at]
        named = {"commit": commit.hash, "tag": next(iter(commit.tags), None)}
        return {**named, "move": commit.move, "heading": commit.heading}

    def last_words(self, at: int) -> str:
        if at == len(self):
            return "That was the last commit."
        span = f"{(self.commits[at].since or '')[:9]}..{self.end}"
        return f"Go on later with `kata replay {shlex.join([*self.command, '--range', span])}`"


MARKS = {change: mark for mark, change in LINE_CHANGES.items()}
LONGEST_PATCH = 1000  # Lines. A longer one was not written by hand.


def _commit_message(commit: LoggedCommit) -> list[RenderableType]:
    subject = plain(commit.subject, "bold")
    if commit.move:
        subject = headline(commit.move, commit.heading)
    byline = plain(f"{commit.author}, {commit.date}", "dim")
    return [Group(subject, byline), plain(commit.body)]


def _file_change(patch: Patch) -> RenderableType:
    title = plain(f"{patch.path} ({patch.note})" if patch.note else patch.path, "bold underline")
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
    """Show a kata, or any git repository, move by move, and run its tests each time.

    In a terminal, Enter goes on, b goes back and q quits. In a pipe, it prints everything.

    \b
    Examples:
      kata replay poker
      kata replay poker/pair --guess
      kata replay poker/3..7
      kata replay ./my-project --range HEAD~20..
    """
    replay = _replay(Library(steps).offering(kata_name(target)), target, tags, span, python)
    if not as_json and is_interactive():
        with PytestRunner() as runner, Keyboard() as keyboard:
            Pager(Screen(), runner, iter(keyboard), guess).show(replay)
        return
    if guess:
        warn("kata: --guess needs a terminal, so this prints everything at once.")
    with Pool(replay.most_runners) as pool:
        if as_json:
            _print_json(replay, pool)
        else:
            _print_all(replay, pool)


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
            raise unknown("kata or folder", target, library.offered())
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
    say_json([{**replay.json_row(at), **run.figures()} for at, run in enumerate(runs)])


def _print_all(replay: Replay, pool: Pool) -> None:
    screen = Screen()
    screen.show(*replay.opening())
    runs = replay.runs(pool)
    for slide in map(replay.slide, range(len(replay))):
        screen.show(*slide.opening, *slide.explanation, *slide.changes)
        screen.show(run_in_full(next(runs)), *slide.closing)
