"""A real pseudo-terminal, and a screen to read it from."""

import os
from contextlib import suppress

import pytest

from tests.commands import KATA, eventually

pyte = pytest.importorskip("pyte")
pexpect = pytest.importorskip("pexpect", reason="needs a POSIX terminal")


class Terminal:
    def __init__(self, *words, cwd=None, size=(24, 80), env=None, program=KATA):
        env = os.environ | {"TERM": "xterm-256color"} | (env or {})
        for name in ("COLUMNS", "LINES"):
            env.pop(name, None)
        command = [*program, *map(str, words)]
        self.child = pexpect.spawn(command[0], command[1:], cwd=cwd, env=env, dimensions=size)
        self.child.delaybeforesend = None
        self.screen = pyte.Screen(size[1], size[0])
        self.stream = pyte.ByteStream(self.screen)
        self.raw, self.shown = b"", ""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    @property
    def text(self):
        with suppress(pexpect.TIMEOUT, pexpect.EOF):
            while data := self.child.read_nonblocking(65536, timeout=0.02):
                self.raw += data
                self.stream.feed(data)
        if self.screen.dirty:
            self.screen.dirty.clear()
            self.shown = "\n".join(line.rstrip() for line in self.screen.display)
        return self.shown

    def shows(self, *texts):
        """Wait until the screen has all of these on it, and return the screen."""
        assert eventually(lambda: all(map(self.text.__contains__, texts))), self.text
        return self.text

    def press(self, keys):
        self.child.send(keys)
        return self

    def exit_code(self):
        assert eventually(lambda: self.text is None or not self.child.isalive()), self.text
        assert "Traceback" not in self.text
        return self.child.exitstatus
