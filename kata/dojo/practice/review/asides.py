"""What `check` says of an impurity: a word, once. Only code that looks suspect costs a run."""

import ast
from collections.abc import Mapping, Set

from kata.dojo.core.definitions import statements
from kata.dojo.core.options import Runs
from kata.dojo.core.tree import as_source, changed, new_lines
from kata.dojo.examples.purity import Impurities, Impurity, impurities
from kata.dojo.practice.review import rivals
from kata.dojo.practice.rules import CHANGERS, EFFECTS
from kata.dojo.practice.situation import Outcome, Situation

TOLD = "impurities_told"
SUSPECT_NAMES = {*CHANGERS, *EFFECTS, "next", "write_text", "write_bytes"}
RESTLESS_MODULES = {"random", "secrets", "uuid", "time", "datetime", "os"}


def with_new_impurities(outcome: Outcome, situation: Situation, run: Runs) -> Outcome:
    """Of a green check in a kata's practice, or in one whose rule is to be pure."""
    state, told = situation.state, situation.notes.get(TOLD, [])
    if not (outcome.yes and outcome.commit and (state.is_a_kata or "pure" in state.rules)):
        return outcome
    written = _written(situation)
    if not any(_is_suspect(situation.work[path], lines) for path, lines in written.items()):
        return outcome
    seen, failure = impurities(run, situation.work, situation.project)
    new = [each for each in seen if each.place.line in written.get(each.place.path, ())]
    untold = _beyond_the_recordings([e for e in new if _key(e) not in told], situation, run)
    if not (untold or failure):
        return outcome
    notes = {**outcome.notes, TOLD: sorted({*told, *map(_key, untold)})}
    return outcome._replace(events=[*outcome.events, Impurities(untold, failure)], notes=notes)


def _written(situation: Situation) -> Mapping[str, Set[int]]:
    """The lines of code that are new in this move."""
    before, after = situation.footing.tree, situation.project.code(situation.work)
    paths = (path for path in changed(before, after) if path in after and path.endswith(".py"))
    return {p: new_lines(as_source(before.get(p, "")), as_source(after[p])) for p in paths}


def _is_suspect(source: str, lines: Set[int]) -> bool:
    """
    >>> _is_suspect("hand = sorted(cards)", {1}), _is_suspect("cards.sort()", {1})
    (False, True)
    """
    nodes = [node for statement in statements(source) for node in ast.walk(statement)]
    imported = {getattr(node, "module", getattr(node, "name", "")) for node in nodes}
    new = (node for node in nodes if getattr(node, "lineno", 0) in lines)
    return bool(imported & RESTLESS_MODULES) or any(map(_may_act, new))


def _may_act(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Call()) | ast.AugAssign() | ast.Delete() | ast.Global():
            return True
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            return True
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name in SUSPECT_NAMES
    return False


def _beyond_the_recordings(
    found: list[Impurity], situation: Situation, run: Runs
) -> list[Impurity]:
    """Without the kinds that the recording still has here, as a kata of legacy code will."""
    if not (found and situation.state.has_a_recording) or isinstance(situation.recorded, str):
        return found
    theirs = {
        each.kind for each in impurities(run, rivals.recorded(situation), situation.project).found
    }
    return [each for each in found if each.kind not in theirs]


def _key(impurity: Impurity) -> str:
    """It stays the same as lines come and go."""
    return " ".join([impurity.place.path, impurity.function, impurity.kind, impurity.what])
