from kata.dojo.steps.model import judges_learners
from tests.sample import CODE, FIZZ, FIZZ_KATA, TIDY


def test_a_step_and_a_kata_stand_where_their_last_move_left_them():
    assert (FIZZ_KATA.steps[1].tree[CODE], FIZZ_KATA.tree[CODE]) == (TIDY, FIZZ)


def test_a_kata_with_no_steps_stands_at_its_start():
    assert FIZZ_KATA._replace(steps=()).tree == FIZZ_KATA.start


def test_only_a_file_of_wording_tests_does_not_judge_learners():
    assert not judges_learners("tests/poker/test_refusal_wording.py")
    others = ["tests/a/test_cards.py", "kata/a/bad_wording.py", "tests/test_a/b_wording.py"]
    assert all(map(judges_learners, others))
