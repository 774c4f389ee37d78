"""What a commit takes in somebody's repository, and what it never takes."""

import pytest

from kata.dojo.core.tree import LARGEST
from tests.commands import run
from tests.e2e.guest.hosts import Host
from tests.projects import CODE, FAIR, ME, repository

TAKEN = ["tool.py", "src/fares/zones.csv", "tests/data/trip.json", "requirements.txt"]
LEFT = ["pay.csv", "dumps/all.sql", "tests/junit_one.xml", "src/fares/local_settings.py", "../b.py"]


def test_new_files_come_in_by_rule_and_the_rest_are_named_once_until_git_adds_them(tmp_path):
    host = Host(repository(tmp_path, folder="app") / "app")
    host.kata("init")
    before, told = host.committed(), host.write(dict.fromkeys(TAKEN + LEFT, "")).kata("check")
    assert host.committed() - before == {*TAKEN}
    assert all(path.lstrip("./") in told.partition("Left out")[2] for path in LEFT)
    assert "Left out" not in host.write({CODE: FAIR}).kata("check")
    host.write({".env": "KEY=1"}).git("add", ".env", *LEFT)
    assert ".env is a secret" in host.kata("check")
    assert host.git("status", "--porcelain") == "?? app/.env"


@pytest.mark.parametrize("command", [["people", "--add", "Cy"], ["undo"], ["done"], ["check"]])
def test_every_command_names_what_it_leaves_out_and_leaves_it_on_disk(guest, command):
    guest.write({CODE: FAIR}).kata("check")
    assert "Left out of the commits: pay.csv" in guest.write({"pay.csv": "9"}).kata(*command)
    assert (guest.read("pay.csv"), guest.git("ls-files", "pay.csv")) == ("9", "")


def test_a_file_is_still_to_be_named_after_a_command_that_failed(guest):
    guest.git("remote", "add", "origin", guest.root / "gone.git")
    guest.write({"pay.csv": "", CODE: FAIR}).kata("handoff", code=2)
    assert "pay.csv" in guest.kata("check")


def test_tracked_files_are_taken_whatever_their_size_or_name_but_for_secrets(host):
    host.commit(dict.fromkeys([".vscode/tasks.json", "big.bin", ".env"], "old")).kata("init")
    host.write({".vscode/tasks.json": "new", "big.bin": "x" * (LARGEST + 1), ".env": "new"})
    assert "over 10 MB" in host.write({"tests/big.bin": "x" * (LARGEST + 1)}).kata("check")
    assert host.git("status", "--porcelain").split() == ["M", ".env", "??", "tests/big.bin"]
    host.git("add", "tests/big.bin")
    host.kata("check")
    assert "tests/big.bin" in host.committed()


def pop_a_stash_that_conflicts(host):
    host.write({"notes.txt": "stashed\n"}).git("stash")
    host.commit({"notes.txt": "committed\n"})
    assert run("git", *ME, "stash", "pop", cwd=host.root).returncode == 1


@pytest.mark.parametrize("command", [["check"], ["people", "--add", "Cy"], ["handoff"], ["done"]])
def test_a_conflict_is_not_committed_even_if_it_was_added(guest, command):
    guest.remote()
    pop_a_stash_that_conflicts(guest)
    before = guest.everything()
    assert "conflict in `notes.txt`" in guest.kata(*command, code=2)
    assert guest.everything() == before
    guest.git("add", "notes.txt")
    assert "conflict markers in `notes.txt`" in guest.kata(*command, code=2)
    guest.write({"notes.txt": "both\n"}).kata(*command)


def test_init_takes_no_conflict_along(host):
    pop_a_stash_that_conflicts(host)
    host.kata("init", code=2)
    host.git("reset")
    assert "conflict markers" in host.kata("init", code=2)
    assert host.branches() == ["trunk"]


def test_markers_that_were_committed_by_hand_are_just_text(guest):
    sample = "<<<<<<< ours\n=======\n>>>>>>> theirs\n"
    guest.commit({"notes.txt": sample}).write({"notes.txt": sample.replace("ours", "mine")})
    assert "Committed" in guest.kata("check")
