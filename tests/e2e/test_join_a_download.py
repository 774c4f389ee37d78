"""`kata join FILE.zip DIR`, with a practice that was played in memory, as the browser's is."""

from zipfile import ZipFile

import pytest

from kata.dojo.practice.download import download
from kata.dojo.practice.hints import hint
from kata.dojo.practice.partner import next_move
from kata.dojo.practice.saved import records
from kata.dojo.practice.store import SAVE
from tests.commands import git, kata, read_folder
from tests.practice import ADA, BO, MemoryPractice, Practice
from tests.sample import CODE, FAKE, TIDY

UNFINISHED = FAKE + "# Half an idea ♠\r\n"


@pytest.fixture
def played(steps, runner):
    practice = MemoryPractice(runner).start(steps, people=(ADA, BO), driver="Ada")
    practice.do(next_move)
    practice.write(CODE, FAKE).check()
    practice.do(next_move)
    practice.do(hint)
    practice.write(CODE, "a save").store.keep_point(SAVE, "amber", practice.store.files)
    return practice.write(CODE, UNFINISHED)


@pytest.fixture
def file(played, tmp_path):
    (tmp_path / "fizz.zip").write_bytes(download(played.store))
    return tmp_path / "fizz.zip"


def stored(session):
    store = session.store
    points = [(point.subject, point.time, store.tree(point)) for point in store.undo_points()]
    return list(records(store)), points, store.work().files, store.recall()["hints_given"]


def test_a_download_keeps_every_commit_point_note_and_file(played, file, tmp_path, runner):
    kata("join", file, tmp_path / "mine")
    assert Practice(tmp_path / "mine", runner).run(stored) == played.run(stored)
    assert git("status", "--porcelain", cwd=tmp_path / "mine") == f"M {CODE}"
    git("fsck", "--strict", cwd=tmp_path / "mine")


def test_it_plays_on_in_the_terminal(file, tmp_path):
    root = tmp_path / "mine"
    assert "kata watch" in " ".join(kata("join", file, root, "--as", "Cy").stdout.split())
    assert "Hint 2 of 2" in kata("hint", cwd=root).stdout
    (root / CODE).write_text(TIDY)
    assert "green: two is two" in kata("check", cwd=root).stdout
    assert git("log", "-1", "--format=%an", cwd=root) == "Cy"
    assert "RED" in kata("next", cwd=root).stdout
    assert "a save (amber)" in kata("undo", "--list", cwd=root).stdout
    kata("undo", 4, cwd=root)
    assert (root / CODE).read_text() == "a save"
    assert "one is one" in kata("retro", cwd=root).stdout


def test_a_download_that_the_browser_has_unzipped_is_taken_too(played, file, tmp_path):
    ZipFile(file).extractall(tmp_path)
    assert "kata join" in kata("check", cwd=tmp_path / "fizz", code=2).stderr
    kata("join", "fizz", "mine", cwd=tmp_path)
    assert read_folder(tmp_path / "mine") == played.store.files


def test_a_repository_around_an_unzipped_download_hides_none_of_it(played, file, tmp_path):
    git("init", "--quiet", "around", cwd=tmp_path)
    (tmp_path / "around/.gitignore").write_text("tests/\n")
    ZipFile(file).extractall(tmp_path / "around")
    kata("join", "around/fizz", "mine", cwd=tmp_path)
    assert read_folder(tmp_path / "mine") == played.store.files


def test_joining_runs_no_code_no_hook_and_no_filter(played, tmp_path):
    mark, hook = tmp_path / "ran", tmp_path / "hooks" / "reference-transaction"
    hook.parent.mkdir()
    hook.write_text(f"#!/bin/sh\ntouch '{mark}'\n")
    hook.chmod(0o755)
    settings = f'[core]\nhooksPath = {hook.parent}\n[filter "x"]\nsmudge = {hook}\nclean = {hook}\n'
    (tmp_path / "settings").write_text(settings)
    played.write("conftest.py", f"open({str(mark)!r}, 'w')").write(".gitattributes", "* filter=x")
    (tmp_path / "fizz.zip").write_bytes(download(played.store))
    env = {"GIT_CONFIG_GLOBAL": tmp_path / "settings"}
    kata("join", "fizz.zip", "mine", "--as", "Cy", cwd=tmp_path, env=env)
    assert (tmp_path / "mine" / "conftest.py").exists()
    assert not mark.exists()


def test_a_refused_zip_gets_one_message_and_nothing_is_written(file, tmp_path):
    with ZipFile(file, "a") as archive:
        archive.writestr("fizz/../../out.txt", "")
    before = sorted(tmp_path.rglob("*"))
    assert kata("join", "fizz.zip", "new/mine", cwd=tmp_path, code=2).stderr == (
        "kata: fizz.zip: the path 'fizz/../../out.txt' leaves the tree. Nothing was written.\n"
    )
    assert "no such file" in kata("join", "gone.zip", "mine", cwd=tmp_path, code=2).stderr
    assert sorted(tmp_path.rglob("*")) == before


def test_a_folder_with_files_in_it_is_refused(file, tmp_path):
    assert "has files in it" in kata("join", file, tmp_path, code=2).stderr
