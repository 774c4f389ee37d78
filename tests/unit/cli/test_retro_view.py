from kata.cli.terminal_retro import look_back
from kata.dojo.practice.retro import accounts
from tests.rooms import BEGAN, CODE, GREEN, RED, logs, told

CYCLE = [
    (10, "red", RED, "Ada", {}),
    (40, "green", GREEN, "Ada", {CODE: "while False:\n    pass\n"}),
    (50, "refactor", GREEN, "Ada", {}),
]


def shown(*commits, now=0, **settings):
    [account] = accounts(logs(told(*commits, **settings)), BEGAN + now)
    return list(look_back(account, unreported_hints=1))


def facts(*commits, **more):
    return shown(*commits, **more)[-1].plain


def test_it_says_when_nobody_refactored_once_there_was_a_green_to_do_it_on():
    assert "refactor" not in facts(*CYCLE[:1])
    assert "Nobody refactored" in facts(*CYCLE[:2])
    assert "1 refactoring." in facts(*CYCLE)


def test_it_counts_breaches_if_there_were_any_and_hints_since_the_last_commit():
    assert "rule" not in facts(*CYCLE)
    assert "1 hint used. A rule was broken 1 time." in facts(*CYCLE, rules=("no-loops",))


def test_an_open_red_counts():
    said = facts(*CYCLE, (60, "red", RED, "Ada", {}), now=150)
    assert "2 reds: median 1:00, longest 1:30 (from 1:00, still open)." in said


def test_the_strip_has_the_tests_colour_and_marks_a_pause():
    assert shown(*CYCLE)[1].plain.startswith(f"{'G' * 15}{'R' * 42}{'G' * 15}\n")
    assert "R~\n" in shown(CYCLE[0], (9000, "green", GREEN, "Ada", {}))[1].plain


def test_whoever_never_typed_is_named():
    who, *_, typed = (list(column.cells) for column in shown(*CYCLE)[2].columns)
    assert (list(map(str, who)), typed) == (["Ada", "Bo"], ["2", "never typed"])
