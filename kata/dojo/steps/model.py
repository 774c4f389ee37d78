"""A kata is steps, a step is moves, and a move is words and a change from one tree to the next."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from kata.dojo.core.errors import UsageError, unknown
from kata.dojo.core.moves import Kind
from kata.dojo.core.tree import Tree
from kata.dojo.steps.aims import AIM, NO_AIM, Aim, one_line, read_aim

SLUG = "[a-z0-9]+(?:[-_][a-z0-9]+)*"
ROLES = ("solo", "driver", "navigator")
LARGEST_FILE = 2**20  # Of a step file, a card or a kata.toml.
HINT = re.compile(r"^> ?Hint: *(.*(?:\n>(?! ?Hint:).*)*)\n?", re.MULTILINE)
IDEA = re.compile(r"^> ?Idea: *(\S.*)\n?", re.MULTILINE)
PARTNERS_TESTS = re.compile(r"^> ?Tests: *partner *$\n?", re.MULTILINE)
PLACEHOLDER = re.compile(r"<!-- *to write:.*?-->")


class Move(NamedTuple):
    tag: str  # Of the step that it belongs to.
    kind: Kind
    heading: str
    text: str  # The dialogue, the aims and the hints, in Markdown.
    before: Tree
    tree: Tree

    @property
    def subject(self) -> str:
        return f"{self.kind}: {self.heading}"

    @property
    def label(self) -> str:
        """How a message names it."""
        return f"{self.tag}, '{self.subject}'"

    @property
    def package(self) -> str:
        return f"kata.{kata_name(self.tag)}"

    @property
    def code(self) -> str:
        """The folder of its kata's code."""
        return f"kata/{kata_name(self.tag)}/"

    @property
    def dialogue(self) -> str:
        return written(HINT.sub("", self._without_aims))

    @property
    def hints(self) -> list[str]:
        hints = map(one_line, HINT.findall(self._without_aims))
        return list(filter(written, hints))

    @property
    def aims(self) -> list[Aim]:
        return list(map(read_aim, AIM.finditer(self.text)))

    @property
    def no_aim(self) -> str:
        """Why its stop has nothing that can be checked in every design, if it says so."""
        return " ".join(map(one_line, NO_AIM.findall(self.text)))

    @property
    def dialogue_and_aims(self) -> str:
        """The dialogue, and then the words of each aim."""
        return "\n\n".join([self.dialogue, *(f"**Aim:** {aim.text}" for aim in self.aims)]).strip()

    @property
    def _without_aims(self) -> str:
        return NO_AIM.sub("", AIM.sub("", self.text))


def stops(moves: Sequence[Move]) -> list[list[Move]]:
    """The unbroken runs of moves of one kind in one step. A run's aims are checked together."""
    return [list(run) for _, run in groupby(moves, lambda move: (move.tag, move.kind))]


class Step(NamedTuple):
    tag: str  # poker/04-pair
    title: str
    intro: str  # What it teaches.
    moves: tuple[Move, ...] = ()

    @property
    def kata(self) -> str:
        return self.tag.partition("/")[0]

    @property
    def number(self) -> int:
        return int(self.tag.partition("/")[2].partition("-")[0])

    @property
    def slug(self) -> str:
        return self.tag.partition("/")[2].partition("-")[2]

    @property
    def ideas(self) -> list[str]:
        return [idea.strip() for idea in IDEA.findall(self.intro)]

    @property
    def has_partners_tests(self) -> bool:
        """Whether the partner writes its tests even in the solo role."""
        return bool(PARTNERS_TESTS.search(self.intro))

    @property
    def opening(self) -> str:
        """The intro as a reader sees it, with its ideas gathered into a last line."""
        label = "Idea" if len(self.ideas) == 1 else "Ideas"
        ideas = f"**{label}:** {'; '.join(self.ideas)}" if self.ideas else ""
        words = written(IDEA.sub("", PARTNERS_TESTS.sub("", self.intro)))
        return f"{words}\n\n{ideas}".strip()

    @property
    def tree(self) -> Tree:
        return self.moves[-1].tree


class Part(NamedTuple):
    """Some steps in a row, after which one could stop."""

    number: int
    title: str
    first: int  # The number of its first step.
    closing: str = ""  # What has been done by its end, in Markdown.

    @property
    def name(self) -> str:
        return f"Part {self.number}: {self.title}"


class About(NamedTuple):
    """What a kata's kata.toml says."""

    name: str
    title: str
    summary: str = ""
    builds_on: str | None = None
    order: int = 100  # Its place in lists of katas.
    given: bool = False  # Whether it starts from the code in its given.md.
    needs: tuple[str, ...] = ()  # Packages, as pip names them.
    parts: tuple[Part, ...] = ()
    cards_at: int = 0  # The number of the step that feature cards start from, if not the last.
    role: str = "driver"  # The learner's, unless they ask for another. One of ROLES.

    @property
    def code(self) -> str:
        return f"kata/{self.name}/"

    @property
    def tests(self) -> str:
        return f"tests/{self.name}/"

    @property
    def folders(self) -> tuple[str, str]:
        """What the kata owns."""
        return self.code, self.tests

    def part_of(self, step: Step) -> Part | None:
        return max((part for part in self.parts if part.first <= step.number), default=None)


