"""Every test runs apart from the user's own cache, git settings and steps folder."""

import gc
import os
import signal
import sys

import pytest
from hypothesis import settings
from toolz import memoize

from kata.dojo.shell.runner import PytestRunner
from tests.practice import RUNNERS, Practice
from tests.sample import write_steps

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would every command that the tests start from it.
signal.signal(signal.SIGINT, signal.default_int_handler)

gc.set_threshold(100_000)  # With the next hook, this saves a fifth of the unit tests' time.


def pytest_collection_finish():
    gc.freeze()  # All that is imported lives to the end, so the garbage collector may skip it.


@pytest.fixture(scope="session", autouse=True)
def _apart(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("GIT_", "KATA_", "GITHUB_"))]:
            patch.delenv(name)
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # It slows every command.
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # So do this project's own plugins.
        patch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        yield


@pytest.fixture(scope="session")
def runner():
    with PytestRunner() as warm:
        yield warm


@pytest.fixture(scope="session")
def run_once(runner):
    """For tests that ask about the same few trees again and again."""
    return memoize(runner.run, key=lambda given, named: repr((given, named)))


@pytest.fixture
def steps(tmp_path, monkeypatch):
    """The sample steps folder, which every `kata` command of this test then uses."""
    monkeypatch.setenv("KATA_STEPS", str(tmp_path / "steps"))
    return write_steps(tmp_path / "steps")


@pytest.fixture
def practice(tmp_path, runner):
    """A practice that is yet to start, in a folder with an awkward name."""
    return Practice(tmp_path / "mon café", runner)


@pytest.fixture(autouse=True)
def _runners():
    with RUNNERS:
        yield
