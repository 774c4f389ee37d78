from datetime import UTC, datetime, timedelta

import pytest

from kata.dojo.errors import Refusal
from kata.dojo.practice import turns
from kata.dojo.practice.company import regroup
from kata.dojo.practice.people import lookup, person
from kata.dojo.practice.state import Challenge, Role, State, read_state, render_state
from tests.practice import ADA, BO, CY
from tests.sample import CODE, FOUR, TESTS, THREE, TIDY, TWO

NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)
CLOCKED = State("fizz", people=(ADA, BO, CY), driver="Bo", turn_minutes=5, turn_began=NOON)


def later(minutes):
    return NOON + timedelta(minutes=minutes)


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
    with pytest.raises(Refusal, match="two people are called Ada"):
        practice.do(regroup, add=["ada"])
    with pytest.raises(Refusal, match="there is no person 'Ida'"):
        practice.do(regroup, driver="Ida")


@pytest.mark.parametrize(
    ("minutes", "driver", "left"), [(-9, BO, 300), (4, BO, 60), (5, CY, 300), (11, ADA, 240)]
)
def test_the_clock_rotates_the_turn(minutes, driver, left):
    now = later(minutes)
    assert (turns.driver(CLOCKED, now), turns.seconds_left(CLOCKED, now)) == (driver, left)


def test_by_the_clock_a_red_does_not_pass_the_turn_and_passing_restarts_the_clock():
    assert turns.after_red(CLOCKED, later(1)) == CLOCKED
    assert turns.pass_on(CLOCKED, later(6)) == CLOCKED._replace(driver="Ada", turn_began=later(6))


def test_someone_elses_leaving_disturbs_neither_the_turn_nor_its_clock():
    state = turns.drop(CLOCKED, "Ada", later(7))
    assert (turns.driver(state, later(7)), turns.seconds_left(state, later(7))) == (CY, 180)


def test_a_person_answers_to_name_mail_or_a_first_name_of_their_own():
    people = [person("Ada King <a@x>"), person("Bo One"), person("Bo Two")]
    names = ("ada", "A@X", "Bo Two", "Bo")
    assert [lookup(people, name) for name in names] == [people[0], people[0], people[2], None]


@pytest.mark.parametrize("text", ["", "<a@x>", "Ada <", "Ada\nKata-Move: x", "..."])
def test_what_is_no_person_is_refused(text):
    with pytest.raises(Refusal, match="is not a person"):
        person(text)


def test_the_state_reads_back_as_written():
    challenge = Challenge("a.py", 3, 'x = "\\"\n', "")
    state = CLOCKED._replace(role=Role.NAVIGATOR, step="a/1-b", tcr=True, challenge=challenge)
    assert read_state(render_state(state)) == state


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('role = "cook"', "role must be one of driver"),
        ("people = 3", "people cannot be 3"),
        ("turn_minutes = -1", "turn_minutes must be from 0"),
        ("turn_minutes = nan", "turn_minutes must be from 0"),
        ('drivr = "Bo"', "no setting 'drivr'. Nearest: driver"),
        ('people = ["Bo"]\ndriver = "Cy"', "the driver, Cy, is not one of the people"),
        ("[challenge]", "Delete that table"),
        ("=", "not valid TOML"),
    ],
)
def test_a_spoilt_state_is_refused_by_name(line, message):
    with pytest.raises(Refusal, match=f"practice.toml.*{message}"):
        read_state(f'format = 1\nkata = "fizz"\n{line}\n')
