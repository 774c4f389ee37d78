"""The command keys of `watch`. To add a key, add a row to `KEYS`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from kata.dojo.practice.check import check
from kata.dojo.practice.events import Event, Mistake
from kata.dojo.practice.hints import hint
from kata.dojo.practice.pairing import regroup
from kata.dojo.practice.partner import compare, next_move, skip
from kata.dojo.practice.session import undo
from kata.dojo.practice.situation import Decision, Outcome
from kata.dojo.practice.state import Role, State
from kata.dojo.shell.practising import pairing
from kata.dojo.shell.practising.review import challenge, review
from kata.dojo.shell.practising.session import Command, GitSession


class Context(NamedTuple):
    """What decides whether a key is offered."""

    state: State
    has_remote: bool
    on_screen: Sequence[Event]


class Key(NamedTuple):
    name: str  # As the bottom of the screen shows it.
    command: Callable[..., Outcome]  # It is given the session.
    is_offered: Callable[[Context], bool] = lambda _: True
    question: str = ""  # If there is one, the key must be pressed twice.
    needs_terminal: bool = False  # Git may ask for a password, so the command is given `lend` too.


def _deciding(decision: Decision) -> Command:
    return partial(GitSession.do, decide=decision)


def _has_a_recording(context: Context) -> bool:
    return context.state.has_a_recording


def _has_a_next_test(context: Context) -> bool:
    return context.state.has_a_recording or context.state.role is Role.REVEAL


def _has_hints(context: Context) -> bool:
    return context.state.is_a_kata or bool(context.state.challenge)


def _has_a_partner(context: Context) -> bool:
    return len(context.state.people) > 1


def _has_a_remote(context: Context) -> bool:
    return context.has_remote


def _shows_a_counter_example(context: Context) -> bool:
    mistakes = (event for event in context.on_screen if isinstance(event, Mistake))
    return any(mistake.example and not mistake.is_landed for mistake in mistakes)


SKIP_QUESTION = "Press `s` again to replace your code with the recorded answer."

KEYS = {
    "c": Key("check", _deciding(check)),
    "n": Key("next", _deciding(next_move), _has_a_next_test),
    "h": Key("hint", _deciding(hint), _has_hints),
    "d": Key("compare", _deciding(compare), _has_a_recording),
    "s": Key("skip", _deciding(skip), _has_a_recording, SKIP_QUESTION),
    "u": Key("undo", undo),
    "r": Key("review", review),
    "l": Key("land", partial(review, land=True), _shows_a_counter_example),
    "m": Key("mutant", challenge),
    "p": Key("pass", _deciding(partial(regroup, rotate=True)), _has_a_partner),
    "o": Key("handoff", pairing.handoff, _has_a_remote, needs_terminal=True),
    "j": Key("join", pairing.catch_up, _has_a_remote, needs_terminal=True),
}
QUIT_KEYS = ("q", "\x04")
PAGE = 7  # Lines. So many are left on a screen of 24 when the task is at its longest.
SCROLL_KEYS = {"down": 1, "up": -1, "space": PAGE, "b": -PAGE}
