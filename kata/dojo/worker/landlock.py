"""Linux's Landlock: a process gives up rights, for itself and for all that it starts, for good.

It needs no privilege, and it holds compiled code too. See landlock(7).
"""

import os
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # The numbers of the system calls.
ASK_FOR_THE_VERSION = RULE_FOR_A_PATH = 1
PR_SET_NO_NEW_PRIVS = 38

WRITE_FILE = 1 << 1
REMOVE_AND_MAKE = 0b1_1111_1111 << 4  # Files, folders, links, sockets, pipes and devices.
MOVE = 1 << 13  # From version 2. Version 1 refuses every move between folders, so it is of no use.
TRUNCATE = 1 << 14  # From version 3.
CONNECT_TCP = 1 << 1  # From version 4.
SIGNALS = 1 << 1  # From version 6.


@cache
def version() -> int:
    """0 where there is no Landlock."""
    with suppress(ImportError, OSError):
        if sys.platform == "linux":
            return _call(CREATE_RULESET, None, 0, ASK_FOR_THE_VERSION)
    return 0


def write_only_in(paths: Iterable[str]) -> bool:
    """False if this system cannot hold the process to that."""
    if version() < 2:
        return False
    on_a_file = WRITE_FILE | TRUNCATE if version() >= 3 else WRITE_FILE
    on_a_folder = on_a_file | REMOVE_AND_MAKE | MOVE
    ruleset = _ruleset(files=on_a_folder, scopes=SIGNALS if version() >= 6 else 0)
    for path in filter(os.path.exists, paths):
        handle = os.open(path, os.O_PATH)
        rule = struct.pack("=Qi", on_a_folder if os.path.isdir(path) else on_a_file, handle)
        _call(ADD_RULE, ruleset, RULE_FOR_A_PATH, rule, 0)
        os.close(handle)
    _enforce(ruleset)
    return True


def connect_nowhere() -> None:
    """Over TCP, on the systems that can hold the process to that."""
    if version() >= 4:
        ruleset = _ruleset(files=MOVE, network=CONNECT_TCP)
        handle = os.open(os.sep, os.O_PATH)  # Every ruleset refuses moves unless it allows them.
        _call(ADD_RULE, ruleset, RULE_FOR_A_PATH, struct.pack("=Qi", MOVE, handle), 0)
        os.close(handle)
        _enforce(ruleset)


def _ruleset(files: int, network: int = 0, scopes: int = 0) -> int:
    rights = struct.pack("=QQQ", files, network, scopes)
    return _call(CREATE_RULESET, rights, len(rights), 0)


def _enforce(ruleset: int) -> None:
    _libc().prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call(RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _call(*arguments: int | bytes | None) -> int:
    import ctypes

    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    if (answer := int(_libc().syscall(*words))) < 0:
        raise OSError(ctypes.get_errno(), "Landlock refused")
    return answer


@cache
def _libc() -> Any:
    import ctypes

    return ctypes.CDLL(None, use_errno=True)
