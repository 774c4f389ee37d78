"""What a newcomer does first, from nothing. These install the package, so they are slow."""

import json
import shlex
import shutil
import sys
import zipfile

import pytest

from kata.dojo.shell.disk import write_tree
from tests import sample
from tests.commands import ROOT, git, posix_only, read_folder, run
from tests.e2e.project.console import disagreements

pytestmark = [pytest.mark.slow, posix_only]

MAKE = ("make", f"PYTHON={shlex.quote(sys.executable)}")
IDENTITY = ("-c", "user.name=Me", "-c", "user.email=me@example.org")


def succeeds(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.fixture
def clone(tmp_path):
    folder = tmp_path / "mon café"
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


def does_all_three_outside_the_checkout(tools, tmp_path):
    """With `kata` alone on the path, as after pipx or uv."""
    succeeds(tools / "kata", "init", own := tmp_path / "own")
    assert "1 passed" in succeeds(tools / "kata", "pytest", cwd=own)
    succeeds(tools / "kata", "start", "poker", mine := tmp_path / "my-poker", "--at", "2")
    settings = json.loads((mine / ".vscode/settings.json").read_text())
    assert " passed" in succeeds(
        settings["python.defaultInterpreterPath"], "-m", "pytest", cwd=mine
    )
    assert "No counter-example" in succeeds(tools / "kata", "review", cwd=mine)
    assert "killed" in succeeds(tools / "kata", "mutate", cwd=mine)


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
    if source == "git":
        does_all_three_outside_the_checkout(tools, tmp_path)
    elif shutil.which("npm"):
        steps = sample.write_steps(tmp_path / "sample")
        succeeds(tools / "kata", "--steps", steps, "site", tmp_path / "site", "--play")
        assert list((tmp_path / "site/play").glob("bundle-*/worker.js"))
    succeeds(tools / "kata", "edit", "poker/1", "fix", cwd=tmp_path)
    refused = run(tools / "kata", "record", "--yes", cwd=tmp_path / "fix")
    assert (refused.returncode, "--steps" in refused.stderr) == (2, True)
    succeeds(tools / "kata", "--steps", tmp_path / "mine", "record", "--yes", cwd=tmp_path / "fix")
    assert (tmp_path / "mine/poker/kata.toml").exists()


BUS = """\
import prices


def fare(age):
    if age < 16:
        return prices.FULL // 2
    else:
        return prices.FULL
"""
PIN = """\
from kata.fares.bus import fare


def test_full_fare_starts_at_sixteen():
    assert [fare(15), fare(16)] == [100, 200]
"""
TIDY = "def fare(age):\n    return 100 if age < 16 else 200\n"
RED = PIN + "\n\ndef test_infants_ride_free():\n    assert fare(4) == 0\n"
GREEN = "def fare(age):\n    return 0 if age < 5 else 100 if age < 16 else 200\n"
OWN_WAY = "def fare(age):\n    return 100 * sum(age >= limit for limit in {})\n"


def test_a_coach_writes_a_legacy_kata_with_the_installed_command_and_a_learner_plays_it(
    clone, tmp_path
):
    succeeds(sys.executable, "-m", "venv", tmp_path / "env")
    succeeds(tmp_path / "env/bin/pip", "install", clone)
    clone.rename(tmp_path / "gone")
    code, tests = "kata/fares/bus.py", "tests/fares/test_bus.py"

    def kata(folder, *words, files=None):
        write_tree(tmp_path / folder, files or {})
        command = (tmp_path / "env/bin/kata", "--steps", tmp_path / "steps", *words)
        return " ".join(run(*command, cwd=tmp_path / folder).stdout.split())

    old = {"old/bus.py": BUS, "old/prices.py": "FULL = 200\n", "old/.env": "KEY=1\n"}
    assert ".env" in kata(".", "new", "fares", "coach", "--from", "old", files=old)
    for move in ({tests: PIN}, {code: TIDY}, {tests: RED}, {code: GREEN}):
        assert "Committed" in kata("coach", "check", files=move)
    assert kata("coach", "record", "--yes").count("New step") == 3
    rows = json.loads(kata(".", "replay", "fares", "--json"))
    assert [row["move"] for row in rows] == ["pin", "refactor", "red", "green"]
    assert "3 steps, 4 moves, each true" in kata(".", "verify", "fares")

    kata(".", "start", "fares", "learner")
    given = BUS.replace("import prices", "import kata.fares.prices as prices")
    assert (tmp_path / "learner" / code).read_text() == given
    assert "Pinned: full fare starts at sixteen" in kata("learner", "next")
    assert "A stop to refactor" in kata("learner", "next")
    assert "as refactor" in kata("learner", "check", files={code: OWN_WAY.format((0, 16))})
    assert "RED" in kata("learner", "next")
    assert "as green" in kata("learner", "check", files={code: OWN_WAY.format((5, 16))})
    assert "the last recorded test of fares" in kata("learner", "next")
