"""The very words of our refusals. Any others would do as well, so these judge no learner."""

import re

import pytest

from kata.cube import folded

PASTED = "A pasted board often loses its first line's indent"
SENTENCES = {
    ".....": "the number of tiles, 5, is not 6 times a square",
    " ......": "the six faces do not close up into a cube",
    ".../...": f"the six faces do not close up into a cube. {PASTED}",
    "  " + "." * 24: "the faces are out of line: row 2 does not fit squares of 2 by 2",
}


def test_a_board_that_does_not_fold_is_told_why():
    for board, sentence in SENTENCES.items():
        with pytest.raises(ValueError, match=f"^{re.escape(sentence)}$"):
            folded(board.split("/"))
