"""given.md, in both directions: the code that a kata starts from, and a few words about it."""

from kata.dojo.core.errors import Refusal
from kata.dojo.core.tree import changed
from kata.dojo.steps.diffs import BadDiff, apply, diff
from kata.dojo.steps.markdown import fenced, prose, sections
from kata.dojo.steps.model import About, Given
from kata.dojo.steps.scaffold import scaffold

FILE = "given.md"


def render_given(given: Given) -> str:
    parts = [f"# {given.title}", given.words, fenced("diff", diff({}, given.files))]
    return "\n\n".join(filter(None, parts)) + "\n"


def read_given(file: str, text: str, about: About) -> Given:
    head, *rest = sections(file, text)
    if rest:
        raise Refusal(f"{file}, line {rest[0].number}: given code has no moves, so no '##'.")
    if not (block := head.last_block("diff")):
        raise Refusal(f"{file} has no ```diff block that adds the given files.")
    empty = scaffold(about, {})
    try:
        tree = apply(head.lines[block.opens + 1 : block.closes], empty, about.folders)
    except BadDiff as bad:
        line = head.number + block.opens + 2 + bad.index
        raise Refusal(f"{file}, line {line}: {bad}.") from None
    around = (prose(head.lines[: block.opens]), prose(head.lines[block.closes + 1 :]))
    return Given(
        title=head.heading.removeprefix("#").strip(),
        words="\n\n".join(filter(None, around)),
        files={path: tree[path] for path in changed(empty, tree) if path in tree},
    )
