"""Built sites with practice pages. They are kept in build/cache, since npm and Pyodide are slow."""

import shutil

import pytest

from kata.cli.commands.publish import cached_site
from kata.dojo.shell.library import Library
from tests.commands import ROOT

CACHE = {"XDG_CACHE_HOME": str(ROOT / "build" / "cache")}

needs_npm = pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")


def play_site(*katas, steps=None):
    """The folder of a site of these katas, or of all. Copy it before you change it."""
    if not shutil.which("npm"):
        pytest.skip("needs npm")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", CACHE["XDG_CACHE_HOME"])
        return cached_site(Library(steps), katas)
