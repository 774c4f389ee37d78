"""`kata start`."""

import shlex
from datetime import UTC, datetime
from pathlib import Path

import click

from kata.cli import completion
from kata.cli.replies import whose_turn
from kata.cli.views import screen as views
from kata.dojo.core.errors import Refusal
from kata.dojo.core.tree import Tree
from kata.dojo.practice import turns
from kata.dojo.practice.partner import placed
from kata.dojo.practice.people import Person, distinct, lookup, person
from kata.dojo.practice.remote import address
from kata.dojo.practice.session import CARD_FILE, git_user
from kata.dojo.practice.start import start
from kata.dojo.practice.state import LONGEST_TURN, Role, State
from kata.dojo.shell.library import Library
from kata.dojo.shell.runner.runner import Runner
from kata.dojo.shell.store.git import Git
from kata.dojo.steps.targets import find, select

FIRST_MOVES = {
    Role.DRIVER: "kata next     # the first test lands; make it pass",
    Role.NAVIGATOR: "kata hint     # a test to write; `kata next` then brings code that passes it",
    Role.AUTHOR: f"kata hint     # a test to write; {CARD_FILE} has the rules",
}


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
@click.option(
    "--with", "names", metavar='"NAME <MAIL>"', multiple=True, help="Repeat for each person."
)
@click.option("--remote", metavar="URL", help="A git remote for `handoff` and `join`.")
@click.option(
    "--turn", type=float, metavar="MINUTES", help="Rotate by the clock, not by ping-pong."
)
@click.option("--tcr", is_flag=True, help="Let `check` revert code that fails.")
@click.pass_obj
def start_command(
    steps: str | None,
    kata: str,
    folder: Path,
    at: str | None,
    feature: str | None,
    role: str,
    names: tuple[str, ...],
    remote: str | None,
    turn: float | None,
    tcr: bool,
) -> None:
    """Make the practice folder DIR, a git repository of your own.

    \b
    Examples:
      kata start poker my-poker
      kata start poker my-poker --at pair --role navigator
      kata start poker omaha --feature omaha --with "Ada <ada@example.org>" --with Bo
    """
    if turn is not None and not 0 < turn <= LONGEST_TURN:
        raise Refusal(f"--turn takes minutes, more than 0 and up to {LONGEST_TURN}, not {turn:g}.")
    name, _, step = kata.partition("/")
    library, now = Library(steps), datetime.now(UTC)
    state = State(name, Role(role), people=_people(names), turn_minutes=turn or 0, tcr=tcr)
    state = turns.hand_to(state, next(iter(state.people), None), now)
    tree, state = _opening(library, state, at or step, feature)
    with Runner() as runner:
        run = start(folder.absolute(), library, tree, state, runner, remote and address(remote))
    commands = [f"cd {shlex.quote(str(folder))}", FIRST_MOVES[state.role]]
    commands += ["kata watch    # a verdict on every save, and a key for each command"]
    views.Screen().show(
        views.words(f"Your practice is in `{folder}`. Your code goes in `kata/{name}/` there."),
        views.verdict_line(run) if state.step else "",
        views.indented(views.plain("\n".join(commands), "cyan")),
        views.words("`kata handoff` sends it to the others." if remote else ""),
        views.plain(whose_turn(state, now), "bold"),
    )


def _opening(library: Library, state: State, at: str, feature: str | None) -> tuple[Tree, State]:
    kata = library.kata(state.kata)
    last = select(kata.steps, state.kata)[-1]
    step = find(kata.steps, at) if at else last if feature else None
    state = placed(state, step.moves[-1]) if step else state
    if not feature:
        return step.tree if step else kata.start, state
    if step != last:
        raise Refusal("a feature card begins from the finished kata. Leave out --at.")
    if state.role is Role.NAVIGATOR:
        raise Refusal("a feature card has no recorded code to answer with. Leave out --role.")
    card = library.card(state.kata, feature.removeprefix(f"{state.kata}/"))
    return {**last.tree, CARD_FILE: card.text}, state._replace(role=Role.AUTHOR, feature=card.name)


def _people(names: tuple[str, ...]) -> tuple[Person, ...]:
    """Whoever names just one other person means "that person and me"."""
    people = distinct([person(name) for name in names])
    me = git_user(Git(Path.cwd())) if len(people) == 1 else None
    return (
        (me, *people) if me and not (lookup(people, me.name) or lookup(people, me.mail)) else people
    )
