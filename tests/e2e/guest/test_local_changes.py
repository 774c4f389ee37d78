"""What belongs to the owner or to another git stays as it is: hidden edits, and locks."""

import pytest

from tests.e2e.guest.hosts import Host
from tests.projects import CODE, FAIR, FLAT


def hide(flag):
    return lambda host: host.git("update-index", flag, "notes.txt")


HIDDEN = [  # How git comes not to see it, the other side's file, and mine.
    (hide("--skip-worktree"), "notes.txt", "notes.txt"),
    (hide("--assume-unchanged"), "notes.txt", "notes.txt"),
    (bool, "ignored.cfg", "ignored.cfg"),
    (bool, "untracked.csv", "untracked.csv"),
    (bool, "data", "data/mine.csv"),
    (bool, "data/theirs.csv", "data"),
]


@pytest.mark.parametrize(("conceal", "theirs", "mine"), HIDDEN)
def test_done_overwrites_nothing_that_no_commit_holds(guest, conceal, theirs, mine):
    guest.commit_on("trunk", {theirs: "theirs"})
    conceal(guest)
    before = guest.write({mine: "mine"}).everything()
    assert f"overwrite what you have in `{theirs}`" in guest.kata("done", code=2)
    assert (guest.everything(), guest.read(mine)) == (before, "mine")


@pytest.mark.parametrize("has_joined", [False, True])
@pytest.mark.parametrize(("conceal", "theirs", "mine"), HIDDEN[::2])
def test_nor_does_join(guest, tmp_path, has_joined, conceal, theirs, mine):
    hub, partner = guest.remote(), Host(tmp_path / "partner")
    guest.git("push", "origin", "trunk", "dojo/trunk")
    guest.git("clone", "--branch=trunk", hub.root, partner.root)
    if has_joined:
        partner.kata("join")
    guest.commit({theirs: "theirs"}).git("push", "origin", "dojo/trunk")
    conceal(partner)
    before = partner.write({mine: "mine"}).everything()
    assert "would overwrite" in partner.kata("join", code=2)
    assert (partner.everything(), partner.read(mine)) == (before, "mine")


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_a_hidden_edit_is_neither_committed_nor_undone_and_keeps_its_mark(guest, flag):
    guest.write({"notes.txt": "two\n", CODE: FAIR}).kata("check")
    hide(flag)(guest)
    mark = guest.git("ls-files", "-v", "notes.txt")
    assert "notes.txt" in guest.write({"notes.txt": "mine"}).kata("undo").partition("Not chan")[2]
    assert (guest.read("notes.txt"), guest.read(CODE)) == ("mine", FLAT)
    assert guest.git("show", "HEAD:notes.txt") == "two"
    assert guest.git("ls-files", "-v", "notes.txt") == mark


def test_a_sparse_checkout_stays_sparse(guest):
    guest.commit_on("trunk", {"notes.txt": "theirs"})
    hide("--skip-worktree")(guest)
    (guest.root / "notes.txt").unlink()
    guest.write({CODE: FAIR}).kata("done")
    assert guest.git("status", "--porcelain") == f"M  {CODE}"
    assert not (guest.root / "notes.txt").exists()


@pytest.mark.parametrize(
    ("lock", "command"),
    [
        ("index.lock", "check"),
        ("index.lock", "handoff"),
        ("HEAD.lock", "check"),
        ("refs/heads/dojo/trunk.lock", "check"),
        ("refs/heads/trunk.lock", "done"),
    ],
)
def test_another_gits_lock_stops_all_change_and_stays_even_after_a_kill(guest, lock, command):
    guest.remote()
    before = guest.write({CODE: FAIR, f".git/{lock}": "", ".git/kata/busy": ""}).everything()
    assert lock in guest.kata(command, code=2)
    assert guest.everything() == before
    (guest.root / ".git" / lock).unlink()
    guest.kata(command)


def test_a_lock_stops_init_too(host):
    before = host.write({".git/index.lock": ""}).everything()
    assert "index.lock" in host.kata("init", code=2)
    assert host.everything() == before


def test_undo_stops_if_its_verdict_needs_a_file_that_it_may_not_write(guest):
    guest.write({CODE: "def fare(age):\n    return 0\n"}).kata("check", code=1)
    guest.git("update-index", "--skip-worktree", CODE)
    before = guest.write({CODE: "# mine\n"}).everything()
    assert "would overwrite" in guest.kata("undo", code=2)
    assert guest.everything() == before
