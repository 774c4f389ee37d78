"""Run the real `kata` command and real git, as a user would."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from kata.dojo.core.tree import to_text
from kata.dojo.shell.disk import files_in
from tests import forked

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "tests" / "examples"
# -P keeps a practice folder's own `kata` package from standing in for the tool.
KATA = [sys.executable, "-P", "-m", "kata"]
# In the C locale, Python 3.11 cannot even start if the editable install's path has an accent.
NOT_UTF_8 = (
    {"LC_ALL": "C", "PYTHONUTF8": 0} if str(ROOT).isascii() else {"PYTHONIOENCODING": "ascii"}
)

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or terminals")


def run(*command, cwd=None, stdin="", env=None, timeout=300):
    """The finished process, with its output as text. `stdin` is text or bytes."""
    words = [str(word) for word in command]
    stdin = stdin if isinstance(stdin, bytes) else stdin.encode()
    env = os.environ | {name: str(value) for name, value in (env or {}).items()}
    options = {"cwd": cwd, "env": env, "timeout": timeout}
    if words[: len(KATA)] == KATA and forked.is_possible(env):
        done = forked.run(words[len(KATA) :], stdin=stdin, **options)
    else:
        done = subprocess.run(words, input=stdin, capture_output=True, **options)
    done.stdout, done.stderr = (
        stream.decode().replace("\r\n", "\n") for stream in (done.stdout, done.stderr)
    )
    return done


def kata(*words, code=0, **options):
    """Run `kata`, hold it to an exit code, and return the finished process."""
    done = run(*KATA, *words, **options)
    # On a busy machine, any mutation run may be slow enough to tell of its progress.
    done.stderr = re.sub(r"(?m)^(Code: .*|.*, after \d+ s)\n", "", done.stderr)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == code, done.stdout + done.stderr
    return done


def git(*words, cwd, **options):
    done = run("git", *words, cwd=cwd, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def read_folder(root):
    files = (path for path in files_in(root) if (root / path).is_file())
    return {path: to_text((root / path).read_bytes()) for path in files}


def eventually(holds, patience=60):
    """Wait for something that another process is about to do."""
    deadline = time.monotonic() + patience
    while not (answer := holds()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return answer


def alive(pid):
    return run("ps", "-o", "stat=", "-p", pid).stdout.strip()[:1] not in ("", "Z")
