"""The commands that you use in a practice: `check`, `next`, `hint`, `review`, `undo` and others."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NoReturn

import click

from kata.cli.output import say, say_json, warn
from kata.cli.views.events import rendered
from kata.cli.views.screen import Screen, plain, prose, verdict_line
from kata.dojo.core.moves import Remark
from kata.dojo.core.project import Project
from kata.dojo.core.verdict import Run
from kata.dojo.practice import turns
from kata.dojo.practice.check import Words, check
from kata.dojo.practice.constraints import Breach
from kata.dojo.practice.events import (
    Committed,
    Examples,
    Judged,
    LeftOut,
    MutantWaits,
    News,
    NotOverwritten,
    Searched,
    Untracked,
)
from kata.dojo.practice.hints import hint
from kata.dojo.practice.partner import compare, next_move, skip
from kata.dojo.practice.situation import Decision, Outcome
from kata.dojo.practice.state import State
from kata.dojo.practice.status import Status, findings, status
from kata.dojo.practice.undo import describe, undo
from kata.dojo.search.purity import Impurities
from kata.dojo.shell.practising.review import challenge, review
from kata.dojo.shell.practising.session import Command, GitSession, opened, runners_for
from kata.dojo.shell.pythons import python_for
from kata.dojo.shell.store.committing import undo_points
from kata.dojo.shell.store.repository import NoPractice, Repository
from kata.dojo.words.lessons import ideas_so_far, place_in_the_kata, task_lines
from kata.dojo.words.messages import impurity_message, message, whose_turn

REMARKS = (News.MID_MERGE, News.REVERTED, News.MUTANT_DEAD, News.MUTANT_GONE)
RemarkEvent = Remark | Breach | Impurities | MutantWaits | LeftOut | Untracked | NotOverwritten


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
    say_json(_check_as_json(outcome, driver and driver.name))
    click.get_current_context().exit(0 if outcome.yes else 1)


def _check_as_json(outcome: Outcome, driver: str | None) -> dict[str, object]:
    figures, move, remarks, acceptance = {}, None, [], None
    for event in outcome.events:
        match event:
            case Run():
                figures = event.figures()
            case Committed(entry):
                move = entry.kind
            case Examples(passed, total):
                acceptance = {"passed": passed, "total": total}
            case _ if isinstance(event, RemarkEvent) or event in REMARKS:
                remarks.append(message(event))
    move = "revert" if News.REVERTED in outcome.events else move
    return {**figures, "driver": driver, "move": move, "remarks": remarks, "acceptance": acceptance}


@click.command("undo")
@click.argument("point", type=int, required=False)
@click.option("--list", "listing", is_flag=True, help="Show the points that undo can go back to.")
def undo_command(point: int | None, listing: bool) -> None:
    """Take back the last command, or go back to a numbered POINT.

    Nothing is lost: you can undo an undo. Every save that `kata watch` saw is a point.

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
        for number, kept in enumerate(undo_points(Repository.around(Path.cwd())), 1)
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


@click.command("next")
def next_command() -> None:
    """Let the recorded partner make the next move.

    In the solo role, it asks you for a test, judges yours, and adds the recorded one beside it.
    If you drive, the partner adds the next recorded test. If you navigate, the partner
    answers with the earliest recorded code that passes all your tests. After
    `init --reveal`, the exercise's tests are revealed up to the next that fails.
    """
    decide(next_move)


@click.command("status")
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
def status_command(as_json: bool) -> None:
    """Show the task, the names to use, the aims and your place in the kata.

    It judges the files as they are now, and commits nothing.
    """
    with practice() as session:
        situation = session.situation
        verdict, found = session.run(situation.work), findings(situation, session.run)
    report = status(situation, verdict, found)
    if as_json:
        return say_json(_status_as_json(situation.state, report))
    return Screen().show(
        plain(place_in_the_kata(report), "bold"),
        verdict_line(verdict),
        prose("\n".join(task_lines(report))),
        *rendered([found] if isinstance(found, Judged) and found.judgement.tests else []),
        prose(ideas_so_far(report)),
    )


def _status_as_json(state: State, report: Status) -> dict[str, object]:
    kind, text, names, _ = report.task
    return {
        "kata": state.kata or None,
        "step": report.step or None,
        "steps": {"done": report.done, "total": report.total},
        "task": {"kind": kind, "text": text, "names": [each.name for each in names]},
        "aims": [
            {"text": aim.text, "met": aim.met, "places": [each._asdict() for each in aim.places]}
            for aim in report.aims
        ],
        "ideas": [{"idea": each.idea, "state": each.state} for each in report.ideas],
    }


@click.command("hint")
def hint_command() -> None:
    """Give one more hint. On red: how to pass the test. On green: what to tidy."""
    decide(hint)


@click.command("compare")
def compare_command() -> None:
    """Show your code beside the recorded code that passes the same tests."""
    decide(compare)


@click.command("skip")
def skip_command() -> None:
    """Take the recorded answer in place of your code. `kata undo` brings yours back."""
    decide(skip)


@click.command("review")
@click.option("--land", is_flag=True, help="Add the counter-example as a failing test.")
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
    say_json(_review_as_json(outcome))
    click.get_current_context().exit(0 if outcome.yes else 1)


def _review_as_json(outcome: Outcome) -> dict[str, object]:
    table: dict[str, object] = {"counterexample": None, "tried": 0, "impurities": []}
    failures = []
    for event in outcome.events:
        match event:
            case Run():
                table |= event.figures()
            case Searched(example, tried, failure):
                failures.append(failure)
                table |= {"counterexample": example and example._asdict(), "tried": tried}
            case Impurities(found, failure):
                failures.append(failure)
                table["impurities"] = [
                    each.place._asdict() | {"kind": each.kind, "message": impurity_message(each)}
                    for each in found
                ]
    return table | {"incomplete": list(filter(None, failures))}


@contextmanager
def practice(folder: Path | None = None) -> Iterator[GitSession]:
    """This practice folder, or else the one that the user is in."""
    repository = Repository.around(folder.resolve() if folder else Path.cwd())
    steps = click.get_current_context().obj
    with runners_for(repository) as runners, opened(repository, runners, steps) as session:
        for news in session.news_of_its_room():
            warn(news.text)
        yield session


def decide(decision: Decision) -> NoReturn:
    answer(lambda session: session.do(decision))


def answer(command: Command, folder: Path | None = None) -> NoReturn:
    with practice(folder) as session:
        outcome = command(session)
    tell(outcome, session.state)
    click.get_current_context().exit(0 if outcome.yes else 1)


def tell(outcome: Outcome, state: State) -> None:
    turn = whose_turn(state, datetime.now(UTC))
    Screen().show(*rendered(outcome.events), plain(turn, "bold"))
