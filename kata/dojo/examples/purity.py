"""Impurities, as seen in a real run of the tests."""

from enum import StrEnum
from typing import NamedTuple

from kata.dojo.core.options import Options, Runs
from kata.dojo.core.project import KATA, Project
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Place


class Fault(StrEnum):
    ARGUMENT = "argument"
    GLOBAL = "global"
    OUTPUT = "output"
    UNREPEATABLE = "unrepeatable"


class Impurity(NamedTuple):
    place: Place
    kind: Fault
    function: str
    what: str  # The name that was changed, or the deed that was done.


def impurities(run: Runs, tree: Tree, project: Project = KATA) -> list[Impurity]:
    code = [path for path in project.code(tree) if path.endswith(".py")]
    notes = run(tree, Options(project, probe=("purity", {"code": code}))).probed
    return sorted({Impurity(Place(p, line), Fault(kind), *rest) for p, line, kind, *rest in notes})
