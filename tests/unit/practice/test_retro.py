import pytest

from kata.dojo.practice import retro
from kata.dojo.practice.history import Entry

FAILING, PASSING = {"Phase": "failing"}, {"Phase": "passing"}
HISTORY = [
    Entry(kind, f"at {time}", "", facts, author, 1000 + time)
    for kind, facts, author, time in [
        ("start", PASSING, "Ada", 0),
        ("red", FAILING, "Ada", 30),
        ("wip", {"Hints": "2"}, "Bo", 50),
        ("people", {}, "Bo", 60),
        ("green", PASSING | {"Hints": "1"}, "Bo", 100),
        ("red", FAILING, "Bo", 110),
        ("skip", PASSING, "Ada", 200),
        ("", {}, "Ada", 205),
    ]
]


def test_the_timeline_has_the_moves_and_how_long_each_took():
    assert [moment[:3] for moment in retro.timeline(HISTORY)] == [
        (30, 30, "red"),
        (50, 20, "wip"),
        (100, 50, "green"),
        (110, 10, "red"),
        (200, 90, "skip"),
        (205, 5, "commit"),
    ]


def test_a_cycle_runs_from_red_to_green_and_a_skip_is_none():
    assert list(retro.cycles(HISTORY)) == [70]


def test_turns_moves_and_time_are_counted_by_person():
    assert retro.shares(retro.timeline(HISTORY)) == {"Ada": (2, 3, 125), "Bo": (1, 3, 80)}


def test_hints_since_the_last_commit_count_too():
    assert retro.hints_used(HISTORY, unreported=1) == 4


def test_a_cycle_starts_at_its_first_red():
    second_red = Entry("red", "", "", FAILING, "Bo", 1090)
    assert list(retro.cycles([HISTORY[1], second_red, HISTORY[4]])) == [70]


def test_a_partners_slow_clock_makes_no_time_run_backwards():
    red, green = HISTORY[1], HISTORY[4]._replace(time=900)
    assert retro.timeline([red, green]) == [(0, 0, "green", "Bo", "at 100")]
    assert list(retro.cycles([red, green])) == [0]


@pytest.mark.parametrize(("kind", "phase"), [("red", FAILING), ("green", PASSING)])
def test_a_move_that_was_never_checked_comes_before_the_command_that_took_it_in(kind, phase):
    command = Entry("next", "", "", {"Includes": f"{kind}: a: b", "By": "Bo"}, "Ada", 7)
    move = Entry(kind, "a: b", "", phase, "Bo", 7)
    assert list(retro.unfolded([HISTORY[0], command])) == [HISTORY[0], move, command]


def test_refactorings_and_broken_rules_are_counted():
    more = [Entry("refactor", "tidy", facts={"Breaches": n}, time=1300) for n in ("1", "2")]
    assert retro.refactorings(retro.timeline(HISTORY + more)) == 2
    assert (retro.breaches(HISTORY), retro.breaches(HISTORY + more)) == (0, 3)
