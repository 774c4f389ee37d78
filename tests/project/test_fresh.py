"""What a newcomer does first, from nothing. These install the package, so they are slow."""

import json
import sys
import zipfile

import pytest

from kata.dojo.shell.disk import read_folder, write_tree
from tests.commands import ROOT, git, posix_only, run
from tests.project.console import disagreements

pytestmark = [pytest.mark.slow, posix_only]

MAKE = ("make", f"PYTHON={sys.executable}")
IDENTITY = ("-c", "user.name=Me", "-c", "user.email=me@example.org")


def succeeds(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.fixture
def clone(tmp_path):
    folder = tmp_path / "clone"
    write_tree(folder, {p: t for p, t in read_folder(ROOT).items() if not p.startswith("build/")})
    git("init", "--quiet", "--initial-branch=main", cwd=folder)
    git("add", "--all", cwd=folder)
    git(*IDENTITY, "commit", "--quiet", "--message=All of it", cwd=folder)
    return folder


def test_make_does_it_all_in_a_fresh_clone_and_a_tag_can_be_visited(clone):
    tools = clone / ".venv/bin"
    replay = succeeds(*MAKE, "replay", cwd=clone)
    tags = [row["tag"] for row in json.loads(succeeds(tools / "kata", "list", "poker", "--json"))]
    assert git("tag", "--list", "poker/*", cwd=clone).split() == tags
    assert all(tag in replay for tag in tags)

    git("switch", "--detach", tags[3], cwd=clone)
    assert " passed" in succeeds(tools / "pytest", cwd=clone)
    git("switch", "main", cwd=clone)

    assert "practice/omaha" in succeeds(*MAKE, "pair", cwd=clone)
    assert " passed" in succeeds(tools / "pytest", cwd=clone / "practice/omaha")
    assert "poker-mutants.html" in succeeds(*MAKE, "mutate", cwd=clone)
    assert git("status", "--porcelain", cwd=clone) == ""

    (clone / ".git").rename(clone.parent / "no-git")
    archive = succeeds(*MAKE, "replay", "KATA=poker/1", cwd=clone)
    assert "no tags" in archive
    assert "GREEN" in archive


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_elsewhere_it_replays_and_never_writes_into_itself(clone, tmp_path, source):
    tools = tmp_path / "env/bin"
    succeeds(sys.executable, "-m", "venv", tools.parent)
    if source == "git":
        succeeds(tools / "pip", "install", f"git+{clone.as_uri()}")
    else:
        succeeds(sys.executable, "-m", "hatchling", "build", "--target=wheel", cwd=clone)
        [wheel] = (clone / "dist").iterdir()
        assert not [name for name in zipfile.ZipFile(wheel).namelist() if "__pycache__" in name]
        succeeds(tools / "pip", "install", wheel)
        succeeds(tools / "pip", "uninstall", "--yes", "mutmut", "libcst")
        assert (
            "mutmut"
            in run(tools / "kata", "mutate", "poker/1", env={"XDG_CACHE_HOME": tmp_path}).stderr
        )
    clone.rename(tmp_path / "gone")

    if source == "git":
        assert disagreements(ROOT / "docs/write-a-kata.md", tmp_path / "coach", tools) == []
    rows = json.loads(succeeds(tools / "kata", "replay", "poker", "--json", cwd=tmp_path))
    assert all((row["move"] == "red") == (row["verdict"] != "green") for row in rows)
    succeeds(tools / "kata", "edit", "poker/1", "fix", cwd=tmp_path)
    refused = run(tools / "kata", "record", "--yes", cwd=tmp_path / "fix")
    assert (refused.returncode, "--steps" in refused.stderr) == (2, True)
    succeeds(tools / "kata", "--steps", tmp_path / "mine", "record", "--yes", cwd=tmp_path / "fix")
    assert (tmp_path / "mine/poker/kata.toml").exists()
