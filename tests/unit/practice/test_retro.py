"""The account of histories whose answers are known."""

import pytest

from kata.dojo.practice.retro import OVER, Account, accounts, alert, details, short_names
from kata.dojo.practice.state import FILE, PARTNER, State, person, render_state
from tests.rooms import BEGAN, CODE, GREEN, RED, TESTS, logs, told

AMBER, BROKEN = {"Verdict": "amber"}, {"Verdict": "red"}


def lines(count):
    return "".join(f"x = {number}\n" for number in range(count))


HISTORY = told(
    (30, "red", RED, "Ada", {TESTS: lines(3)}),
    (50, "wip", AMBER | {"Hints": "2"}, "Bo", {CODE: "("}),
    (60, "people", {}, "Bo", {}),
    (100, "green", GREEN | {"Hints": "1"}, "Bo", {CODE: lines(4)}),
    (110, "red", RED, "Bo", {TESTS: lines(5)}),
    (200, "skip", GREEN, "Ada", {CODE: lines(30)}),
    (205, "", {}, "Ada", {"notes.txt": "Ours.\n"}),
    (230, "refactor", GREEN, "Ada", {CODE: lines(28)}),
)


def test_a_stretch_has_the_colour_that_the_tests_had_during_it():
    assert [(move.at, move.took, move.during, move.kind) for move in Account(*HISTORY).moves] == [
        (30, 30, "green", "red"),
        (50, 20, "red", "wip"),
        (100, 50, "amber", "green"),
        (110, 10, "green", "red"),
        (200, 90, "red", "skip"),
        (205, 5, "green", "commit"),
        (230, 25, "green", "refactor"),
    ]


@pytest.mark.parametrize(
    ("facts", "colour"),
    [
        (AMBER | {"Phase": "failing"}, "red"),
        (AMBER | {"Phase": "passing"}, "untested"),
        (BROKEN, "red"),
        ({"Verdict": "<b>"}, "green"),
    ],
)
def test_a_missing_name_is_red_and_no_test_at_all_is_not_green(facts, colour):
    assert Account(*told((9, "wip", facts, "Ada", {}))).colour == colour


def test_the_figures():
    found = Account(*HISTORY)
    assert (found.cycles, found.refactorings, found.hints) == (1, 1, 3)
    assert found.sizes.values == [1, 2, 5]
    assert found.shares == {"Ada": (2, 4, 150, 6), "Bo": (1, 3, 80, 8)}
    assert list(found.files) == [CODE, "notes.txt", TESTS]


def test_a_red_that_ends_in_a_skip_counts():
    found = Account(*HISTORY)
    assert (found.reds.values, found.longest_red) == ([70, 90], (90, 110, 4, "skip"))


@pytest.mark.parametrize("kind", ["undo", "park", "revert", "note", "refactor"])
def test_a_red_runs_from_its_first_failure_to_whatever_makes_the_tests_pass(kind):
    log = told(
        (10, "wip", BROKEN, "Ada", {}), (20, "red", RED, "Ada", {}), (50, kind, GREEN, "Bo", {})
    )
    found = Account(*log)
    assert (found.longest_red, found.cycles, found.colour) == ((40, 10, 1, kind), 0, "green")


STUCK = told((60, "red", RED, "Ada", {}), (100, "wip", BROKEN, "Bo", {}))


@pytest.mark.parametrize(
    ("others", "now", "seconds"),
    [([], 700, 640), ([HISTORY], 700, 640), ([HISTORY], 2 * OVER, 170), ([], 2 * OVER, 40)],
)
def test_an_open_red_lasts_until_now_or_until_the_room_closed(others, now, seconds):
    stuck, *_ = accounts(logs(STUCK, *others), BEGAN + now)
    assert (stuck.reds.values, stuck.longest_red.outcome) == ([seconds], "still open")


@pytest.mark.parametrize(
    ("log", "now", "words"),
    [
        (STUCK, 359, ""),
        (STUCK, 360, "red for 5 min"),
        (HISTORY, 529, ""),
        (HISTORY, 700, "silent for 7 min"),
        (STUCK, 2 * OVER, ""),
    ],
)
def test_an_alert_comes_with_time_alone_and_goes_when_the_pair_has_left(log, now, words):
    found = Account(*log)
    found.run_until([BEGAN + now])
    assert alert(found) == words


def test_a_partners_slow_clock_makes_no_time_run_backwards():
    found = Account(*told((30, "red", RED, "Ada", {}), (-99, "green", GREEN, "Bo", {})))
    assert ([move[1:3] for move in found.moves], found.reds.values) == ([(30, 30), (30, 0)], [0])


