"""The aims of the katas that ship, on right solutions of other designs."""

import pytest

from kata.dojo.core.moves import Kind
from kata.dojo.core.tree import under
from kata.dojo.lessons.checking import check_aims
from kata.dojo.shell.library import Library
from kata.dojo.steps.model import judges_learners, stops
from tests.commands import ROOT

SHIPPED = Library()
MISSED = {
    "poker_functional": [],
    "bowling_functional": [],
    "till_functional": [],
    "reminders_functional": [],
    "poker_another_way": ["14 pipeline", "24 cached"],
    "bowling_another_way": [
        *["4 max_branches", "5 partial_application", "6 stream", "7 no_loop", "7 no_rebinding"],
        *["7 fold", "9 composition", "14 composition"],
    ],
    "till_imperative": [
        *["8 max_levels", "8 max_branches", "9 max_lines", "10 no_floats", "11 no_loop"],
        *["12 pipeline", "14 pure", "14 no_rebinding"],
    ],
}


def tidyings(kata):
    """The stops at which the recording refactors its code."""
    refactorings = (stop for stop in stops(kata.moves) if stop[0].kind is Kind.REFACTOR)
    code = kata.about.code
    return [s for s in refactorings if under(s[0].before, code) != under(s[-1].tree, code)]


@pytest.mark.parametrize("name", SHIPPED.names())
def test_every_stop_to_refactor_has_aims_or_says_why_not(name):
    for stop in tidyings(SHIPPED.kata(name)):
        assert any(move.aims for move in stop) != any(move.no_aim for move in stop), stop[0].label


def test_every_pin_of_the_tills_net_has_a_mutant_to_kill():
    net, *_ = SHIPPED.kata("till").steps_by_part().values()
    assert all(move.aims for step in net for move in step.moves)


def solved(kata, solution, recorded):
    """The solution under the recording's tests. A class that they have retired is taken out."""
    tests = {p: text for p, text in under(recorded, "tests/").items() if judges_learners(p)}
    code = (ROOT / f"tests/solutions/{solution}.py").read_text(encoding="utf-8")
    if not any("import Till" in text for text in tests.values()):
        code = code.partition("class Till")[0]
    given = kata.given.files if kata.given else {}
    start = {path: text for path, text in kata.start.items() if path not in given}
    return {**start, **tests, f"{kata.about.code}__init__.py": code}


@pytest.mark.parametrize("solution", MISSED)
def test_a_right_solution_misses_just_the_aims_that_it_should(runner, solution):
    kata = SHIPPED.kata(solution.partition("_")[0])
    assert runner.run(solved(kata, solution, kata.tree)).green
    missed = []
    for stop in tidyings(kata):
        step = next(step for step in kata.steps if step.tag == stop[0].tag)
        aims = [aim for move in stop for aim in move.aims]
        found = check_aims(stop, solved(kata, solution, stop[-1].tree), runner.run)
        pairs = zip(aims, found, strict=True)
        missed += [f"{step.number} {aim.check}" for aim, each in pairs if not each.met]
    assert missed == MISSED[solution]
