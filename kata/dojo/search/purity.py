"""Impure lines, as the purity probe sees them in a real run of the tests."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from kata.dojo.core.finding import what_went_wrong
from kata.dojo.core.project import KATA, Project
from kata.dojo.core.runner import Options, Probe, Runs
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Place


class ImpurityKind(StrEnum):
    ARGUMENT = "argument"
    GLOBAL = "global"
    OUTPUT = "output"
    UNREPEATABLE = "unrepeatable"


class Impurity(NamedTuple):
    place: Place
    kind: ImpurityKind
    function: str
    what: str  # The name that was changed, or what the line did, such as "prints".


class Impurities(NamedTuple):
    found: Sequence[Impurity]
    failure: str = ""  # If the check did not finish: why. There may then be more to find.


def impurities(run: Runs, tree: Tree, project: Project = KATA) -> Impurities:
    """Run the green tests under the probe. If they are not green there, it has missed lines."""
    code = [path for path in project.code(tree) if path.endswith(".py")]
    watched = run(tree, Options(project, Probe("purity", {"code": code})))
    found = {
        Impurity(Place(path, line), ImpurityKind(kind), function, what)
        for path, line, kind, function, what in watched.probed
    }
    return Impurities(sorted(found), "" if watched.green else what_went_wrong(watched))
