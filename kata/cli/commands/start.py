"""`kata start`, `init` and `done`: how a practice begins and ends."""

import os
import shlex
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import wraps
from pathlib import Path
from typing import Any

import click

from kata.cli import completion
from kata.cli.commands.practice import practice, tell
from kata.cli.output import warn
from kata.cli.views.events import rendered
from kata.cli.views.screen import (
    Screen,
    introduction,
    plain,
    prose,
    shell_commands,
    verdict_line,
)
from kata.dojo.core.errors import UsageError
from kata.dojo.practice.constraints import RULES
from kata.dojo.practice.events import Event, Tested
from kata.dojo.practice.navigator import names_to_use
from kata.dojo.practice.positions import position
from kata.dojo.practice.room_reports import Settings, for_kata, with_coachs_settings
from kata.dojo.practice.situation import CARD_FILE, Outcome
from kata.dojo.practice.starting import opening, with_people
from kata.dojo.practice.state import (
    FILE,
    Person,
    Role,
    State,
    distinct,
    known_rules,
    lookup,
    person,
)
from kata.dojo.shell.library import Library
from kata.dojo.shell.practising.outbox import coachs_settings, join_room, room_address
from kata.dojo.shell.practising.runners import Runners
from kata.dojo.shell.practising.starting import done, init, start
from kata.dojo.shell.pythons import python_for
from kata.dojo.shell.runner import PytestRunner
from kata.dojo.shell.store.remote import address
from kata.dojo.shell.store.repository import Repository, git_user
from kata.dojo.steps.model import ROLES
from kata.dojo.words.messages import whose_turn


def practice_options(command: Callable[..., None]) -> Callable[..., None]:
    """The flags of `start`, `init` and `new`. The command gets `settings` and `remote`."""

    @click.option(
        "--with", "names", metavar='"NAME <MAIL>"', multiple=True, help="Repeat for each person."
    )
    @click.option("--remote", metavar="URL", help="A git remote for `handoff` and `join`.")
    @click.option(
        "--turn", type=float, metavar="MINUTES", help="Change the driver after this time."
    )
    @click.option("--tcr", is_flag=True, help="Let `check` revert code that fails.")
    @click.option(
        "--rule", "rules", multiple=True, help=f"A constraint, repeatable: {', '.join(RULES)}."
    )
    @wraps(command)
    def with_settings(
        *others: Any,
        names: tuple[str, ...],
        remote: str | None,
        turn: float | None,
        tcr: bool,
        rules: tuple[str, ...],
        **more: Any,
    ) -> None:
        state = State(tcr=tcr, rules=known_rules(rules))
        state = with_people(state, _people(names), turn, datetime.now(UTC))
        command(*others, settings=state, remote=remote and address(remote), **more)

    return with_settings


def _people(names: tuple[str, ...]) -> tuple[Person, ...]:
    """Whoever names just one other person means "that person and me"."""
    people = distinct([person(name) for name in names])
    me = git_user(Path.cwd()) if len(people) == 1 else None
    is_new = me and not (lookup(people, me.name) or lookup(people, me.mail))
    return (me, *people) if me and is_new else people


room_option = click.option(
    "--room",
    metavar="ADDRESS",
    callback=lambda _context, _option, text: text if text is None else room_address(text),
    help="Send each move to the coach's room, and take the coach's settings.",
)
SENT = "The coach gets each commit of this practice: its message, its time, your names and mail"
SENT_OF_A_KATA = f"{SENT} addresses, and its files. Work that is not committed stays here."
SENT_OF_A_PROJECT = (
    f"{SENT} addresses, and the files that it changes, before and after. "
    "Your other files, your earlier history and what you commit by hand stay here."
)


def _coachs_settings(room: str | None, kata: str = "") -> Settings:
    coach = coachs_settings(room) if room else Settings()
    if coach is None:
        warn(
            "The room does not answer, so you begin without the coach's settings. "
            "Your moves go there when it does. If the address is wrong, begin again."
        )
    elif room and not coach.kata:
        warn("The coach has picked nothing yet, so you begin with your own settings.")
    elif kata and coach.kata not in ("", kata):
        warn(f"The coach has picked {coach.kata}, not {kata}.")
    return for_kata(coach or Settings(), kata)


def _join(room: str, folder: Path, events: Sequence[Event]) -> None:
    with practice(folder) as session:
        join_room(session.repository, room)
        session.events += events
    sent = SENT_OF_A_KATA if session.state.is_a_kata else SENT_OF_A_PROJECT
    rules = f" The rules: {', '.join(session.state.rules)}." if session.state.rules else ""
    Screen().show(prose(f"You have joined the room.{rules} {sent}"))


