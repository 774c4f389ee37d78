"""`kata replay`: each move's or commit's words, its diff, and a real run of its tests."""

import sys
from pathlib import Path

import click

from kata.cli import completion
from kata.cli.output import say_json, warn
from kata.cli.replay.history import HistoryReplay
from kata.cli.replay.recording import KataReplay
from kata.cli.replay.tour import Replay, Tour
from kata.cli.views import screen as views
from kata.dojo.core.errors import UsageError, unknown
from kata.dojo.shell.keyboard import Keyboard
from kata.dojo.shell.library import Library
from kata.dojo.shell.runner import Pool, PytestRunner
from kata.dojo.steps.formats import is_kata_name
from kata.dojo.steps.model import kata_name


@click.command("replay")
@click.argument("target", metavar="TARGET|DIR", shell_complete=completion.targets)
@click.option("--guess", is_flag=True, help="Ask red or green before each run.")
@click.option(
    "--json", "as_json", is_flag=True, help="Print [{tag, move, verdict, passed, failed}]."
)
@click.option("--tags", is_flag=True, help="Of a repository: only the tagged commits.")
@click.option("--range", "span", metavar="A..B", help="Of a repository: after A, up to B.")
@click.option("--python", metavar="PATH", help="Of a repository: the Python for its tests.")
@click.pass_obj
def replay_command(
    steps: str | None,
    target: str,
    guess: bool,
    as_json: bool,
    tags: bool,
    span: str | None,
    python: str | None,
) -> None:
    """Watch a kata, or any git repository, grow with every test really running.

    In a terminal, Enter goes on, b goes back and q quits. Piped, it prints straight through.

    \b
    Examples:
      kata replay poker
      kata replay poker/pair --guess
      kata replay poker/3..7
      kata replay ./my-project --range HEAD~20..
    """
    replay = _replay(Library(steps), target, tags, span, python)
    if not as_json and sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        with PytestRunner() as runner, Keyboard() as keyboard:
            Tour(views.Screen(), runner, iter(keyboard), guess).give(replay)
        return
    if guess:
        warn("kata: --guess needs a terminal, so this prints straight through.")
    with Pool(replay.most_runners) as pool:
        (_print_json if as_json else _print_through)(replay, pool)


def _replay(
    library: Library, target: str, tags: bool, span: str | None, python: str | None
) -> Replay:
    """A kata's name wins over a folder's."""
    if Path(target).is_dir() and not library.has(target):
        return HistoryReplay(target, tags, span, python)
    if not library.has(kata_name(target)):
        if Path(target).exists():
            raise UsageError(f"{target} is a file. Name a kata, or the folder of a git repository.")
        if not is_kata_name(kata_name(target)):
            raise unknown("kata or folder", target, library.names())
    if Path(target).is_dir():
        warn(f"This is the recorded kata. For the folder of that name: kata replay ./{target}")
    replay = KataReplay(library, target)
    if tags or span or python:
        raise UsageError(
            "--tags, --range and --python are for a repository's folder. "
            f"A range of steps is written {kata_name(target)}/3..7."
        )
    return replay


def _print_json(replay: Replay, pool: Pool) -> None:
    runs = views.progress(replay.runs(pool), len(replay), "Running")
    say_json([{**replay.row(at), **run.figures()} for at, run in enumerate(runs)])


def _print_through(replay: Replay, pool: Pool) -> None:
    screen = views.Screen()
    screen.show(*replay.opening())
    runs = replay.runs(pool)
    for scene in map(replay.scene, range(len(replay))):
        screen.show(*scene.opening, *scene.talk, *scene.changes)
        screen.show(views.outcome(next(runs)), *scene.closing)
