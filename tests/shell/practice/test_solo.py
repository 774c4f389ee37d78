"""The solo role: the learner's test is judged, and the recorded one lands beside it."""

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.core.moves import Kind
from kata.dojo.core.written_tests import written_tests
from kata.dojo.lessons.judging import Ruling, judge
from kata.dojo.lessons.verification import with_solo_turns
from kata.dojo.practice import solo
from kata.dojo.practice.events import Judged, StepOpens
from kata.dojo.practice.hints import hint
from kata.dojo.practice.partner import next_move, skip
from kata.dojo.practice.state import Role
from kata.dojo.practice.status import status
from kata.dojo.practice.undo import undo
from kata.dojo.shell.library import SHIPPED, Library
from kata.dojo.steps.formats import read_about
from kata.dojo.steps.model import About, for_learners
from kata.dojo.steps.verification import Verified
from kata.dojo.words.messages import message
from tests.practice import ADA, BO, MemoryPractice, said, verdict
from tests.sample import CODE, FAKE, TESTS, TIDY, told, write_kata

LIBRARY = Library(SHIPPED)
STRONG, WEAK, FALSE, GREEN, BROKEN, MISSING = (
    Ruling[name] for name in ("STRONG", "WEAK", "FALSE", "GREEN", "BROKEN", "MISSING")
)
WAYS_FORWARD = {
    STRONG: "`kata next` adds the recorded test",
    WEAK: "Add an `assert` that the cheat fails",
    FALSE: "Correct what the test expects",
    GREEN: "add one that fails",
    BROKEN: "Fix the test",
    MISSING: "starts with `test_`",
}


def a_test(kata, names, *lines, name="test_mine"):
    body = "".join(f"    {line}\n" for line in lines)
    return f"import pytest\n\nfrom kata.{kata} import {names}\n\n\ndef {name}():\n{body}"


def of_card(*lines, names="card", **more):
    return a_test("poker", names, *lines, **more)


def of_score(*lines, names="score"):
    return a_test("bowling", names, *lines)


TWO, LETTERS, SUIT = ("poker", None), ("poker", "1"), ("poker", "2")
FULL_HOUSE = "poker", "8"
SPARE, STRIKE = ("bowling", "1"), ("bowling", "3")
EVERY_SUIT = '[card("2" + suit).suit for suit in "cdhs"] == list("cdhs")'
CASES = (
    '@pytest.mark.parametrize("word, value", [("Jd", 11), ("As", 14)])\ndef test_mine(word, value)'
)
LEARNERS_TESTS = [
    (TWO, of_card('assert card("2c").value == 2'), STRONG, "is good"),
    (TWO, of_card('assert 2 == card("2h").value'), STRONG, "is good"),
    (TWO, of_card('assert card("7d").value == 7'), STRONG, "is good"),
    (
        LETTERS,
        of_card('assert card("Kc").value == 13', 'assert card("Td").value == 10'),
        STRONG,
        "is good",
    ),
    (
        LETTERS,
        of_card("assert card(word).value == value").replace("def test_mine()", CASES),
        STRONG,
        "is good",
    ),
    (SUIT, of_card(f"assert {EVERY_SUIT}"), STRONG, "is good"),
    (SPARE, of_score("assert score([6, 4, 2] + [0] * 17) == 14"), STRONG, "is good"),
    (STRIKE, of_score("assert score([10, 2, 5] + [0] * 16) == 24"), STRONG, "is good"),
    (TWO, of_card('assert card("2c").value > 0'), WEAK, "return Card(3)"),
    (TWO, of_card('assert card("2c") is not None'), WEAK, "return Card("),
    (TWO, of_card('card("2c").value == 2'), WEAK, "return Card("),
    (SUIT, of_card('assert card("Qh").suit == "h"'), WEAK, "'h')"),
    (SUIT, of_card('assert card("Qh").suit'), WEAK, "True)"),
    (STRIKE, of_score("assert score([10, 2, 5] + [0] * 16) > 17"), WEAK, "cheat"),
    (FULL_HOUSE, of_card('assert hand("2c 2d 2h 3s 3c")', names="hand"), WEAK, "return True"),
    (TWO, of_card('assert card("2c").value == "2"'), FALSE, "assert 2 == '2'"),
    (LETTERS, of_card('assert card("Ac").value == 1'), FALSE, "assert 14 == 1"),
    (LETTERS, of_card("with pytest.raises(ValueError):", '    card("Kc")'), FALSE, "DID NOT RAISE"),
    (LETTERS, of_card('assert card("Zc").value == 13'), FALSE, "Zc"),
    (SUIT, of_card('assert card("Qh").suit == "hearts"'), FALSE, "'h' == 'hearts'"),
    (SPARE, of_score("assert score([5, 5, 3] + [0] * 17) == 13"), FALSE, "assert 16 == 13"),
    (LETTERS, of_card('assert card("5c").value == 5'), GREEN, "test_mine"),
    (LETTERS, of_card("assert True"), GREEN, "test_mine"),
    (SUIT, of_card('assert card("Kc").value == 13'), GREEN, "a card has a suit"),
    (SPARE, of_score("assert score([5, 5] + [0] * 18) == 10"), GREEN, "already green"),
    (TWO, of_card('assert crad("2c").value == 2', names="crad"), BROKEN, "Did you mean `card`?"),
    (TWO, of_card('assert card("2c").valeu == 2'), BROKEN, "Did you mean `value`?"),
    (
        TWO,
        of_card('assert card("2c").value == 2').replace("poker", "pokr"),
        BROKEN,
        "mean `kata.poker`?",
    ),
    (TWO, 'def test_mine():\n    assert card("2c").value == 2\n', BROKEN, "Import `card` first"),
    (SUIT, of_card('assert card("Q", "h").suit == "h"'), BROKEN, "`card(word)`"),
    (SUIT, of_card('assert card("Qh").suit = "h"'), BROKEN, "SyntaxError"),
    (SUIT, of_card(f"assert {EVERY_SUIT}", name="check_suits"), MISSING, "no new test"),
]


