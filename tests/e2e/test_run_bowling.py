import json

from tests.commands import EXAMPLES, kata

EXAMPLE = EXAMPLES / "bowling.txt"


def test_json_has_a_row_for_each_game_and_explains_on_standard_error():
    saved = ("# Friday\r\n" + EXAMPLE.read_text()).encode("utf-16")
    done = kata("run", "bowling", "--json", "--explain", stdin=saved)
    assert json.loads(done.stdout) == [
        {"line": 2, "totals": [20, 39, 48, 66, 74, 84, 90, 120, 148, 167], "score": 167},
        {"line": 3, "totals": list(range(30, 301, 30)), "score": 300},
        {"line": 4, "totals": [9, 29], "score": None},
    ]
    assert "frame 10  X81  strike  10 + 8 + 1 = 19" in done.stderr


def test_every_impossible_game_is_refused_and_no_sheet_is_printed():
    done = kata("run", "bowling", stdin="X 65\nX\n\n3,\x1b[2J\n", code=2)
    assert done.stdout == ""
    assert done.stderr.splitlines() == [
        "kata: line 1, frame 2: a roll of 5, with only 4 standing",
        r"kata: line 4, frame 1: expected 0 to 7, - or /, not '\x1b[2J'",
    ]


def test_no_games_print_nothing():
    assert kata("run", "bowling").stdout == ""
