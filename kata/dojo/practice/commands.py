"""The commands that `watch` and the browser offer, by their keys.

To add one, add a row to `COMMANDS`. Its key is a small letter, but not `b`, `j`, `o` or `q`, which
`watch` has taken. Then name it in docs/pair.md, and in `Command` in web/src/protocol.ts. One that
needs git or processes goes in `cli/watch/keys.py` instead.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, NoReturn

from kata.dojo.core.errors import UsageError
from kata.dojo.practice.check import check
from kata.dojo.practice.events import Event, Searched
from kata.dojo.practice.hints import hint
from kata.dojo.practice.partner import compare, next_move, skip
from kata.dojo.practice.people import regroup
from kata.dojo.practice.review import review
from kata.dojo.practice.session import Session
from kata.dojo.practice.situation import Decision, Outcome
from kata.dojo.practice.state import Role, State
from kata.dojo.practice.undo import undo


class Context(NamedTuple):
    """What decides whether a key is offered."""

    state: State
    has_remote: bool
    on_screen: Sequence[Event]


class Key(NamedTuple):
    name: str  # As the screen shows it.
    help: str  # The browser shows it beside the button.
    command: Callable[..., Outcome]  # It is given the session.
    is_offered: Callable[[Context], bool] = lambda _: True
    question: str = ""  # If there is one, the user must confirm the command.
    needs_terminal: bool = False  # Git may ask for a password, so the command is given `lend` too.


class NeedsTheTool(UsageError):
    """The command needs more of a machine than a store and a runner."""


def _deciding(decision: Decision) -> Callable[[Session], Outcome]:
    return lambda session: session.do(decision)


def _mutate(_: Session) -> NoReturn:
    raise NeedsTheTool("mutating your own code needs the `kata` command, in a terminal.")


def _has_a_recording(context: Context) -> bool:
    return context.state.has_a_recording


def _has_a_next_test(context: Context) -> bool:
    return context.state.has_a_recording or context.state.role is Role.REVEAL


def _has_hints(context: Context) -> bool:
    return context.state.is_a_kata or bool(context.state.challenge)


def _has_a_partner(context: Context) -> bool:
    return len(context.state.people) > 1


def _shows_a_counter_example(context: Context) -> bool:
    mistakes = (event for event in context.on_screen if isinstance(event, Searched))
    return any(mistake.example and not mistake.is_landed for mistake in mistakes)


SKIP_QUESTION = "Replace your code with the recorded answer?"

COMMANDS = {
    "c": Key("check", "Run the tests, name the move and keep it.", _deciding(check)),
    "n": Key(
        "next",
        "Let the recorded partner make the next move.",
        _deciding(next_move),
        _has_a_next_test,
    ),
    "h": Key("hint", "Give one more hint.", _deciding(hint), _has_hints),
    "d": Key(
        "compare",
        "Show your code against the recorded code that passes the same tests.",
        _deciding(compare),
        _has_a_recording,
    ),
    "s": Key("skip", "Take the recorded answer.", _deciding(skip), _has_a_recording, SKIP_QUESTION),
    "u": Key("undo", "Take back the last command. You can undo an undo.", undo),
    "r": Key(
        "review",
        "Look for an input on which your code is wrong, and for impure lines.",
        _deciding(review),
    ),
    "l": Key(
        "land",
        "Add the counter-example as a failing test.",
        _deciding(partial(review, land=True)),
        _shows_a_counter_example,
    ),
    "m": Key("mutant", "Find a mistake in your code that your tests would miss.", _mutate),
    "p": Key(
        "pass",
        "Give the turn to the next person.",
        _deciding(partial(regroup, rotate=True)),
        _has_a_partner,
    ),
}
