"""Long practices with real commits, written all at once by git fast-import."""

import random
from itertools import cycle
from typing import NamedTuple

from kata.dojo.practice.history import Entry, message
from kata.dojo.practice.retro import Changeset, read_log
from kata.dojo.practice.state import FILE, State, person, render_state
from tests.commands import git

CODE, TESTS = "kata/sums/sums.py", "tests/sums/test_sums.py"
RED = {"Verdict": "red", "Failed": "1", "Phase": "failing"}
GREEN = {"Verdict": "green", "Phase": "passing"}
BEGAN = 1_700_000_000


def sums(moves, people=("Ada", "Bo"), seed=0):
    """Ping-pong on one file that keeps growing: each commit's entry, and the files it writes."""
    dice, now, code, tests = random.Random(seed), BEGAN, "", "from kata.sums.sums import *\n"
    yield Entry("start", "sums", "", GREEN, people[0], now), {"practice.toml": 'kata = "sums"\n'}
    rhythm = cycle(["red", "green"] * (1 + seed % 3) + ["refactor"])
    reds = 0
    for number, kind in zip(range(1, moves + 1), rhythm, strict=False):
        author = people[reds % len(people)]
        now += dice.randint(5, 40 + 6 * seed)
        if kind == "red":
            reds += 1
            tests += f"\n\ndef test_{reds}():\n    assert sum_{reds}() == {reds}\n"
        elif kind == "green":
            body = "    total += 0\n" * dice.randint(0, 2 + seed)
            code += f"def sum_{reds}():\n    total = {reds}\n{body}    return total\n\n\n"
        else:
            code = code.replace("total", "amount")
        facts = RED | {"Passed": str(reds - 1)} if kind == "red" else GREEN | {"Passed": str(reds)}
        yield Entry(kind, f"move {number}", "", facts, author, now), {CODE: code, TESTS: tests}


class Told(NamedTuple):
    name: str
    commits: list


def logs(*histories):
    return [read_log(*each) for each in histories]


def told(*commits, **settings):
    """A history whose answers are known. A commit is its second, kind, facts, author and files."""
    state = render_state(State("sums", people=(person("Ada"), person("Bo")))._replace(**settings))
    start = Changeset(Entry("start", "sums", "", GREEN, "Ada", BEGAN), {FILE: state})
    rest = (
        Changeset(Entry(kind, f"at {second}", "", facts, author, BEGAN + second), files)
        for second, kind, facts, author, files in commits
    )
    return Told("pair", [start, *rest])


def write_practice(root, commits, branch="main"):
    git("init", "--quiet", "--initial-branch", branch, root, cwd=root.parent)
    stream = "".join(_commit(branch, entry, files) for entry, files in commits)
    git("fast-import", "--quiet", cwd=root, stdin=stream)
    return root


def _commit(branch, entry, files):
    text = message(entry, []) if entry.kind else entry.heading
    head = f"commit refs/heads/{branch}\ncommitter {entry.author} <a@b> {entry.time} +0000\n"
    changes = (f"M 100644 inline {path}\n{_data(content)}" for path, content in files.items())
    return head + _data(text) + "".join(changes)


def _data(text):
    return f"data {len(text.encode())}\n{text}\n"


def write_room(folder, moves, practices=8):
    folder.mkdir(exist_ok=True)
    pairs = [(f"Ada {n}", f"Bo {n}") for n in range(1, practices + 1)]
    return [
        write_practice(folder / f"pair-{seed + 1}", sums(moves, people, seed))
        for seed, people in enumerate(pairs)
    ]
