import pytest

from kata.dojo.steps.diffs import BadDiff, apply, diff

NUMBERS = "".join(f"{number}\n" for number in range(20))


def test_only_three_lines_of_context_are_shown_and_an_empty_one_has_no_space():
    before = {"a": "1\n2\n3\n\n5\n6\n7\n8\n9\n"}
    after = {"a": before["a"].replace("5", "five")}
    hunk = ["@@ -2,7 +2,7 @@", " 2", " 3", "", "-5", "+five", " 6", " 7", " 8"]
    assert diff(before, after) == ["--- a/a", "+++ b/a", *hunk]


def test_a_new_file_and_a_removed_one_are_written_as_git_writes_them():
    assert diff({"a": "1\n"}, {"b": "1\n2"}) == [
        *["--- a/a", "+++ /dev/null", "@@ -1 +0,0 @@", "-1"],
        *[
            "--- /dev/null",
            "+++ b/b",
            "@@ -0,0 +1,2 @@",
            "+1",
            "+2",
            "\\ No newline at end of file",
        ],
    ]


def test_a_diff_pasted_from_git_applies():
    lines = [
        "",
        "diff --git a/a b/a",
        "index 1..2 100644",
        "--- a/a",
        "+++ b/a",
        "@@ -1 +1 @@ def f",
    ]
    assert apply([*lines, "-1", "+2"], {"a": "1\n"}) == {"a": "2\n"}


def test_context_that_lost_its_trailing_spaces_still_applies_and_keeps_them():
    lines = ["--- a/a", "+++ b/a", "@@ -1 +1,2 @@", " 1", "+2"]
    assert apply(lines, {"a": "1  \n"}) == {"a": "1  \n2\n"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"k/a": "1\n"}, {"k/a": "1\n", "k/b": "2\n"}),
        ({"a": "1\n2"}, {"a": "one\n2"}),
        ({"a": "1\n2"}, {"a": "1\n2\n"}),
        ({"a": NUMBERS}, {"a": f"first\n{NUMBERS}last\n"}),
    ],
    ids=["a neighbour", "unended context", "a line that gains its end", "two hunks"],
)
def test_a_diff_leads_from_one_tree_to_the_other(before, after):
    assert apply(diff(before, after), before) == after


def test_a_line_that_a_long_file_repeats_is_still_context():
    before, after = ({"a": f"{word}\n" + "x\n" * 300 + f"{word}\n"} for word in ("old", "new"))
    assert "-x" not in diff(before, after)


def creating(path):
    return ["--- /dev/null", f"+++ b/{path}", "@@ -0,0 +1 @@", "+x"]


def changing(*hunk):
    return ["--- a/k/a", "+++ b/k/a", *hunk]


@pytest.mark.parametrize(
    ("lines", "index", "why"),
    [
        (creating("k/../../x"), 0, "the path k/../../x leaves the tree"),
        (creating("/etc/x"), 0, "the path /etc/x leaves the tree"),
        (creating("k/.GIT/config"), 0, "the path k/.GIT/config enters .git"),
        (creating("k/..\\x"), 0, "is not a plain path"),
        (creating("k//x"), 0, "is not a plain path"),
        (creating("other/x"), 0, "the path other/x is outside k/"),
        (creating("k/a"), 0, "the path k/a exists already"),
        (creating("k/a/b"), 0, "the path k/a/b exists already"),
        (creating("k/d"), 0, "the path k/d exists already"),
        (["--- a/k/b", "+++ b/k/b"], 0, "the path k/b does not exist at this move"),
        (["--- a/k/a", "+++ b/k/b"], 0, "the path k/b differs from k/a"),
        (["new file mode 120000", *creating("k/link")], 0, "no links or binaries"),
        (["Binary files a/k/a and b/k/a differ"], 0, "no links or binaries"),
        (changing("@@ -1 +1 @@", "-one", "+x"), 3, "k/a, line 1, is '1', not 'one'"),
        (changing("@@ -3 +3 @@", "-3", "+x"), 3, "k/a, line 3, is past the end, not '3'"),
        (changing("@@ -9 +9 @@", "-1", "+x"), 2, "k/a has no line 9"),
        (changing("@@ -1 +1,2 @@", "-1", "+x"), 5, "shorter than its header says"),
        (changing("@@ -1 +1 @@", "+x", "+y", "-1"), 4, "miscounts its lines"),
        (changing("@@ -1 +1 @@", "-1", "+x", "+y"), 5, "found '\\+y'"),
        (["--- a/k/a", "+++ /dev/null", "@@ -1 +0,0 @@", "-1"], 3, "not all of its lines"),
    ],
)
def test_a_bad_diff_is_refused_with_its_line(lines, index, why):
    with pytest.raises(BadDiff, match=why) as refusal:
        apply(lines, {"k/a": "1\n2\n", "k/d/e": ""}, ("k/",))
    assert refusal.value.index == index
