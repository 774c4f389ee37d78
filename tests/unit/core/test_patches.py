from hypothesis import given
from hypothesis import strategies as st

from kata.dojo.core.patches import patches, read_patches, size

DIFF = """\
diff --git my file.py my file.py
index 1..2 100644
--- my file.py
+++ my file.py
@@ -1,3 +1,3 @@ def f():
 diff --git a a
--- a comment in SQL\r
+++ more
+
@@ -9 +10 @@
-@@ -1 +1 @@
\\ No newline at end of file
+last
diff --git logo.png logo.png
new file mode 100644
Binary files /dev/null and logo.png differ
diff --git gone gone
deleted file mode 100644
"""


def test_lines_that_look_like_a_diffs_own_are_still_lines():
    assert read_patches(DIFF)[0].hunks == [
        [
            (1, "kept", "diff --git a a"),
            (0, "removed", "-- a comment in SQL"),
            (2, "added", "++ more"),
            (3, "added", ""),
        ],
        [(0, "removed", "@@ -1 +1 @@"), (10, "added", "last")],
    ]


def test_each_file_has_its_name_and_a_note():
    assert [patch[:2] for patch in read_patches(DIFF)] == [
        ("my file.py", ""),
        ("logo.png", "not text"),
        ("gone", "removed"),
    ]


def test_size_leaves_out_kept_and_blank_lines():
    assert size(read_patches(DIFF)) == 4


def numbers(values):
    return "".join(f"{value}\n" for value in values)


def test_a_patch_between_trees_has_each_change_in_its_place_with_its_context():
    after = numbers([*range(1, 10), "ten", *range(11, 30), *range(31, 50)])
    [patch] = patches({"a": numbers(range(1, 50))}, {"a": after}, ["a"])
    assert [[(line.number, line.text) for line in hunk] for hunk in patch.hunks] == [
        [(7, "7"), (8, "8"), (9, "9"), (0, "10"), (10, "ten"), (11, "11"), (12, "12"), (13, "13")],
        [(27, "27"), (28, "28"), (29, "29"), (0, "30"), (30, "31"), (31, "32"), (32, "33")],
    ]


def test_a_patch_says_what_is_new_removed_or_not_text():
    found = patches({"a": "1", "b": "\0"}, {"b": "2", "c": ""}, "abc")
    assert [(each.note, size([each])) for each in found] == [
        ("removed", 1),
        ("not text", 0),
        ("new file", 0),
    ]


def test_a_very_large_change_is_one_replacement():
    before, after = ({"a": numbers(range(0, 9000, step))} for step in (2, 3))
    [patch] = patches(before, after, ["a"])
    assert (len(patch.hunks), size([patch])) == (1, 4500 + 3000)


LINES = st.lists(st.sampled_from(["", "a", "ab"]), max_size=8)


@given(LINES, LINES, LINES, LINES)
def test_a_patch_leads_from_the_old_lines_to_the_new(top, old, new, bottom):
    before, after = [*top, *old, *bottom], [*top, *new, *bottom]
    [patch] = patches({"a": numbers(before)}, {"a": numbers(after)}, ["a"])
    for hunk in patch.hunks:
        at = next((line.number - 1 for line in hunk if line.number), 0)
        was = [line.text for line in hunk if line.change != "added"]
        assert before[at : at + len(was)] == was
        before[at : at + len(was)] = [line.text for line in hunk if line.change != "removed"]
    assert before == after
