"""Aims as a step file states them: a claim in words, and the check that decides it.

    > Aim: The totals are made with no loop statement.
    > Check: `no_loop(totals)`

`kata.dojo.lessons` does the checking.
"""

import ast
import re
from typing import Any, NamedTuple

from kata.dojo.core.errors import UsageError, unknown
from kata.dojo.core.parsing import statements
from kata.dojo.core.tree import Tree

_WORDS = r" *(\S.*(?:\n>(?! ?(?:Aim|Check|Hint|No aim):).*)*)"
AIM = re.compile(rf"^> ?Aim:{_WORDS}\n> ?Check:{_WORDS}\n?", re.MULTILINE)
NO_AIM = re.compile(rf"^> ?No aim:{_WORDS}\n?", re.MULTILINE)
HALF_AN_AIM = re.compile(r"^> ?(?:Aim|Check):", re.MULTILINE)

# What each check takes. NAME and TYPE are public names of the kata, and the rest are literals.
CHECKS = {
    "no_loop": "NAME?",
    "no_rebinding": "NAME?",
    "no_repeats": "NAME?",
    "no_floats": "NAME?",
    "max_lines": "NAME? N",
    "max_levels": "NAME? N",
    "max_nested_ifs": "NAME? N",
    "max_branches": "NAME? N",
    "pipeline": "NAME",
    "composition": "NAME",
    "fold": "NAME",
    "partial_application": "NAME",
    "higher_order": "NAME",
    "stream": "NAME",
    "cached": "NAME",
    "pure": "NAME?",
    "lazy": "NAME ITEMS ARGUMENT*",
    "returns_fault": "NAME TYPE ARGUMENT*",
    "kills": "OLD NEW AFTER?",
}


class Aim(NamedTuple):
    text: str
    check: str  # One of CHECKS.
    name: str = ""  # The public name that it is about. With none, it is about all the kata's code.
    arguments: tuple[Any, ...] = ()  # The rest of what the check takes.


def one_line(quoted: str) -> str:
    return " ".join(quoted.replace("\n>", " ").split())


def read_aim(stated: re.Match[str]) -> Aim:
    """
    >>> read_aim(AIM.match("> Aim: Keep it short.\\n> Check: `max_lines(score, 5)`"))
    Aim(text='Keep it short.', check='max_lines', name='score', arguments=(5,))
    """
    check, given = _call(stated[2].replace("\n>", " ").strip().strip("`"))
    if check not in CHECKS:
        raise unknown("check", check, CHECKS)
    if not re.fullmatch(_pattern(CHECKS[check]), "".join(map(_kind, given))):
        raise UsageError(f"write this check as `{_usage(check)}`. See docs/formats.md.")
    values = [each.id if isinstance(each, ast.Name) else ast.literal_eval(each) for each in given]
    name = values.pop(0) if given and isinstance(given[0], ast.Name) else ""
    return Aim(one_line(stated[1]), check, name, tuple(values))


def _call(source: str) -> tuple[str, list[ast.expr]]:
    try:
        call = ast.parse(source.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError):
        call = None
    match call:
        case ast.Call(ast.Name(check), given, keywords=[]):
            return check, given
    raise UsageError("a check is one call with no keywords, as in `no_loop(score)`.")


# Arguments are matched by a letter each: a name, a count, a string, a list, or another literal.


KINDS = {"NAME": "n", "TYPE": "n", "N": "c", "ITEMS": "l", "ARGUMENT": "[cslo]"}


def _pattern(takes: str) -> str:
    return re.sub(r"([A-Z]+)", lambda word: KINDS.get(word[1], "s"), takes).replace(" ", "")


def _kind(argument: ast.expr) -> str:
    if isinstance(argument, ast.Name):
        return "n"
    try:
        value = ast.literal_eval(argument)
    except (ValueError, TypeError):
        return "!"
    match value:
        case int() if value >= 0:
            return "c"
        case str():
            return "s"
        case [_, *_]:
            return "l"
    return "o"


def _usage(check: str) -> str:
    """
    >>> _usage("max_lines"), _usage("lazy")
    ('max_lines([NAME], N)', 'lazy(NAME, ITEMS, ARGUMENT...)')
    """
    words = re.sub(r"(\w+)\?", r"[\1]", CHECKS[check]).replace("*", "...").split()
    return f"{check}({', '.join(words)})"


class Mistake(NamedTuple):
    """What a `kills` aim changes: one file, from this line."""

    path: str
    line: int
    text: str  # The whole file, with the mistake in it.


def mistake(code: Tree, old: str, new: str, after: str = "") -> Mistake:
    """OLD becomes NEW: at its only place in the code, or else at the first one after AFTER."""
    anchor = after or old
    paths = [path for path, text in code.items() for _ in range(text.count(anchor))]
    if len(paths) != 1:
        raise UsageError(
            f"{anchor!r} is in the code {len(paths)} times, and must be there once. "
            "A third argument can name some text that comes before the place."
        )
    text = code[paths[0]]
    start = text.find(old, text.index(anchor) + len(after))
    if start < 0:
        raise UsageError(f"{old!r} does not come after {after!r} in {paths[0]}.")
    changed = text[:start] + new + text[start + len(old) :]
    if paths[0].endswith(".py") and not statements(changed):
        raise UsageError(f"with {new!r} in it, {paths[0]} is not Python.")
    return Mistake(paths[0], text.count("\n", 0, start) + 1, changed)
