"""Practice with the recorded partner."""

import pytest

from kata.dojo.core.errors import AnswerIsNo, UsageError
from kata.dojo.pages.room import room_page
from kata.dojo.practice import retro
from kata.dojo.practice.hints import hint
from kata.dojo.practice.partner import compare, next_move, skip
from kata.dojo.practice.state import Role
from kata.dojo.practice.undo import undo
from tests.practice import MemoryPractice, said, verdict
from tests.rooms import logs
from tests.sample import CARD, CLUMSY, CODE, FAKE, FIZZ, ONE, TESTS, THREE, TIDY, TWO

MINE = "say = lambda n: f'{n}'\n"
OWN_TEST = "tests/fizz/test_mine.py"


@pytest.fixture
def practice(runner):
    return MemoryPractice(runner)


def test_next_lands_the_first_test_with_the_navigators_words_and_the_new_names(practice, steps):
    reply = practice.start(steps).do(next_move)
    assert (practice.read(TESTS), practice.read(CODE), reply.yes) == (ONE, "", True)
    assert "**Navigator:** Now `one is one`" in said(reply)
    assert "The tests now import `kata.fizz.say`" in said(reply)
    assert (practice.state.step, practice.state.move) == ("fizz/01-one", "red: one is one")
    assert practice.subjects() == ["start: fizz", "red: one is one"]


def test_next_waits_for_green(practice, steps):
    practice.start(steps).do(next_move)
    assert not practice.do(next_move).yes
    assert practice.read(TESTS) == ONE


def test_tests_that_pass_at_once_land_together_with_the_next_that_fails(practice, steps):
    reply = practice.start(steps, at="1").write(CODE, MINE).do(next_move)
    assert (practice.read(TESTS), practice.read(CODE), verdict(reply)) == (THREE, MINE, "red")
    assert "passed these at once: two is two; four is four" in said(reply)


def test_own_tests_stay_and_an_edited_recorded_one_is_set_aside(practice, steps):
    edited = ONE + "\n\ndef test_mine():\n    assert say(1)\n"
    reply = practice.start(steps, at="1").write(TESTS, edited).write(OWN_TEST, ONE).do(next_move)
    assert "replaced yours, which is now `aside/1/fizz/test_say.py`" in said(reply)
    files = [practice.read(path) for path in (TESTS, OWN_TEST, "aside/1/fizz/test_say.py")]
    assert files == [TWO, ONE, edited]


def test_other_line_ends_are_no_edit(practice, steps):
    practice.start(steps, at="1").write(TESTS, ONE.replace("\n", "\r\n")).do(next_move)
    assert not any(path.startswith("aside/") for path in practice.paths())


def test_the_end_is_said_to_be_the_end(practice, steps):
    assert "--feature buzz" in said(practice.start(steps, at="3").do(next_move))
    assert "no step is left" in said(practice.do(hint))
    with pytest.raises(AnswerIsNo, match="nothing left to skip"):
        practice.do(skip)


def test_hints_come_one_at_a_time_and_are_counted_in_the_next_commit(practice, steps):
    assert "No refactoring is left" in said(practice.start(steps, at="1").do(hint))
    practice.do(next_move)
    assert [said(practice.do(hint)).partition("\n")[0] for _ in range(3)] == [
        "**Hint 1 of 2.** For `test_two_is_two`: Look at the test.",
        "**Hint 2 of 2.** For `test_two_is_two`: Try to format the number.",
        "**That was the last hint.** For `test_two_is_two`: Try to format the number.",
    ]
    practice.write(CODE, MINE).check()
    assert practice.history()[-1].number("Hints") == 2
    assert said(practice.do(hint)) == "**Hint 1 of 1.** Refactor: use str."


def test_a_card_hints_at_its_tests_and_has_no_recorded_answer(practice, steps):
    practice.start(steps, at="3", role=Role.AUTHOR, feature="buzz", files={"FEATURE.md": CARD})
    practice.do(hint)
    assert said(practice.do(hint)) == "**Hint 2 of 2.** A test to write: ten is Buzz too"
    with pytest.raises(UsageError, match="no recorded answer"):
        practice.do(skip)


def test_compare_sets_my_code_beside_the_answer_and_changes_nothing(practice, steps):
    practice.start(steps, at="1").do(next_move)
    [shown] = practice.write(CODE, MINE).do(compare).events
    assert (shown.pairs, practice.read(CODE)) == ([((CODE, MINE), (CODE, CLUMSY))], MINE)


