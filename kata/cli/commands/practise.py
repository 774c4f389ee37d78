"""`kata check`, `undo`, `challenge` and `pytest`: the loop."""

import os
import subprocess
import sys
from datetime import datetime
from functools import partial
from pathlib import Path

import click

from kata.cli.output import say, say_json
from kata.cli.replies import answer, decide, practice
from kata.cli.views.events import words
from kata.dojo.core.moves import Remark
from kata.dojo.core.project import Project
from kata.dojo.core.verdict import Run
from kata.dojo.practice.events import (
    Committed,
    Examples,
    LeftOut,
    MutantWaits,
    News,
    NotOverwritten,
    Untracked,
)
from kata.dojo.practice.loop import Words, check
from kata.dojo.practice.people import turns
from kata.dojo.practice.rules import Breach
from kata.dojo.practice.situation import Outcome
from kata.dojo.practice.undo import describe
from kata.dojo.search.purity import Impurities
from kata.dojo.shell.practising.commands import challenge, undo
from kata.dojo.shell.pythons import python_for
from kata.dojo.shell.store import points
from kata.dojo.shell.store.repository import NoPractice, Repository

REMARKS = (News.MID_MERGE, News.REVERTED, News.MUTANT_DEAD, News.MUTANT_GONE)
Remarkable = Remark | Breach | Impurities | MutantWaits | LeftOut | Untracked | NotOverwritten


@click.command("check")
@click.option("-m", "--message", default="", help="The move's heading; further lines are dialogue.")
@click.option("--step", default="", metavar="'[SLUG:] TITLE'", help="This move starts a new step.")
@click.option("--intro", default="", help="With --step: what the step teaches.")
@click.option("--json", "as_json", is_flag=True, help="Print the verdict and the move as JSON.")
def check_command(message: str, step: str, intro: str, as_json: bool) -> None:
    """Run the tests, name the move and commit it. Exits 0 on green, else 1.

    The move is red, green, refactor, pin or park, by what changed and by the verdict. Your
    words go into the commit, and from there into the step files that `kata record` writes.

    \b
    Examples:
      kata check
      kata check -m "group the cards by value"
    """
    decision = partial(check, words=Words(message, step, intro))
    if not as_json:
        decide(decision)
    with practice() as session:
        outcome = session.do(decision)
    driver = turns.driver(session.state, session.situation.now)
    say_json(_as_json(outcome, driver and driver.name))
    click.get_current_context().exit(0 if outcome.yes else 1)


def _as_json(outcome: Outcome, driver: str | None) -> dict[str, object]:
    figures, move, remarks, acceptance = {}, None, [], None
    for event in outcome.events:
        match event:
            case Run():
                figures = event.figures()
            case Committed(entry):
                move = entry.kind
            case Examples(passed, total):
                acceptance = {"passed": passed, "total": total}
            case _ if isinstance(event, Remarkable) or event in REMARKS:
                remarks.append(words(event))
    move = "revert" if News.REVERTED in outcome.events else move
    return {**figures, "driver": driver, "move": move, "remarks": remarks, "acceptance": acceptance}


@click.command("undo")
@click.argument("point", type=int, required=False)
@click.option("--list", "listing", is_flag=True, help="Show the points that undo can go back to.")
def undo_command(point: int | None, listing: bool) -> None:
    """Take back the last command, or go back to a numbered POINT.

    Nothing is lost: undo takes back an undo too. Every save that `kata watch` saw is a point.

    \b
    Examples:
      kata undo
      kata undo --list
      kata undo 12
    """
    if not listing:
        answer(lambda session: undo(session, point))
    rows = [
        f"{number:4}  {datetime.fromtimestamp(kept.time):%a %H:%M:%S}  {describe(kept)}"
        for number, kept in enumerate(points.kept(Repository.around(Path.cwd())), 1)
    ]
    say("\n".join(rows) or "There is no point to go back to yet.")


@click.command("challenge")
def challenge_command() -> None:
    """On green, find a mutant of the newest lines that the tests miss, and pass the turn.

    The next person writes a test that kills it; `kata check` says when they have.
    """
    answer(challenge)


@click.command("pytest", context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def pytest_command(arguments: tuple[str, ...]) -> None:
    """Run plain pytest in the practice's Python, however kata-dojo was installed."""
    try:
        with practice() as session:
            project = session.project
    except NoPractice:
        project = Project(os.getcwd(), python_for(Path.cwd()).path)
    paths = (os.path.join(project.folder, path) for path in project.paths)
    searched = os.pathsep.join(filter(None, [*paths, os.environ.get("PYTHONPATH")]))
    command = [project.python or sys.executable, "-m", "pytest", *project.arguments, *arguments]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": searched})
    click.get_current_context().exit(done.returncode)
