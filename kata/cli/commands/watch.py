"""`kata watch`."""

import sys
from pathlib import Path

import click

from kata.cli.watch.loop import Loop
from kata.cli.watch.terminal import Pipe, Terminal
from kata.dojo.shell.practising.session import bench_for, opened
from kata.dojo.shell.store.repository import Repository


@click.command("watch")
@click.pass_obj
def watch_command(steps: str | None) -> None:
    """Give a verdict on every save, on one screen, with a key for each command.

    A save is kept where `kata undo` reaches it, but makes no move: only a key does that.
    Piped, it prints a verdict for each save until it is interrupted.
    """
    repository = Repository.around(Path.cwd())
    display = Terminal() if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() else Pipe()
    with bench_for(repository) as bench:
        with opened(repository, bench, steps) as session:
            loop = Loop(session, steps, display)
        with display:
            loop.run()
