"""`handoff` pushes where `git push` would, and no secret goes with it."""

import shutil

import pytest

from tests.e2e.guest.hosts import Host
from tests.projects import CODE, FAIR


@pytest.mark.parametrize(
    "settings",
    [
        {"branch.trunk.remote": "private"},
        {"branch.trunk.remote": "origin", "remote.pushDefault": "private"},
        {"remote.pushDefault": "origin", "branch.trunk.pushRemote": "private"},
        {"branch.trunk.pushRemote": "../private.git"},
        {"remote.origin.pushurl": "../private.git"},
    ],
)
def test_init_says_where_git_would_push_and_handoff_and_join_go_there(host, settings):
    public, private = host.remote(), host.remote("private")
    for setting in settings.items():
        host.git("config", *setting)
    assert "private.git" in host.kata("init").partition("pushes to")[2]
    host.kata("handoff")
    assert (public.branches(), private.branches()) == ([], ["dojo/trunk"])
    newer = private.git("commit-tree", "-p", "dojo/trunk", "-m", "Later", "dojo/trunk^{tree}")
    private.git("update-ref", "refs/heads/dojo/trunk", newer)
    assert "Later" in host.kata("join")


def test_where_the_settings_have_gone_with_the_first_branch_no_remote_is_guessed(guest):
    public, _ = guest.remote(), guest.remote("private")
    guest.git("config", "branch.trunk.remote", "private")
    guest.git("branch", "--move", "trunk", "client")
    assert "git config branch.dojo/trunk.pushRemote" in guest.kata("handoff", code=2)
    assert public.branches() == []


def add(host):
    host.commit({".env": "KEY=1"})


def add_and_remove(host):
    add(host)
    host.git("rm", ".env")
    host.git("commit", "--message=Removed")


def rename(host):
    host.git("mv", "notes.txt", ".env")
    host.git("commit", "--message=Renamed")


def merge(host, on_the_side=bool, in_the_merge=bool):
    host.git("checkout", "-b", "side")
    on_the_side(host.commit({"side.py": ""}))
    host.git("checkout", "-")
    host.git("merge", "--no-ff", "--no-commit", "side")
    in_the_merge(host)
    host.commit({"merged.py": ""})


def add_on_a_merged_branch(host):
    merge(host, on_the_side=add_and_remove)


def add_in_a_merge(host):
    merge(host, in_the_merge=lambda host: host.write({".env": "KEY=1"}).git("add", ".env"))


@pytest.mark.parametrize("leak", [add_and_remove, rename, add_on_a_merged_branch, add_in_a_merge])
def test_a_secret_in_a_commit_from_before_init_is_not_pushed(host, leak):
    hub = host.remote()
    host.git("push", "origin", "trunk")
    leak(host)
    host.kata("init")
    assert "holds .env" in host.kata("handoff", code=2)
    assert hub.branches() == ["trunk"]


def test_a_secret_that_the_remote_has_is_no_obstacle_until_it_changes_or_the_remote_does(host):
    hub, other = host.remote(), host.bare("other")
    add(host)
    host.git("push", hub.root, "trunk")  # By its address, so git keeps no note of it.
    host.kata("init")
    host.kata("handoff")
    host.git("remote", "set-url", "origin", other.root)
    assert "holds .env" in host.kata("handoff", code=2)
    host.git("remote", "set-url", "origin", hub.root)
    assert "holds .env" in host.commit({".env": "KEY=2"}).kata("handoff", code=2)
    host.git("push", "origin", "HEAD")
    host.write({CODE: FAIR}).kata("handoff")


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs git-lfs")
@pytest.mark.parametrize(("hooks", "is_named"), [("on", True), ("off", True), ("off", False)])
def test_lfs_contents_go_with_a_hand_over(host, tmp_path, monkeypatch, hooks, is_named):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    hub = host.remote() if is_named else host.bare("hub")
    host.git("lfs", "install")
    host.commit({".gitattributes": "*.csv filter=lfs\n", "data.csv": "1"})
    host.kata("init", *([] if is_named else ["--remote", hub.root]))
    host.write({"data.csv": "2"}).kata("handoff", KATA_HOOKS=hooks)
    host.kata("join", hub.root, (partner := Host(tmp_path / "partner")).root)
    assert partner.read("data.csv") == "2"
    partner.write({"data.csv": "3"}).kata("handoff", KATA_HOOKS=hooks)
    host.kata("join")
    assert host.read("data.csv") == "3"


def test_a_partner_hands_back_to_where_the_practice_came_from(guest, tmp_path):
    private, public, partner = guest.remote("private"), guest.bare("public"), Host(tmp_path / "bo")
    guest.git("push", public.root, "trunk")
    guest.kata("handoff")
    guest.git("clone", "--branch=trunk", public.root, partner.root)
    partner.git("remote", "add", "private", private.root)
    partner.git("checkout", "-b", "client")
    partner.git("config", "branch.client.remote", "private")
    partner.kata("join")
    partner.write({CODE: FAIR}).kata("handoff")
    assert public.branches() == ["trunk"]
    assert private.git("rev-parse", "dojo/trunk") == partner.git("rev-parse", "HEAD")


def test_two_pairs_in_one_project_get_a_branch_each(host, tmp_path):
    hub, cy, di = host.remote(), Host(tmp_path / "cy"), Host(tmp_path / "di")
    host.git("push", "origin", "trunk")
    for each in (cy, di):
        host.git("clone", "--branch=trunk", hub.root, each.root)
    host.kata("init", "--with=Ada", "--with=Bo")
    cy.kata("init", "--with=Cy", "--with=Di")
    host.kata("handoff")
    assert "--branch dojo/trunk-2" in cy.kata("handoff")
    assert "dojo/trunk-2 Cy, Di" in di.kata("join", code=2)
    di.kata("join", "--as=Di")
    di.write({CODE: FAIR}).kata("handoff")
    assert "Nothing new" in host.kata("join")
    cy.kata("join")
    assert cy.read(CODE) == FAIR
    host.git("checkout", "trunk")
    assert "holds other work" in host.kata("join", "--branch=dojo/trunk-2", code=2)


def test_a_practice_that_was_pushed_to_main_too_goes_on_on_its_own_branch(guest, tmp_path):
    hub, partner = guest.remote(), Host(tmp_path / "bo")
    guest.git("push", "origin", "HEAD:refs/heads/main")
    guest.write({CODE: FAIR}).kata("handoff")
    guest.kata("join", hub.root, partner.root)
    assert (hub.branches(), partner.read(CODE)) == (["dojo/trunk", "main"], FAIR)
