"""What `start`, `init`, `join` and `done` decide: a practice's first files and last words."""

import keyword
import re
import sys
from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from itertools import chain, count

from kata.dojo.core.errors import UsageError
from kata.dojo.core.moves import ADDS_A_TEST
from kata.dojo.core.project import Project
from kata.dojo.core.runner import Options, Runs
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run
from kata.dojo.core.written_tests import kept_out
from kata.dojo.practice import turns
from kata.dojo.practice.history import Entry
from kata.dojo.practice.positions import placed
from kata.dojo.practice.retro import unfolded
from kata.dojo.practice.reveal import all_tests
from kata.dojo.practice.situation import CARD_FILE
from kata.dojo.practice.state import (
    FILE,
    LONGEST_TURN,
    NOBODY,
    OURS,
    Person,
    Role,
    State,
    distinct,
    render_state,
)
from kata.dojo.practice.store import MemoryStore
from kata.dojo.steps.formats import Card
from kata.dojo.steps.model import Kata, find, for_learners, select

README = """\
# Practice: {kata}

Your code goes in `kata/{kata}/`, and your own tests in files of your own under `tests/{kata}/`.
`kata pytest` is plain pytest, in a Python that has the packages in `pyproject.toml`.

| command | does |
|---|---|
| `kata watch` | a verdict on every save, with the commands below on one key each |
| `kata status` | the task, its aims, and your place in the kata |
| `kata check` | runs the tests, names the move and commits it |
| `kata next` | the recorded partner's next move |
| `kata hint`, `kata compare`, `kata skip` | a nudge; the recorded code; take that code |
| `kata review` | looks for an input on which your code is wrong, and for impure lines |
| `kata undo` | takes back the last command |
| `kata retro` | looks back |
"""
# Git changes no line ends here, so undo gives back the very bytes.
GITATTRIBUTES = "* -text\n"
NO_TESTS = "{} has no tests to reveal. Go to the exercise's folder, or leave out --reveal."
PYPROJECT = """\
[tool.pytest.ini_options]
testpaths = ["tests"]
pythonpath = ["."]
"""
TEST = """\
import {name}


def test_the_tests_run():
    assert {name}.__doc__
"""


def with_people(
    state: State, people: Sequence[Person], minutes: float | None, now: datetime
) -> State:
    """The first of them drives. With no minutes for a turn, they play ping-pong."""
    if minutes is not None and not 0 < minutes <= LONGEST_TURN:
        most = f"more than 0 and up to {LONGEST_TURN}"
        raise UsageError(f"--turn takes minutes, {most}, not {minutes:g}.")
    state = state._replace(people=distinct(people), turn_minutes=minutes or 0)
    return turns.hand_to(state, next(iter(people), None), now)


def opening(kata: Kata, state: State, at: str = "", card: Card | None = None) -> tuple[Tree, State]:
    """The kata's files and the position: with this step done, or else ready for a feature card."""
    last = select(kata.steps, state.kata)[-1]
    for_cards = find(kata.steps, str(kata.about.cards_at or last.number)) if card else None
    step = find(kata.steps, at) if at else for_cards
    state = placed(state, step.moves[-1]) if step else state
    if not card:
        return for_learners(step.tree if step else kata.start), state
    if not step or step not in (for_cards, last):
        raise UsageError("a feature card begins from the finished kata. Leave out --at.")
    if state.role is Role.NAVIGATOR:
        raise UsageError("a feature card has no recorded code to answer with. Leave out --role.")
    return {**step.tree, CARD_FILE: card.text}, state._replace(role=Role.AUTHOR, feature=card.name)


def first_files(tree: Tree, state: State) -> Tree:
    """A kata's files, with those that make them a practice."""
    return {
        **tree,
        FILE: render_state(state),
        "README.md": README.format(kata=state.kata),
        ".gitattributes": GITATTRIBUTES,
    }


def first_entry(state: State, run: Run) -> Entry:
    return Entry("start", state.feature or state.step or state.kata).settled(run)


def first_authors(state: State, user: Person | None = None) -> Sequence[Person]:
    return state.people or [user or NOBODY]


def start_in_memory(tree: Tree, state: State, run: Runs, now: datetime) -> MemoryStore:
    files = first_files(tree, state)
    store = MemoryStore(now)
    store.commit(first_entry(state, run(files)), files, first_authors(state), is_a_check=False)
    return store


# In a project of one's own


def first_run(
    state: State, tree: Tree, project: Project, run: Callable[[Options], Run]
) -> tuple[State, Run]:
    """For `init --reveal`, every test is then hidden."""
    verdict = run(Options(project))
    if state.role is not Role.REVEAL:
        return state, verdict
    if not (hidden := all_tests(tree, project, [*verdict.passed, *verdict.failed])):
        raise UsageError(NO_TESTS.format(project.folder))
    verdict = run(Options(project, hidden=kept_out(hidden, tree, project)))
    return state._replace(hidden=hidden), verdict


def free_branch(home: str, refs: Collection[str]) -> str:
    """The name for a new practice's branch.

    >>> free_branch("main", ["refs/heads/main", "refs/remotes/origin/dojo/main"])
    'dojo/main-2'
    """
    if f"refs/heads/{OURS[:-1]}" in refs:
        raise UsageError(
            f"git cannot have {OURS}{home} beside the branch {OURS[:-1]}. Rename that."
        )
    names = chain([OURS + home], (f"{OURS}{home}-{number}" for number in count(2)))
    return next(name for name in names if not any(f"/{name}/" in f"{ref}/" for ref in refs))


def blank_page(folder: str) -> Tree:
    """The least that makes a first test run.

    >>> sorted(blank_page("Game of life"))
    ['.gitignore', 'game_of_life.py', 'pyproject.toml', 'tests/test_game_of_life.py']
    """
    name = _module_name(folder)
    return {
        f"{name}.py": '"""Your code goes here."""\n',
        f"tests/test_{name}.py": TEST.format(name=name),
        "pyproject.toml": PYPROJECT,
        ".gitignore": "__pycache__/\n.venv/\n",
    }


def _module_name(folder: str) -> str:
    """
    >>> [_module_name(name) for name in ("99-bottles", "queue", "tests", "日本")]
    ['my_99_bottles_code', 'my_queue_code', 'my_tests_code', 'my_code']
    """
    name = "_".join(words := re.findall("[a-z0-9]+", folder.lower()))
    taken = {*sys.stdlib_module_names, *keyword.kwlist, "kata", "pytest", "py", "toolz", "conftest"}
    is_free = name.isidentifier() and name not in taken and "test" not in name
    return name if is_free else "_".join(["my", *words, "code"])


def handing_back(history: Sequence[Entry], people: Sequence[Person]) -> str:
    """A message for the one commit that the work may become: what its tests asked for."""
    asked = dict.fromkeys(e.heading for e in unfolded(history) if e.kind in ADDS_A_TEST)
    first, *rest = asked or ["work from a practice"]
    parts = (
        first[:1].upper() + first[1:],
        "\n".join(f"- {heading}" for heading in rest),
        "\n".join(f"Co-authored-by: {each}" for each in people),
    )
    return "\n\n".join(filter(None, parts)) + "\n"
