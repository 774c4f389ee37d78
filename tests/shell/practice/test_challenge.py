from kata.dojo.practice.partner import next_move
from kata.dojo.shell.practising.review import challenge
from tests.practice import ADA, BO, said
from tests.sample import CODE, FIZZ, TESTS, THREE, TIDY

SLACK = FIZZ.replace("n % 3 == 0", "n % 3 == 0 and n < 99")
UNTESTED = "\n\ndef spare():\n    return 1\n"
EDGE = "from kata.fizz import say\n\ndef test_edge():\n    assert say(96) + say(99) == 'Fizz99'\n"


def test_the_mutant_picks_on_the_newest_lines_and_dies_by_a_new_test(practice, steps):
    practice.start(steps, at="2", people=(ADA, BO)).write(CODE, TIDY + UNTESTED).check()
    practice.write(TESTS, THREE).check()
    assert not practice.run(challenge).yes
    assert "would not notice this in `kata/fizz" in said(
        practice.write(CODE, SLACK + UNTESTED).run(challenge)
    )
    assert (practice.state.driver, practice.log()[-1][:6]) == ("Ada", "green:")
    assert practice.read(CODE) == SLACK + UNTESTED
    practice.run(challenge)
    assert practice.state.driver == "Ada"
    assert "would not notice" in said(practice.write("notes.txt", "hm").check().outcome)
    assert "is dead" in said(practice.write("tests/fizz/test_edge.py", EDGE).check().outcome)
    assert practice.state.challenge is None


def test_well_tested_lines_leave_the_mutant_no_move(practice, steps):
    practice.start(steps, at="1").do(next_move)
    assert "none survives" in said(practice.write(CODE, TIDY).run(challenge))
