"""`kata check`, `undo` and `challenge`: the loop."""

import click

from kata.cli.output import say_json
from kata.cli.replies import answer, practice
from kata.dojo.practice import turns
from kata.dojo.practice.check import Words, check, check_reply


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
    examples = acceptance and {"passed": acceptance[0], "total": acceptance[1]}
    more = {"move": move and move.partition(":")[0], "remarks": remarks, "acceptance": examples}
    say_json({**run.figures(), "driver": driver and driver.name, **more})
    click.get_current_context().exit(0 if run.green else 1)
