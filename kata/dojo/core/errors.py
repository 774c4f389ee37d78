"""The two ways in which a command ends badly. Each carries the whole message for the user."""

from collections.abc import Iterable


class UsageError(Exception):
    """Bad input or usage: the message names the cause, the place and the way out."""

    exit_code = 2


class AnswerIsNo(UsageError):
    """The request was sound, and the answer is no."""

    exit_code = 1


def unknown(what: str, name: str, known: Iterable[str]) -> UsageError:
    """Refuse a name, and offer the ones nearest to it.

    >>> unknown("kata", "pokr", ["camel", "poker"])
    UsageError("there is no kata 'pokr'. Nearest: poker")
    """
    from difflib import get_close_matches

    names = list(known)
    nearest = get_close_matches(name, names) or get_close_matches(name, names, n=5, cutoff=0)
    offer = f"Nearest: {', '.join(nearest)}" if nearest else "There are none here."
    return UsageError(f"there is no {what} {name!r}. {offer}")
