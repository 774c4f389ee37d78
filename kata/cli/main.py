"""The `kata` command: its menu, and how every command ends."""

import io
import os
import sys

import click

from kata.cli.lazy import LazyGroup, Menu
from kata.cli.output import warn
from kata.dojo.core.errors import Refusal

MENU: Menu = {
    "Read": {
        "list": (
            "kata.cli.commands.listing",
            "List the katas, their steps and their feature cards.",
        ),
        "replay": (
            "kata.cli.commands.replay",
            "Watch a kata grow, with every test really running.",
        ),
        "tags": ("kata.cli.commands.read", "Write every step into this repository as a git tag."),
        "verify": ("kata.cli.commands.read", "Run every move and hold it to its colour."),
        "site": ("kata.cli.commands.site", "Write the replay as static web pages."),
    },
    "Practise": {
        "start": ("kata.cli.commands.start", "Make a practice folder."),
        "next": ("kata.cli.commands.partner", "Let the recorded partner make the next move."),
        "check": ("kata.cli.commands.practise", "Run the tests, name the move and commit it."),
        "watch": ("kata.cli.commands.watch", "Give a verdict on every save."),
        "hint": ("kata.cli.commands.partner", "Give one more hint."),
        "compare": ("kata.cli.commands.partner", "Show your code beside the recorded code."),
        "skip": ("kata.cli.commands.partner", "Take the recorded answer."),
        "challenge": (
            "kata.cli.commands.practise",
            "Find a mutant of your newest lines that survives.",
        ),
        "undo": ("kata.cli.commands.practise", "Take back the last command."),
        "retro": ("kata.cli.commands.retro", "Look back on the practice."),
    },
    "Pair": {
        "people": ("kata.cli.commands.pair", "See or change who takes part and who drives."),
        "handoff": ("kata.cli.commands.pair", "Commit the work and push it to your partner."),
        "join": ("kata.cli.commands.pair", "Clone a practice, or take its latest hand-over."),
    },
    "Mutate": {
        "mutate": ("kata.cli.commands.mutate", "Find the mistakes that the tests would miss."),
    },
    "Write a kata": {
        "new": ("kata.cli.commands.author", "Start an empty kata."),
        "edit": ("kata.cli.commands.author", "Open a recorded move for a change."),
        "record": ("kata.cli.commands.author", "Write a practice folder's work as step files."),
        "journal": ("kata.cli.commands.author", "Write JOURNAL.md from the step files."),
    },
    "Solve": {
        "run": ("kata.cli.solve", "Run a finished kata on your own input."),
    },
}


@click.group(cls=LazyGroup, menu=MENU, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--steps",
    metavar="DIR",
    envvar="KATA_STEPS",
    type=click.Path(file_okay=False),
    help="Use the katas in DIR. KATA_STEPS=DIR does the same.",
)
@click.version_option(package_name="kata-dojo")
@click.pass_context
def kata(context: click.Context, steps: str | None) -> None:
    """Learn and practise test-driven development in functional Python.

    New here? Try: kata replay poker
    """
    context.obj = steps


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.exit(_exit_code())


def _exit_code() -> int:
    try:
        code = kata.main(prog_name="kata", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        return 2
    except Refusal as refusal:
        warn(f"kata: {refusal}")
        return refusal.exit_code
    except (click.Abort, KeyboardInterrupt):
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit.
        return 1
    except OSError as error:
        warn(f"kata: {_trouble(error)}")
        return 2
    return code or 0


def _trouble(error: OSError) -> str:
    if error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, FileNotFoundError):  # Only asking for the present folder names no file.
        return "the folder that you are in has been removed. Go to another."
    return str(error.strerror or error)
