"""`kata people`, `handoff` and `join`: more than one person."""

import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from kata.cli.commands.practice import answer, decide, practice
from kata.cli.views.screen import Screen, is_interactive, plain, prose
from kata.dojo.core.errors import UsageError
from kata.dojo.practice.branches import SharedPractice, listed, meant, only
from kata.dojo.practice.check import waiting_mutant
from kata.dojo.practice.events import Event, Tested
from kata.dojo.practice.people import introduce, regroup
from kata.dojo.practice.situation import Outcome
from kata.dojo.practice.state import person
from kata.dojo.shell.library import Library
from kata.dojo.shell.practising import pairing
from kata.dojo.shell.practising.downloads import is_a_download, unpack
from kata.dojo.shell.practising.session import GitSession
from kata.dojo.shell.pythons import python_for
from kata.dojo.shell.store.remote import address
from kata.dojo.shell.store.repository import NoPractice, Repository


@click.command("people")
@click.option("--add", metavar='"NAME <MAIL>"', multiple=True, help="Someone joins the rotation.")
@click.option("--drop", metavar="NAME", multiple=True, help="Someone leaves it.")
@click.option("--driver", metavar="NAME", help="Give the keyboard to this person.")
@click.option("--pass", "rotate", is_flag=True, help="Give the keyboard to the next person.")
def people_command(
    add: tuple[str, ...], drop: tuple[str, ...], driver: str | None, rotate: bool
) -> None:
    """See or change who takes part and who drives.

    \b
    Example:
      kata people --add "Cy <cy@example.org>" --drop Bo
    """
    decide(partial(regroup, add=add, drop=drop, driver=driver, rotate=rotate))


@click.command("handoff")
def handoff_command() -> None:
    """Commit your work, red or green, pass the turn and push. It never forces a push."""
    answer(pairing.handoff)


@click.command("join")
@click.argument("url", required=False)
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@click.option("--as", "name", metavar="NAME", help="Who you are. A new name joins the rotation.")
@click.option("--branch", metavar="NAME", help="Which practice, if the remote has several.")
@click.option("--python", metavar="PATH", help="The Python for a project's tests, on this machine.")
@click.pass_obj
def join_command(
    steps: str | None,
    url: str | None,
    folder: Path | None,
    name: str | None,
    branch: str | None,
    python: str | None,
) -> None:
    """Take the latest hand-over, in a practice or in a clone of its project. Or clone it into DIR.

    URL may also be a zip that the practice page has downloaded.
    If the hand-over replaces work of yours, `kata undo` brings that back.
    A practice is code that runs on your machine: join people whom you trust.

    \b
    Examples:
      kata join practice.git my-poker --as Bo
      kata join slug.zip my-slug
      kata join
    """
    if name:
        person(name)
    if url and not folder:
        raise UsageError(f"name a folder to join in: kata join {shlex.quote(url)} DIR")
    chosen = python and python_for(Path.cwd(), python).path
    if url and folder and is_a_download(Path(url)):
        unpack(Path(url), folder.resolve(), Library(steps), name)
        Screen().show(prose(f"The practice is in `{folder}`. Run `kata watch` there."))
        return
    choose = partial(_choose, branch=branch, name=name)
    if url and folder:
        root, news = pairing.clone(address(url), folder.resolve(), Library(steps), choose), None
    else:
        root, news = _caught_up(choose, branch)
    if chosen:
        Repository(root).remember(python=chosen)
    if news is None:
        Screen().show(prose(f"The practice is in `{root}`. Run `kata watch` there."))
    answer(partial(_arrive, name=name, news=news), root)


def _choose(
    practices: Sequence[SharedPractice], branch: str | None, name: str | None
) -> SharedPractice:
    practices = meant(practices, branch, name)
    if len(practices) == 1 or not is_interactive():
        return only(practices)
    rows = (f"{number:>3}  {row}" for number, row in enumerate(listed(practices), 1))
    Screen().show(plain("The remote has several practices:"), plain("\n".join(rows)))
    numbers = click.IntRange(1, len(practices))
    return practices[int(click.prompt("Which one? Type its number", type=numbers)) - 1]


def _caught_up(choose: pairing.Choose, branch: str | None) -> tuple[Path, Sequence[Event] | None]:
    """The practice's folder, and what has arrived. That is None for someone who joins just now."""
    try:
        with practice() as session:
            if session.state.branch in ("", session.git.branch()):
                if branch:
                    raise UsageError(
                        "this is a practice already, and knows its branch. Leave out --branch, "
                        "or join another in a new folder: kata join URL DIR --branch NAME"
                    )
                return session.repository.root, pairing.catch_up(session).events
    except NoPractice:
        pass
    return pairing.visit(Path.cwd(), choose), None


def _arrive(session: GitSession, name: str | None, news: Sequence[Event] | None) -> Outcome:
    welcome = session.do(partial(introduce, name=name)).events if name else []
    run = session.run(session.work)
    is_worth_naming = (news is None or run.lacks_a_package) and not session.state.is_a_kata
    python = [Tested(*session.runners.python)] if is_worth_naming else []
    return Outcome([*(news or []), *welcome, *python, run, *waiting_mutant(session.situation)])