def test_skip_takes_the_answer_and_undo_takes_back_skip_and_itself(practice, steps):
    practice.start(steps, at="1").do(next_move)
    practice.write(CODE, "half an idea\r\n").write("kata/fizz/mine.py", "x = 1\n")
    assert verdict(practice.do(skip)) == "green"
    assert (practice.read(CODE), practice.read("kata/fizz/mine.py")) == (CLUMSY, "x = 1\n")
    practice.run(undo)
    assert (practice.read(CODE), practice.state.move) == ("half an idea\r\n", "red: two is two")
    practice.run(undo)
    assert (practice.read(CODE), practice.state.move) == (CLUMSY, "green: format the number")
    practice.do(skip)
    assert (practice.read(CODE), practice.read(TESTS)) == (FIZZ, THREE)


def test_a_weak_test_gets_a_fake_and_a_strong_one_the_rule(practice, steps):
    practice.start(steps, role=Role.NAVIGATOR)
    assert "next test: one is one" in said(practice.do(hint))
    practice.write(OWN_TEST, ONE).do(next_move)
    assert (practice.read(CODE), practice.history()[-1].author) == (FAKE, "Recorded partner")
    assert "passes already" in said(practice.do(next_move))
    practice.write(OWN_TEST, ONE + "def test_nine():\n    assert say(9) == 'Fizz'\n").do(next_move)
    assert practice.read(CODE) == FIZZ
    assert TESTS not in practice.paths()


def test_an_example_other_than_the_recorded_one_gets_a_fake_too(practice, steps):
    seven = ONE.replace("1", "7")
    reply = practice.start(steps, role=Role.NAVIGATOR).write(OWN_TEST, seven).do(next_move)
    assert practice.read(CODE) == FAKE.replace('"1"', "'7'")
    assert "A fake passes that" in said(reply)
    assert "Use these from `kata.fizz`: `say(n)`." in said(reply)
    reply = practice.write(OWN_TEST, seven + "    assert say(8) == '8'\n").do(next_move)
    assert practice.read(CODE) == CLUMSY
    assert "brings yours back" not in said(reply)


def test_when_no_recorded_code_passes_the_keyboard_is_handed_over(practice, steps):
    practice.start(steps, at="2", role=Role.NAVIGATOR)
    reply = practice.write(OWN_TEST, ONE.replace('"1"', '"I"')).do(next_move)
    assert (reply.yes, practice.read(CODE)) == (False, TIDY)
    assert "write the code yourself" in said(reply)


def test_a_practice_outlives_the_rewording_of_its_move(practice, steps):
    practice.start(steps, at="1").do(next_move)
    file = steps / "fizz/02-numbers.md"
    file.write_text(file.read_text().replace("Red: two is two", "Red: a second number"))
    practice.do(skip)
    assert practice.read(CODE) == CLUMSY


def test_the_partner_goes_back_if_only_earlier_code_passes(practice, steps):
    practice.start(steps, at="3", role=Role.NAVIGATOR).write(TESTS, TWO.replace("2", "3"))
    practice.do(next_move)
    assert practice.read(CODE) == CLUMSY


def test_a_slip_in_the_navigators_test_is_not_blamed_on_the_code(practice, steps):
    practice.start(steps, role=Role.NAVIGATOR).write(OWN_TEST, "def test_it()\n")
    assert "Fix the test first" in said(practice.do(next_move))


def test_a_green_that_next_takes_in_unchecked_still_counts_as_a_cycle(practice, steps):
    practice.start(steps).do(next_move)
    practice.write(CODE, FAKE).do(next_move)
    history = list(retro.unfolded(practice.history()))
    assert [entry.kind for entry in history] == ["start", "red", "green", "red"]
    assert (retro.Account(*practice.log_for_retro()).cycles, len(practice.subjects())) == (1, 3)


def test_the_retro_has_the_pairs_own_words_and_breaches_and_not_the_recordings(practice, steps):
    practice.start(steps, rules=("no-ifs",)).do(next_move)
    practice.write(CODE, "def say(n):\n    return '1' if n == 1 else ''\n").do(next_move)
    practice.write(CODE, "def say(n):\n    return str(n) if n else ''\n").check("any\n*Ours.*")
    for command in (next_move, next_move, skip):
        practice.do(command)
    assert practice.read(CODE) == FIZZ
    page = "".join(room_page(logs(log := practice.log_for_retro()), now=0))
    assert ("<em>Ours.</em>" in page, "Agreed" in page) == (True, False)
    assert retro.Account(*log).breaches == 1


def test_skip_brings_back_a_lost_package_and_says_when_the_failing_test_is_mine(practice, steps):
    practice.start(steps, at="1").write(OWN_TEST, "from kata.fizz import helper\n")
    practice.remove("kata/__init__.py")
    reply = practice.do(skip)
    assert (reply.yes, practice.read("kata/__init__.py")) == (False, "")
    assert f"What fails is your own `{OWN_TEST}`" in said(reply)
