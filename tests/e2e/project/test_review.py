"""`review` on the shipped katas. The whole list of planted bugs is in `make bench`."""

import pytest

from kata.dojo.search.purity import impurities
from kata.dojo.shell.library import Library
from kata.dojo.steps.model import for_learners
from tests.planted import BUGS, learners, reviewed

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", Library().names())
def test_a_finished_kata_has_no_impurity_but_the_real_mailer(runner, name):
    found, failure = impurities(runner.run, Library().kata(name).tree)
    expected = [("kata/reminders/shell.py", "post")] if name == "reminders" else []
    assert ([(each.place.path, each.function) for each in found], failure) == (expected, "")


@pytest.mark.parametrize(
    ("name", "at"), [("poker", 4), ("poker", -1), ("bowling", -1), ("camel", -1), ("till", -1)]
)
def test_a_right_solution_in_another_design_gets_no_counter_example(runner, name, at):
    finding = reviewed(runner.run, name, learners(name, at=at), at)
    assert finding.example is None
    assert finding.tried > 1000
    assert not finding.failure


@pytest.mark.parametrize(
    ("name", "bug"),
    [
        ("poker", "kings full of anything tie"),
        ("poker", "a royal flush in diamonds has a label of its own"),
        ("bowling", "a spare of one and nine earns nothing"),
        ("camel", "the last card breaks no tie"),
        ("cube", "a lap of five tiles is miscounted"),
        ("wild", "the high card of two cards and three jokers is a joker"),
    ],
)
def test_a_planted_bug_gets_a_true_counter_example(runner, name, bug):
    mine = learners(name, BUGS[name][bug])
    assert runner.run(mine).green
    path, test = reviewed(runner.run, name, mine).example
    assert runner.run({**mine, path: test}).failed == (f"{path}::test_found_by_review",)
    assert runner.run({**for_learners(Library().kata(name).tree), path: test}).green
