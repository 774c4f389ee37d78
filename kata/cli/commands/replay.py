"""`kata replay`: each move's dialogue, its diff, and a real run of its tests."""

import sys
from collections.abc import Iterator, Mapping, Sequence

import click
from rich.console import RenderableType
from rich.rule import Rule
from rich.text import Text

from kata.cli import completion
from kata.cli.output import say_json, warn
from kata.cli.views import screen as views
from kata.cli.views.given import in_full
from kata.cli.views.parts import part_closing, part_opening
from kata.dojo.core.verdict import Run
from kata.dojo.shell import system
from kata.dojo.shell.library import Library
from kata.dojo.shell.playing import play
from kata.dojo.shell.runner.pool import Pool
from kata.dojo.shell.runner.runner import Runner
from kata.dojo.steps.model import Kata, Move, Step
from kata.dojo.steps.targets import kata_name, select

ON, BACK, OUT = "on", "back", "out"
LEAVING = {"b": BACK, "left": BACK, "backspace": BACK, "q": OUT, "escape": OUT, "\x04": OUT}
MOVING = dict.fromkeys(("enter", "space", "n", "right"), ON) | LEAVING
GUESSING = {"r": "red", "g": "green"} | LEAVING


@click.command("replay")
@click.argument("target", shell_complete=completion.targets)
@click.option("--guess", is_flag=True, help="Ask red or green before each run.")
@click.option(
    "--json", "as_json", is_flag=True, help="Print [{tag, move, verdict, passed, failed}]."
)
@click.pass_obj
def replay_command(steps: str | None, target: str, guess: bool, as_json: bool) -> None:
    """Watch a kata grow, a move at a time, with every test really running.

    In a terminal, Enter goes on, b goes back and q quits. Piped, it prints straight through.

    \b
    Examples:
      kata replay poker
      kata replay poker/pair --guess
      kata replay poker/3..7
    """
    library, name = Library(steps), kata_name(target)
    library.hold_runnable(name)
    kata = library.kata(name)
    chosen = select(kata.steps, target)
    opening = [] if as_json else _opening(kata, chosen[0])
    screen = views.Screen()
    if not as_json and sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        with Runner() as runner, system.keyboard() as keys:
            Tour(kata, screen, runner, keys, guess).give(chosen, opening)
        return
    if guess:
        warn("kata: --guess needs a terminal, so this prints straight through.")
    screen.show(*opening)
    stops = _stops(chosen)
    with Pool() as pool:
        played = play([move for _, move in stops], pool)
        if as_json:
            say_json([_row(move, run) for move, run in played])
            return
        for (step, _), (move, run) in zip(stops, played, strict=True):
            screen.show(*_scene(kata, step, move), *_ending(kata, step, move, run))


def _opening(kata: Kata, first: Step) -> list[RenderableType]:
    """A replay from the beginning shows any given code, and what its tests say."""
    if not kata.given or first != kata.steps[0]:
        return []
    with Runner() as runner:
        return [*in_full(kata.about.name, kata.given), views.outcome(runner.run(kata.start))]


def _stops(steps: Sequence[Step]) -> list[tuple[Step, Move]]:
    return [(step, move) for step in steps for move in step.moves]


def _row(move: Move, run: Run) -> dict[str, str | int]:
    return {"tag": move.tag, "move": move.kind, "heading": move.heading, **run.figures()}


def _scene(kata: Kata, step: Step, move: Move, secret: bool = False) -> Iterator[RenderableType]:
    """A move up to its run. When its colour is a secret, so are the words that give it away."""
    number = step.moves.index(move) + 1
    place = f"{step.tag} · move {number} of {len(step.moves)}"
    yield Rule(views.plain(place, "bold"), align="left", style="dim")
    if number == 1:
        yield views.words(part_opening(kata, step))
        yield views.inline(step.title, "bold underline")
        yield views.words(step.opening)
    if not secret:
        yield from _talk(move)
    yield views.changes(move.before, move.tree)


def _ending(kata: Kata, step: Step, move: Move, run: Run) -> Iterator[RenderableType]:
    yield views.outcome(run)
    if move is step.moves[-1]:
        yield views.words(part_closing(kata, step))


def _talk(move: Move) -> Iterator[RenderableType]:
    yield views.headline(move.kind, move.heading)
    yield views.words(move.dialogue)


class Tour:
    """The replay in a terminal."""

    def __init__(
        self, kata: Kata, screen: views.Screen, runner: Runner, keys: Iterator[str], guess: bool
    ):
        self.kata, self.screen, self.runner = kata, screen, runner
        self.keys, self.guess = keys, guess
        self.guesses: dict[int, bool] = {}
        self.room = screen.height - 1  # Lines to go until the reader must be asked.

    def give(self, steps: Sequence[Step], opening: Sequence[RenderableType] = ()) -> None:
        stops, at = _stops(steps), 0
        way = self.page(*opening)
        while way != OUT and at < len(stops) and (way := self.visit(at, *stops[at])) != OUT:
            at = at + 1 if way == ON else max(at - 1, 0)
        if self.guesses:
            score = f"You guessed {sum(self.guesses.values())} of {len(self.guesses)} right."
            self.screen.show(views.plain(score, "bold"))
        self.screen.show(views.words(_farewell(steps, stops[at][0] if at < len(stops) else None)))

    def visit(self, at: int, step: Step, move: Move) -> str:
        self.runner.warm_up(move.tree)
        secret = self.guess and at not in self.guesses
        way = self.page(*_scene(self.kata, step, move, secret))
        if way == ON and secret:
            way = self.ask("Red or green?  r red · g green · b back · q quit", GUESSING)
        if way in (BACK, OUT):
            return way
        run = self.runner.run(move.tree)
        reveal: list[RenderableType] = []
        if secret:
            self.guesses[at] = run.green == (way == "green")
            reveal = [views.plain("Right." if self.guesses[at] else "Wrong.", "bold"), *_talk(move)]
        way = self.page(*reveal, *_ending(self.kata, step, move, run))
        return self.ask("Enter go on · b back · q quit", MOVING) if way == ON else way

    def page(self, *parts: RenderableType) -> str:
        """Show the parts, and wait for a key before anything unread would scroll away."""
        for part in filter(None, parts):
            lines = [*self.screen.lines(part), Text()]
            if self.room < len(lines) < self.screen.height:  # Keep it in one piece.
                self.room = 0
            for line in lines:
                if (
                    not self.room
                    and (way := self.ask("Enter more · b back · q quit", MOVING)) != ON
                ):
                    return way
                self.screen.print(line, soft_wrap=True)
                self.room -= 1
        return ON

    def ask(self, prompt: str, answers: Mapping[str, str]) -> str:
        self.screen.print(Text(prompt, "dim"), end="")
        self.room = self.screen.height - 1
        try:
            return next((answers[key] for key in self.keys if key in answers), OUT)
        finally:
            self.screen.file.write("\r" + " " * len(prompt) + "\r")


def _farewell(steps: Sequence[Step], stopped_at: Step | None) -> str:
    last = steps[-1]
    if stopped_at:
        return f"Go on later with `kata replay {last.kata}/{stopped_at.number}..`"
    return f"That was {last.tag}. Your turn: `kata start {last.kata} my-{last.kata}`"
