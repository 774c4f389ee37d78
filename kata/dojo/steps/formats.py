"""The files in a kata's folder, read and written. docs/formats.md describes them."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from itertools import pairwise
from keyword import iskeyword
from typing import Any, NamedTuple

from kata.dojo.core.errors import UsageError, unknown
from kata.dojo.core.moves import Kind
from kata.dojo.core.tree import Tree, changed, under
from kata.dojo.steps.aims import AIM, HALF_AN_AIM, mistake, read_aim
from kata.dojo.steps.diffs import BadDiff, apply, diff
from kata.dojo.steps.markdown import Section, fenced, prose, sections
from kata.dojo.steps.model import ROLES, About, Given, Move, Part, Step, scaffold

# A step file: NN-slug.md


TITLES = [kind.title() for kind in Kind]
HEADING = re.compile(rf"## ({'|'.join(TITLES)}): +(\S.*)")


def render_step(step: Step) -> str:
    parts = [f"# {step.title}", step.intro]
    for move in step.moves:
        heading = f"## {move.kind.title()}: {move.heading}"
        parts += [heading, move.text, fenced("diff", diff(move.before, move.tree))]
    return "\n\n".join(filter(None, parts)) + "\n"


def read_outline(file: str, text: str, tag: str) -> Step:
    """The step without its moves. They are parsed only if a fence could hide a heading."""
    opening = text.partition("\n## ")[0]
    head, *_ = sections(file, text if re.search("```|~~~", opening) else opening)
    return Step(tag, head.heading.removeprefix("#").strip(), prose(head.lines))


def read_moves(
    file: str, text: str, tag: str, tree: Tree, folders: tuple[str, ...]
) -> Iterator[Move]:
    """The moves that start from this tree, up to the first that cannot be read."""
    head, *rest = sections(file, text)
    if stray := head.last_block("diff"):
        raise UsageError(f"{file}, line {head.number + 1 + stray.opens}: {_NEEDS_A_HEADING}")
    if early := AIM.search(opening := "\n".join(head.lines)):
        line = head.number + 1 + opening.count("\n", 0, early.start())
        raise UsageError(f"{file}, line {line}: an aim goes in a move, under its '##' heading.")
    if not rest:
        raise UsageError(f"{file}, line {head.number}: this step has no move. {_NEEDS_A_HEADING}")
    for index, section in enumerate(rest):
        if any(section.heading == earlier.heading for earlier in rest[:index]):
            raise UsageError(f"{_place(file, section)}: two moves have this heading. Reword one.")
        move = _move(file, section, tag, tree, folders)
        if AIM.search(text):  # Otherwise a line such as '> Aim: be brief' is dialogue.
            _require_good_aims(file, section, move)
        tree = move.tree
        yield move


*_HEADINGS, _LAST_HEADING = (f"'## {title}:'" for title in TITLES)
_NEEDS_A_HEADING = f"a move starts with {', '.join(_HEADINGS)} or {_LAST_HEADING}."


def _move(file: str, section: Section, tag: str, before: Tree, folders: tuple[str, ...]) -> Move:
    if not (heading := HEADING.fullmatch(section.heading)):
        raise UsageError(f"{_place(file, section)}: bad heading; {_NEEDS_A_HEADING}")
    if not (block := section.last_block("diff")):
        raise UsageError(f"{_place(file, section)}: this move has no ```diff block.")
    try:
        tree = apply(section.lines[block.opens + 1 : block.closes], before, folders)
    except BadDiff as bad:
        raise UsageError(f"{_place(file, section, block.opens + 2 + bad.index)}: {bad}.") from None
    around = (prose(section.lines[: block.opens]), prose(section.lines[block.closes + 1 :]))
    text = "\n\n".join(filter(None, around))
    return Move(tag, Kind(heading[1].lower()), heading[2], text, before, tree)


def _require_good_aims(file: str, section: Section, move: Move) -> None:
    text = "\n".join(section.lines)
    aims = list(AIM.finditer(text))

    def place(offset: int) -> str:
        return _place(file, section, 1 + text.count("\n", 0, offset))

    for half in HALF_AN_AIM.finditer(text):
        if not any(aim.start() <= half.start() < aim.end() for aim in aims):
            raise UsageError(f"{place(half.start())}: {_NEEDS_BOTH_LINES}")
    for stated in aims:
        try:
            if (aim := read_aim(stated)).check == "kills":
                mistake(under(move.before, move.code), *aim.arguments)
        except UsageError as error:
            raise UsageError(f"{place(stated.start(2))}: {error}") from None


_NEEDS_BOTH_LINES = "an aim is a line '> Aim: WORDS', and right after it a line '> Check: CALL'."


def _place(file: str, section: Section, offset: int = 0) -> str:
    return f"{file}, line {section.number + offset}, in '{section.heading.lstrip('# ')}'"


# The code that a kata starts from: given.md


GIVEN_FILE = "given.md"


def render_given(given: Given) -> str:
    parts = [f"# {given.title}", given.words, fenced("diff", diff({}, given.files))]
    return "\n\n".join(filter(None, parts)) + "\n"


def read_given(file: str, text: str, about: About) -> Given:
    head, *rest = sections(file, text)
    if rest:
        raise UsageError(f"{file}, line {rest[0].number}: given code has no moves, so no '##'.")
    if not (block := head.last_block("diff")):
        raise UsageError(f"{file} has no ```diff block that adds the given files.")
    empty = scaffold(about, {})
    try:
        tree = apply(head.lines[block.opens + 1 : block.closes], empty, about.folders)
    except BadDiff as bad:
        line = head.number + block.opens + 2 + bad.index
        raise UsageError(f"{file}, line {line}: {bad}.") from None
    around = (prose(head.lines[: block.opens]), prose(head.lines[block.closes + 1 :]))
    return Given(
        title=head.heading.removeprefix("#").strip(),
        words="\n\n".join(filter(None, around)),
        files={path: tree[path] for path in changed(empty, tree) if path in tree},
    )


# A feature card: next/NAME.md


class Card(NamedTuple):
    """A next feature with no recorded answer, and the examples that say when it is done."""

    kata: str
    name: str
    title: str
    text: str  # The whole card, in Markdown.
    intro: str  # Its first paragraph.
    acceptance: str  # A pytest module.

    @property
    def examples(self) -> list[str]:
        return re.findall(r"^ *(?:async )?def (test\w*)", self.acceptance, re.MULTILINE)

    @property
    def test_path(self) -> str:
        return f"tests/{self.kata}/test_{self.name.replace('-', '_')}_acceptance.py"

    def trial(self, tree: Tree) -> Tree:
        """The tree with the acceptance examples as its only tests."""
        rest = {
            path: text
            for path, text in tree.items()
            if not re.search(r"/(test_[^/]*|[^/]*_test)\.py$", path)
        }
        return {**rest, self.test_path: self.acceptance}


def read_card(file: str, text: str, kata: str, name: str) -> Card:
    head, *rest = sections(file, text)
    for section in rest:
        if section.heading == "## Acceptance" and (block := section.last_block("python")):
            acceptance = prose(section.lines[block.opens + 1 : block.closes]) + "\n"
            intro = prose(head.lines).partition("\n\n")[0]
            return Card(kata, name, head.heading[1:].strip(), text, intro, acceptance)
    raise UsageError(f"{file}: a card needs a '## Acceptance' section with a ```python block.")


# The settings: kata.toml


FORMAT = 3  # Of kata.toml, and of the step files and cards beside it.
TYPES = {
    "title": str,
    "summary": str,
    "builds_on": str,
    "order": int,
    "cards_at": int,
    "equivalent": list,
    "given": bool,
    "needs": list,
    "part": list,
    "role": str,
}
PACKAGE = re.compile("[A-Za-z0-9][A-Za-z0-9._-]*")


def is_kata_name(name: str) -> bool:
    """A kata's name is also the name of its Python package."""
    return bool(re.fullmatch("[a-z][a-z0-9_]{0,39}", name)) and not iskeyword(name)


