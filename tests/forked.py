"""The `kata` command in a fork of a Python that has loaded it, which halves a short command's time.

It is still a process of its own, with its own folder, environment, streams and exit code. A test
with a terminal, a pipe or a page of the manual starts a new Python, as a user does.
"""

import atexit
import gc
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import current_thread, main_thread

from kata.cli.main import MENU, main
from kata.dojo.core.project import KATA, Project
from kata.dojo.core.runner import Options
from kata.dojo.shell.runner import PytestRunner

READ_AT_THE_START = ("PYTHON", "LC_", "LANG", "TZ", "TMP")
LOADED_LATE = (
    "kata.dojo.mutation.generate",
    "kata.dojo.pages.mutation",
    "tomlkit",
    "rich.progress",
)
STREAMS = ("stdin", "stdout", "stderr")


def _outset(env):
    return {name: value for name, value in env.items() if name.startswith(READ_AT_THE_START)}


OUTSET = _outset(os.environ).items() - {("PYTHONDONTWRITEBYTECODE", "1")}


def is_possible(env):
    """Commands that a test runs at once must not queue here."""
    is_alone = current_thread() is main_thread()
    return hasattr(os, "fork") and is_alone and _outset(env).items() == OUTSET


@cache
def _parent():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    parent = subprocess.Popen([sys.executable, "-P", __file__], **pipes)
    atexit.register(parent.communicate)
    return parent


def run(words, cwd, env, stdin, timeout):
    with TemporaryDirectory() as scratch:
        files = [Path(scratch, name) for name in STREAMS]
        files[0].write_bytes(stdin)
        order = json.dumps([words, os.path.abspath(cwd or "."), env, scratch, timeout])
        print(order, file=_parent().stdin, flush=True)
        code = int(_parent().stdout.readline())
        return subprocess.CompletedProcess(words, code, *map(Path.read_bytes, files[1:]))


def serve():
    commands = (module for group in MENU.values() for module, _ in group.values())
    for module in (*commands, *LOADED_LATE):
        with suppress(ModuleNotFoundError):  # An Intel Mac has no mutmut.
            import_module(module, "kata.cli.commands")
    for project in KATA, Project(python=sys.executable, is_kata=False):
        with PytestRunner() as runner:  # The forks share its fork server.
            runner.run({}, Options(project))
    gc.freeze()
    with open(os.dup(0)) as orders:
        for order in map(json.loads, orders):
            if not (child := os.fork()):
                obey(*order)
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


def obey(words, cwd, env, scratch, timeout):
    atexit._clear()
    signal.alarm(timeout)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for number, name in enumerate(STREAMS):
        os.dup2(os.open(Path(scratch, name), os.O_RDWR | os.O_CREAT), number)
    sys.argv[1:] = words
    main()


if __name__ == "__main__":
    serve()
