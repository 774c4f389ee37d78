from kata.dojo.practice import retro
from kata.dojo.practice.ledger import Entry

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