@pytest.fixture
def practice(runner):
    return MemoryPractice(runner)


@pytest.fixture
def asked(practice, steps):
    """For the test that `say(2)` is "2"."""
    practice.start(steps, at="1", role=Role.SOLO, people=(ADA, BO), driver="Ada").do(next_move)
    return practice


MINE = "tests/fizz/test_mine.py"
FOUR = a_test("fizz", "say", 'assert say(4) == "4"')


@pytest.mark.parametrize(
    ("turn", "test", "ruling", "words"), LEARNERS_TESTS, ids=range(len(LEARNERS_TESTS))
)
def test_a_learners_test_gets_its_answer_and_a_way_forward(practice, turn, test, ruling, words):
    kata, at = turn
    practice.start(LIBRARY, kata, at=at, role=Role.SOLO).do(next_move)
    reply = practice.write(f"tests/{kata}/test_mine.py", test).check().outcome
    [found] = [event for event in reply.events if isinstance(event, Judged)]
    assert found.judgement.ruling is ruling, said(reply)
    assert words in said(reply)
    assert WAYS_FORWARD[ruling] in said(reply)


def test_next_gives_the_behaviour_and_the_names_and_keeps_the_recorded_test_back(practice, steps):
    words = said(practice.start(steps, role=Role.SOLO).do(next_move))
    assert "Your turn to write a test" in words
    assert "`say(n)`, with `from kata.fizz import say`" in words
    assert TESTS not in practice.paths()
    assert "format = 3" in practice.read("practice.toml")
    assert "no new test" in said(practice.do(next_move))


def test_the_recorded_test_lands_beside_a_good_one_and_the_turn_passes_once(asked):
    asked.write(MINE, FOUR).check()
    assert asked.do(next_move).commit.entry.number("Failed") == 2
    assert (asked.state.driver, asked.state.asked) == ("Bo", "")
    assert asked.write(CODE, TIDY).check().run.summary == "3 tests passed"


def test_a_test_that_was_added_to_a_recorded_file_stays_in_the_suite(asked):
    asked.write(TESTS, asked.read(TESTS) + '\n\ndef test_four():\n    assert say(4) == "4"\n')
    assert "still run" in said(asked.do(next_move))
    beside = TESTS.replace(".py", "_mine.py")
    assert list(written_tests({beside: asked.read(beside)})) == [f"{beside}::test_four"]
    assert asked.write(CODE, TIDY).check().run.summary == "3 tests passed"


def test_a_weak_test_is_held_back_only_once(asked):
    asked.write(MINE, a_test("fizz", "say", 'assert say(4) != "1"'))
    assert ("is weak" in said(asked.do(next_move)), bool(asked.state.asked)) == (True, True)
    assert ("is good" in said(asked.do(next_move)), bool(asked.state.asked)) == (False, False)


def test_skip_sets_a_false_test_aside_and_gives_the_recorded_one(asked):
    asked.write(MINE, false := FOUR.replace('"4"', '"four"'))
    assert not asked.do(next_move).commit
    assert verdict(asked.do(skip)) == "red"
    assert (MINE in asked.paths(), asked.read("aside/1/fizz/test_mine.py")) == (False, false)
    assert verdict(asked.do(skip)) == "green"


def test_after_an_undo_the_same_test_is_judged_again(asked):
    asked.write(MINE, FOUR).do(next_move)
    asked.run(undo)
    assert "is good" in said(asked.do(next_move))


def test_hints_lead_from_an_outline_to_the_recorded_test(asked):
    assert "assert ... == ..." in said(asked.do(hint))
    assert 'assert say(2) == "2"' in said(asked.do(hint))


def test_a_step_can_leave_its_tests_to_the_partner(practice, steps):
    [file] = (steps / "fizz").glob("01-*.md")
    file.write_text(file.read_text().replace("\n## ", "\n> Tests: partner\n\n## ", 1))
    words = said(practice.start(steps, role=Role.SOLO).do(next_move))
    assert ("The next test" in words, "Tests: partner" in words) == (True, False)


