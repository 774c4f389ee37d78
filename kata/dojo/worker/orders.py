"""What the tool and a worker say to each other. Both sides import this."""

from collections.abc import Sequence
from typing import NamedTuple

# Where a worker stops and forks for each run. The later that is, the less each run has to do.
COLD = "cold"  # Before anything is loaded: each run is like `python -m pytest`.
LOADED = "loaded"  # Pytest and the installed plugins are imported, and nothing more.
CONFIGURED = "configured"  # Pytest has read its settings. Each run loads the conftest.py files.
COLLECTED = "collected"  # The project is imported, and its tests are collected.

# A worker's replies, one to a line. Two of them are followed by a number.
PID = "pid"
READY = "ready"
EXITED = "exited"

# What a confined run may try, and be refused.
WRITE, CONNECT, START = "write", "connect", "start"


class Rules(NamedTuple):
    """What a confined worker may do."""

    own: Sequence[str]  # The folders that were made for it.
    writable: Sequence[str]  # More paths, which the user has allowed.
    allowed: Sequence[Sequence[str]] | None  # The unchanged suite's attempts. None: find them out.


class Orders(NamedTuple):
    """A worker's first message. It holds for all its runs."""

    scratch: str  # The folder with the files `events`, `output` and `report`.
    cache: str  # A folder for compiled code, which other workers share.
    root: str  # The project's folder, or a copy of it.
    original: str  # The folder that `root` is a copy of, if it is one.
    paths: Sequence[str]  # From which the project's code is imported.
    arguments: Sequence[str]  # For pytest.
    variables: dict[str, str]  # To set in the environment.
    fork_point: str
    is_kata: bool
    is_plain: bool  # Use no optimisation that a test could notice.
    is_measured: bool  # Let pytest-cov run, if the settings ask for it.
    rules: Rules | None
