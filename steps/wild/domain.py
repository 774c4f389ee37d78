"""The inputs that this kata has an opinion on. `kata review` asks a learner about no others."""

import json


def hand(text, wild=()):
    """What is half JSON may be read or not."""
    return not set(text) & set('[]"') or all(len(word) < 4 for word in json.loads(text))
