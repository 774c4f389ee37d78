from datetime import UTC, datetime, timedelta

import pytest

from kata.dojo.errors import Refusal
from kata.dojo.practice import turns
from kata.dojo.practice.people import lookup, person
from kata.dojo.practice.state import Challenge, Role, State, read_state, render_state

ADA, BO, CY = map(person, ["Ada", "Bo", "Cy"])
NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)
CLOCKED = State("fizz", people=(ADA, BO, CY), driver="Bo", turn_minutes=5, turn_began=NOON)


def later(minutes):
    return NOON + timedelta(minutes=minutes)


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
