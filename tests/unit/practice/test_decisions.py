"""The practice commands with plain values: no folder, no git, and runs that are only described."""

from datetime import UTC, datetime

import pytest

from kata.dojo.core.moves import Checkpoint, Concern, Remark
from kata.dojo.core.runner import USUAL
from kata.dojo.core.verdict import Failure, Run, Trouble
from kata.dojo.practice import events as told
from kata.dojo.practice.check import check, examples
from kata.dojo.practice.events import News
from kata.dojo.practice.hints import hint
from kata.dojo.practice.history import Entry
from kata.dojo.practice.navigator import known_names
from kata.dojo.practice.partner import compare, next_move, skip
from kata.dojo.practice.people import hand_over, regroup
from kata.dojo.practice.positions import placed
from kata.dojo.practice.situation import Situation
from kata.dojo.practice.starting import handing_back
from kata.dojo.practice.state import Challenge, Role, State
from kata.dojo.practice.undo import Point, undo_to
from kata.dojo.shell.library import Library
from kata.dojo.steps.formats import read_card
from tests.practice import ADA, BO
from tests.sample import CARD, CLUMSY, CODE, FAKE, FIZZ, FIZZ_KATA, FOUR, TESTS, THREE, TIDY, TWO
from tests.values import never, ran

NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)
ONE_IS_GREEN, TWO_IS_RED, TWO_IS_GREEN, FOUR_IS_PINNED = 1, 2, 3, 5
FAILS = {FAKE: ("two", "four", "fizz"), CLUMSY: ("fizz",), TIDY: ("fizz",), FIZZ: ()}


def run(tree, options=USUAL):
    marked = ["two"] if "xfail" in tree[TESTS] else []
    failing = set(FAILS.get(tree[CODE], ["one"])) - set(marked)
    return ran(tree, *failing, skipped=marked)


def at(position, edits=None, **settings):
    """A practice that stands at this move of the sample kata, with these edits since."""
    move = FIZZ_KATA.moves[position]
    state = placed(State("fizz", people=(ADA, BO), driver="Ada", **settings), move)
    there = run(move.tree)
    checkpoint = Checkpoint(move.tree, len(there.passed), there.red)
    work, history = {**move.tree, **(edits or {})}, [Entry("start", "fizz", author="Ada")]
    return Situation(state, work, checkpoint, NOON, history, not edits, recorded=FIZZ_KATA)


def event(kind, outcome):
    return next(each for each in outcome.events if isinstance(each, kind))


def test_a_red_is_committed_and_passes_the_turn():
    outcome = check(at(ONE_IS_GREEN, {TESTS: TWO}), run)
    assert (outcome.commit.entry.subject, outcome.commit.state.driver) == ("red: two is two", "Bo")
    assert not outcome.yes


def test_a_green_is_named_after_the_test_that_it_answered_and_keeps_the_turn():
    outcome = check(at(TWO_IS_RED, {CODE: TIDY}), run)
    assert (outcome.commit.entry.subject, outcome.commit.state.driver) == (
        "green: two is two",
        "Ada",
    )


def test_a_red_is_named_after_the_new_test_that_fails():
    assert check(at(TWO_IS_GREEN, {TESTS: THREE}), run).commit.entry.heading == "three is fizz"


def test_checked_work_and_the_middle_of_a_merge_make_no_commit():
    assert check(at(ONE_IS_GREEN), run).commit is None
    assert check(at(ONE_IS_GREEN, {TESTS: TWO})._replace(is_mid_merge=True), run).commit is None


PARKED = TWO.replace("def test_two", "@pytest.mark.xfail\ndef test_two")


def test_parking_the_red_test_is_no_green_and_next_waits_for_it():
    situation = at(TWO_IS_RED, {TESTS: PARKED})
    outcome = check(situation, run)
    assert (outcome.commit.entry.kind, event(Remark, outcome).concern) == ("park", Concern.PARKED)
    assert next_move(situation, run).events[1:] == [told.StillParked(f"{TESTS}::test_two_is_two")]


def test_tcr_takes_back_failing_code_and_leaves_the_tests():
    outcome = check(at(TWO_IS_GREEN, {CODE: "wrong", TESTS: FOUR}, tcr=True), run)
    assert (outcome.commit.tree[CODE], outcome.commit.tree[TESTS]) == (CLUMSY, FOUR)


def test_tcr_keeps_code_that_is_not_what_stopped_pytest():
    stopped = Run(trouble=Trouble.DIED)
    outcome = check(at(TWO_IS_GREEN, {CODE: TIDY}, tcr=True), lambda *_: stopped)
    assert News.REVERTED not in outcome.events


