"""Plain output, for commands that start too quickly to load rich."""

import sys

from kata.dojo.core.text import harmless


def say(text: str = "") -> None:
    print(harmless(text))


def warn(text: str) -> None:
    print(harmless(text), file=sys.stderr)


def say_json(value: object) -> None:
    import json

    print(json.dumps(value, indent=2))
