"""Where `next` stops for a driver, and what it only mentions."""

import pytest

from kata.dojo.core.moves import Kind
from kata.dojo.practice.partner import next_move, skip
from kata.dojo.shell.library import SHIPPED
from kata.dojo.steps.model import About
from tests.practice import MemoryPractice, said, verdict
from tests.sample import CODE, FAKE, FIZZ, ONE, TESTS, TIDY, TWO, told, write_kata

PARKED = "import pytest\n" + TWO.replace("def test_two", "@pytest.mark.skip\ndef test_two")
BY_NAME = TWO.replace("say(1)", "say(n=1)")
STORY = {
    ("01-one", "One"): [(Kind.RED, "one", TESTS, ONE), (Kind.GREEN, "fake it", CODE, FAKE)],
    ("02-two", "Two"): [
        (Kind.RED, "two", TESTS, TWO),
        (Kind.PARK, "two must wait", TESTS, PARKED),
        (Kind.REFACTOR, "make room", CODE, FAKE.replace('"1"', "str(1)")),
        (Kind.REFACTOR, "make more", CODE, FAKE.replace('"1"', "str(+1)")),
        (Kind.RED, "two is back", TESTS, TWO),
        (Kind.GREEN, "use str", CODE, TIDY),
    ],
    ("03-tidy", "Tidy"): [(Kind.REFACTOR, "name the argument", TESTS, BY_NAME)],
    ("04-three", "Three"): [
        (Kind.RED, "three", TESTS, BY_NAME + "def test_3():\n    assert say(3) == 'Fizz'\n"),
        (Kind.GREEN, "divide", CODE, FIZZ),
    ],
}


@pytest.fixture
def practice(runner):
    return MemoryPractice(runner)


@pytest.fixture
def fizz(tmp_path):
    return write_kata(tmp_path / "steps", told(About("fizz", "Fizz"), STORY, {}))


def test_who_parks_a_test_is_stopped_to_make_room_for_it(practice, fizz):
    practice.start(fizz, at="1").do(next_move)
    assert "- make room\n- make more" in said(practice.write(TESTS, PARKED).do(next_move))


def test_who_answers_it_goes_on_and_is_told_of_a_step_that_tidies_only_tests(practice, fizz):
    practice.start(fizz, at="1").do(next_move)
    words = said(practice.write(CODE, TIDY).do(next_move))
    assert practice.state.move == "red: three"
    assert "What 03-tidy teaches.\nThe partner has refactored the tests: name the argument" in words
    assert "must wait" not in words


def test_tidied_tests_that_another_design_fails_are_not_called_the_next_test(practice, fizz):
    reply = practice.start(fizz, at="2").write(CODE, "say = lambda x: str(x)\n").do(next_move)
    assert (verdict(reply), "The next test" in said(reply)) == ("red", False)
    assert "refactored the tests: name the argument" in said(reply)
    assert (verdict(practice.do(skip)), practice.read(CODE)) == ("green", TIDY)


@pytest.mark.slow
@pytest.mark.parametrize("number", [6, 14, 23])
def test_pokers_steps_with_no_red_are_stops_with_their_intros(practice, number):
    reply = practice.start(SHIPPED, "poker", at=str(number - 1)).do(next_move)
    assert practice.state.step.startswith(f"poker/{number:02}-")
    assert f"**{practice.state.step}: " in said(reply)
