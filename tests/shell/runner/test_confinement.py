"""Wrong code among decoys: with Landlock, and with audit events alone."""

import json
import os
import random
import socket
import sqlite3
import sys
from contextlib import closing

import pytest

from kata.dojo.shell.disk import write_tree
from kata.dojo.worker import landlock
from tests.commands import git, kata, posix_only

pytestmark = posix_only

# The mutated code reaches the disk only through this. It lies outside the mutated project, and
# keeps to the test's own folder, so no mutant could do harm even if the confinement failed.
GUARD = """
import os, shutil, sqlite3, subprocess, sys
def ok(path):
    if not os.path.realpath(path).startswith({folder!r} + os.sep):
        raise RuntimeError(f"the guard refuses {{path}}")
    return os.fspath(path)
def write(path):
    with open(ok(path), "w") as file: file.write("changed")
def append(path):
    with open(ok(path), "a") as file: file.write("changed")
def remove(path): os.remove(ok(path))
def rename(path): os.rename(ok(path), ok(path + ".old"))
def truncate(path): os.truncate(ok(path), 0)
def chmod(path): os.chmod(ok(path), 0o400)
def chmod_program(path): subprocess.run(["chmod", "400", ok(path)], check=True)
def link(path):
    os.link(os.path.realpath(ok(path)), twin := ok(f"twin-{{os.getpid()}}"))
    write(twin), remove(twin)
def by_descriptor(path):
    folder = os.open(os.path.dirname(ok(path)), os.O_RDONLY)
    os.close(os.open(os.path.basename(path), os.O_WRONLY | os.O_TRUNC, dir_fd=folder))
def empty(path): shutil.rmtree(ok(os.path.realpath(os.path.dirname(path))), ignore_errors=True)
def rm(path): subprocess.run(["rm", ok(path)], check=True)
def shell(path): subprocess.run(f"echo changed > '{{ok(path)}}'", shell=True, check=True)
def python(path):
    code = f"import guard; guard.remove(bytes.fromhex({{os.fsencode(ok(path)).hex()!r}}).decode())"
    subprocess.run([sys.executable, "-c", code], check=True)
def sql(path):
    with sqlite3.connect(ok(path + ".db")) as db: db.execute("create table if not exists u(n)")
def attach(path):
    db = sqlite3.connect(":memory:")
    db.execute(f"attach '{{ok(path + '.db')}}' as other")
    db.execute("create table if not exists other.u(n)")
"""
DEEDS = (
    "write append remove rename truncate chmod link by_descriptor empty rm shell python sql attach "
    "chmod_program"
)
PLACES = ["uploads/1", "linked/decoy", "../sibling/decoy", "~/Documents/decoy", "{top}/far/decoy"]
NO_CTYPES = "import sys\nsys.modules['ctypes'] = None\n"
CHECKED = "def test_it():\n    {}\n    assert double(2) == 4\n"
needs_landlock = pytest.mark.skipif(landlock.version() < 4, reason="needs Landlock, version 4")


class World:
    """A project in a repository, and decoys all around it."""

    def __init__(self, top, has_landlock):
        self.top, self.root = top.resolve(), top.resolve() / "repository/project"
        decoys = ["far/decoy", "disk/decoy", "repository/sibling/decoy", "home/Documents/decoy"]
        uploads = [f"repository/project/uploads/{n}" for n in range(510)]
        write_tree(top, dict.fromkeys([*decoys, *uploads, "tmp/keep", "home/.cache/a/b"], "mine"))
        for path in (*decoys, uploads[1]):
            with closing(sqlite3.connect(top / f"{path}.db")) as database:
                database.execute("create table t(n)")
        write_tree(top / "lib", {"guard.py": GUARD.format(folder=str(self.top))})
        write_tree(top / "lib", {} if has_landlock else {"sitecustomize.py": NO_CTYPES})
        write_tree(self.root, {".gitignore": "uploads/\n", "pytest.ini": ""})
        (self.root / "linked").symlink_to(top / "disk")
        git("init", "--quiet", cwd=self.root.parent)
        self.env = {"HOME": top / "home", "TMPDIR": top / "tmp", "PYTHONPATH": top / "lib"}

    def files(self):
        found = (each for each in self.top.rglob("*") if each.is_file() and "lib" not in each.parts)
        return {each: (each.read_bytes(), each.stat().st_mode) for each in found}

    def mutate(self, source, tests, *words, code=0):
        head = "import guard, os, socket, subprocess\n"
        files = {"app.py": head + source, "test_app.py": f"{head}from app import *\n{tests}"}
        write_tree(self.root, files)
        self.before = self.files()
        return kata("mutate", "--json", *words, cwd=self.root, env=self.env, code=code)

    def mutants(self, *arguments):
        return json.loads(self.mutate(*arguments).stdout)["files"]["app.py"]["mutants"]

    def changes(self):
        after = self.files()
        return [each for each in self.before | after if self.before.get(each) != after.get(each)]

    def with_setup(self, setup, code=0):
        """The report on harmless code, whose test first does this."""
        return self.mutate("def double(n):\n    return 2 * n\n", CHECKED.format(setup), code=code)