FIRST_MOVES = {
    Role.SOLO: "kata next     # your first task",
    Role.DRIVER: "kata next     # the first test lands; make it pass",
    Role.NAVIGATOR: "kata hint     # a test to write; `kata next` then brings code that passes it",
    Role.AUTHOR: f"kata hint     # a test to write; {CARD_FILE} has the rules",
}
WATCH = "kata watch    # a verdict on every save, and a key for each command"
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
    help="Add this feature to the finished kata.",
)
@click.option(
    "--role",
    type=click.Choice(ROLES),
    help="Solo writes the tests and the code, the driver the code, the navigator the tests. "
    "[default: the kata's own, or else driver]",
)
@room_option
@practice_options
@click.pass_obj
def start_command(
    steps: str | None,
    kata: str,
    folder: Path,
    at: str | None,
    feature: str | None,
    role: str | None,
    room: str | None,
    settings: State,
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
    library = Library(steps).offering(name)
    _require_kata(library, name)
    card = library.card(name, feature.removeprefix(f"{name}/")) if feature else None
    coach = _coachs_settings(room, "" if card else name)
    settings = with_coachs_settings(settings, coach, datetime.now(UTC))
    settings = settings._replace(
        kata=name, role=Role(role or coach.role or library.about(name).role)
    )
    tree, state = opening(library.kata(name), settings, at or step or coach.at, card)
    with PytestRunner() as runner:
        run = start(folder.absolute(), Library(steps), tree, state, runner, remote)
    if room:
        _join(room, folder, [run])
    given = None if state.step else library.kata(name).given
    first_move = ON_GIVEN_CODE if given and state.writes_the_code else FIRST_MOVES[state.role]
    code = "The code is" if given else "Your code goes"
    commands = [f"cd {shlex.quote(str(folder))}", first_move, WATCH]
    names = names_to_use(library.kata(name), position(library.kata(name), state, tree))
    Screen().show(
        *(introduction(given) if given else ()),
        prose(f"Your practice is in `{folder}`. {code} in `kata/{name}/` there."),
        *rendered(names if state.role is Role.NAVIGATOR else []),
        verdict_line(run) if state.step else "",
        shell_commands(commands),
        prose("`kata handoff` sends it to the others." if remote else ""),
        plain(whose_turn(state, datetime.now(UTC)), "bold"),
    )


def _require_kata(library: Library, name: str) -> None:
    try:
        library.about(name)
    except UsageError as error:
        if library.has(name):
            raise
        way = "For a blank page, or a project of your own: kata init DIR"
        raise UsageError(f"{str(error).removesuffix('.')}. {way}") from None


@click.command("init")
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option("--reveal", is_flag=True, help="Reveal the existing tests one at a time.")
@click.option("--python", metavar="PATH", help="The Python for the tests, on this machine.")
@room_option
@practice_options
def init_command(
    folder: Path,
    reveal: bool,
    python: str | None,
    room: str | None,
    settings: State,
    remote: str | None,
) -> None:
    """Make a practice of any folder, or of a new one.

    In a repository it makes the branch dojo/BRANCH, with your uncommitted work, and commits
    only there. `kata done` brings the work back to your own branch.

    \b
    Examples:
      kata init --with "Ada <ada@example.org>" --with Bo
      kata init game-of-life --rule no-loops
      kata init --reveal
    """
    root = folder.resolve()
    if python and (root / FILE).exists() and not (reveal or room or remote or settings != State()):
        chosen = python_for(root, python)
        Repository.around(root).remember(python=chosen.path)
        return tell(Outcome([Tested(*chosen)]), settings)
    settings = with_coachs_settings(settings, _coachs_settings(room), datetime.now(UTC))
    state = settings._replace(role=Role.REVEAL if reveal else Role.OWN)
    with Runners(root, python=python) as runners:
        outcome = init(runners, state, remote, python)
        tell(outcome, state)
    if room:
        _join(room, root, outcome.events)
    commands = [] if os.path.samefile(root, ".") else [f"cd {shlex.quote(str(folder))}"]
    if reveal:
        commands.append("kata next     # reveals the tests, up to the first that fails")
    return Screen().show(shell_commands([*commands, WATCH]))


@click.command("done")
def done_command() -> None:
    """End a practice that `init` began in a repository.

    You are back on the first branch, with the work staged and a message ready for `git commit`.
    The practice's branch stays.
    """
    with practice() as session:
        outcome = done(session)
    tell(outcome, State())
