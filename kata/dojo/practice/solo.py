"""The learner's turn to write tests: each red move in the solo role, and a safety net in any role.

A safety net is a set of tests that pass at once, written to catch mistakes in existing code.
While `state.asked` is set, the position is just before the recorded move that they are to match.
"""

import ast
from collections.abc import Iterator, Sequence

from kata.dojo.core.moves import Kind
from kata.dojo.core.parsing import statements
from kata.dojo.core.runner import Runs
from kata.dojo.core.testid import function_of
from kata.dojo.core.tree import Tree, changed, under
from kata.dojo.core.written_tests import imported_names
from kata.dojo.lessons.judging import Judgement, Ruling, Turn, brings_a_test, judge, tests_written
from kata.dojo.practice import positions
from kata.dojo.practice.events import Event, Judged, Name, SetAside, TestAsked
from kata.dojo.practice.positions import safety_net_from, step_of
from kata.dojo.practice.recorded_tests import land_tests, place_aside
from kata.dojo.practice.situation import Outcome, Situation
from kata.dojo.practice.state import Role
from kata.dojo.steps.model import Kata, Move, for_learners


def is_a_turn(kata: Kata, move: Move) -> bool:
    """Does a learner in the solo role write this move's test?"""
    return brings_a_test(move) and not step_of(kata, move).has_partners_tests


def is_to_ask(situation: Situation, at: int) -> bool:
    """Is the test of this move the learner's to write, and have they yet to be asked for it?"""
    kata, state = situation.kata, situation.state
    if state.asked and at == situation.position + 1:
        return False
    return bool(safety_net_from(kata, at)) or (
        state.role is Role.SOLO and is_a_turn(kata, kata.moves[at])
    )


def asked_red(situation: Situation) -> Move | None:
    """The red move whose test the learner is writing."""
    if not (situation.state.asked and situation.has_kata):
        return None
    at = situation.position + 1
    return situation.kata.moves[at] if positions.kind_at(situation.kata, at) is Kind.RED else None


def turn_at(kata: Kata, at: int) -> Turn:
    return Turn(kata.moves[at], positions.tree_at(kata, positions.answer_to(kata, at)), kata.tree)


def request(kata: Kata, at: int) -> TestAsked:
    return TestAsked(kata.moves[at], names_at(kata, at), own_file(kata))


def own_file(kata: Kata) -> str:
    return f"{kata.about.tests}test_mine.py"


def drafted(situation: Situation) -> list[str]:
    """The tests written since they were asked for, or else the files that are now not Python."""
    before, work = situation.when_asked, situation.work
    edited = (p for p in changed(before, work) if p in work and situation.project.collects(p))
    spoilt = [path for path in edited if work[path].strip() and not statements(work[path])]
    return spoilt or tests_written(before, work)


def judged(situation: Situation, run: Runs) -> Judged:
    kata, at = situation.kata, situation.position
    landed = land_tests(situation, at, at + 1).tree
    judgement = judge(turn_at(kata, at + 1), drafted(situation), situation.work, landed, run)
    return Judged(judgement, request(kata, at + 1))


def objection(situation: Situation, found: Judged) -> Outcome | None:
    """Why the recorded test does not land yet. A weak test is held back only once."""
    if found.judgement.ruling is Ruling.STRONG:
        return None
    tests = situation.digest_of_tests
    if found.judgement.ruling is not Ruling.WEAK:
        return Outcome([found], yes=False)
    if situation.notes.get("weak") != tests:
        return Outcome([found], notes={"weak": tests}, yes=False)
    return None


def without_untrue_tests(situation: Situation, judgement: Judgement) -> tuple[Tree, list[Event]]:
    """For `skip`: no code could pass them, so their files go aside, and are again as they were."""
    before, work = situation.when_asked, situation.work
    edited = changed(*(situation.project.tests(tree) for tree in (before, work)))
    aside = {p: place_aside(work, p) for p in edited if p in work and judgement.failure}
    kept = {path: text for path, text in work.items() if path not in aside}
    restored = {path: before[path] for path in aside if path in before}
    tree = kept | restored | {place: work[path] for path, place in aside.items()}
    return tree, [SetAside(path, place) for path, place in aside.items()]


# The names to use


def names_at(kata: Kata, at: int) -> list[Name]:
    """What this move's tests use of the kata, themselves or through their helpers."""
    move = kata.moves[at]
    tests = for_learners(under(move.tree, kata.about.tests))
    written = map(function_of, tests_written(move.before, tests))
    used = _reached(set(written), [each for text in tests.values() for each in statements(text)])
    imported = [name.rpartition(".") for name in imported_names(tests)]
    code = positions.code_of(kata, positions.tree_at(kata, positions.answer_to(kata, at)))
    defined = [each for path in sorted(code) for each in statements(code[path])]
    names = [Name(n, module, _usage(n, defined)) for module, _, n in imported if n in used]
    return [*names, *(each for each in _members(defined) if each.name.split(".")[1] in used)]


def _reached(names: set[str], body: Sequence[ast.stmt]) -> set[str]:
    """These names, and all the names and attributes that their definitions lead to."""
    nodes = [node for each in body if _defined_name(each) in names for node in ast.walk(each)]
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    used |= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    return names if used <= names else _reached(names | used, body)


def _defined_name(statement: ast.stmt) -> str:
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
    return ""


def _usage(name: str, body: Sequence[ast.stmt]) -> str:
    """A function with its parameters, or else the bare name."""
    for each in body:
        if isinstance(each, ast.FunctionDef) and each.name == name:
            return f"{name}({', '.join(one.arg for one in each.args.args if one.arg != 'self')})"
    return name


def _members(body: Sequence[ast.stmt]) -> Iterator[Name]:
    for owner in (each for each in body if isinstance(each, ast.ClassDef)):
        for name in filter(None, map(_defined_name, owner.body)):
            yield Name(f"{owner.name}.{name}", "", f".{_usage(name, owner.body)}")
