"""The keys of `watch`.

A command that the browser can offer too is a row of `COMMANDS`, in `dojo/practice/commands.py`.
One that needs git or processes is a row of `KEYS`, here. Its key is a small letter that no table
in either file has yet. docs/pair.md lists the keys.
"""

from functools import partial

from kata.dojo.practice.commands import COMMANDS, Context, Key
from kata.dojo.shell.practising import pairing
from kata.dojo.shell.practising.review import challenge, review


def _has_a_remote(context: Context) -> bool:
    return context.has_remote


SKIP_QUESTION = "Press `s` again to replace your code with the recorded answer."

KEYS = COMMANDS | {
    "s": COMMANDS["s"]._replace(question=SKIP_QUESTION),
    "r": COMMANDS["r"]._replace(command=review),  # On two cores.
    "l": COMMANDS["l"]._replace(command=partial(review, land=True)),
    "m": COMMANDS["m"]._replace(command=challenge),
    "o": Key("handoff", "Push your work.", pairing.handoff, _has_a_remote, needs_terminal=True),
    "j": Key(
        "join", "Take the latest hand-over.", pairing.catch_up, _has_a_remote, needs_terminal=True
    ),
}
QUIT_KEYS = ("q", "\x04")
PAGE = 7  # Lines. So many are left on a screen of 24 when the task is at its longest.
SCROLL_KEYS = {"down": 1, "up": -1, "space": PAGE, "b": -PAGE}
