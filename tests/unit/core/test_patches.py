from kata.dojo.core.tree import read_patches, size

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