def test_a_move_that_was_never_checked_comes_first_with_its_own_half_of_the_commit():
    facts = RED | {"Includes": "green: a: b", "By": "Bo"}
    log = told((10, "red", facts, "Ada", {CODE: lines(4), TESTS: lines(3)}))
    found = details(Account(*log).moves, log.commits)
    assert [(move.entry.subject, move.entry.author, patch.path) for move, _, [patch] in found] == [
        ("green: a: b", "Bo", CODE),
        ("red: at 10", "Ada", TESTS),
    ]


def test_people_who_never_typed_have_a_share_though_they_left_or_only_pressed_next():
    moved_on = render_state(State("sums", step="sums/01-a", people=(person("Ada"), person("Di"))))
    log = told(
        (10, "red", RED, "Ada", {TESTS: lines(3), FILE: moved_on}),
        (20, "green", GREEN, "Di", {CODE: lines(2)}),
        (30, "skip", GREEN, "Ada", {CODE: lines(9)}),
        (40, "undo", GREEN, "Ada", {CODE: lines(2)}),
        (50, "green", GREEN, PARTNER.name, {CODE: lines(9)}),
    )
    found = Account(*log)
    assert {name: share.lines for name, share in found.shares.items()} == {
        "Ada": 0,
        "Bo": 0,
        "Di": 2,
    }
    assert found.sizes.values == [2]


def test_a_damaged_practice_toml_leaves_the_people_as_they_were():
    assert list(Account(*told((9, "", {}, "Ada", {FILE: "("}))).shares) == ["Ada", "Bo"]


def looping(function="f", name="x"):
    return f"def {function}(xs):\n    for {name} in xs:\n        pass\n"


TWICE = looping() + "    for x in xs:\n        pass\n"
OTHER = "kata/sums/other.py"


@pytest.mark.parametrize(
    ("versions", "count"),
    [
        pytest.param([looping(), "\n\n" + looping()], 1, id="moved down"),
        pytest.param([looping(), looping(name="y")], 1, id="its line is edited"),
        pytest.param([looping(), looping("g")], 1, id="its function is renamed"),
        pytest.param([looping(), "(", looping(name="y")], 1, id="across a syntax error"),
        pytest.param([looping(), "", looping()], 1, id="undone and brought back"),
        pytest.param([looping(), {CODE: None, OTHER: looping()}], 1, id="to another file"),
        pytest.param([looping(), TWICE], 2, id="the same line again"),
        pytest.param([looping(), looping("g", "y")], 2, id="one goes and another comes"),
        pytest.param([looping(), "", looping(name="y")], 2, id="a later one in its place"),
        pytest.param([{TESTS: looping()}], 0, id="in a test"),
    ],
)
def test_a_broken_rule_is_counted_once(versions, count):
    files = [each if isinstance(each, dict) else {CODE: each} for each in versions]
    log = told(*((9, "refactor", GREEN, "Ada", each) for each in files), rules=("no-loops",))
    assert Account(*log).breaches == count


@pytest.mark.parametrize(
    ("kind", "facts"),
    [
        ("green", GREEN | {"Breaches": "1"}),
        ("wip", BROKEN),
        ("red", RED | {"Includes": "green: a", "By": "Bo"}),
        ("note", GREEN),
        ("undo", GREEN),
        ("", {}),
    ],
)
def test_it_is_counted_whichever_command_committed_it(kind, facts):
    first, second = ({CODE: looping(name=name)} for name in "xy")
    later = (20, "refactor", GREEN | {"Breaches": "1"}, "Ada", second)
    log = told((10, kind, facts, "Ada", first), later, rules=("no-loops",))
    found = Account(*log)
    assert (found.breaches, found.moves[-1].breaches) == (1, 0)


@pytest.mark.parametrize(("kind", "author"), [("skip", "Ada"), ("green", PARTNER.name)])
def test_the_recordings_code_breaks_no_rule_of_the_pairs(kind, author):
    edited = (20, "refactor", GREEN, "Ada", {CODE: looping(name="y")})
    log = told((10, kind, GREEN, author, {CODE: looping()}), edited, rules=("no-loops",))
    assert Account(*log).breaches == 0


def test_nor_does_code_that_was_there_at_the_start():
    start, edit = told((9, "wip", BROKEN, "Ada", {CODE: TWICE}), rules=("no-loops",)).commits
    given = start._replace(files={**start.files, CODE: looping(name="y")})
    assert Account("", [given, edit]).breaches == 1
    assert Account("", [start, edit._replace(before={CODE: looping(name="y")})]).breaches == 1


def test_names_are_as_short_as_tells_them_apart():
    assert short_names(["/a/dojo", "/b/a/dojo", "/c/x/.git"]) == ["a/dojo", "b/a/dojo", "x"]
