"""What every `Store` must do. Each test runs on git and on memory."""

import pytest

from kata.dojo.core.errors import AnswerIsNo, UsageError
from kata.dojo.practice.events import KataEnds, Searched
from kata.dojo.practice.hints import hint
from kata.dojo.practice.history import Entry
from kata.dojo.practice.partner import compare, next_move, skip
from kata.dojo.practice.review import review
from kata.dojo.practice.saved import records
from kata.dojo.practice.state import FILE
from kata.dojo.practice.undo import undo
from tests.practice import ADA, BO, MemoryPractice, said
from tests.sample import CLUMSY, CODE, FAKE, FIZZ, ONE, TESTS, TIDY, TWO


@pytest.fixture(params=["git", "memory"])
def practice(request, practice, runner):
    return practice if request.param == "git" else MemoryPractice(runner)


def store_of(practice):
    return practice.run(lambda session: session.store)


def commit(practice, entry, edits, is_a_check=False):
    practice.run(lambda s: s.store.commit(entry, {**s.work, **edits}, [BO, ADA], is_a_check))


def test_a_commit_is_read_back_with_its_words_facts_author_and_files(practice, steps):
    entry = Entry("green", "two  words", "Why.\n", {"Passed": "2"})
    commit(practice.start(steps, at="1"), entry, {CODE: TIDY})
    store = store_of(practice)
    first, last = store.history()
    assert last[:5] == ("green", "two words", "Why.", {"Passed": "2"}, "Bo")
    assert (store.tree(first)[CODE], store.tree(last)[CODE]) == (FAKE, TIDY)
    assert store.work().files == store.tree(last)


def test_commits_are_given_as_records(practice, steps):
    commit(practice.start(steps, at="1"), Entry("green", "tidy"), {CODE: TIDY})
    [record] = records(store_of(practice), 1)
    assert record.message == f"green: tidy\n\nKata-Move: green\nCo-authored-by: {ADA}\n"
    assert (record.author, record.files) == (BO, {CODE: TIDY})


def test_an_edit_changes_the_work_and_no_commit(practice, steps):
    practice.start(steps, at="1").write("new.txt", "new").remove(CODE)
    store = store_of(practice)
    assert store.changed_since(*store.history()) == {"new.txt", CODE}


@pytest.mark.parametrize(("is_a_check", "kept"), [(True, FAKE), (False, CLUMSY)])
def test_an_undo_point_keeps_the_work_or_the_commit_before_a_check(
    practice, steps, is_a_check, kept
):
    practice.start(steps, at="1").write(CODE, CLUMSY)
    commit(practice, Entry("skip", "it"), {CODE: TIDY}, is_a_check)
    store = store_of(practice)
    [point] = store.undo_points()
    assert (point.subject, store.tree(point)[CODE]) == ("before: skip: it", kept)


def test_notes_add_up_and_last_from_one_command_to_the_next(practice, steps):
    store_of(practice.start(steps)).remember(me="Ada", hints_given=1)
    store_of(practice).remember(hints_given=2)
    assert store_of(practice).recall().items() >= {"me": "Ada", "hints_given": 2}.items()


def test_what_landed_last_is_neither_the_users_edit_nor_an_undo(practice, steps):
    assert store_of(practice.start(steps)).last_landed() == {}
    practice.do(next_move)
    practice.write(TESTS, TWO).check()
    assert store_of(practice).last_landed()[TESTS] == ONE
    practice.run(undo, 1)
    assert (practice.state.step, store_of(practice).last_landed()[TESTS]) == ("", ONE)


def test_undo_mends_a_practice_that_has_lost_its_state(practice, steps):
    with pytest.raises(AnswerIsNo, match="no command to undo"):
        practice.start(steps).run(undo)
    practice.do(next_move)
    practice.remove(FILE)
    with pytest.raises(UsageError, match=f"{FILE} is missing"):
        practice.check()
    practice.run(undo)
    assert practice.state.kata == "fizz"


def test_a_whole_kata_is_played(practice, steps):
    practice.start(steps).do(next_move)
    assert practice.write(CODE, FAKE).check().move == "green: one is one"
    assert practice.check().move is None
    practice.do(next_move)
    assert "Hint 1 of 2" in said(practice.do(hint))
    assert practice.do(compare).events[0].pairs[0][1] == (CODE, CLUMSY)
    practice.write(CODE, "half an idea\r\n").do(skip)
    assert (practice.read(CODE), practice.history()[-1].number("Hints")) == (CLUMSY, 1)
    practice.run(undo)
    assert (practice.read(CODE), practice.state.move) == ("half an idea\r\n", "red: two is two")
    practice.write(CODE, TIDY).do(next_move)
    practice.write(CODE, "def say(n):\n    return 'Fizz' if n == 3 else str(n)\n").check()
    assert any(isinstance(each, Searched) and each.example for each in practice.do(review).events)
    assert isinstance(practice.write(CODE, FIZZ).do(next_move).events[-1], KataEnds)
