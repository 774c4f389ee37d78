"""Nothing leaves the laptop by surprise."""

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import LARGEST
from kata.dojo.practice.undo import undo
from kata.dojo.shell.practising.pairing import handoff
from tests.commands import git
from tests.practice import said
from tests.sample import CODE, TIDY

SECRETS = [".env", "kata/fizz/.env.local", "id_rsa", ".aws/config"]
LITTER = [".coverage", "Thumbs.db", "kata/fizz/#a.py#", "a.py.orig"]


@pytest.fixture
def mine(practice, steps, tmp_path):
    git("init", "--quiet", "--bare", "hub.git", cwd=tmp_path)
    return practice.start(steps, at="1", remote=str(tmp_path / "hub.git"))


def everything_kept(practice):
    return practice.git("rev-list", "--all", "--objects")


def test_secrets_and_litter_stay_out_of_every_commit_and_all_new_files_are_named(mine):
    for path in (*SECRETS, *LITTER, "notes.txt"):
        mine.write(path, f"private to {path}")
    mine.git("add", ".env")
    told = said(mine.run(handoff))
    assert "New in git: `notes.txt`." in told
    assert all(f"`{path}`" in told for path in (*SECRETS, *LITTER))
    assert not any(path in said(mine.run(undo)) for path in LITTER)
    assert not any(path in everything_kept(mine) for path in (*SECRETS, *LITTER))
    assert all(mine.read(path) == f"private to {path}" for path in (*SECRETS, *LITTER))


def test_a_secret_that_was_committed_earlier_is_dropped_and_is_not_pushed(mine):
    mine.write(".env", "TOKEN=1").git("add", ".env")
    mine.git("commit", "--message=oops")
    with pytest.raises(UsageError, match=r"an earlier commit holds \.env"):
        mine.run(handoff)
    assert (mine.git("ls-files", ".env"), mine.read(".env")) == ("", "TOKEN=1")
    assert mine.git("ls-remote", "origin") == ""


def test_a_large_file_is_left_out_with_a_word_and_no_command_overwrites_it(mine):
    mine.write("data.txt", "small").check()
    with open(mine.root / "data.txt", "ab") as file:
        file.truncate(LARGEST + 1)
    assert "`data.txt` is over 10 MB" in said(mine.write(CODE, TIDY).check().outcome)
    assert mine.git("show", "HEAD:data.txt") == "small"
    mine.run(undo, 1)
    assert (mine.root / "data.txt").stat().st_size == LARGEST + 1
