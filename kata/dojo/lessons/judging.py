"""Judging a test that a learner wrote for a recorded red move: is it true, red and strong?"""

import ast
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from kata.dojo.core.moves import RENAMINGS, TEST_ERRORS, Kind
from kata.dojo.core.parsing import nodes
from kata.dojo.core.runner import Limits, Mutating, Options, Runs
from kata.dojo.core.testid import TestId, file_of, function_of, name_in_file, without_case
from kata.dojo.core.tree import Tree, graft, under
from kata.dojo.core.verdict import Failure, Run
from kata.dojo.core.written_tests import imported_names, new_tests, touched, written_tests
from kata.dojo.lessons.cheats import Cheat, cheats, stubs
from kata.dojo.steps.model import Move, for_learners

CHEAT_LIMITS = Limits(cpu=0.5, cpu_to_load=2)  # A cheat may loop for ever.


class Ruling(Enum):
    """The first thing that is wrong with a test, if anything is."""

    MISSING = auto()  # There is none that pytest runs.
    BROKEN = auto()  # It cannot run, as when a name is misspelt.
    FALSE = auto()  # The finished kata fails it.
    GREEN = auto()  # The learner's code passes it already.
    WEAK = auto()  # A cheat passes it, and does not pass the recorded test.
    STRONG = auto()


class Judgement(NamedTuple):
    ruling: Ruling
    tests: Sequence[TestId] = ()
    failure: Failure | None = None  # On the finished kata.
    cheat: Cheat | None = None


class Turn(NamedTuple):
    """A recorded red move, with what the recording knows about it."""

    red: Move
    answer: Tree  # At the green move that answers it.
    finished: Tree

    @property
    def recorded(self) -> list[TestId]:
        return tests_written(self.red.before, for_learners(self.red.tree))

    def cheats(self, expected: Sequence[str]) -> list[Cheat]:
        before, answer = (under(tree, self.red.code) for tree in (self.red.before, self.answer))
        return cheats(before, answer, expected)

    def stubs(self, claims: Sequence[ast.expr]) -> list[Cheat]:
        """The first public function that these claims call, with no work in it at all."""
        path = f"{self.red.code}__init__.py"
        public = {name.rpartition(".")[2] for name in imported_names(self.red.tree)}
        calls = (node for claim in claims for node in ast.walk(claim) if isinstance(node, ast.Call))
        name = next((name for call in calls if (name := ast.unparse(call.func)) in public), None)
        return stubs(path, self.answer.get(path, ""), name) if name else []

    def with_code(self, tree: Tree, donor: Tree) -> Tree:
        return graft(tree, donor, self.red.code)


def brings_a_test(move: Move) -> bool:
    """Is it a red move with a new test that a learner is given?"""
    return move.kind is Kind.RED and bool(new_tests(move.before, for_learners(move.tree)))


def tests_written(before: Tree, after: Tree) -> list[TestId]:
    """Those that were added or changed."""
    tests = (test.id for test in written_tests(after).values() if test.is_plain)
    return [test for test in tests if _is_changed(test, before, after)]


def _is_changed(test: TestId, before: Tree, after: Tree) -> bool:
    was, now = (tree.get(file_of(test), "") for tree in (before, after))
    return was != now and name_in_file(test) in touched(was, now)


def judge(turn: Turn, tests: Sequence[TestId], work: Tree, landed: Tree, run: Runs) -> Judgement:
    """Judge these tests of the work. `landed` is the work with the recorded test beside them."""
    if not tests:
        return Judgement(Ruling.MISSING)
    truth = on_right_code(turn, tests, work, run)
    if not truth.green:
        return _untrue(tests, truth)
    if run(work).green and not run(landed).green:
        return Judgement(Ruling.GREEN, tests)
    cheat = _passing_cheat(turn, tests, work, landed, run)
    return Judgement(Ruling.WEAK if cheat else Ruling.STRONG, tests, cheat=cheat)