def read_toml(
    file: str, text: str, newest: int, types: Mapping[str, Any], assumed: int = 0
) -> dict[str, Any]:
    """A TOML file with only these keys and types. It must state its format, or have one assumed."""
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{file} is not valid TOML: {error}.") from None
    version = table.get("format", assumed)
    if type(version) is not int or version < 1:
        raise UsageError(f"{file} needs the line 'format = {newest}'.")
    if version > newest:
        raise UsageError(
            f"{file} is in format {version}, and this kata-dojo reads up to {newest}. Upgrade it."
        )
    for key, value in table.items():
        if key != "format" and key not in types:
            raise UsageError(f"{file}: {unknown('setting', key, types)}")
        if not isinstance(value, types.get(key, int)):
            raise UsageError(f"{file}: {key} cannot be {value!r}. See docs/formats.md.")
    return table


def read_about(file: str, text: str, name: str) -> About:
    table = read_toml(file, text, FORMAT, TYPES)
    said = {key: table[key] for key in About._fields if table.get(key, "") != ""}
    if said.get("role", ROLES[0]) not in ROLES:
        raise UsageError(f"{file}: {unknown('role', said['role'], ROLES)}")
    said["needs"] = _packages(file, table.get("needs", []))
    said["parts"] = _parts(file, table.get("part", []))
    return About(name, title=name)._replace(**said)


def _packages(file: str, needs: list[object]) -> tuple[str, ...]:
    for need in needs:
        if not (isinstance(need, str) and PACKAGE.fullmatch(need)):
            raise UsageError(
                f'{file}: needs cannot hold {need!r}. Give bare names, as in ["numpy"].'
            )
    return tuple(map(str, needs))


def _parts(file: str, tables: list[object]) -> tuple[Part, ...]:
    parts = tuple(_part(file, number, table) for number, table in enumerate(tables, 1))
    for one, later in pairwise(parts):
        if later.first <= one.first:
            raise UsageError(f"{file}: part {later.number} must begin after part {one.number}.")
    return parts


def _part(file: str, number: int, table: object) -> Part:
    match table:
        case {"title": str(title), "first": int(first), **rest} if not rest:
            return Part(number, title, first)
        case {"title": str(title), "first": int(first), "closing": str(words), **rest} if not rest:
            return Part(number, title, first, words.strip())
    raise UsageError(
        f"{file}: part {number} needs a title and, as first, a step's number. "
        "It may have closing words, and nothing else. See docs/formats.md."
    )


def render_about(about: About) -> str:
    """In the oldest format that can hold it, so that older releases can read it too."""
    import tomlkit

    said = {"title": about.title, "summary": about.summary, "builds_on": about.builds_on}
    first = {key: value for key, value in said.items() if value is not None}
    newer = {key: value for key in ("given", "needs") if (value := getattr(about, key))}
    return tomlkit.dumps({"format": 2 if newer else 1, **first, **newer})


def with_given(text: str) -> str:
    """The kata.toml with `given = true`. All else stays as its author wrote it."""
    import tomlkit

    settings = tomlkit.parse(text)
    settings.update(format=max(settings.get("format", 2), 2), given=True)
    return tomlkit.dumps(settings)
