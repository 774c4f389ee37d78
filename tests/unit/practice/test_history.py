import pytest

from kata.dojo.core.verdict import Failure, Run, Trouble
from kata.dojo.practice.history import Entry, latest, message, read_entry
from kata.dojo.practice.state import person

FAILURE = Failure("b", "AssertionError", "")


def test_an_entry_reads_back_from_its_message():
    entry = Entry("red", "a: pair", "Why.\n\nKata: not a trailer", {"Step": "A pair"})
    text = message(entry, [person("Bo <bo@x>")])
    assert text.startswith("red: a: pair\n\nWhy.")
    assert text.endswith("\n\nKata-Move: red\nKata-Step: A pair\nCo-authored-by: Bo <bo@x>\n")
    assert read_entry(text) == entry


def test_a_trailer_that_is_added_later_hides_none_of_ours():
    entry = Entry("red", "a pair", facts={"Phase": "failing"})
    assert read_entry(message(entry, []) + "Signed-off-by: Bo <bo@x>\n") == entry


def test_a_users_line_breaks_cannot_make_a_trailer():
    entry = Entry("red", "a\n\nb", facts={"Step": "x\nKata-Phase: passing"})
    assert read_entry(message(entry, [])) == Entry(
        "red", "a b", "", {"Step": "x Kata-Phase: passing"}
    )


def test_a_users_own_commit_has_no_kind():
    entry = read_entry("tidy: up\n\nWords.\n")
    assert (entry, entry.subject, entry.number("Passed")) == (
        Entry("", "tidy: up", "Words."),
        "tidy: up",
        0,
    )


@pytest.mark.parametrize(
    ("run", "facts"),
    [
        (Run(("a",)), {"Verdict": "green", "Passed": "1", "Phase": "passing"}),
        (
            Run((), (FAILURE,)),
            {"Verdict": "red", "Failed": "1", "Phase": "failing", "Red": '["b"]'},
        ),
        (Run(trouble=Trouble.NO_TESTS), {"Verdict": "amber", "Phase": "passing"}),
        (Run(trouble=Trouble.TIME), {"Verdict": "amber"}),
    ],
)
def test_only_a_red_or_a_green_place_has_a_phase(run, facts):
    assert Entry("undo", "").settled(run).facts == facts


def test_the_latest_entry_with_a_fact_or_else_the_first():
    history = [
        Entry("a", ""),
        *(Entry(kind, "", facts={"X": "1"}) for kind in "bc"),
        Entry("d", ""),
    ]
    assert (latest(history, "X").kind, latest(history, "Y").kind) == ("c", "a")


def test_the_names_of_tests_come_back_from_a_message_with_every_space():
    names = ("a.py::test_it[two  spaces]", "a.py::test_it[\n]")
    entry = read_entry(message(Entry("red", "a pair").naming(Red=names), []))
    assert (entry.tests("Red"), entry.tests("Parked")) == (names, ())


@pytest.mark.parametrize("damaged", ['["a', "7"])
def test_a_damaged_list_of_tests_is_an_empty_one(damaged):
    assert Entry("red", "a pair", facts={"Red": damaged}).tests("Red") == ()
