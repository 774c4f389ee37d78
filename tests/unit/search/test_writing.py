"""Several suggested tests as one file."""

from kata.dojo.search.writing import merged


def passing_tests(source):
    names = {}
    exec(source, names)
    tests = [name for name in names if name.startswith("test")]
    for name in tests:
        names[name]()
    return tests


def test_imports_are_gathered_and_a_test_is_there_once():
    one = "from math import floor\n\n\ndef test_floor():\n    assert floor(1.5) == 1\n"
    other = "from math import ceil\n\n\ndef test_ceil():\n    assert ceil(1.5) == 2\n"
    source = merged([one, other, one])
    assert source.startswith("from math import ceil, floor\n\n\ndef test_floor")
    assert source.count("def test") == 2


def test_a_name_that_two_files_give_two_meanings_keeps_both():
    files = [
        f"from math import {rounded} as rounded\nN = {n}\ndef twice(): return 2 * rounded(N)\n"
        f"def test_it(): assert twice() == {expected}\n"
        for rounded, n, expected in [("floor", 1.5, 2), ("ceil", 2.5, 6), ("ceil", 1.5, 4)]
    ]
    assert passing_tests(merged(files)) == ["test_it", "test_it_2", "test_it_3"]


def test_tests_with_the_same_set_up_share_their_class():
    def file(size, expected):
        return (
            f"class TestBox:\n    size = {size}\n\n"
            f"    def test_size(self):\n        assert self.size == {expected}\n"
        )

    source = merged([file(1, "1"), file(1, "2 - 1"), file(3, "3")])
    heads = [line.strip() for line in source.split("\n") if line.endswith(":")]
    assert heads == [
        "class TestBox:",
        "def test_size(self):",
        "def test_size_2(self):",
        "class TestBox_2:",
        "def test_size(self):",
    ]
