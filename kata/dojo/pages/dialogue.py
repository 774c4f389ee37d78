"""A move's dialogue, cut into speeches."""

import re
from itertools import pairwise
from typing import NamedTuple

from kata.dojo.steps.markdown import blocks, prose

CUE = re.compile(r"\*\*(Navigator|Driver)(?::\*\*|\*\*:) *")


class Speech(NamedTuple):
    voice: str  # Empty for words that come before anyone speaks.
    words: str  # In Markdown.


def speeches(dialogue: str) -> list[Speech]:
    r"""A speech runs until the next line that names a voice.

    >>> speeches("**Navigator:** Why?\n**Driver:** Well.")
    [Speech(voice='Navigator', words='Why?'), Speech(voice='Driver', words='Well.')]
    """
    lines = dialogue.split("\n")
    quoted = {index for block in blocks(lines) for index in range(block.opens, block.closes)}
    cues = (index for index, line in enumerate(lines) if CUE.match(line) and index not in quoted)
    texts = (prose(lines[start:end]) for start, end in pairwise([0, *cues, len(lines)]))
    return [_speech(text) for text in texts if text]


def _speech(text: str) -> Speech:
    cue = CUE.match(text)
    return Speech(cue[1], text[cue.end() :]) if cue else Speech("", text)
