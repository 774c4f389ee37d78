"""Which files `compare` sets side by side."""

from kata.dojo.practice.comparing import comparison, paired
from kata.dojo.shell.library import Library
from kata.dojo.words.messages import message
from tests.sample import CLUMSY, CODE, FAKE, FIZZ_KATA

CARD, HAND = "def card():\n    return 1\n", "@cache\ndef hand():\n    return 2\n"
HELPER = "def helper():\n    return 3\n"


def test_files_go_together_by_what_they_define_whatever_their_paths():
    pairs = paired({"a.py": CARD, "b.py": HAND}, {"a.py": HAND, "c.py": CARD})
    assert pairs == [(("a.py", CARD), ("c.py", CARD)), (("b.py", HAND), ("a.py", HAND))]


def test_one_file_is_shared_out_among_several_and_no_line_is_shown_twice():
    whole, split = {"all.py": f"{CARD}\n\n{HAND}\n\n{HELPER}"}, {"c.py": CARD, "h.py": HAND}
    parts = [f"{CARD}\n\n{HELPER}", HAND]
    assert [mine.text for mine, _ in paired(whole, split)] == parts
    assert [recorded.text for _, recorded in paired(split, whole)] == parts


def test_a_file_that_does_not_parse_goes_with_the_one_of_its_path():
    assert paired({"a.py": "def card("}, {"a.py": CARD}) == [
        (("a.py", "def card("), ("a.py", CARD))
    ]


def test_moved_code_is_compared_where_it_is_and_an_unrelated_file_is_only_named():
    work = {"kata/fizz/mine.py": FAKE, "kata/fizz/extra.py": HELPER, CODE: ""}
    shown = comparison(FIZZ_KATA, 3, work)
    assert shown.pairs == [(("kata/fizz/mine.py", FAKE), (CODE, CLUMSY))]
    assert message(shown).endswith("Only in yours: `kata/fizz/extra.py`.")


def test_a_recorded_file_that_i_lack_is_shown_only_if_this_step_changed_it():
    poker = Library().kata("poker")
    lacking = "kata/poker/rankings.py", "kata/poker/tables.py"
    work = {path: text for path, text in poker.tree.items() if path not in lacking}
    shown = comparison(poker, len(poker.moves) - 1, work)
    assert [recorded.path for _, recorded in shown.pairs] == ["kata/poker/tables.py"]
    assert shown.only_recorded == ["kata/poker/rankings.py"]