def on_right_code(turn: Turn, tests: Sequence[TestId], work: Tree, run: Runs) -> Run:
    """That is the finished kata, unless it has outgrown even the recorded test."""
    finished = run(turn.with_code(work, turn.finished), Options(only=tests))
    if finished.green:
        return finished
    if run(turn.with_code(turn.red.tree, turn.finished), Options(only=turn.recorded)).green:
        return finished
    return run(turn.with_code(work, turn.answer), Options(only=tests))


def _untrue(tests: Sequence[TestId], truth: Run) -> Judgement:
    if truth.is_passing:
        return Judgement(Ruling.MISSING)
    failure = next(iter(truth.failures), Failure(truth.where, truth.summary, ""))
    is_broken = truth.trouble or failure.error in {*RENAMINGS, *TEST_ERRORS, "FixtureLookupError"}
    return Judgement(Ruling.BROKEN if is_broken else Ruling.FALSE, tests, failure)


def _passing_cheat(
    turn: Turn, tests: Sequence[TestId], work: Tree, landed: Tree, run: Runs
) -> Cheat | None:
    """One that only the recorded test catches. Each takes one run, in which that test is last."""
    honest, recorded = turn.with_code(landed, turn.answer), turn.recorded
    whole, names = run(honest), set(map(function_of, tests))
    if whole.trouble or not names.isdisjoint(map(function_of, whole.failed)):
        return None  # The learner's test asks for more than the answer does.
    others = [test for test in reversed(whole.passed) if without_case(test) not in recorded]
    new = [test for test in others if function_of(test) in names]
    older = [test for test in others if test not in new]
    claims, recorded_claims = _claims(tests, work), _claims(recorded, turn.red.tree)
    equations = list(filter(_is_an_equation, claims))
    # A vague test gets no help from the older ones, if the recording names the exact answer.
    is_vague = not equations and any(map(_is_an_equation, recorded_claims))
    order = [*new, *([] if is_vague else older), *recorded]

    def trial(cheat: Cheat, only: Sequence[TestId]) -> Run:
        options = Options(kind=Mutating(honest), only=only, fail_fast=True, limits=CHEAT_LIMITS)
        return run({**honest, cheat.path: cheat.text}, options)

    def is_missed(cheat: Cheat, only: Sequence[TestId]) -> bool:
        return any(without_case(test) in recorded for test in trial(cheat, only).failed)

    @cache
    def can_fake_the_recording() -> bool:
        """Then it gives only one example, and the learner need give no more."""
        fakes = (each for each in turn.cheats(_expected(recorded_claims)) if each.gives)
        given = [*recorded, *(test for test in older if file_of(test) in turn.red.tree)]
        return any(trial(fake, given).green for fake in fakes)

    for cheat in turn.cheats(_expected(claims)):
        is_one_example = cheat.gives in _expected(equations)
        if is_missed(cheat, order) and not (is_one_example and can_fake_the_recording()):
            return cheat
    last = [] if equations else turn.stubs(recorded_claims)
    return next((stub for stub in last if is_missed(stub, [*new, *recorded])), None)


def _claims(tests: Sequence[TestId], tree: Tree) -> list[ast.expr]:
    """What these tests assert."""
    names, files = set(map(function_of, tests)), dict.fromkeys(map(file_of, tests))
    found = (node for path in files for node in nodes(tree[path]))
    functions = (node for node in found if isinstance(node, ast.FunctionDef) and node.name in names)
    return [n.test for each in functions for n in ast.walk(each) if isinstance(n, ast.Assert)]


def _is_an_equation(claim: ast.expr) -> bool:
    return any(isinstance(node, ast.Eq) for node in ast.walk(claim))


def _expected(claims: Sequence[ast.expr]) -> list[str]:
    """The values that they hope for, as code."""
    return list(dict.fromkeys(value for claim in claims for value in _hoped_for(claim)))


def _hoped_for(claim: ast.expr) -> list[str]:
    match claim:
        case ast.Compare(left, _, right):
            return [ast.unparse(side) for side in (*right, left) if _is_literal(side)]
        case ast.UnaryOp(ast.Not()):
            return ["False"]
    return ["True"]


def _is_literal(node: ast.expr) -> bool:
    return not any(isinstance(part, ast.Name) for part in ast.walk(node))
