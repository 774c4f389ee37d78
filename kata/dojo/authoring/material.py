"""The part of a practice's tree that can go into a step file."""

from collections.abc import Iterable

from kata.dojo.core.errors import Refusal
from kata.dojo.core.text import decode
from kata.dojo.core.tree import Tree, graft, path_fault, to_bytes, under
from kata.dojo.steps.model import LARGEST_FILE, Kata

LARGEST_TEXT = LARGEST_FILE // 2


def material(kata: Kata, tree: Tree) -> Tree:
    """The kata's own folders as the practice has them, and the rest as the kata starts."""
    own = {
        path: text.replace("\r\n", "\n").removeprefix("\ufeff")
        for path, text in under(tree, *kata.about.folders).items()
    }
    return graft(kata.start, own, *kata.about.folders)


def hold_to_plain_text(files: Iterable[tuple[str, str]]) -> None:
    for path, text in dict.fromkeys(files):
        if fault := path_fault(path):
            raise Refusal(f"the path {path} {fault}. Rename the file.")
        if len(to_bytes(text)) > LARGEST_TEXT:
            raise Refusal(f"{path} is too large for a step: the limit is half a megabyte.")
        if decode(to_bytes(text), path) != text:
            raise Refusal(f"{path} is not plain UTF-8 text, which is all that a step can hold.")
