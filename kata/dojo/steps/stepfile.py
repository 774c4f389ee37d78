"""A step as Markdown, in both directions."""

import re
from collections.abc import Iterator

from kata.dojo.core.errors import Refusal
from kata.dojo.core.moves import Kind
from kata.dojo.core.tree import Tree
from kata.dojo.steps.diffs import BadDiff, apply, diff
from kata.dojo.steps.markdown import Section, fenced, prose, sections
from kata.dojo.steps.model import Move, Step

HEADING = re.compile(r"## (Red|Green|Refactor|Pin|Park): +(\S.*)")


def render(step: Step) -> str:
    parts = [f"# {step.title}", step.intro]
    for move in step.moves:
        heading = f"## {move.kind.title()}: {move.heading}"
        parts += [heading, move.text, fenced("diff", diff(move.before, move.tree))]
    return "\n\n".join(filter(None, parts)) + "\n"


def read_outline(file: str, text: str, tag: str) -> Step:
    """The step without its moves. They need not be read, unless a fence could hide a heading."""
    opening = text.partition("\n## ")[0]
    head, *_ = sections(file, text if re.search("```|~~~", opening) else opening)
    return Step(tag, head.heading.removeprefix("#").strip(), prose(head.lines))


def read_moves(
    file: str, text: str, tag: str, tree: Tree, folders: tuple[str, ...]
) -> Iterator[Move]:
    """The moves that lead on from this tree, for as far as they can be read."""
    head, *rest = sections(file, text)
    if stray := head.last_block("diff"):
        raise Refusal(f"{file}, line {head.number + 1 + stray.opens}: {_NEEDS_A_HEADING}")
    if not rest:
        raise Refusal(f"{file}, line {head.number}: this step has no move. {_NEEDS_A_HEADING}")
    for index, section in enumerate(rest):
        if any(section.heading == earlier.heading for earlier in rest[:index]):
            raise Refusal(f"{_place(file, section)}: two moves have this heading. Reword one.")
        move = _move(file, section, tag, tree, folders)
        tree = move.tree
        yield move


_NEEDS_A_HEADING = (
    "a move starts with '## Red:', '## Green:', '## Refactor:', '## Pin:' or '## Park:'."
)


def _move(file: str, section: Section, tag: str, before: Tree, folders: tuple[str, ...]) -> Move:
    if not (heading := HEADING.fullmatch(section.heading)):
        raise Refusal(f"{_place(file, section)}: bad heading; {_NEEDS_A_HEADING}")
    if not (block := section.last_block("diff")):
        raise Refusal(f"{_place(file, section)}: this move has no ```diff block.")
    try:
        tree = apply(section.lines[block.opens + 1 : block.closes], before, folders)
    except BadDiff as bad:
        raise Refusal(f"{_place(file, section, block.opens + 2 + bad.index)}: {bad}.") from None
    around = (prose(section.lines[: block.opens]), prose(section.lines[block.closes + 1 :]))
    text = "\n\n".join(filter(None, around))
    return Move(tag, Kind(heading[1].lower()), heading[2], text, before, tree)


def _place(file: str, section: Section, offset: int = 0) -> str:
    return f"{file}, line {section.number + offset}, in '{section.heading.lstrip('# ')}'"
