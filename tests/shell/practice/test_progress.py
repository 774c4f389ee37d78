"""Aims in a practice: at a stop, in the net, in the status, and in the ideas at the end."""

import pytest

from kata.dojo.core.moves import Kind
from kata.dojo.practice.hints import hint
from kata.dojo.practice.partner import next_move, skip
from kata.dojo.practice.state import Role
from kata.dojo.practice.status import findings, status
from kata.dojo.practice.undo import undo
from kata.dojo.shell.library import SHIPPED, Library
from kata.dojo.steps.model import About
from tests.practice import MemoryPractice, said
from tests.sample import CODE, ONE, TESTS, told, write_kata

LIBRARY = Library(SHIPPED)
LOOP = "def say(n):\n    for digit in str(n):\n        return digit\n"
NO_LOOP = "def say(n):\n    return str(n)\n"
STORY = {
    ("01-one", "One"): [(Kind.RED, "one", TESTS, ONE), (Kind.GREEN, "loop", CODE, LOOP)],
    ("02-flat", "Flat"): [(Kind.REFACTOR, "drop the loop", CODE, NO_LOOP)],
    ("03-name", "Name"): [(Kind.REFACTOR, "rename", CODE, NO_LOOP.replace("(n)", "(number)"))],
}
WORDS = {
    "02-flat": ("streams", "> Aim: No loop.\n> Check: `no_loop(say)`\n\n> Hint: Use `str`."),
    "03-name": ("names", "> No aim: Names are your choice."),
}


@pytest.fixture
def practice(runner):
    return MemoryPractice(runner)


@pytest.fixture
def stopped(practice, tmp_path):
    """At the stop whose aim is to have no loop."""
    steps = write_kata(tmp_path / "steps", told(About("fizz", "Fizz"), STORY, {}))
    for step, (idea, aim) in WORDS.items():
        file = steps / "fizz" / f"{step}.md"
        text = file.read_text().replace("\n## ", f"\n> Idea: {idea}\n\n## ")
        file.write_text(text.replace("```diff", f"{aim}\n\n```diff"))
    practice.arrival = said(practice.start(steps, at="1").do(next_move))
    return practice


def report(practice):
    def read(session):
        situation = session.situation
        return status(situation, session.run(session.work), findings(situation, session.run))

    return practice.run(read)


def grasp(practice, idea="streams"):
    return next(each.state for each in report(practice).ideas if each.idea == idea)


def test_an_unmet_aim_points_at_its_lines_and_changes_no_verdict(stopped):
    unmet = f"[ ] No loop. See `{CODE}:2`."
    assert unmet in stopped.arrival
    checked = stopped.check().outcome
    assert (checked.yes, unmet in said(checked), "You have met" in said(checked)) == (
        True,
        True,
        False,
    )
    assert f"Not met yet: No loop. See `{CODE}:2`" in said(stopped.do(hint))


def test_the_status_judges_the_files_as_they_are_and_commits_nothing(stopped):
    before, commits = report(stopped), stopped.subjects()
    assert (before.task.kind, before.step, before.done, before.total) == (
        "refactor",
        "fizz/02-flat",
        1,
        3,
    )
    assert [each.state for each in before.ideas] == ["seen", "ahead"]
    assert (before.aims[0].met, report(stopped.write(CODE, NO_LOOP)).aims[0].met) == (False, True)
    assert stopped.subjects() == commits


def test_next_says_what_is_left_and_goes_on_to_a_stop_with_nothing_to_check(stopped):
    words = said(stopped.do(next_move))
    assert words.startswith("**Left undone in fizz/02-flat")
    assert "nothing to check, so it counts as seen. Names are your choice." in words
    assert grasp(stopped.write(CODE, NO_LOOP)) == "seen"


def test_an_idea_is_practised_by_ones_own_change_even_if_it_is_the_recorded_one(stopped):
    assert "**Practised:**" in said(stopped.write(CODE, NO_LOOP).do(next_move))
    end = said(stopped.do(next_move))
    practised, seen = end.split("**Practised,**")[1].split("**Only seen,**")
    assert "- streams: `kata start fizz DIR --at 1 --role solo`" in practised
    assert "- names: `kata start fizz DIR --at 2 --role solo`" in seen
    assert (report(stopped).task.kind, report(stopped).done) == ("done", 3)


def test_skipped_code_earns_no_praise_even_with_a_change_to_it(stopped):
    stopped.do(skip)
    assert "You have met" not in said(stopped.write(CODE, NO_LOOP + "# Mine.\n").check().outcome)
    assert "Practised" not in said(stopped.do(next_move))
    assert grasp(stopped) == "seen"


def test_a_skip_that_was_undone_does_not_count(stopped):
    stopped.do(skip)
    stopped.run(undo)
    stopped.write(CODE, NO_LOOP).do(next_move)
    assert grasp(stopped) == "practised"


def test_credit_goes_with_an_undo_and_comes_back_when_that_is_undone(stopped):
    stopped.write(CODE, NO_LOOP).do(next_move)
    stopped.run(undo)
    stopped.run(undo)
    assert grasp(stopped) == "practised"
    stopped.run(undo)
    stopped.write(CODE, LOOP).do(next_move)
    assert grasp(stopped) == "seen"


BREAD = """\
from kata.till import Till


def test_bread(capsys):
    till = Till()
    till.scan("bread")
    till.pay()
    assert "1.35" in capsys.readouterr().out
"""


@pytest.mark.parametrize("role", [Role.DRIVER, Role.SOLO, Role.NAVIGATOR])
def test_in_any_role_the_learner_builds_the_tills_net(practice, role):
    words = said(practice.start(LIBRARY, "till", role=role).do(next_move))
    assert "- [ ] A test fails if bread has another price" in words
    assert not any("test_" in path for path in practice.paths())
    assert "+ p = 2.35" in said(practice.do(hint))
    now = report(practice.write("tests/till/test_mine.py", BREAD))
    assert (now.task.kind, [aim.met for aim in now.aims]) == ("test", [True, False])
    assert "Till.scan" in [each.name for each in now.task.names]
    practice.do(skip)
    assert {"tests/till/test_mine.py", "tests/till/test_receipts.py"} <= practice.paths()
    assert grasp(practice, "legacy code") == "seen"
    assert "receipt numbers skip" in said(practice.do(next_move))
