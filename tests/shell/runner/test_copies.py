"""What a project's copy holds for real, and what it only links to."""

import pytest

from kata.dojo.core.tree import Link
from kata.dojo.shell.copies import MOST_IGNORED, Copy, mirror, with_real_copies
from kata.dojo.shell.disk import write_tree
from tests.commands import posix_only

pytestmark = posix_only

MANY = range(MOST_IGNORED + 1)


@pytest.mark.parametrize(
    "ignored",
    [[f"data/{n}" for n in MANY], [f"data/{n % 9}/{n}" for n in MANY]],
    ids=["flat", "deep"],
)
def test_a_folder_of_ignored_data_is_one_link_though_git_keeps_a_file_in_it(tmp_path, ignored):
    write_tree(tmp_path, dict.fromkeys(["data/.gitkeep", *ignored], ""))
    assert mirror(tmp_path, ["data/.gitkeep"]) == {"data": str(tmp_path / "data")}


def test_a_folder_with_code_is_never_a_link(tmp_path):
    write_tree(tmp_path, {"data/load.py": "N = 1", **{f"data/{n}": "" for n in MANY}})
    assert mirror(tmp_path, ["data/load.py"])["data/load.py"] == "N = 1"


def test_a_linked_folder_is_copied_however_full_if_the_suite_writes_in_it(tmp_path):
    write_tree(tmp_path, {f"data/raw/{n}": "" for n in range(2 * MOST_IGNORED)})
    tree = with_real_copies(mirror(tmp_path, []), [str(tmp_path / "data/raw/new")])
    assert [path for path in tree if isinstance(tree[path], Link)] == []


def test_a_copy_is_never_written_through_a_link(tmp_path):
    write_tree(tmp_path, {"mine/0": "mine", "copy/old": ""})
    tree = {"data": Link(tmp_path / "mine"), **{f"data/{n}": "from git" for n in range(20)}}
    root = Copy(tmp_path / "copy").set(tree)
    assert [each.read_text() for each in (tmp_path / "mine").iterdir()] == ["mine"]
    assert (root / "data/0").read_text() == "mine"