def test_a_broken_rule_is_named_and_changes_no_verdict():
    situation = at(FOUR_IS_PINNED, {CODE: FIZZ}, rules=("no-ifs",))
    outcome = check(situation._replace(origin=FIZZ_KATA.start), run)
    assert str(event(told.Breach, outcome).place) == f"{CODE}:5"
    assert outcome.yes


def test_a_pin_that_fails_on_my_code_is_the_red_that_it_is():
    def mine(tree, options=USUAL):
        return ran(tree, *["four"] * (tree[CODE] == "mine"))

    outcome = next_move(at(TWO_IS_GREEN, {CODE: "mine"}), mine)
    assert outcome.commit.entry.subject == "red: four is four"
    assert not event(told.RecordedTest, outcome).as_recorded


def test_hints_follow_the_test_that_is_failing_and_not_the_latest():
    [given] = hint(at(FOUR_IS_PINNED, {CODE: "wrong"}), run).events
    assert (given.test, given.text) == (f"{TESTS}::test_one_is_one", "Look at the test.")


def test_whoever_must_kill_the_mutant_is_shown_it():
    challenge = Challenge(CODE, 5, "    return str(n)", "    return None")
    situation = at(FOUR_IS_PINNED, challenge=challenge)
    assert all(told.MutantWaits(challenge) in each(situation, run).events for each in (hint, check))


def test_skip_brings_the_answer_and_compare_only_shows_it():
    situation = at(TWO_IS_RED)
    assert skip(situation, run).commit.tree[CODE] == CLUMSY
    compared = compare(situation, never)
    [(_, recorded)] = event(told.Comparison, compared).pairs
    assert (recorded.text, compared.commit) == (CLUMSY, None)


def test_the_navigators_partner_names_the_name_that_it_does_not_know():
    missing = Failure(TESTS, "ImportError", "", missing="kata.fizz.sing")
    situation = at(ONE_IS_GREEN, {TESTS: "from kata.fizz import sing\n"}, role=Role.NAVIGATOR)
    outcome = next_move(situation, lambda *_: Run((), (missing,), Trouble.IMPORT))
    assert event(told.NoAnswer, outcome)[1:] == (["say"], "sing")


def test_a_leap_is_announced_with_the_smaller_tests_and_taken_when_asked_again(monkeypatch):
    monkeypatch.setattr("kata.dojo.practice.navigator.LONGEST_STEP", 0)
    situation = at(
        ONE_IS_GREEN, {TESTS: "def test_fizz():\n    assert say(3)\n"}, role=Role.NAVIGATOR
    )
    first = next_move(situation, run)
    assert [move.heading for move in event(told.Leap, first).smaller] == ["two is two"]
    assert first.commit is None
    assert next_move(situation._replace(notes=first.notes), run).commit.tree[CODE] == FIZZ


def test_undo_commits_the_earlier_tree_and_state():
    earlier = at(TWO_IS_RED)
    outcome = undo_to(
        at(TWO_IS_GREEN), run, Point(Entry("before", "x"), earlier.work, earlier.state)
    )
    assert outcome.commit[1:3] == (earlier.state, earlier.work)
    assert outcome.commit.entry.facts["Phase"] == "failing"


@pytest.mark.parametrize("edits", [{CODE: TIDY}, {TESTS: THREE}], ids=["refactor", "red"])
def test_a_hand_over_passes_the_turn_once(edits):
    assert hand_over(at(TWO_IS_GREEN, edits), run, taken_up=None).commit.state.driver == "Bo"


def test_people_who_stay_as_they_were_make_no_commit():
    assert regroup(at(ONE_IS_GREEN), never).commit is None
    assert regroup(at(ONE_IS_GREEN), never, rotate=True).commit.state.driver == "Bo"


def test_a_cards_examples_are_counted_as_pytest_counts_them():
    card = read_card("FEATURE.md", CARD, "fizz", "buzz")
    cases = [f"{card.test_path}::TestBuzz::test_it[{number}]" for number in range(3)]
    trial = Run(tuple(cases[:2]), (Failure(cases[2], "AssertionError", ""),))
    assert examples(card, {}, lambda *_: trial)[:2] == (2, 3)
    assert not examples(card._replace(acceptance=""), {}, lambda *_: ran({})).solved


def test_the_message_that_done_leaves_lists_what_the_tests_asked_for():
    history = [Entry(*each) for each in [("red", "a pair"), ("green", "x"), ("pin", "a flush")]]
    assert handing_back(history, [BO]) == f"A pair\n\n- a flush\n\nCo-authored-by: {BO}\n"


def test_an_attribute_is_known_by_its_class():
    names = known_names(Library().kata("poker"))
    assert {"hand", "Card.value", "Player.label"} <= set(names)
    assert "Hand.label" not in names
