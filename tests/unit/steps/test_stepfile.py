import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.core.moves import Kind
from kata.dojo.steps.formats import read_moves, read_outline, render_step
from kata.dojo.steps.markdown import fenced
from kata.dojo.steps.model import Move, Step
from tests.sample import FIZZ_KATA


def test_fences_and_headings_in_code_or_dialogue_stay_where_they_are():
    words = "See:\n\n```diff\n## Red: not a move\n```\n\nAnd more."
    move = Move("k/01-a", Kind.PIN, "x", words, {"a": "```\n"}, {"a": "```\n## Green: no\n"})
    text = render_step(Step("k/01-a", "Title", "", (move,)))
    assert list(read_moves("f", text, "k/01-a", move.before, ("",))) == [move]


def test_hints_are_kept_apart_from_the_dialogue_and_blanks_do_not_count():
    text = "**Driver:** Hi.\n\n> Hint: one\n> more\n> Hint: two\n\n> Hint: <!-- to write: x -->"
    move = FIZZ_KATA.moves[0]._replace(text=text)
    assert (move.dialogue, move.hints) == ("**Driver:** Hi.", ["one more", "two"])


DIFF = "```diff\n--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+x\n```\n"


def moves_of(text):
    return list(read_moves("f.md", text, "k/01-a", {}, ("",)))


def test_a_step_is_written_as_its_title_its_lesson_and_its_moves():
    move = Move("k/01-a", Kind.PIN, "it", "Words.", {}, {"a": "x\n"})
    text = render_step(Step("k/01-a", "Title", "Lesson.", (move,)))
    assert text == f"# Title\n\nLesson.\n\n## Pin: it\n\nWords.\n\n{DIFF}"
    assert read_outline("f.md", text, "k/01-a") == Step("k/01-a", "Title", "Lesson.")


def test_an_introduction_may_hold_a_fenced_heading_and_follow_empty_lines():
    intro = "  See:\n~~~\n## Red: no\n```\n~~~ no\n~~~"
    outline = read_outline("f.md", f"\n\n#  Title \n\n{intro}  \n\n## Pin: it\n{DIFF}", "k/01-a")
    assert outline[1:3] == ("Title", intro)


def test_a_fence_is_closed_only_by_a_bare_one_of_its_own_kind():
    words = "~~~\n```\n## Red: no\n~~~ no\n## Red: nor this\n~~~"
    assert [move.text for move in moves_of(f"# T\n## Pin: it\n{words}\n{DIFF}")] == [words]


def test_a_diffs_fence_is_one_longer_than_the_longest_inside_it():
    assert fenced("diff", ["+`a`", " ```"]) == "````diff\n+`a`\n ```\n````"


def test_each_move_starts_where_the_last_one_ended():
    step = FIZZ_KATA.steps[1]
    assert (
        tuple(read_moves("f", render_step(step), step.tag, step.moves[0].before, ("",)))
        == step.moves
    )


def test_a_move_may_not_touch_a_folder_that_is_not_its_katas():
    with pytest.raises(UsageError, match="the path a is outside kata/k/"):
        list(read_moves("f.md", f"# T\n## Pin: it\n{DIFF}", "k/01-a", {}, ("kata/k/",)))


def test_an_outline_without_a_title_names_its_file():
    with pytest.raises(UsageError, match=r"^f\.md, line 1: the file must start with a title"):
        read_outline("f.md", "T", "k/01-a")


def test_words_after_the_diff_are_kept():
    [move] = moves_of(f"# T\n## Pin: it\nBefore.\n{DIFF}After.\n")
    assert move.text == "Before.\n\nAfter."


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("", "f.md, line 1: the file must start with a title"),
        ("\nT\n", "f.md, line 2: the file must start with a title"),
        ("\n# T\n", "f.md, line 2: this step has no move"),
        (f"# T\n\n{DIFF}", "f.md, line 3: a move starts with"),
        (f"# T\n## Pin: it\n{DIFF}\n```\n", "f.md, line 10: this fenced block is never closed"),
        ("# T\n~~~\n", "f.md, line 2: this fenced block is never closed"),
        ("# T\n## Pink: it\n", "f.md, line 2, in 'Pink: it': bad heading"),
        ("# T\n## Pin: it\n", "f.md, line 2, in 'Pin: it': this move has no"),
        (f"# T\n## Pin: it\n{DIFF}## Pin: it\n", "f.md, line 9, in 'Pin: it': two moves have"),
        (f"# T\n## Pin: it\n\n{DIFF.replace('+x', '?')}", "f.md, line 8, in 'Pin: it': the diff"),
    ],
)
def test_a_refusal_names_the_file_the_line_and_the_move(text, place):
    with pytest.raises(UsageError, match=f"^{place}"):
        moves_of(text)
