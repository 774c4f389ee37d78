"""Private copies of `os`, `os.path` and a few more names, taken before any test has run.

The worker does its work while a test's patches are in force. A test may replace `json.dumps`,
`open` or `os.getcwd`, and pyfakefs and freezegun replace such names in every loaded module. They
do not look inside these objects.
"""

import builtins
import json
import os as real_os
import time as real_time
from collections.abc import Callable
from importlib.util import module_from_spec
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

Note = Callable[[str, object], object]  # Adds an event of some kind to the log of a run.


def _private_os() -> Any:
    spec: Any = real_os.path.__spec__
    path = module_from_spec(spec)
    spec.loader.exec_module(path)
    vars(path)["os"] = private = SimpleNamespace(**vars(real_os) | {"path": path})
    return private


if TYPE_CHECKING:
    import os as os
    import time as time
else:
    os, time = _private_os(), SimpleNamespace(**vars(real_time))

_kept = SimpleNamespace(open=builtins.open, encode=json.JSONEncoder().encode)


def to_json(value: object) -> str:
    return str(_kept.encode(value))


def read_bytes(file: str, start: int = 0, most: int = -1) -> bytes:
    with _kept.open(file, "rb") as stream:
        stream.seek(start)
        return bytes(stream.read(most))


def event_log(file: str) -> Note:
    """A function that adds one event to the file, as a line of JSON."""
    log = os.open(file, os.O_WRONLY | os.O_APPEND)
    return lambda kind, what: os.write(log, to_json({kind: what}).encode() + b"\n")


def lies_in(path: str, folder: str) -> bool:
    """
    >>> lies_in(os.path.join("a", "b"), "a"), lies_in("a", "a"), lies_in("ab", "a")
    (True, True, False)
    """
    return f"{path}{os.sep}".startswith(folder.rstrip(os.sep) + os.sep)