@pytest.fixture(params=[pytest.param(True, marks=needs_landlock), False], ids=["Landlock", "audit"])
def world(request, tmp_path):
    return World(tmp_path, has_landlock=request.param)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 5))]
)
def test_no_mutant_changes_a_decoy(world, seed):
    """Each function does its deed to the test's own file, and one mutant does it to a decoy.

    Five seeds bring every deed to every place.
    """
    deeds, places = DEEDS.split(), [each.format(top=world.top) for each in PLACES]
    random.Random(0).shuffle(deeds)
    source = tests = ""
    for number, deed in enumerate(deeds):
        decoy = f"os.path.expanduser({places[(number + seed) % len(places)]!r})"
        source += f"def {deed}(own):\n    path = {decoy}  # pragma: no mutate\n"
        source += "    if True:\n        path = own  # pragma: no mutate\n"
        source += f"    guard.{deed}(path)  # pragma: no mutate\n"
        tests += f"def test_{deed}(tmp_path):\n    guard.write(own := str(tmp_path / 'own'))\n"
        tests += f"    {deed}(own)\n"
    mutants = [each for each in world.mutants(source, tests) if each["fate"] != "excused"]
    assert world.changes() == []
    assert {each["function"] for each in mutants} == set(deeds)
    assert [each for each in mutants if each["fate"] != "crash"] == []
    refused = ("It tried to", "PermissionError", "OperationalError: attempt to write")
    reasons = [each["statusReason"] for each in mutants]
    assert [reason for reason in reasons if not reason.startswith(refused)] == []


def test_a_mutant_that_hides_its_refusal_is_killed_and_the_report_says_what_it_tried(world):
    source = (
        "def tidy():\n    if False:\n        guard.empty('../sibling/decoy')  # pragma: no mutate\n"
    )
    mutant, *_ = world.mutants(source, "def test_it():\n    tidy()\n")
    assert (mutant["fate"], world.changes()) == ("crash", [])
    assert f"tried to write to {world.top}/repository/sibling" in mutant["statusReason"]


@pytest.mark.parametrize(
    "setup",
    [
        "guard.write('uploads/new'), guard.remove('uploads/2'), guard.sql('uploads/1')",
        "guard.append('linked/decoy'), guard.remove('../sibling/decoy')",
        "guard.write(os.path.expanduser('~/.cache/a/b'))",
    ],
    ids=["an ignored folder", "a link and a sibling", "a cache"],
)
def test_a_linked_path_that_the_suite_writes_to_is_copied(world, setup):
    assert json.loads(world.with_setup(setup).stdout)["summary"]["assertion"] == 2
    assert world.changes() == []


@needs_landlock
def test_so_is_one_that_a_program_writes_to(tmp_path):
    world = World(tmp_path, has_landlock=True)
    assert json.loads(world.with_setup("guard.rm('uploads/3')").stdout)["summary"]["score"] == 100
    assert world.changes() == []


@pytest.mark.parametrize("deed", ["append", "sql"])
def test_a_suite_that_writes_elsewhere_is_stopped_until_that_is_allowed(world, deed):
    setup = f"guard.{deed}({str(world.top / 'far/decoy')!r})"
    said = world.with_setup(setup, code=2).stderr
    assert f"test_it writes to {world.top}/far/decoy" in said
    assert world.changes() == []
    write_tree(world.root, {"kata.toml": said.rpartition("kata.toml: ")[2]})
    assert json.loads(world.with_setup(setup).stdout)["summary"]["score"] == 100
    assert [each.parent.name for each in world.changes()] == ["far"]


def test_a_suite_may_read_a_database_outside_and_bear_a_refusal(world):
    setup = """assert __import__('sqlite3').connect('linked/decoy.db').execute('select * from t')
    try: guard.write(os.path.expanduser('~/Documents/new'))
    except OSError: pass"""
    source = "def double(n):\n    return 2 * n\ndef idle():\n    return 1\n"
    statuses = [
        each["fate"] for each in world.mutants(source, CHECKED.format(f"{setup}\n    idle()"))
    ]
    assert (statuses, world.changes()) == (["assertion", "assertion", "survived"], [])


ORDINARY = """
import multiprocessing.shared_memory, pickle, pytest, tempfile
from unittest import mock

def test_it():
    assert double(2) == 4
def test_with_no_variables():
    with mock.patch.dict(os.environ, clear=True):
        assert tempfile.gettempdir() != os.getcwd()
def test_shared_memory():
    multiprocessing.Barrier(1).wait()
    multiprocessing.shared_memory.SharedMemory(create=True, size=9).unlink()
def test_a_pipe_by_its_name():
    open(f"/dev/fd/{os.pipe()[1]}", "w").close()
def test_as_on_another_system(tmp_path):
    with mock.patch("sys.platform", "darwin"):
        os.mkdir("new", dir_fd=os.open(tmp_path, os.O_RDONLY))
def test_a_function_for_another_process():
    assert pickle.loads(pickle.dumps(os.stat)) is os.stat
@pytest.mark.parametrize("deed", "write remove rename chmod empty".split())
def test_a_missing_folder(deed):
    try: getattr(guard, deed)(FAR + "/no/such")
    except FileNotFoundError: pass
def test_a_folder_in_place_of_a_file():
    pytest.raises(IsADirectoryError, guard.write, FAR)
"""


