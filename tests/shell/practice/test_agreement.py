"""There is one verdict and one name for a move, whoever is asked. Each seed is one odd case."""

import random
import re
import subprocess
import sys

import pytest

from kata.dojo.authoring.fold import Version, fold
from kata.dojo.core.errors import AnswerIsNo
from kata.dojo.core.moves import Checkpoint, Kind, Remark
from kata.dojo.core.tree import Link, Script
from kata.dojo.practice.check import check
from kata.dojo.practice.history import Entry
from kata.dojo.practice.situation import Situation
from kata.dojo.practice.state import Role, State
from kata.dojo.shell.disk import write_tree
from kata.dojo.steps.model import Move
from kata.dojo.steps.verification import BAD_EXAMPLES, verified
from tests.commands import KATA, git, posix_only, run
from tests.sample import CLUMSY, CODE, FAKE, FIZZ, FIZZ_KATA, FOUR, ONE, TESTS, THREE, TIDY, TWO

BODIES = [
    "assert True",
    "assert False",
    "__import__('pytest').skip()",
    "__import__('pytest').xfail()",
    "assert open('tests/page.md', 'rb').read() == b'a\\r\\n'",
    "assert __import__('os').access('go', 1)",
    "assert __import__('sqlite3').connect(':memory:')",
    "assert open('build/made.txt').read()",
]
ODDITIES = {
    "tests/page.md": "a\r\n",
    "go": Script("#!/bin/sh\n"),
    "sqlite3/seed.py": "",
    "build/made.txt": "ignored",
    "tests/conftest.py": "collect_ignore_glob = ['*_1.py']\n",
}
PLACES = ["tests/fizz", "tests/nested", "tests/build", "../elsewhere"]


def odd_folder(root, dice):
    write_tree(root, dict(dice.sample(sorted(ODDITIES.items()), 3)))
    git("init", "--quiet", "tests/nested", cwd=root)
    (root / "../elsewhere").mkdir()
    write_tree(root, {"tests/linked": Link("../../elsewhere")})
    for number in range(4):
        text = dice.choice(["", "\ufeff"]) + f"def test_it():\n    {dice.choice(BODIES)}\n"
        text = text.replace("\n", dice.choice(["\n", "\r\n"]))
        write_tree(root, {f"{dice.choice(PLACES)}/test_{number}.py": text})


def counts(summary):
    found = re.findall(r"(\d+) (?:tests? )?(passed|failed|skipped|xfailed)", summary)
    words = [word.replace("xfailed", "skipped") for n, word in found for _ in range(int(n))]
    return sorted(words)


@posix_only
@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 12))]
)
def test_check_watch_and_a_cold_pytest_agree(practice, steps, seed):
    odd_folder(practice.start(steps, at="1").root, random.Random(seed))
    cold = run(sys.executable, "-m", "pytest", "-q", cwd=practice.root).stdout.splitlines()[-1]
    with subprocess.Popen([*KATA, "watch"], cwd=practice.root, stdout=subprocess.PIPE) as watch:
        watched = watch.stdout.readline().decode()
        watch.terminate()
    assert counts(cold) == counts(watched) == counts(practice.check().run.summary) != []


CODES = [FAKE, CLUMSY, TIDY, FIZZ, "\ufeff" + TIDY, TIDY.replace("str(n)", "str(-n)")]
SUITES = [
    *(ONE, TWO, FOUR, THREE),
    TWO.replace("test_two_is_two", "test_a_second_number"),
    TWO + "\n\ndef test_idle():\n    return say(1) == 2\n",
    FOUR.replace("def test_four", "@__import__('pytest').mark.skip\ndef test_four"),
    TWO.replace('== "', '== "-'),
]


BEFORE = FIZZ_KATA.moves[3].tree


def odd_change(dice):
    edits = [(CODE, dice.choice(CODES)), (TESTS, dice.choice(SUITES))]
    tree = {**BEFORE, **dict(dice.sample(edits, dice.choice([1, 1, 2])))}
    return odd_change(dice) if tree == BEFORE else tree


def recorded_as(tree, run):
    try:
        return [each.move.kind for each in fold(BEFORE, [Version(Entry("", ""), tree)], run)]
    except AnswerIsNo:
        return []


def verifies_as(kind, tree, run):
    moves = [*FIZZ_KATA.moves[2:4], Move("fizz/02-numbers", kind, "x", "", BEFORE, tree)]
    *_, last = verified(moves, (run(move.tree) for move in moves), run, whole=False)
    return not last.fault


@pytest.mark.parametrize("seed", range(30))
def test_check_record_and_verify_name_a_change_alike(run_once, seed):
    """A recording holds a green only with its red before it, and sets no bad example."""
    tree, state = odd_change(random.Random(seed)), State("fizz", Role.AUTHOR)
    outcome = check(Situation(state, tree, Checkpoint(BEFORE, passed=2), None), run_once)
    named = outcome.commit.entry.kind
    concerns = {each.concern for each in outcome.events if isinstance(each, Remark)}
    steps = {Kind.REFACTOR: [named], Kind.PIN: [named], Kind.GREEN: [Kind.RED, named]}
    assert recorded_as(tree, run_once) == steps.get(named, [])
    is_sound = named in list(Kind) and concerns.isdisjoint(BAD_EXAMPLES)
    assert [kind for kind in Kind if verifies_as(kind, tree, run_once)] == [named] * is_sound
