"""Verifying that each recorded move is the red, green or refactoring that its heading claims."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kata.dojo.core.moves import (
    Change,
    Checkpoint,
    Concern,
    Kind,
    Naming,
    checkpoint_after,
    name_move,
)
from kata.dojo.core.runner import Runs
from kata.dojo.core.verdict import Run
from kata.dojo.steps.model import PLACEHOLDER, Move, Step

# A practice may make these concerns. A recording sets an example, so it may not.
BAD_EXAMPLES = {Concern.TEST_WITH_CODE, Concern.EXPECTATION_CHANGED, Concern.BROKE}
# Why a move is not of the kind that it claims.
CLAIMS = {
    Kind.RED: "it adds or changes no test that fails",
    Kind.GREEN: "no red move asks for it",
    Kind.REFACTOR: "it is no refactoring",
    Kind.PIN: "a pin adds a check that runs and could fail, but it adds none",
    Kind.PARK: "it sets no red test aside",
}


class Verified(NamedTuple):
    move: Move
    run: Run
    fault: str | None


def verified(
    moves: Sequence[Move], played: Iterable[Run], runs: Runs, whole: bool = True
) -> Iterator[Verified]:
    """Each move with its run and any fault. Unless `whole`, the last step is cut short."""
    checkpoint = None
    for move, run, after in zip(moves, played, [*moves[1:], None], strict=False):
        checkpoint = checkpoint or Checkpoint(move.before, len(runs(move.before).passed))
        change = Change(checkpoint._replace(tree=move.before), move.tree, run)
        naming = name_move(change, runs)
        ends_step = after.tag != move.tag if after else whole
        yield Verified(move, run, fault(move.kind, change, naming, ends_step))
        checkpoint = checkpoint_after(naming, change)
        # A faulty red needs a green too.
        checkpoint = checkpoint._replace(red=checkpoint.red or run.red)


def fault(claimed: Kind, change: Change, naming: Naming, ends_step: bool) -> str | None:
    """Why the move is not of the kind that its heading claims, if it is not."""
    run = change.run
    if change.checkpoint.tree == change.tree:
        return "it changes nothing"
    if claimed is Kind.RED and not run.asks_for_code:
        return f"it should be red, but is {run.verdict}: {run.summary}"
    if claimed is not Kind.RED and not run.green:
        failing = f" ({run.failures[0].test})" if run.failures else ""
        return f"it should be green, but is {run.verdict}: {run.summary}{failing}"
    if claimed is Kind.GREEN and change.tests:
        return f"a green move changes no test, but it changes {change.tests[0]}"
    if naming.kind != claimed:
        reasons = "".join(f"; {remark}" for remark in naming.remarks[:1])
        return f"{CLAIMS[claimed]}, and `kata check` would call it {naming.kind}{reasons}"
    concerns = (str(remark) for remark in naming.remarks if remark.concern in BAD_EXAMPLES)
    return next(concerns, "a step must end green" if claimed is Kind.RED and ends_step else None)


def unwritten(step: Step) -> int:
    """How many of the places that `kata record` left for words are still empty."""
    return len(PLACEHOLDER.findall("".join([step.intro, *(move.text for move in step.moves)])))
