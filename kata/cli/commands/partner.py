"""`kata next`, `hint`, `compare` and `skip`: the recorded partner."""

import click

from kata.cli.replies import decide
from kata.dojo.practice.partner.commands import compare, next_move, skip
from kata.dojo.practice.partner.hints import hint


@click.command("next")
def next_command() -> None:
    """Let the recorded partner make the next move.

    If you drive, the next recorded test lands on your own code. If you navigate, the partner
    answers with the earliest recorded code that passes all your tests. After
    `init --reveal`, the exercise's tests are revealed up to the next that fails.
    """
    decide(next_move)


@click.command("hint")
def hint_command() -> None:
    """Give one more hint: on red, towards green; on green, what to tidy."""
    decide(hint)


@click.command("compare")
def compare_command() -> None:
    """Show your code beside the recorded code that passes the same tests."""
    decide(compare)


@click.command("skip")
def skip_command() -> None:
    """Take the recorded answer in place of your code. `kata undo` brings yours back."""
    decide(skip)
