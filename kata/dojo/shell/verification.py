"""Running and verifying a kata's moves, on every core."""

from collections.abc import Iterator, Sequence

from toolz import concat, groupby

from kata.dojo.core.runner import Runs
from kata.dojo.core.verdict import Run
from kata.dojo.lessons.verification import with_aims, with_solo_turns
from kata.dojo.shell.runner import Pool
from kata.dojo.steps.model import Move
from kata.dojo.steps.verification import Verified, verified


def play(moves: Sequence[Move], pool: Pool) -> Iterator[tuple[Move, Run]]:
    """Run every move. A step stays with one runner, which has its tests rewritten already."""

    def run_step(run: Runs, step: list[Move]) -> list[tuple[Move, Run]]:
        return [(move, run(move.tree)) for move in step]

    yield from concat(pool.map(run_step, groupby(lambda move: move.tag, moves).values()))


def verify(moves: Sequence[Move], pool: Pool, whole: bool = True) -> Iterator[Verified]:
    checked = verified(moves, (run for _, run in play(moves, pool)), pool.run, whole)
    return with_solo_turns(moves, with_aims(moves, checked, pool.run, whole), pool.run)
