"""`kata check`, `undo` and `challenge`: the loop."""

from datetime import datetime
from pathlib import Path

import click

from kata.cli.output import say, say_json
from kata.cli.replies import answer, practice
from kata.dojo.practice import points, turns
from kata.dojo.practice.challenge import challenge
from kata.dojo.practice.check import Words, check, check_reply
from kata.dojo.practice.repository import Repository
from kata.dojo.practice.undo import describe, undo


@click.command("check")
@click.option("-m", "--message", default="", help="The move's heading; further lines are dialogue.")
@click.option("--step", default="", metavar="'[SLUG:] TITLE'", help="This move starts a new step.")
@click.option("--intro", default="", help="With --step: what the step teaches.")
@click.option("--json", "as_json", is_flag=True, help="Print {verdict, passed, failed, driver}.")
def check_command(message: str, step: str, intro: str, as_json: bool) -> None:
    """Run the tests, name the move and commit it. Exits 0 on green, else 1.

    The move is red, green, refactor or pin, by what changed and by the verdict. The words that
    you give go into the commit, and from there into the step files that `kata record` writes.

    \b
    Examples:
      kata check
      kata check -m "group the cards by value"
    """
    words = Words(message, step, intro)
    if not as_json:
        answer(lambda session: check_reply(session, check(session, words)))
    with practice() as session:
        run, move, remarks, acceptance = check(session, words)
        driver = turns.driver(session.state, session.now)
    examples = acceptance and {"passed": acceptance.passed, "total": acceptance.total}
    more = {"move": move and move.partition(":")[0], "remarks": remarks, "acceptance": examples}
    say_json({**run.figures(), "driver": driver and driver.name, **more})
    click.get_current_context().exit(0 if run.green else 1)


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
