import json
from itertools import count

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import to_text
from kata.dojo.shell.disk import write_tree, write_whole
from kata.dojo.shell.site import MANIFEST, write_site
from tests.commands import posix_only

OLD = {"index.html": "old\n", "a/same.html": "same\n", "b/next/gone.html": "gone\n"}
NEW = {"index.html": "new\n", "a/same.html": "same\n", "a/more.html": "more\n"}


def files(root):
    found = (file for file in root.rglob("*") if file.is_file() and file.name != MANIFEST)
    return {file.relative_to(root).as_posix(): file.read_text() for file in found}


@pytest.fixture
def root(tmp_path):
    write_site(tmp_path / "site", OLD)
    return tmp_path / "site"


def test_a_second_site_replaces_the_first_and_its_emptied_folders(root):
    write_site(root, NEW)
    assert files(root) == NEW
    assert not (root / "b").exists()


def test_other_files_are_left_alone_even_a_stale_page_that_was_edited(root):
    mine = {"CNAME": "mine", "b/next/gone.html": "edited"}
    write_tree(root, mine)
    write_site(root, NEW)
    assert files(root) == NEW | mine


@pytest.mark.parametrize("path", ["index.html", "a/more.html"])
def test_an_edited_or_foreign_page_is_named_and_nothing_is_written(root, path):
    write_tree(root, {path: "mine"})
    with pytest.raises(UsageError, match=f"{path.rpartition('/')[2]} was not written by"):
        write_site(root, NEW)
    assert files(root) == OLD | {path: "mine"}


def test_a_page_that_was_deleted_or_given_other_line_ends_is_written_again(root):
    (root / "a/same.html").unlink()
    (root / "index.html").write_bytes(b"old\r\n")
    write_site(root, NEW)
    assert files(root) == NEW


def test_a_binary_file_is_written_and_known_byte_for_byte(root):
    for data in (b"\0asm\xff\r\n", b"\0asm\xff\n"):
        write_site(root, {"a.wasm": to_text(data)})
        assert (root / "a.wasm").read_bytes() == data
    (root / "a.wasm").write_bytes(b"\0asm\xff\r\n")
    with pytest.raises(UsageError, match="has been changed since"):
        write_site(root, {"a.wasm": ""})


@pytest.mark.parametrize("obstacle", ["a", "index.html/mine.txt"])
def test_a_file_for_a_folder_or_a_folder_for_a_file_is_in_the_way(tmp_path, obstacle):
    write_tree(tmp_path, {obstacle: "mine"})
    with pytest.raises(UsageError, match="is in the way"):
        write_site(tmp_path, NEW)
    assert files(tmp_path) == {obstacle: "mine"}


@posix_only
def test_nothing_is_written_or_removed_through_a_link(root, tmp_path):
    (root / "b").rename(tmp_path / "elsewhere")
    (root / "b").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(UsageError, match="b is in the way"):
        write_site(root, OLD)
    write_site(root, NEW)
    assert files(tmp_path / "elsewhere") == {"next/gone.html": "gone\n"}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("<<<<<<< HEAD", "is not a list of files"),
        ("[]", "is not a list of files"),
        (json.dumps({"format": 1, "files": {"../outside": []}}), "is not a list of files"),
        (json.dumps({"format": 1, "files": {"index.html": 1}}), "is not a list of files"),
        (json.dumps({"format": 2}), "is in format 2"),
    ],
)
def test_a_manifest_that_cannot_be_trusted_is_refused(root, text, complaint):
    (root / MANIFEST).write_text(text)
    with pytest.raises(UsageError, match=complaint):
        write_site(root, NEW)
    assert files(root) == OLD


@pytest.mark.parametrize("fatal", range(4))
def test_a_run_that_was_cut_short_at_any_write_does_not_block_the_next(root, monkeypatch, fatal):
    writes = count()

    def write_or_die(file, text):
        if next(writes) == fatal:
            raise KeyboardInterrupt
        write_whole(file, text)

    monkeypatch.setattr("kata.dojo.shell.site.write_whole", write_or_die)
    with pytest.raises(KeyboardInterrupt):
        write_site(root, NEW)
    write_site(root, {"index.html": "newest\n"})
    assert files(root) == {"index.html": "newest\n"}
