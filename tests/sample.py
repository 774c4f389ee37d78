"""A small steps folder: the kata `fizz`, its card `buzz`, and `loud`, which builds on it.

`fares` starts from given code, and is written only for the tests that ask for it.
"""

from kata.dojo.core.moves import Kind
from kata.dojo.shell.disk import write_tree
from kata.dojo.steps.formats import render_about, render_given, render_step
from kata.dojo.steps.model import About, Given, Kata, Move, Step, scaffold

CODE, TESTS = "kata/fizz/__init__.py", "tests/fizz/test_say.py"

ONE = 'from kata.fizz import say\n\n\ndef test_one_is_one():\n    assert say(1) == "1"\n'
TWO = ONE + '\n\ndef test_two_is_two():\n    assert say(2) == "2"\n'
FOUR = TWO + '\n\ndef test_four_is_four():\n    assert say(4) == "4"\n'
THREE = FOUR + '\n\ndef test_three_is_fizz():\n    assert say(3) == "Fizz"\n'

HEAD = '"""Fizz."""\n\n\ndef say(n):\n'
FAKE = HEAD + '    return "1"\n'
CLUMSY = HEAD + '    return "%d" % n\n'
TIDY = HEAD + "    return str(n)\n"
FIZZ = HEAD + '    return "Fizz" if n % 3 == 0 else str(n)\n'
BUZZ = FIZZ.replace("return", 'return "Buzz" if n % 5 == 0 else')

SHOUT_TEST = "from kata.loud import shout\n\n\ndef test_it():\n    assert shout(3) == 'FIZZ'\n"
SHOUT = "from kata.fizz import say\n\n\ndef shout(n):\n    return say(n).upper()\n"

CARD = """\
# Five is Buzz

Multiples of five say Buzz.

## Tests to write

- five is Buzz
- ten is
  Buzz too

## Acceptance

```python
from kata.fizz import say


def test_five():
    assert say(5) == "Buzz"


def test_six():
    assert say(6) == "Fizz"
```
"""

FIZZ_STORY = {
    ("01-one", "One is one"): [
        (Kind.RED, "one is one", TESTS, ONE),
        (Kind.GREEN, "fake it", CODE, FAKE),
    ],
    ("02-numbers", "Any number"): [
        (Kind.RED, "two is two", TESTS, TWO),
        (Kind.GREEN, "format the number", CODE, CLUMSY),
        (Kind.REFACTOR, "use str", CODE, TIDY),
        (Kind.PIN, "four is four", TESTS, FOUR),
    ],
    ("03-fizz", "Three is Fizz"): [
        (Kind.RED, "three is Fizz", TESTS, THREE),
        (Kind.GREEN, "look at the remainder", CODE, FIZZ),
    ],
}
LOUD_STORY = {
    ("01-shout", "Shout it"): [
        (Kind.RED, "three is FIZZ", "tests/loud/test_shout.py", SHOUT_TEST),
        (Kind.GREEN, "upper case", "kata/loud/__init__.py", SHOUT),
    ]
}

FARES, FARES_TESTS = "kata/fares/__init__.py", "tests/fares/test_fare.py"
OLD_FARES = "def fare(age):\n    if age < 18:\n        return 5\n    return 9\n"
NEW_FARES = "def fare(age):\n    return 5 if age < 18 else 9\n"
CHILD = "from kata.fares import fare\n\n\ndef test_a_child():\n    assert fare(17) == 5\n"
FARES_GIVEN = Given("The old fares", "Nobody remembers why.", {FARES: OLD_FARES})
FARES_STORY = {
    ("01-pin", "Pin it"): [(Kind.PIN, "a child", FARES_TESTS, CHILD)],
    ("02-tidy", "Tidy it"): [(Kind.REFACTOR, "one expression", FARES, NEW_FARES)],
}


def told(about, story, base, given=None):
    start = tree = {**scaffold(about, base), **(given.files if given else {})}
    steps = []
    for (name, title), changes in story.items():
        tag, moves = f"{about.name}/{name}", []
        for kind, heading, path, text in changes:
            words = f"**Navigator:** Now `{heading}`.\n\n**Driver:** Agreed."
            if kind is Kind.GREEN:
                words += f"\n\n> Hint: Look at the test.\n\n> Hint: Try to {heading}."
            moves.append(Move(tag, kind, heading, words, tree, tree := {**tree, path: text}))
        steps.append(Step(tag, title, f"What {name} teaches.", tuple(moves)))
    return Kata(about, start, tuple(steps), given)


FIZZ_KATA = told(About("fizz", "Fizz", "Counting, with a twist."), FIZZ_STORY, {})
LOUD_KATA = told(About("loud", "Loud", "The same, louder.", "fizz"), LOUD_STORY, FIZZ_KATA.tree)
FARES_KATA = told(About("fares", "Fares", given=True), FARES_STORY, {}, FARES_GIVEN)


def write_kata(folder, kata):
    """Write one kata into this steps folder, and return the folder."""
    write_tree(folder, {f"{step.tag}.md": render_step(step) for step in kata.steps})
    write_tree(folder / kata.about.name, {"kata.toml": render_about(kata.about)})
    if kata.given:
        write_tree(folder / kata.about.name, {"given.md": render_given(kata.given)})
    return folder


def write_steps(folder):
    """Write the sample into this steps folder, and return it."""
    for kata in (FIZZ_KATA, LOUD_KATA):
        write_kata(folder, kata)
    write_tree(folder, {"fizz/next/buzz.md": CARD})
    return folder
