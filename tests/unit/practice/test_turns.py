from datetime import UTC, datetime, timedelta

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.practice import turns
from kata.dojo.practice.state import Challenge, Role, State, person, read_state, render_state

ADA, BO, CY = map(person, ["Ada", "Bo", "Cy"])
NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)
CLOCKED = State("fizz", people=(ADA, BO, CY), driver="Bo", turn_minutes=5, turn_began=NOON)
PING_PONG = CLOCKED._replace(turn_minutes=0, turn_began=None)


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


def test_with_no_clock_a_red_passes_the_turn_and_time_does_not():
    assert turns.after_red(PING_PONG, later(60)) == PING_PONG._replace(driver="Cy")
    assert turns.seconds_left(PING_PONG, NOON) is None
    assert [turns.turns_gone(state, later(11)) for state in (PING_PONG, CLOCKED)] == [0, 2]


def test_until_someone_is_named_and_the_clock_is_started_the_first_person_drives():
    state = CLOCKED._replace(driver="", turn_began=None)
    assert (turns.driver(state, later(9)), turns.seconds_left(state, later(9))) == (ADA, 300)


def test_a_newcomer_sits_last_and_disturbs_neither_the_turn_nor_its_clock():
    state = turns.add(CLOCKED, dee := person("Dee"), later(7))
    assert state == CLOCKED._replace(people=(ADA, BO, CY, dee), driver="Cy", turn_began=later(5))


def test_a_driver_who_leaves_hands_a_whole_turn_to_the_next():
    state = turns.drop(CLOCKED, "Bo", later(2))
    assert state == CLOCKED._replace(people=(ADA, CY), driver="Cy", turn_began=later(2))


def test_the_first_to_come_drives_and_the_last_to_go_leaves_nobody():
    alone = turns.add(State("fizz"), ADA, NOON)
    assert (alone.driver, turns.drop(alone, "Ada", NOON)) == ("Ada", State("fizz"))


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
    with pytest.raises(UsageError, match=f"practice.toml.*{message}"):
        read_state(f'format = 1\nkata = "fizz"\n{line}\n')


@pytest.mark.parametrize("time", ["0001-01-01T00:00:00+01:00", "9999-12-31T23:59:59-01:00"])
def test_a_turn_that_began_outside_the_calendar_is_refused(time):
    with pytest.raises(UsageError, match="turn_began"):
        read_state(f'format = 1\nkata = "fizz"\nturn_began = {time}\n')
