"""The very words of our refusals. Any others would do as well, so these judge no learner."""

import re

import pytest

from kata.cube import parse

NO_TILE = "is not a tile: use '.', '#' or a space, and leave an empty line before the path"
SENTENCES = {
    "\n\t..\n\n1": f"line 2: '\\t' {NO_TILE}",
    "x" * 20: f"line 1: '{'x' * 20}' {NO_TILE}",
    "x" * 21: f"line 1: '{'x' * 20}'... {NO_TILE}",
    "\n\n": "line 1: there is no board",
    "\n ##\n..\n\n1": "line 2: the top row has no open tile to start on",
    ".\n.\n.\n\n": "line 3: the board must be followed by an empty line and a path",
    ".\n\n1R\n2L\n3": "line 4: '2L' comes after the path, which must be one line",
    ".\n\n2L-4": "line 3: '-4' is not a move: use L, R or a whole number of up to 1000 digits",
}


def test_bad_notes_are_told_what_would_be_right():
    for text, sentence in SENTENCES.items():
        with pytest.raises(ValueError, match=f"^{re.escape(sentence)}$"):
            parse(text)
