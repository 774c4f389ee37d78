import json

from tests.commands import NOT_UTF_8, kata
from tests.sample import FARES_KATA, write_kata
from tests.terminal import Terminal


def test_piped_it_prints_words_diffs_and_real_failures_straight_through(steps):
    text = kata("replay", "fizz/2", env=NOT_UTF_8).stdout
    order = ["Any number", "Red: two is two", "Navigator:", "+def test_two", "assert '1' == '2'"]
    order += ["Green: format the number", '+    return "%d" % n', "GREEN  2 tests passed"]
    assert [text.index(each) for each in order] == sorted(text.index(each) for each in order)
    assert "\x1b" not in text
    assert "Hint" not in text


def test_json_has_each_moves_real_verdict(steps):
    file = steps / "fizz/02-numbers.md"
    file.write_text(file.read_text().replace('say(4) == "4"', 'say(4) == "IV"'))
    (steps / "fizz/03-fizz.md").unlink()
    rows = json.loads(kata("replay", "fizz", "--json").stdout)
    assert [(row["move"], row["verdict"], row["passed"], row["failed"]) for row in rows] == [
        ("red", "amber", 0, 0),
        ("green", "green", 1, 0),
        ("red", "red", 1, 1),
        ("green", "green", 2, 0),
        ("refactor", "green", 2, 0),
        ("pin", "red", 2, 1),
    ]
    assert rows[0]["tag"] == "fizz/01-one"


def test_text_stays_text(steps):
    file = steps / "fizz/01-one.md"
    file.write_text(file.read_text().replace("Agreed.", "\x1b[2J [red]x[/red] :smile:"))
    assert r"\x1b[2J [red]x[/red] :smile:" in kata("replay", "fizz/1").stdout


def test_one_key_goes_on_back_or_out(steps):
    with Terminal("replay", "fizz/2", size=(50, 80)) as terminal:
        assert "move 2" not in terminal.shows("move 1 of 4", " RED ", "Enter go on")
        terminal.press(" ").shows("move 2 of 4", "2 tests passed")
        terminal.press("\x1b[D").press("q").shows("Go on later with kata replay fizz/2..")
        assert terminal.exit_code() == 0
        assert terminal.raw.count(b"move 1 of 4") == 2
        assert b"\x1b[32m+def test_two" in terminal.raw


def test_nothing_scrolls_away_unread_on_a_small_screen(steps):
    with Terminal("replay", "fizz/2", env={"NO_COLOR": "1"}) as terminal:
        terminal.shows("move 1 of 4", "+def test_two", "Enter more")
        terminal.press("\r").shows(" RED ", "assert '1' == '2'", "Enter go on")
        assert terminal.press("\x03").exit_code() == 130
        assert b"\x1b[32m" not in terminal.raw


def test_guess_asks_before_it_gives_the_colour_away(steps):
    with Terminal("replay", "fizz/1", "--guess", size=(60, 80)) as terminal:
        assert "Red:" not in terminal.shows("+def test_one_is_one", "Red or green?")
        terminal.press("r").shows("Right.", "Red: one is one", "Enter go on")
        terminal.press("\rr\r").shows("Wrong.", "You guessed 1 of 2 right.")
        assert terminal.exit_code() == 0


def test_replay_shows_given_code_as_no_move_with_a_real_run(steps):
    write_kata(steps, FARES_KATA)
    text = kata("replay", "fares").stdout
    order = ["Nobody remembers why.", "(given, 4 lines)", "\ndef fare", "no test ran", "Pin:"]
    assert [text.index(each) for each in order] == sorted(text.index(each) for each in order)
    assert "given" not in kata("replay", "fares/2").stdout