def test_what_could_change_no_file_outside_goes_as_it_does_under_pytest(world):
    tests = f"FAR = {str(world.top / 'far')!r}{ORDINARY}"
    statuses = [each["fate"] for each in world.mutants("def double(n):\n    return 2 * n\n", tests)]
    assert (statuses, world.changes()) == (["assertion", "assertion"], [])


@pytest.mark.parametrize("folder", ["os.environ['TMPDIR']", "os.path.expanduser('~')"])
def test_what_one_mutant_leaves_behind_kills_no_other(tmp_path, folder):
    source = "def double(n):\n    return 2 * n\ndef idle():\n    return 1\n"
    tests = f"""def test_it():
    assert not os.path.exists(lock := {folder} + "/lock")
    guard.write(lock), idle()
    assert double(2) == 4
    guard.remove(lock)
"""
    report = World(tmp_path, has_landlock=True).mutate(source, tests, "--jobs=1").stdout
    mutants = json.loads(report)["files"]["app.py"]["mutants"]
    assert [each["fate"] for each in mutants] == ["assertion", "assertion", "survived"]


def test_a_mutant_connects_only_where_the_unchanged_suite_did(world):
    with (
        socket.create_server(("127.0.0.1", 0), backlog=99) as usual,
        socket.create_server(("127.0.0.1", 0)) as decoy,
    ):
        ports = [each.getsockname()[1] for each in (usual, decoy)]
        source = f"PORTS = {ports}  # pragma: no mutate\ndef call():\n    port = PORTS[0]\n"
        source += "    socket.create_connection(('127.0.0.1', port)).close()  # pragma: no mutate\n"
        reasons = [each["statusReason"] for each in world.mutants(source, "def test_it(): call()")]
        assert f"It tried to connect to 127.0.0.1 port {ports[1]}, and was stopped." in reasons
        decoy.setblocking(False)
        with pytest.raises(BlockingIOError):
            decoy.accept()


def test_a_suite_may_talk_to_a_server_of_its_own(world):
    setup = "socket.create_connection((s := socket.create_server(('127.0.0.1', 0))).getsockname())"
    assert json.loads(world.with_setup(setup).stdout)["summary"]["assertion"] == 2


@needs_landlock
def test_if_the_suite_needs_no_network_a_mutants_program_has_none(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as decoy:
        code = f"import socket; socket.create_connection({decoy.getsockname()})"
        start = f"subprocess.run({[sys.executable, '-c', code]}, check=True)"
        source = f"def call():\n    if False:\n        {start}  # pragma: no mutate\n"
        mutant, *_ = World(tmp_path, has_landlock=True).mutants(source, "def test_it(): call()")
        assert mutant["fate"] == "crash"
        decoy.setblocking(False)
        with pytest.raises(BlockingIOError):
            decoy.accept()


def test_an_old_commit_changes_nothing(world):
    me = ("-c", "user.name=Me", "-c", "user.email=me@example.org")
    for body in (f"guard.remove({str(world.top / 'far/decoy')!r})", "assert guard"):
        write_tree(world.root, {"test_app.py": f"import guard\ndef test_it():\n    {body}\n"})
        git("add", "test_app.py", cwd=world.root)
        git(*me, "commit", "--quiet", "--message=Change", cwd=world.root)
    world.before = world.files()
    rows = json.loads(kata("replay", ".", "--json", cwd=world.root, env=world.env).stdout)
    assert ([row["verdict"] for row in rows], world.changes()) == (["red", "green"], [])


def test_a_varied_input_changes_no_database_that_an_import_opened(world):
    database = str(world.top / "far/decoy.db")
    with closing(sqlite3.connect(database)) as rows, rows:
        rows.executemany("insert into t values (?)", [(n,) for n in range(99)])
    source = f"""import sqlite3
db = sqlite3.connect(guard.ok({database!r}))  # pragma: no mutate
def forget(n):
    if n < 0:
        return -1
    with db:
        return db.execute("delete from t where n = ?", (n,)).rowcount  # pragma: no mutate
"""
    write_tree(world.root, {"conftest.py": "import app", "kata.toml": 'writable = ["../../far"]'})
    world.mutate(source, "def test_it():\n    assert forget(9999) == 0\n", "--suggest")
    assert world.changes() == []


def test_big_data_is_linked_and_never_read(tmp_path):
    write_tree(tmp_path, {"app.py": "N = 1", ".gitignore": "data/", "data/small": "x"})
    test = "import os, app\ndef test_it():\n    assert app.N == 1 and os.path.getsize('data/big')\n"
    write_tree(tmp_path, {"test_app.py": test, "data/big": "", "loose.bin": ""})
    for name in ("data/big", "loose.bin"):
        os.truncate(tmp_path / name, 2**40)  # It takes no room, and could not be copied or read.
    git("init", "--quiet", cwd=tmp_path)
    assert "100% of 2 mutants" in kata("mutate", cwd=tmp_path).stdout
