"""The `kata` command: its menu, how it finds each command, and how every command ends."""

import gc
import io
import os
import sys
from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from kata.cli.output import warn
from kata.dojo.core.errors import UsageError, unknown

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

# Heading -> command -> (the module that defines it, its line in --help).
Menu = Mapping[str, Mapping[str, tuple[str, str]]]


class LazyGroup(click.Group):
    """The command `name` is the attribute `name_command` of its module."""

    def __init__(self, *args: Any, menu: Menu, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.menu = menu
        self.entries = {name: entry for group in menu.values() for name, entry in group.items()}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.entries)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.entries:
            if ctx.resilient_parsing:  # The shell is completing a half-typed line.
                return None
            raise unknown("command", cmd_name, self.entries)
        module, _ = self.entries[cmd_name]
        command: click.Command = getattr(
            import_module(module, "kata.cli.commands"), f"{cmd_name}_command"
        )
        return command

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        from click.shell_completion import CompletionItem

        named = ((name, line) for name, (_, line) in self.entries.items())
        commands = [
            CompletionItem(name, help=line) for name, line in named if name.startswith(incomplete)
        ]
        return commands + click.Command.shell_complete(self, ctx, incomplete)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, group in self.menu.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{name:9}", line) for name, (_, line) in group.items()])


MENU: Menu = {
    "Start here": {
        "list": (".listing", "List the katas, their steps and their feature cards."),
        "replay": (".replay", "See a kata, or any repository, grow test by test."),
        "start": (".start", "Make a folder in which to practise a kata."),
        "watch": ("..watch.loop", "In that folder: run the tests each time you save."),
    },
    "Practise (most are also keys in `watch`)": {
        "next": (".practice", "Let the recorded partner make the next move."),
        "check": (".practice", "Run the tests, name the move and commit it."),
        "status": (".practice", "Show the task, its aims and your place in the kata."),
        "hint": (".practice", "Give one more hint."),
        "compare": (".practice", "Show your code beside the recorded code."),
        "skip": (".practice", "Take the recorded answer."),
        "undo": (".practice", "Take back the last command."),
        "review": (".practice", "Look for a wrong answer, and for impure lines."),
        "challenge": (".practice", "Find a bug that your newest tests would miss."),
        "retro": (".retro", "Look back on one practice, or on several."),
        "pytest": (".practice", "Run plain pytest in the practice's Python."),
    },
    "Your own project": {
        "init": (".start", "Practise in your own project, or in an empty folder."),
        "done": (".start", "Bring the work back to your own branch."),
        "mutate": (".mutate", "Find the bugs that the tests would miss."),
    },
    "Pair": {
        "people": (".pair", "See or change who takes part and who drives."),
        "handoff": (".pair", "Commit the work and push it to your partner."),
        "join": (".pair", "Clone a practice, or take its latest hand-over."),
        "serve": (".serve", "Practise in the browser, or hold a room for many pairs."),
    },
    "Use a finished kata": {
        "run": ("..run", "Run a finished kata on your own input."),
        "tags": (".publish", "Write every step into this repository as a git tag."),
        "site": (".publish", "Write the replay as static web pages."),
    },
    "Write a kata": {
        "new": (".author", "Start a kata, empty or from given code."),
        "edit": (".author", "Open a recorded move for a change."),
        "record": (".author", "Write a practice folder's work as step files."),
        "verify": (".verify", "Check that every move is red or green as recorded."),
        "journal": (".author", "Write JOURNAL.md from the step files."),
    },
}


@click.group(cls=LazyGroup, menu=MENU, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--steps",
    metavar="DIR",
    envvar="KATA_STEPS",
    type=click.Path(file_okay=False),
    help="Add the katas in DIR. KATA_STEPS=DIR does the same.",
)
@click.version_option(package_name="kata-dojo")
@click.pass_context
def kata(context: click.Context, steps: str | None) -> None:
    """Learn and practise test-driven development in functional Python.

    New here? Try: kata start slug DIR
    """
    context.obj = steps


def main() -> None:
    gc.set_threshold(100_000)  # Imports make many objects and no garbage.
    sys.setswitchinterval(0.0002)  # Threads that wait for workers should wake quickly.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    code = _exit_code()
    gc.freeze()  # So Python skips a last, slow collection.
    sys.exit(code)


def _exit_code() -> int:
    try:
        code = kata.main(prog_name="kata", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        return 2
    except UsageError as error:
        warn(f"kata: {error}")
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit.
        return 1
    except OSError as error:
        warn(f"kata: {_describe(error)}")
        return 2
    return code or 0


def _describe(error: OSError) -> str:
    if error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, FileNotFoundError):  # Only asking for the present folder names no file.
        return "the folder that you are in has been removed. Go to another."
    return str(error.strerror or error)
