"""A room with its real database, and no network."""

from contextlib import closing

import pytest

from kata.dojo.practice.room_reports import TOO_LARGE, Report, SentMove, Settings, Standing
from kata.dojo.practice.saved import Record
from kata.dojo.practice.state import Person
from kata.dojo.server.room import Limits, Refusal, Room

ADA, BO = "a" * 32, "b" * 32
NOW, HOUR = 1_800_000_000, 3600


def move(heading, time=NOW, **files):
    return SentMove(
        Record(f"green: {heading}\n\nKata-Move: green\n", Person("A", "a@b"), time, files)
    )


def send(room, first, *moves, key=ADA, clock=NOW, now=NOW):
    return room.receive(Report(key, clock, first, moves), now)


def headings(room, pair=1):
    return [each.record.entry.heading for each in room.moves(pair)]


def times(room):
    return [each.record.time - NOW for each in room.moves(1)]


def refusal(*report, **named):
    with pytest.raises(Refusal) as caught:
        send(*report, **named)
    return caught.value.status, str(caught.value)


@pytest.fixture
def room(tmp_path):
    with closing(
        Room(tmp_path, Limits(pairs=2, moves=6, pair_bytes=2000, room_bytes=3000))
    ) as made:
        yield made


def test_a_report_that_comes_twice_adds_no_row_and_no_move(room):
    send(room, 0, move("a"), move("b"))
    assert send(room, 0, move("a"), move("b")).moves == 2
    assert send(room, 1, move("b"), move("c")).moves == 3
    assert (list(room.pairs), headings(room)) == ([1], ["a", "b", "c"])


def test_after_a_gap_the_pair_is_told_where_to_go_on(room):
    send(room, 0, move("a"))
    assert send(room, 2, move("c"), move("d")).moves == 1
    assert headings(room) == ["a"]


def test_a_pair_writes_only_its_own_row_even_under_the_same_names(room):
    for key in ADA, BO:
        room.receive(Report(key, NOW, 0, [move(key[0])], Standing(["Ada"])), NOW)
    assert (headings(room, 1), headings(room, 2)) == (["a"], ["b"])


def test_a_move_that_is_kept_cannot_be_changed(room):
    send(room, 0, move("a"))
    with pytest.raises(Refusal, match="A copy of this practice"):
        send(room, 0, move("other"))
    assert headings(room) == ["a"]


def test_it_opens_again_as_it_was(tmp_path):
    with closing(Room(tmp_path)) as room:
        room.pick(Settings("slug", rules=("pure",)))
        room.receive(Report(ADA, NOW + HOUR, 0, [move("a", f="caf\udce9")], Standing(["Ada"])), NOW)
        before = room.settings, room.pairs_secret, room.coach_secret, list(room.moves(1))
    with closing(Room(tmp_path)) as room:
        assert (room.settings, room.pairs_secret, room.coach_secret, list(room.moves(1))) == before
        assert (room.number_of(ADA), room.pairs[1].name) == (1, "Ada")


@pytest.mark.parametrize("error", [0, -30, HOUR, -9 * 365 * 24 * HOUR])
def test_moves_made_offline_get_their_true_times_whatever_the_clock(room, error):
    clock = NOW + error
    send(room, 0, move("start", clock), clock=clock)
    send(room, 1, move("a", clock + 60), move("b", clock + 200), clock=clock + 600, now=NOW + 601)
    assert times(room) == [0, 60, 200]


def test_a_clock_may_be_set_right_while_the_pair_is_offline(room):
    send(room, 0, move("start", NOW - HOUR), clock=NOW - HOUR)
    send(room, 1, move("a", NOW - HOUR + 60), move("b", NOW + 200), clock=NOW + 600, now=NOW + 600)
    assert times(room) == [0, 60, 200]


def test_a_report_that_was_slow_to_arrive_moves_no_move(room):
    send(room, 0, move("start"))
    send(room, 1, move("a", NOW + 60), clock=NOW + 60, now=NOW + 90)
    assert times(room) == [0, 60]


def test_no_move_is_in_the_future_or_before_the_last(room):
    send(room, 0, move("a", NOW - 10), move("b", NOW - 50), move("c", NOW + 50))
    assert times(room) == [-10, -10, 0]


def test_the_driver_follows_the_pairs_own_clock(room):
    state = (
        'format = 1\nkata = "slug"\npeople = ["Ada", "Bo"]\ndriver = "Ada"\nturn_minutes = 60\n'
        "turn_began = 2027-01-15T09:00:00Z\n"
    )
    send(room, 0, move("a", **{"practice.toml": state}), clock=NOW + HOUR)
    assert [room.pairs[1].driver(NOW + gone) for gone in (10, HOUR + 10)] == ["Ada", "Bo"]


def test_a_damaged_practice_file_names_no_driver(room):
    send(room, 0, move("a", **{"practice.toml": "people = ["}))
    assert room.pairs[1].driver(NOW) == ""


def test_a_full_room_refuses_a_new_pair_and_serves_the_others(room):
    send(room, 0)
    send(room, 0, key=BO)
    assert refusal(room, 0, key="c" * 32) == (403, "The room is full: it takes 2 pairs.")
    assert send(room, 0, move("a")).moves == 1


def test_a_report_has_a_limit_on_its_moves(room):
    assert refusal(room, 0, *[move("a")] * 51) == (413, "A report may have 50 moves.")
    assert room.pairs == {}


def test_a_pair_has_a_limit_on_its_moves(room):
    send(room, 0, *[move("a")] * 6)
    assert refusal(room, 6, move("b")) == (403, "The room takes 6 moves from a pair.")


def test_beyond_its_share_a_pairs_moves_are_kept_without_files(room):
    receipt = send(room, 0, move("a", f="x" * 1000), move("b", f="y" * 1000), move("c", f="z"))
    assert "no space for more of your files" in receipt.warning
    assert [list(each.record.files) for each in room.moves(1)] == [["f"], [], ["f"]]


def test_the_room_has_a_limit_on_all_that_it_keeps(room):
    send(room, 0, move("a", f="x" * 1500))
    full = 403, "The room is full: it keeps 3,000 bytes."
    assert refusal(room, 0, move("b", f="x" * 1500), key=BO) == full
    assert list(room.pairs) == [1]


def test_a_large_move_is_cut_down_and_the_pair_is_told(room):
    assert "too large" in send(room, 0, move("a", big="x" * 400_000, small="y")).warning
    assert [each.record.files for each in room.moves(1)] == [{"big": TOO_LARGE, "small": "y"}]
