"""Real libraries, fetched when a benchmark runs."""

import sys
import tarfile
from pathlib import Path

from tests.benchmarks.measure import timed


def fetched(requirement, folder):
    """Its source, with its tests, unpacked in this empty folder."""
    source_only = ("--no-binary", requirement.partition("=")[0], "--no-deps")
    timed(sys.executable, "-m", "pip", "download", *source_only, "--dest", folder, requirement)
    [archive] = Path(folder).glob("*.tar.gz")
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
    return archive.with_name(archive.name.removesuffix(".tar.gz"))
