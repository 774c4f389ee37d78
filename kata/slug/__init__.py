"""The last part of a web address, made from a title."""

import re
from unicodedata import combining, normalize

from toolz import pipe


def slug(title: str) -> str:
    return pipe(title, unaccented, words, "-".join, str.lower)


def unaccented(text: str) -> str:
    return "".join(char for char in normalize("NFD", text) if not combining(char))


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.replace("'", ""))
