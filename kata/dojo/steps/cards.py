"""A feature card: a next feature with no recorded answer, and examples that say when it is done."""

import re
from typing import NamedTuple

from kata.dojo.core.errors import Refusal
from kata.dojo.core.tree import Tree
from kata.dojo.steps.markdown import prose, sections


class Card(NamedTuple):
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
    raise Refusal(f"{file}: a card needs a '## Acceptance' section with a ```python block.")
