"""Text as people save it, and text that is safe to show."""

import codecs
import re
from collections.abc import Sequence

from kata.dojo.core.errors import UsageError

UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def decode(data: bytes, name: str) -> str:
    r"""Read UTF-8, or UTF-16 with a byte-order mark, and end every line with a bare newline.

    >>> decode("A♠\r\n".encode("utf-16"), "hands.txt")
    'A♠\n'
    """
    encoding = "utf-16" if data.startswith(UTF_16_MARKS) else "utf-8"
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, "replace")
        raise _not_text(name, before, data[error.start]) from None
    if "\0" in text:
        raise _not_text(name, text.partition("\0")[0], 0)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _not_text(name: str, before: str, byte: int) -> UsageError:
    line = before.count("\n") + 1
    return UsageError(f"{name}, line {line}: byte {byte:#04x} is not text. Save the file as UTF-8.")


def harmless(text: str) -> str:
    r"""Spell out the characters that a terminal would obey.

    >>> print(harmless("\x1b[2Jgone"))
    \x1b[2Jgone
    """
    return CONTROL.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "test"), counted(1200, "test")
    ('1 test', '1,200 tests')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: Sequence[str], most: int = 8) -> str:
    """
    >>> some(["a", "b", "c"], most=2)
    '`a`, `b` and 1 more'
    """
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(f"`{name}`" for name in names[:most]) + rest


def minutes(seconds: float) -> str:
    """
    >>> minutes(65), minutes(3725)
    ('1:05', '1:02:05')
    """
    whole, rest = divmod(round(seconds), 60)
    return f"{whole}:{rest:02}" if whole < 60 else f"{whole // 60}:{whole % 60:02}:{rest:02}"


def without_password(address: str) -> str:
    """Nor a user's name, which may be a token. Only ssh needs the name.

    >>> without_password("https://ada:secret@example.org/dojo.git")
    'https://example.org/dojo.git'
    """
    return re.sub(r"(?<!ssh)://[^/\s]*@|://[^/\s]*:[^/\s]*@", "://", address)
