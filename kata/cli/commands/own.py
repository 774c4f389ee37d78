"""`kata init` and `done`: a project of one's own."""

import os
import shlex
from pathlib import Path

import click

from kata.cli.replies import practice, tell
from kata.cli.seating import seated
from kata.cli.views import screen as views
from kata.dojo.practice.events import Tested
from kata.dojo.practice.situation import Outcome
from kata.dojo.practice.state import FILE, Role, State
from kata.dojo.shell.practising.bench import Bench
from kata.dojo.shell.practising.hosting import done, init
from kata.dojo.shell.pythons import python_for
from kata.dojo.shell.store.repository import Repository


@click.command("init")
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option("--reveal", is_flag=True, help="The tests that are there come one at a time.")
@click.option("--python", metavar="PATH", help="The Python for the tests, on this machine.")
@seated
def init_command(
    folder: Path, reveal: bool, python: str | None, seating: State, remote: str | None
) -> None:
    """Make a practice of any folder, or of a new one.

    In a repository it makes the branch dojo/BRANCH, brings uncommitted work along, and commits
    only there. `kata done` hands the work back.

    \b
    Examples:
      kata init --with "Ada <ada@example.org>" --with Bo
      kata init game-of-life --rule no-loops
      kata init --reveal
    """
    root = folder.resolve()
    if python and (root / FILE).exists() and not (reveal or remote or seating != State()):
        chosen = python_for(root, python)
        Repository.around(root).remember(python=chosen.path)
        return tell(Outcome([Tested(*chosen)]), seating)
    state = seating._replace(role=Role.REVEAL if reveal else Role.OWN)
    with Bench(root, python=python) as bench:
        tell(init(bench, state, remote, python), state)
    commands = [
        *[f"cd {shlex.quote(str(folder))}"] * (not os.path.samefile(root, ".")),
        *["kata next     # reveals the tests, up to the first that fails"] * reveal,
        "kata watch    # a verdict on every save, and a key for each command",
    ]
    return views.Screen().show(views.indented(views.plain("\n".join(commands), "cyan")))


@click.command("done")
def done_command() -> None:
    """End a practice that `init` began in a repository.

    You are back on the first branch, with the work staged and a message ready for `git commit`.
    The practice's branch stays.
    """
    with practice() as session:
        outcome = done(session)
    tell(outcome, State())