class Given(NamedTuple):
    """Code, with or without tests, that is there before the first move."""

    title: str
    words: str
    files: Tree


class Kata(NamedTuple):
    about: About
    start: Tree
    steps: tuple[Step, ...]
    given: Given | None = None  # Its files are in the start.
    domain: str = ""  # The source of its domain.py, which says which inputs it has an answer for.

    @property
    def moves(self) -> list[Move]:
        return [move for step in self.steps for move in step.moves]

    @property
    def tree(self) -> Tree:
        """The finished kata."""
        return self.steps[-1].tree if self.steps else self.start

    def steps_by_part(self) -> dict[Part | None, list[Step]]:
        return {part: list(steps) for part, steps in groupby(self.steps, self.about.part_of)}

    def part_opened_by(self, step: Step) -> Part | None:
        part = self.about.part_of(step)
        return part if step == self.steps_by_part()[part][0] else None

    def part_ended_by(self, step: Step) -> Part | None:
        part = self.about.part_of(step)
        return part if step == self.steps_by_part()[part][-1] else None


def judges_learners(path: str) -> bool:
    """A test of the recording's own wording is not given to a learner, who may use other words."""
    return not re.fullmatch(r"test_.*_wording\.py", path.rpartition("/")[2])


def for_learners(tree: Tree) -> Tree:
    return {path: text for path, text in tree.items() if judges_learners(path)}


def written(text: str) -> str:
    """The text without the places that `kata record` left for its author to fill."""
    return PLACEHOLDER.sub("", text).strip()


# How a user names steps: poker, poker/04-pair, poker/4, poker/pair, poker/3..7


def kata_name(target: str) -> str:
    return target.partition("/")[0]


def select(steps: Sequence[Step], target: str) -> Sequence[Step]:
    """The steps that a target names. A range may leave out either end."""
    kata, _, name = target.partition("/")
    if not steps:
        raise UsageError(f"{kata} has no steps yet. `kata record` writes them.")
    if name and ".." not in name:
        return [find(steps, name)]
    first, _, last = name.partition("..")
    start = steps.index(find(steps, first)) if first else 0
    end = steps.index(find(steps, last)) if last else len(steps) - 1
    if start > end:
        raise UsageError(f"the range {target} runs backwards. Try {kata}/{last}..{first}.")
    return steps[start : end + 1]


def find(steps: Sequence[Step], name: str) -> Step:
    """One step, with or without its kata's name. An exact name wins over a part of one."""
    kata = steps[0].kata if steps else ""
    name = name.removeprefix(f"{kata}/")
    exact = [
        step
        for step in steps
        if step.tag == f"{kata}/{name}" or step.slug == name or str(step.number) == name.lstrip("0")
    ]
    found = exact or [step for step in steps if not name.isdigit() and name in step.slug]
    if len(found) > 1:
        raise UsageError(f"{kata}/{name} could be {' or '.join(step.tag for step in found)}.")
    if not found:
        raise unknown("step", f"{kata}/{name}", (step.tag for step in steps))
    return found[0]


# The tree that a kata starts from: enough for bare pytest, mutmut and an IDE


PYPROJECT = """\
[project]
name = "kata-practice"
version = "0"
requires-python = ">=3.11"
dependencies = [{packages}]

[tool.pytest.ini_options]
testpaths = ["tests"]
pythonpath = ["."]

[tool.mutmut]
source_paths = ["kata/{name}"]
also_copy = [{others}]

[tool.ruff]
line-length = 100
"""

GITIGNORE = """\
__pycache__/
.*_cache/
.hypothesis/
.venv/
build/
dist/
mutants/
.idea/
.vscode/
.DS_Store
*.sw[op]
*~
"""


def scaffold(about: About, base: Tree) -> Tree:
    """Empty packages for the kata's code and tests, on top of the kata that it builds on."""
    packages = {f"{folder}__init__.py": "" for folder in ("kata/", "tests/", *about.folders)}
    based_on = {"/".join(path.split("/")[:2]) for path in base if path.startswith("kata/")}
    others = _listed({"kata/__init__.py", *based_on})
    needs = _listed({"pytest", "toolz", *about.needs})
    pyproject = PYPROJECT.format(name=about.name, others=others, packages=needs)
    return {**base, **packages, "pyproject.toml": pyproject, ".gitignore": GITIGNORE}


def _listed(names: set[str]) -> str:
    return ", ".join(f'"{name}"' for name in sorted(names))
