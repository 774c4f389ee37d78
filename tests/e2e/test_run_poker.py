import json

import pytest

from tests.commands import EXAMPLES, NOT_UTF_8, kata

HOLDEM = """\
K♣ 9♠ K♠ K♦ 9♦ 3♣ 6♦ Full House (winner)
9♣ A♥ K♠ K♦ 9♦ 3♣ 6♦ Two Pair
A♣ Q♣ K♠ K♦ 9♦ 3♣
9♥ 5♠
4♦ 2♦ K♠ K♦ 9♦ 3♣ 6♦ Flush
7♠ T♠ K♠ K♦ 9♦
"""


def test_holdem_reports_the_example():
    assert kata("run", "holdem", EXAMPLES / "holdem.txt").stdout == HOLDEM


def test_a_file_saved_on_windows_reads_the_same_in_any_locale():
    text = (EXAMPLES / "holdem.txt").read_text(encoding="utf-8")
    saved = ("# Friday\n\n" + text).replace("\n", "  \r\n").encode("utf-16")
    assert kata("run", "holdem", stdin=saved, env=NOT_UTF_8).stdout == HOLDEM


def test_each_deal_has_its_own_winners_and_lines_are_echoed_as_typed():
    deals = '2c2d5h4s3c\nAC, AD, 5H, 4S, 3C\n---\n["7c","5d","4h","3s","2c"]\n7♦ 5♣ 4♠ 3♥ 2♦\n---\n'
    assert kata("run", "poker", stdin=deals).stdout.splitlines() == [
        "2c2d5h4s3c Pair",
        "AC, AD, 5H, 4S, 3C Pair (winner)",
        "---",
        '["7c","5d","4h","3s","2c"] High Card (winner)',
        "7♦ 5♣ 4♠ 3♥ 2♦ High Card (winner)",
        "---",
    ]


def test_json_has_a_record_for_each_player_and_the_working_stays_out_of_it():
    deals = "9h 5s\n---\n9c 9d 5h 5s 3c 3d K♥\n"
    done = kata("run", "holdem", "--json", "--explain", stdin=deals)
    assert json.loads(done.stdout) == [
        {"deal": 1, "line": "9h 5s", "label": None, "best": None, "winner": False},
        {
            "deal": 2,
            "line": "9c 9d 5h 5s 3c 3d K♥",
            "label": "Two Pair",
            "best": ["9d", "9c", "5s", "5h", "Kh"],
            "winner": True,
        },
    ]
    assert "  folded            2 of 7 cards\n" in done.stderr
    assert "  best five         9c 9d 5h 5s Kh, without 3c 3d\n" in done.stderr


def test_explain_shows_what_each_stage_makes():
    assert kata("run", "poker", "--explain", stdin="3h ah 2h 5h 4h").stdout.splitlines() == [
        "3h ah 2h 5h 4h Straight Flush (winner)",
        "  parse             3h Ah 2h 5h 4h",
        "  sort              Ah 5h 4h 3h 2h",
        "  group             Ah | 5h | 4h | 3h | 2h",
        "  rank              Ah 5h 4h 3h 2h  High Card",
        "  promote straight  5h 4h 3h 2h Ah  Straight",
        "  promote flush     5h 4h 3h 2h Ah  Straight Flush",
    ]


def test_a_long_deal_loses_no_line():
    deal = "7c 5d 4h 3s 2c\n" * 2500 + "8c 5d 4h 3s 2c\n"
    expected = "7c 5d 4h 3s 2c High Card\n" * 2500 + "8c 5d 4h 3s 2c High Card (winner)\n"
    assert kata("run", "poker", stdin=deal).stdout == expected


def test_no_players_make_an_empty_report():
    assert kata("run", "poker", stdin="# nobody came\n").stdout == ""
    assert json.loads(kata("run", "holdem", "--json").stdout) == []


@pytest.mark.parametrize(
    ("program", "line", "message"),
    [
        ("poker", "As Kd Qh Jc 9s 8s 7s", "expected 5 cards, found 7"),
        ("poker", "As Kd Qh Jc \x1b[2J", r"'\x1b[2J' is not a card"),
        ("holdem", "As Kd Qh Jc 9s 8s 7s 6s", "expected 1 to 7 cards, found 8"),
        ("holdem", "9h 9♥", "'9♥' appears twice"),
        ("holdem", ",,,", "expected 1 to 7 cards, found 0"),
    ],
)
def test_a_bad_line_is_refused_by_number_and_nothing_is_printed(program, line, message):
    done = kata("run", program, stdin=f"# first\n7c 5d 4h 3s 2c\n---\n{line}\n", code=2)
    assert done.stderr.startswith(f"kata: line 4: {message}")
    assert done.stdout == ""
