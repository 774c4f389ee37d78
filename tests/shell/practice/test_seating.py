"""Turns in a real practice."""

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.practice.people import regroup
from tests.practice import ADA, BO, CY
from tests.sample import CODE, FOUR, TESTS, THREE, TIDY, TWO


def test_ping_pong_passes_the_keyboard_on_red_and_commits_name_everyone(practice, steps):
    practice.start(steps, at="1", people=(ADA, BO), driver="Ada")
    drivers = []
    for edit in [(TESTS, TWO), (CODE, "hm"), (CODE, TIDY), (TESTS, FOUR), (TESTS, THREE)]:
        practice.write(*edit).check()
        drivers.append(practice.state.driver)
    assert drivers == ["Bo", "Bo", "Bo", "Bo", "Ada"]
    assert practice.log("%an")[1:] == ["Ada", "Bo", "Bo", "Bo", "Bo"]
    assert "Co-authored-by: Ada <ada@example.org>" in practice.git("log", "-1")


def test_green_and_the_next_red_in_one_go_pass_the_turn_too(practice, steps):
    practice.start(steps, at="1", people=(ADA, BO)).write(TESTS, TWO).check()
    practice.write(CODE, TIDY).write(TESTS, THREE).check()
    assert practice.state.driver == "Ada"


def test_people_join_and_leave_midway(practice, steps):
    practice.start(steps, people=(ADA, BO), driver="Bo").do(regroup, add=[str(CY)], drop=["bo"])
    assert (practice.state.people, practice.state.driver) == ((ADA, CY), "Cy")
    with pytest.raises(UsageError, match="two people are called Ada"):
        practice.do(regroup, add=["ada"])
    with pytest.raises(UsageError, match="there is no person 'Ida'"):
        practice.do(regroup, driver="Ida")
