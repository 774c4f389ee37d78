"""The inputs that this kata has an opinion on. `kata review` asks a learner about no others."""

import re


def slug(title):
    """French and English words, with any punctuation at the end of a word."""
    word = r"[a-z0-9'àâçèéêëîïôùûü]*[,.:;!?]*"
    return re.fullmatch(rf"{word}( {word})*", title.lower())
