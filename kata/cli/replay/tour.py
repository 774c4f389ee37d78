"""What a replay is, and how a reader goes through one in a terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from rich.console import RenderableType
from rich.rule import Rule
from rich.text import Text

from kata.cli.views import screen as views
from kata.dojo.core.options import Options
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run
from kata.dojo.shell.runner import Pool, PytestRunner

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
    return Rule(views.plain(place, "bold"), align="left", style="dim")


class Tour:
    """The replay in a terminal."""

    def __init__(
        self, screen: views.Screen, runner: PytestRunner, keys: Iterator[str], guess: bool
    ):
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
            self.screen.show(views.plain(score, "bold"))
        self.screen.show(views.words(replay.farewell(at)))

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
            reveal = [views.plain("Right." if self.guesses[at] else "Wrong.", "bold"), *scene.talk]
        way = self.page([*reveal, views.outcome(run), *scene.closing])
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
