"""Holding a move to its colour."""

from collections.abc import Iterator, Sequence

from toolz import groupby

from kata.dojo.core.definitions import is_touched
from kata.dojo.core.tree import changed, is_test
from kata.dojo.core.verdict import Run
from kata.dojo.shell.runner.pool import Pool
from kata.dojo.shell.runner.runner import Runner
from kata.dojo.steps.model import PLACEHOLDER, Kind, Move, Step


def fault(move: Move, run: Run, follows_red: bool, ends_step: bool) -> str | None:
    """How the move is off its colour, if it is."""
    tests = [path for path in changed(move.before, move.tree) if is_test(path)]
    if move.before == move.tree:
        return "it changes nothing"
    if move.kind is Kind.RED:
        return red_fault(move, run) or ("a step must end green" if ends_step else None)
    if not run.green:
        failing = f" ({run.failures[0].test})" if run.failures else ""
        return f"it should be green, but is {run.verdict}: {run.summary}{failing}"
    if move.kind is Kind.GREEN and tests:
        return f"a green move changes no test, but it changes {tests[0]}"
    if follows_red != (move.kind is Kind.GREEN):
        return "it answers a red move, so it is green" if follows_red else "no red move asks for it"
    if move.kind is Kind.PIN and not tests:
        return "a pin adds a test, but it changes none"
    return None


def red_fault(move: Move, run: Run) -> str | None:
    if not run.asks_for_code:
        return f"it should be red, but is {run.verdict}: {run.summary}"
    others = [f.test for f in run.failures if not is_touched(f.test, move.before, move.tree)]
    return f"{others[0]} fails, which it did not add or change" if others else None


def play(moves: Sequence[Move], pool: Pool) -> Iterator[tuple[Move, Run]]:
    """Run every move. A step stays with one runner, which has its tests rewritten already."""

    def run_step(runner: Runner, step: list[Move]) -> list[tuple[Move, Run]]:
        return [(move, runner.run(move.tree)) for move in step]

    for played in pool.map(run_step, groupby(lambda move: move.tag, moves).values()):
        yield from played


def verify(
    moves: Sequence[Move], pool: Pool, whole: bool = True
) -> Iterator[tuple[Move, str | None]]:
    """Each move once it has run, with any fault. Unless `whole`, the last step is cut short."""
    follows_red = False
    for (move, run), after in zip(play(moves, pool), [*moves[1:], None], strict=False):
        ends_step = after.tag != move.tag if after else whole
        yield move, fault(move, run, follows_red, ends_step)
        follows_red = move.kind is Kind.RED or not run.green


def unwritten(step: Step) -> int:
    """How many of the places that `kata record` left for words are still empty."""
    return len(PLACEHOLDER.findall("".join([step.intro, *(move.text for move in step.moves)])))
