from kata.dojo.core.tree import Patch, PatchLine
from kata.dojo.pages.room import room_page
from kata.dojo.practice.history import Entry
from kata.dojo.practice.retro import PARTNER, PracticeLog, account, short_names

CODE, TESTS = "kata/a/a.py", "tests/a/test_a.py"
FAILING, PASSING = {"Phase": "failing"}, {"Phase": "passing"}
TREE = {CODE: "mine", TESTS: "tests", "kata/a/given.py": "untouched"}


def past(*commits):
    """Each commit is its kind, facts, author, time, and how many lines it adds to each file."""
    history = [Entry("start", "", "", PASSING, "Ada", 0)]
    patches = {}
    for kind, facts, author, time, lines in commits:
        history.append(Entry(kind, "", "", facts, author, time, hash=str(time)))
        patches[str(time)] = [
            Patch(path, "", [[PatchLine(1, "added", "x")] * n]) for path, n in lines.items()
        ]
    return PracticeLog("pair", history, patches, TREE)


def test_an_account_has_steps_cycles_refactorings_turns_hints_and_breaches():
    found = account(
        past(
            ("red", FAILING, "Ada", 10, {TESTS: 3, "practice.toml": 2}),
            ("green", PASSING | {"Breaches": "2", "Hints": "1"}, "Bo", 70, {CODE: 9}),
            ("people", {}, "Bo", 75, {"practice.toml": 1}),
            ("refactor", PASSING, "Bo", 80, {CODE: 2, TESTS: 5}),
            ("red", FAILING, "Bo", 90, {TESTS: 3}),
            ("green", PASSING | {"Breaches": "1"}, "Ada", 110, {CODE: 4}),
        )
    )
    assert (found.sizes.values, found.cycles.values) == ([2, 4, 9], [20, 60])
    assert (found.refactorings, found.hints, found.breaches) == (1, 1, 3)
    assert found.shares == {"Ada": (2, 2, 30), "Bo": (1, 3, 80)}
    assert [patch.path for patch in found.moves[0].patches] == [TESTS]
    assert (found.code, found.tests) == ({CODE: "mine"}, {TESTS: "tests"})


def test_code_that_the_tool_or_the_recording_wrote_is_nobodys_step():
    skipped = ("skip", PASSING, "Ada", 10, {CODE: 30})
    found = account(past(skipped, ("green", PASSING, PARTNER.name, 20, {CODE: 30})))
    assert (found.sizes.values, list(found.shares)) == ([], ["Ada"])


def test_a_move_that_was_never_checked_gets_its_own_half_of_the_commit():
    facts = FAILING | {"Includes": "green: make it pass", "By": "Bo"}
    found = account(past(("red", facts, "Ada", 10, {CODE: 4, TESTS: 3})))
    told = [(s.entry.kind, s.entry.author, s.patches[0].path) for s in found.moves]
    assert told == [("green", "Bo", CODE), ("red", "Ada", TESTS)]


def test_names_are_as_short_as_tells_them_apart():
    assert short_names(["/a/dojo", "/b/a/dojo", "/c/x/.git"]) == ["a/dojo", "b/a/dojo", "x"]


def test_a_practice_with_no_move_has_a_page():
    assert "No move yet" in room_page([account(past())])


def test_a_break_and_a_generated_file_do_not_swamp_the_page():
    page = room_page([account(past(("green", PASSING, "Ada", 86_400, {CODE: 5000})))])
    assert "--took:900" in page
    assert page.count("<ins") == 300
    assert "changed 5,000 lines" in page
