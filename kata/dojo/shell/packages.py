"""Whether the packages that a kata needs are installed."""

import sys

from kata.dojo.core.errors import Refusal
from kata.dojo.shell.pythons import install_command
from kata.dojo.steps.model import About


def hold_installed(about: About) -> None:
    if absent := [package for package in about.needs if not _is_installed(package)]:
        install = install_command(sys.executable, *absent)
        raise Refusal(f"{about.name} needs {' and '.join(absent)}. Install with: {install}")


def _is_installed(package: str) -> bool:
    from importlib.metadata import distributions  # It is slow to import, and few katas need it.

    return any(True for _ in distributions(name=package))
