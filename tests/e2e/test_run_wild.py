import json

import pytest

from tests.commands import EXAMPLES, kata

EXAMPLE = EXAMPLES / "wild.jsonl"
REPORT = """\
5C 6D 7H 8S 9C
Straight
Low card: 5C
High card: 9C
2C 4D 6H 8S JC
High Card
Low card: 2C
High card: JC
"""


def test_the_example_gives_four_lines_for_each_hand():
    assert kata("run", "wild", EXAMPLE).stdout == REPORT


def test_an_untidy_file_gives_the_same_report():
    untidy = "# Friday\r\n5♣,6♦,7♥,8♠,9♣ \r\n\r\n4d2cjc6h8s"
    assert kata("run", "wild", stdin=untidy.encode("utf-16")).stdout == REPORT


def test_json_has_a_record_for_each_hand():
    done = kata("run", "wild", "--json", stdin="🃏 3h 2h 4h ah\nO O O O joker")
    assert json.loads(done.stdout) == [
        {
            "cards": ["AH", "2H", "3H", "4H", "O"],
            "label": "Straight Flush",
            "low": "AH",
            "high": "4H",
        },
        {"cards": ["O"] * 5, "label": "Five of a Kind", "low": "O", "high": "O"},
    ]


def test_wild_repeats():
    done = kata("run", "wild", "--wild", "4", "--wild", "one-eyed-jacks", stdin="4C JH KH KS KC")
    assert done.stdout == "4C JH KC KH KS\nFive of a Kind\nLow card: 4C\nHigh card: KS\n"


def test_explain_draws_the_grid_and_says_what_each_wild_card_became():
    done = kata("run", "wild", "--wild", "fours", "--explain", stdin="4C 6H 9H TH O")
    assert done.stdout.splitlines()[4:] == [
        "    2 3 4 5 6 7 8 9 T J Q K A",
        "  C . . . . . . . . . . . . .",
        "  D . . . . . . . . . . . . .",
        "  H . . . . # . . # # . . . .",
        "  S . . . . . . . . . . . . .",
        "  Wild cards: 2",
        "  Five of a Kind? no",
        "  Straight Flush? yes: T 9 8 7 6",
        "  4C became 8H",
        "  O became 7H",
        "",
    ]


def test_outside_a_flush_a_wild_card_needs_no_suit():
    done = kata("run", "wild", "--explain", stdin="8C 8D 3H 3S O\nOOOOO\n2H 4H 6H 8H TH")
    became = [line.strip() for line in done.stdout.splitlines() if "became" in line]
    assert became == ["O became 8 of any suit"] + ["O became A of any suit"] * 5


def test_json_stays_json_when_explained():
    done = kata("run", "wild", EXAMPLE, "--json", "--explain")
    assert [record["label"] for record in json.loads(done.stdout)] == ["Straight", "High Card"]
    assert "Straight? yes: 9 8 7 6 5" in done.stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("2C 3C 4C O", "'2C 3C 4C O': expected 5 cards, found 4"),
        ("2C 3C 4C 5C O O", "expected 5 cards, found 6"),
        ("2C 3C 4C 4c O", "'4c'"),
        ("2C 3C 4C 5C 0", "'0' is not a card"),
        ('["2C", "3C"', """'["2C", "3C"' is not a JSON array"""),
        ('["2C", "3C", "4C", "5C", 6]', "is not a JSON array of strings"),
        ("[" * 100_000, "is not a JSON array"),
    ],
    ids=["four", "six", "twice", "zero", "broken JSON", "a number", "deep JSON"],
)
def test_a_bad_line_is_named_and_nothing_is_answered(line, cause):
    done = kata("run", "wild", "--wild", "4", stdin=f"2C 4D 6H 8S JC\n\n{line}\n", code=2)
    assert done.stdout == ""
    assert done.stderr.startswith("kata: line 3: ")
    assert cause in done.stderr
    assert len(done.stderr) < 200


def test_an_unknown_wild_word_is_refused_even_with_no_hands():
    done = kata("run", "wild", "--wild", "furs", code=2)
    assert done.stderr.startswith("kata: --wild: 'furs' cannot be wild")
