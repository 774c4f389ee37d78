"""The inputs that this kata has an opinion on. `kata review` asks a learner about no others."""

import re

PLAIN = r'[^]["]*\w[^]["]*'
ARRAY = r' *\["\w\w?\S"(, "\w\w?\S")*\] *'


def hand(text):
    """Some words, or a sound JSON array of single cards. What is half JSON may be read or not."""
    return re.fullmatch(f"{PLAIN}|{ARRAY}", text)


def card(word):
    return word == word.strip()


def is_flush(cards):
    return len(cards) == len(set(cards)) == 5


best = player = strength = hand
