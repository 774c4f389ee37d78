"""`kata verify`: run every recorded move, and check that it is what it claims to be."""

import click

from kata.cli import completion
from kata.cli.output import say, warn
from kata.cli.views.screen import progress
from kata.dojo.core.errors import AnswerIsNo, UsageError
from kata.dojo.core.text import counted
from kata.dojo.shell.library import Library
from kata.dojo.shell.runner import Pool
from kata.dojo.shell.verification import verify
from kata.dojo.steps.model import PLACEHOLDER, Move, kata_name, select
from kata.dojo.steps.verification import unwritten


@click.command("verify")
@click.argument("kata", required=False, shell_complete=completion.targets)
@click.pass_obj
def verify_command(steps: str | None, kata: str | None) -> None:
    """Run every move of KATA, and check that it is red or green as recorded.

    With no KATA, it runs every kata of the steps folder.

    \b
    Example:
      kata verify poker
    """
    library = Library(steps)
    targets = [kata] if kata else [about.name for about in library.abouts()]
    if not targets:
        raise UsageError(f"there is no kata in {library.folder} to verify.")
    with Pool() as pool:
        faults = sum(_verify(library.offering(kata_name(each)), each, pool) for each in targets)
    if faults:
        raise AnswerIsNo(f"{counted(faults, 'move')} off colour.")


def _verify(library: Library, target: str, pool: Pool) -> int:
    """Report on one kata, and count its faults. After a broken move, later diffs may not apply."""
    name = kata_name(target)
    library.require_runnable(name)
    moves, unreadable = _readable(library, name)
    if target != name:
        tags = {step.tag for step in select(library.outline(name), target)}
        moves = [move for move in moves if move.tag in tags]
    checked = progress(verify(moves, pool, whole=not unreadable), len(moves), f"Verifying {target}")
    faults = [f"{move.label}: {fault}." for move, _, fault in checked if fault]
    if unreadable and not faults:
        raise unreadable
    if faults:
        say("\n".join([*faults, str(unreadable)] if unreadable else faults))
        return len(faults)
    if (given := library.kata(name).given) and PLACEHOLDER.search(given.words):
        warn(f"warning: {name}/given.md has a place marked 'to write'.")
    for step in library.kata(name).steps:
        if places := unwritten(step):
            warn(f"warning: {step.tag} has {counted(places, 'place')} marked 'to write'.")
    for file in library.strays(name):
        warn(f"warning: {name}/{file} is not a step, since its name starts with no number.")
    steps = counted(len({move.tag for move in moves}), "step")
    say(f"{target}: {steps}, {counted(len(moves), 'move')}, each true to its colour.")
    return 0


def _readable(library: Library, name: str) -> tuple[list[Move], UsageError | None]:
    moves: list[Move] = []
    try:
        for move in library.moves(name):
            moves.append(move)
    except UsageError as error:
        return moves, error
    return moves, None
