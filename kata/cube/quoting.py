"""Quote a user's word in a message."""

LONGEST = 20


def quoted(word: str) -> str:
    return repr(word) if len(word) <= LONGEST else f"{word[:LONGEST]!r}..."
