import pytest

from kata.bowling import Fault, read, score


def test_a_bad_line_does_not_stop_the_next():
    bad, good = map(read, ["Q", "X"])
    assert isinstance(bad, Fault)
    assert "Q" in bad.reason
    assert list(good) == [10]


@pytest.mark.parametrize(
    ("line", "frame"),
    [
        ("Q", 1),
        ("3Q", 1),
        ("34Q", 2),
        ("XXQ5Z", 3),
        ("3,4,11", 2),
        ("3,,4", 1),
        ("X" * 11 + "Q", 10),
    ],
)
def test_a_fault_names_its_frame(line, frame):
    assert read(line).frame == frame


def test_no_roll_fells_more_pins_than_are_standing():
    assert read("65").frame == 1
    assert "5" in read("65").reason
    assert read("10,3,4,9,2").frame == 3
    assert list(read("6446")) == [6, 4, 4, 6]


def test_bonus_rolls_get_fresh_pins_only_when_all_are_down():
    nine = "X" * 9
    assert [score(read(nine + tenth)) for tenth in ["XX9", "X9/", "9/X"]] == [299, 289, 279]
    assert read(nine + "X65").frame == 10


@pytest.mark.parametrize(("line", "frame"), [("/", 1), ("34/", 2), ("X/", 2), ("-X", 1)])
def test_a_strike_opens_a_rack_and_a_spare_closes_one(line, frame):
    assert read(line).frame == frame


@pytest.mark.parametrize("game", ["X" * 12, "5" * 21, "-" * 20])
def test_nothing_follows_the_end_of_the_game(game):
    assert score(read(game)) is not None
    assert read(game + "7").frame == 10
    assert "7" in read(game + "7").reason
