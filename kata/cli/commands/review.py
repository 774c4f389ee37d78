"""`kata review`: the partner reads your code."""

from functools import partial

import click

from kata.cli.output import say_json
from kata.cli.replies import answer, practice
from kata.cli.views.review import message
from kata.dojo.core.verdict import Run
from kata.dojo.practice.events import Mistake
from kata.dojo.practice.situation import Outcome
from kata.dojo.search.purity import Impurities
from kata.dojo.shell.practising.commands import review


@click.command("review")
@click.option("--land", is_flag=True, help="Make the counter-example your next red move.")
@click.option("--json", "as_json", is_flag=True, help="Print what was found as JSON.")
def review_command(land: bool, as_json: bool) -> None:
    """On green, look for an input on which your code is wrong, and for impure lines.

    Your tests' inputs are varied, and your answers compared with the finished kata's. A line is
    impure if it changes an argument or a global, prints or writes, or gives two results for the
    same arguments. With no recorded kata there are only impurities. Exits 1 if it finds anything,
    or if it cannot finish.

    \b
    Examples:
      kata review
      kata review --land
    """
    if not as_json:
        answer(partial(review, land=land))
    with practice() as session:
        outcome = review(session, land)
    say_json(_as_json(outcome))
    click.get_current_context().exit(0 if outcome.yes else 1)


def _as_json(outcome: Outcome) -> dict[str, object]:
    table: dict[str, object] = {"counterexample": None, "tried": 0, "impurities": []}
    failures = []
    for event in outcome.events:
        match event:
            case Run():
                table |= event.figures()
            case Mistake(example, tried, failure):
                failures.append(failure)
                table |= {"counterexample": example and example._asdict(), "tried": tried}
            case Impurities(found, failure):
                failures.append(failure)
                table["impurities"] = [
                    each.place._asdict() | {"kind": each.kind, "message": message(each)}
                    for each in found
                ]
    return table | {"incomplete": list(filter(None, failures))}
