"""kata.toml, and the reading of any TOML file that carries a format version."""

import re
import tomllib
from collections.abc import Mapping
from itertools import pairwise
from keyword import iskeyword
from typing import Any

from kata.dojo.core.errors import Refusal, unknown
from kata.dojo.steps.model import About, Part

FORMAT = 2  # Of kata.toml, and of the step files and cards beside it.
TYPES = {
    "title": str,
    "summary": str,
    "builds_on": str,
    "order": int,
    "equivalent": list,
    "given": bool,
    "needs": list,
    "part": list,
}
PACKAGE = re.compile("[A-Za-z0-9][A-Za-z0-9._-]*")


def is_kata_name(name: str) -> bool:
    """A kata's name is also the name of its Python package."""
    return bool(re.fullmatch("[a-z][a-z0-9_]{0,39}", name)) and not iskeyword(name)


def read_toml(file: str, text: str, newest: int, types: Mapping[str, Any]) -> dict[str, Any]:
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{file} is not valid TOML: {error}.") from None
    version = table.get("format")
    if type(version) is not int or version < 1:
        raise Refusal(f"{file} needs the line 'format = {newest}'.")
    if version > newest:
        raise Refusal(
            f"{file} is in format {version}, and this kata-dojo reads up to {newest}. Upgrade it."
        )
    for key, value in table.items():
        if key != "format" and key not in types:
            raise Refusal(f"{file}: {unknown('setting', key, types)}")
        if not isinstance(value, types.get(key, int)):
            raise Refusal(f"{file}: {key} cannot be {value!r}. See docs/formats.md.")
    return table


def read_about(file: str, text: str, name: str) -> About:
    table = read_toml(file, text, FORMAT, TYPES)
    said = {key: table[key] for key in About._fields if table.get(key, "") != ""}
    said["needs"] = _packages(file, table.get("needs", []))
    said["parts"] = _parts(file, table.get("part", []))
    return About(name, title=name)._replace(**said)


def _packages(file: str, needs: list[object]) -> tuple[str, ...]:
    for need in needs:
        if not (isinstance(need, str) and PACKAGE.fullmatch(need)):
            raise Refusal(f'{file}: needs cannot hold {need!r}. Give bare names, as in ["numpy"].')
    return tuple(map(str, needs))


def _parts(file: str, tables: list[object]) -> tuple[Part, ...]:
    parts = tuple(_part(file, number, table) for number, table in enumerate(tables, 1))
    for one, later in pairwise(parts):
        if later.first <= one.first:
            raise Refusal(f"{file}: part {later.number} must begin after part {one.number}.")
    return parts


def _part(file: str, number: int, table: object) -> Part:
    match table:
        case {"title": str(title), "first": int(first), **rest} if not rest:
            return Part(number, title, first)
        case {"title": str(title), "first": int(first), "closing": str(words), **rest} if not rest:
            return Part(number, title, first, words.strip())
    raise Refusal(
        f"{file}: part {number} needs a title and, as first, a step's number. "
        "It may have closing words, and nothing else. See docs/formats.md."
    )


def render_about(about: About) -> str:
    """In the oldest format that can say it, so that older releases read all that they can."""
    import tomlkit

    said = {"title": about.title, "summary": about.summary, "builds_on": about.builds_on}
    first = {key: value for key, value in said.items() if value is not None}
    newer = {key: value for key in ("given", "needs") if (value := getattr(about, key))}
    return tomlkit.dumps({"format": FORMAT if newer else 1, **first, **newer})


def with_given(text: str) -> str:
    """The kata.toml, with all else as its author wrote it, saying that there is given code."""
    import tomlkit

    settings = tomlkit.parse(text)
    settings.update(format=FORMAT, given=True)
    return tomlkit.dumps(settings)
