"""`kata start`."""

import shlex
from datetime import UTC, datetime
from pathlib import Path

import click

from kata.cli import completion
from kata.cli.seating import seated
from kata.cli.views import screen as views
from kata.cli.views.events import whose_turn
from kata.cli.views.given import introduction
from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import Tree
from kata.dojo.practice.partner.recording import for_learners, placed
from kata.dojo.practice.situation import CARD_FILE
from kata.dojo.practice.state import Role, State
from kata.dojo.shell.library import Library
from kata.dojo.shell.practising.starting import start
from kata.dojo.shell.runner import PytestRunner
from kata.dojo.steps.model import find, select

FIRST_MOVES = {
    Role.DRIVER: "kata next     # the first test lands; make it pass",
    Role.NAVIGATOR: "kata hint     # a test to write; `kata next` then brings code that passes it",
    Role.AUTHOR: f"kata hint     # a test to write; {CARD_FILE} has the rules",
}
ON_GIVEN_CODE = "kata next     # the first step; read the code before you take it"


@click.command("start")
@click.argument("kata", shell_complete=completion.katas)
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--at",
    metavar="STEP",
    shell_complete=completion.steps,
    help="Begin with this step done. [default: before the first]",
)
@click.option(
    "--feature",
    metavar="CARD",
    shell_complete=completion.cards,
    help="Take on a feature card, from the finished kata.",
)
@click.option(
    "--role",
    type=click.Choice(["driver", "navigator"]),
    default="driver",
    help="The driver writes the code, the navigator the tests. [default: driver]",
)
@seated
@click.pass_obj
def start_command(
    steps: str | None,
    kata: str,
    folder: Path,
    at: str | None,
    feature: str | None,
    role: str,
    seating: State,
    remote: str | None,
) -> None:
    """Make the practice folder DIR, a git repository of your own.

    \b
    Examples:
      kata start poker my-poker
      kata start poker my-poker --at pair --role navigator
      kata start poker omaha --feature omaha --with "Ada <ada@example.org>" --with Bo
    """
    name, _, step = kata.partition("/")
    library = Library(steps)
    _require_to_be_a_kata(library, name)
    tree, state = _opening(
        library, seating._replace(kata=name, role=Role(role)), at or step, feature
    )
    with PytestRunner() as runner:
        run = start(folder.absolute(), library, tree, state, runner, remote)
    given = None if state.step else library.kata(name).given
    first_move = ON_GIVEN_CODE if given and state.role is Role.DRIVER else FIRST_MOVES[state.role]
    code = "The code is" if given else "Your code goes"
    commands = [f"cd {shlex.quote(str(folder))}", first_move]
    commands += ["kata watch    # a verdict on every save, and a key for each command"]
    views.Screen().show(
        *(introduction(given) if given else ()),
        views.words(f"Your practice is in `{folder}`. {code} in `kata/{name}/` there."),
        views.verdict_line(run) if state.step else "",
        views.indented(views.plain("\n".join(commands), "cyan")),
        views.words("`kata handoff` sends it to the others." if remote else ""),
        views.plain(whose_turn(state, datetime.now(UTC)), "bold"),
    )


def _require_to_be_a_kata(library: Library, name: str) -> None:
    try:
        library.about(name)
    except UsageError as refusal:
        if library.has(name):
            raise
        way = "For a blank page, or a project of your own: kata init DIR"
        raise UsageError(f"{str(refusal).removesuffix('.')}. {way}") from None


def _opening(library: Library, state: State, at: str, feature: str | None) -> tuple[Tree, State]:
    kata = library.kata(state.kata)
    last = select(kata.steps, state.kata)[-1]
    step = find(kata.steps, at) if at else last if feature else None
    state = placed(state, step.moves[-1]) if step else state
    if not feature:
        return for_learners(step.tree if step else kata.start), state
    if step != last:
        raise UsageError("a feature card begins from the finished kata. Leave out --at.")
    if state.role is Role.NAVIGATOR:
        raise UsageError("a feature card has no recorded code to answer with. Leave out --role.")
    card = library.card(state.kata, feature.removeprefix(f"{state.kata}/"))
    return {**last.tree, CARD_FILE: card.text}, state._replace(role=Role.AUTHOR, feature=card.name)
