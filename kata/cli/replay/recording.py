"""The replay of a kata: a stop for each move."""

from collections.abc import Iterator

from rich.console import RenderableType

from kata.cli.replay.tour import Scene, signpost
from kata.cli.views import screen as views
from kata.cli.views.given import in_full
from kata.cli.views.parts import part_closing, part_opening
from kata.dojo.core.options import USUAL, Options
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run
from kata.dojo.shell.library import Library
from kata.dojo.shell.playing import play
from kata.dojo.shell.runner import Pool, PytestRunner
from kata.dojo.steps.model import Step, kata_name, select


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
            return [*in_full(kata.about.name, kata.given), views.outcome(runner.run(kata.start))]

    def scene(self, at: int) -> Scene:
        step, move = self.stops[at]
        number = step.moves.index(move) + 1
        place = signpost(f"{step.tag} · move {number} of {len(step.moves)}")
        return Scene(
            [place, *self._title(step)] if number == 1 else [place],
            [views.headline(move.kind, move.heading), views.words(move.dialogue)],
            [views.changes(move.before, move.tree)],
            [views.words(part_closing(self.kata, step))] if move is step.moves[-1] else [],
        )

    def _title(self, step: Step) -> Iterator[RenderableType]:
        yield views.words(part_opening(self.kata, step))
        yield views.inline(step.title, "bold underline")
        yield views.words(step.opening)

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