def test_a_kata_names_its_default_role():
    assert read_about("kata.toml", 'format = 3\nrole = "solo"', "fizz").role == "solo"
    with pytest.raises(UsageError, match=r"no role 'sole'. Nearest: solo"):
        read_about("kata.toml", 'format = 3\nrole = "sole"', "fizz")


@pytest.mark.slow
@pytest.mark.parametrize("name", LIBRARY.names())
def test_each_recorded_test_is_called_good_if_a_learner_writes_it(runner, name):
    kata, faults = LIBRARY.kata(name), {}
    for at in (at for at, move in enumerate(kata.moves) if solo.is_a_turn(kata, move)):
        turn = solo.turn_at(kata, at)
        landed = for_learners(turn.red.tree)
        mine = {test: test.replace(".py::", "_mine.py::") for test in turn.recorded}
        copies = {
            new.partition("::")[0]: landed[old.partition("::")[0]] for old, new in mine.items()
        }
        found = judge(turn, list(mine.values()), landed | copies, landed | copies, runner.run)
        if found.ruling is not STRONG or not solo.names_at(kata, at):
            faults[turn.red.label] = found
    assert faults == {}


def test_verify_refuses_a_red_whose_new_test_is_green_already(tmp_path, runner):
    with_data = "from tests.fizz.data import N\n" + a_test("fizz", "say", "assert say(N) == str(N)")
    story = {
        ("01-one", "One"): [
            (Kind.REFACTOR, "data", "tests/fizz/data.py", "N = 1\n"),
            (Kind.RED, "one", TESTS, with_data),
            (Kind.GREEN, "fake it", CODE, FAKE),
            (
                Kind.RED,
                "two",
                "tests/fizz/data.py",
                "N = 2\n\n\ndef test_nothing():\n    assert N\n",
            ),
            (Kind.GREEN, "use str", CODE, TIDY),
        ]
    }
    moves = Library(write_kata(tmp_path, told(About("fizz", "Fizz"), story, {}))).kata("fizz").moves
    played = (Verified(move, runner.run(move.tree), None) for move in moves)
    faults = {each.move.heading: each.fault for each in with_solo_turns(moves, played, runner.run)}
    assert "would be green already" in faults.pop("two")
    assert not any(faults.values())


def test_a_hint_is_about_the_behaviour_though_my_own_test_fails_first(practice):
    practice.start(LIBRARY, "slug", at="3", role=Role.SOLO).do(next_move)
    mine = a_test("slug", "slug", 'assert slug("Żółć ñ ô").endswith("-n-o")')
    practice.write("tests/slug/test_mine.py", mine).do(next_move)
    if practice.state.asked:
        practice.do(next_move)
    assert "Get to green" in said(practice.do(next_move))
    assert "Hint 1" in said(practice.do(hint))
    code = practice.read("kata/slug/__init__.py")
    french = 'title = title.translate(str.maketrans("éèêûàçÉ", "eeeuacE"))\n    return'
    practice.write("kata/slug/__init__.py", code.replace("return", french))
    assert "your own" in said(practice.do(next_move))
    assert "Hint 1" in said(practice.do(hint))


LATE_BOOK = '''"""Mine."""
from mailbox import Maildir

from kata.reminders import run


def test_late(tmp_path):
    (tmp_path / "loans").write_text("Bo,bo@example.org,Emma,2001-01-01")
    run(tmp_path / "loans", tmp_path / "mail")
    assert [mail["To"] for mail in Maildir(tmp_path / "mail")] == ["bo@example.org"]
'''


def test_a_red_that_must_wait_asks_for_a_park_and_skip_parks_my_test_too(practice, runner):
    def task():
        return practice.run(lambda s: status(s.situation, runner.run(s.work), None)).task.text

    practice.start(LIBRARY, "reminders", role=Role.SOLO)
    for command in (next_move, skip, skip, next_move):
        practice.do(command)
    practice.write("tests/reminders/test_mine.py", LATE_BOOK)
    assert "Park each failing test" in said(practice.do(skip))
    assert task().startswith("Park each failing test")
    assert "Write no code yet" in said(practice.do(hint))
    assert verdict(practice.do(skip)) == "green"
    assert practice.state.move == "park: the whole job must wait"
    mine = practice.read("tests/reminders/test_mine.py")
    assert mine.startswith('"""Mine."""\nimport pytest\n')
    assert "must wait')\ndef test_late" in mine
    assert "02-doubles" in said(practice.do(next_move))


def test_the_shell_that_a_kata_ends_with_is_not_held_against_the_learner(practice):
    practice.start(LIBRARY, "reminders", at="12", role=Role.SOLO)
    path = "kata/reminders/__init__.py"
    practice.write(path, practice.read(path) + "\nMINE = 1\n")
    words = said(practice.do(next_move))
    assert "only of the kinds that the finished recording has" in words
    assert "Impure" not in words


def test_a_title_that_is_a_question_gets_no_full_stop():
    step = LIBRARY.kata("slug").steps[0]._replace(title="Who tests the tests?")
    assert "Who tests the tests?** " in message(StepOpens(step, None))
