import json

import pytest

from tests.commands import EXAMPLES, kata

EXAMPLE = EXAMPLES / "camel.txt"
ANSWERS = "Part 1: 6440\nPart 2: 5905\n"


def test_the_example_gives_both_answers():
    assert kata("run", "camel", EXAMPLE).stdout == ANSWERS


@pytest.mark.parametrize(("part", "answer"), [(1, "6440\n"), (2, "5905\n")])
def test_one_part_prints_its_number_alone(part, answer):
    assert kata("run", "camel", EXAMPLE, "--part", part).stdout == answer


def test_there_is_no_third_part():
    assert "--part" in kata("run", "camel", EXAMPLE, "--part", 3, code=2).stderr


def test_json_holds_the_parts_asked_for():
    both = kata("run", "camel", EXAMPLE, "--json")
    one = kata("run", "camel", EXAMPLE, "--json", "--part", 2)
    assert json.loads(both.stdout) == {"part1": 6440, "part2": 5905}
    assert json.loads(one.stdout) == {"part2": 5905}


def test_explain_shows_the_ranked_tables():
    assert kata("run", "camel", "--explain", stdin="KTJJT 220\nKK677 28\nAAA23 5").stdout == (
        "Ranking for part 1\n"
        "place  hand   plays as  type   bid  wins\n"
        "    1  KTJJT  KTJJT     2-2-1  220   220\n"
        "    2  KK677  KK677     2-2-1   28    56\n"
        "    3  AAA23  AAA23     3-1-1    5    15\n"
        "\n"
        "Ranking for part 2\n"
        "place  hand   plays as  type   bid  wins\n"
        "    1  KK677  KK677     2-2-1   28    28\n"
        "    2  AAA23  AAA23     3-1-1    5    10\n"
        "    3  KTJJT  KTTTT     4-1    220   660\n"
        "\n"
        "Part 1: 291\n"
        "Part 2: 698\n"
    )


def test_json_stays_json_when_explained():
    done = kata("run", "camel", EXAMPLE, "--json", "--explain")
    assert json.loads(done.stdout) == {"part1": 6440, "part2": 5905}
    assert "KTTTT" in done.stderr


def test_a_spreadsheet_export_gives_the_same_answers():
    untidy = "# bids\n\n" + EXAMPLE.read_text().lower().replace(" ", ";").replace("\n", " \r\n")
    assert kata("run", "camel", stdin=untidy.encode("utf-16")).stdout == ANSWERS


def test_an_empty_table_wins_nothing():
    assert kata("run", "camel").stdout == "Part 1: 0\nPart 2: 0\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("KK677", "'KK677' needs both a hand and a bid"),
        ("KK67 28", "'KK67' is not a hand"),
        ("KK677 -28", "'-28' is not a bid"),
        ("KK677 " + "9" * 5000, "9' is too long a bid"),
    ],
    ids=["no bid", "four cards", "negative bid", "huge bid"],
)
def test_a_bad_line_is_named_and_nothing_is_answered(line, cause):
    done = kata("run", "camel", stdin=f"32T3K 765\n\n{line}\n", code=2)
    assert done.stdout == ""
    assert done.stderr.startswith("kata: line 3: ")
    assert cause in done.stderr


def test_a_file_that_is_not_text_is_refused():
    assert "not text" in kata("run", "camel", stdin=b"\x89PNG\r\n", code=2).stderr
