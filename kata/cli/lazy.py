"""A click group that imports a command only when it is called."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from kata.dojo.core.errors import unknown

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
