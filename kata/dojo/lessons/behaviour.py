"""The aims that take a real run: what the learner's code does, and what their tests catch."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from kata.dojo.core.runner import Mutating, Options, Runs
from kata.dojo.core.tree import Tree, graft, under
from kata.dojo.core.verdict import Failure, Place, Run
from kata.dojo.steps.aims import Aim, mistake
from kata.dojo.steps.model import Move

# Calls: each aim is a test, and one run takes them all


CALLS = ("lazy", "returns_fault")
TESTS = "tests/test_aims_of_the_lesson.py"
HELPERS = '''\
from collections.abc import Iterator
from itertools import cycle, islice

import {package} as package


class ReadToTheEnd(BaseException):
    pass


def endless(items):
    """It does end, so that greedy code is stopped before it fills the memory."""
    yield from islice(cycle(items), 10_000)
    raise ReadToTheEnd


def lazy(name, items, *more):
    try:
        answer = getattr(package, name)(endless(items), *more)
        if isinstance(answer, Iterator):
            next(answer)
    except ReadToTheEnd:
        raise AssertionError("it reads all its input") from None


def returns_fault(name, fault, *given):
    assert isinstance(getattr(package, name)(*given), getattr(package, fault))
'''


def failed_calls(
    aims: Sequence[Aim], package: str, tree: Tree, run: Runs
) -> Iterator[Failure | None]:
    """For each aim, how its call failed, if it did."""
    tests = (
        f"\n\ndef test_{number}():\n    {aim.check}(*{(aim.name, *aim.arguments)!r})\n"
        for number, aim in enumerate(aims)
    )
    ids = [f"{TESTS}::test_{number}" for number in range(len(aims))]
    source = HELPERS.format(package=package) + "".join(tests)
    ran = run({**tree, TESTS: source}, Options(only=ids))
    failures = {failure.test: failure for failure in ran.failures}
    for id in ids:
        yield None if id in ran.passed else failures.get(id, Failure(id, "", ""))


# Mutants of the recorded code, against the learner's tests


def with_recorded_code(move: Move, tree: Tree) -> Tree:
    return graft(tree, move.before, move.code)


def is_killed(aim: Aim, move: Move, tree: Tree, unchanged: Run, run: Runs) -> bool:
    """A test that fails without the mutant kills nothing."""
    if not unchanged.passed:
        return False
    original = with_recorded_code(move, tree)
    path, _, text = mistake(under(move.before, move.code), *aim.arguments)
    options = Options(kind=Mutating(original), only=unchanged.passed, fail_fast=True)
    return not run({**original, path: text}, options).green


def mutant_places(aim: Aim, move: Move, tree: Tree) -> list[Place]:
    """Where the mutant is in the learner's file, if the file still has that line."""
    path, line, _ = mistake(under(move.before, move.code), *aim.arguments)
    recorded, theirs = (each.get(path, "").splitlines() for each in (move.before, tree))
    blocks = SequenceMatcher(None, recorded, theirs, autojunk=False).get_matching_blocks()
    return [Place(path, line - a + b) for a, b, size in blocks if a < line <= a + size]
