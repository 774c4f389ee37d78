"""Close finishes, in which most of the cards are shared."""

from kata.poker import player, report, winners

# The board, the two cards that win on it, and two that just lose.
CLOSE = [
    ("8c 8d 8h 8s 3c", "2d Ah", "Kh Kd"),
    ("8c 8d 8h 4s 4c", "9h 9d", "Ah Kd"),
    ("Ac Jc 9c 6c 4c", "5c 2d", "3c Kd"),
    ("5c 6d 7h 8s Kc", "9h Td", "9d 4h"),
    ("2c 3d 4h 5s Kc", "Ah 6d", "Ad Qh"),
    ("8c 8d 8h As 3c", "Qh 2d", "Jh Td"),
]


def test_one_card_settles_a_close_finish_from_either_seat():
    for board, better, worse in CLOSE:
        winner, loser = player(f"{better} {board}"), player(f"{worse} {board}")
        assert winners([winner, loser]) == winners([loser, winner]) == [winner]


def test_when_the_board_plays_everyone_wins():
    table = [player(f"{two} Ac Kd Qh Js Tc") for two in ["2c 3d", "Ah Ad", "9c 9d"]]
    assert winners(table) == table


def test_a_report_marks_everyone_who_splits_the_pot():
    table = [player(f"{two} Ks Qd 9d 7c 4h") for two in ["Kh 3c", "Qh 3d", "Kd 2c"]]
    assert [line.endswith("(winner)") for line in report(table)] == [True, False, True]
