"""`kata retro --html` as a command. test_room_in_a_browser.py uses the page."""

import re
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kata.dojo.practice.history import Entry
from kata.dojo.shell.store.other_repositories import read_room
from tests.commands import git, kata
from tests.rooms import BEGAN, sums, write_practice
from tests.terminal import Terminal


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def rows(file):
    """Each practice's name on the page, and how many moves it has."""
    return dict(re.findall(r'<th scope="row">(.*)</th>\s*<td.*?>(\d+)', file.read_text("utf-8")))


def in_a_subfolder(commits):
    yield Entry("", "The project's own", "", {}, "Cy", BEGAN - 99), {"README": "Ours.\n"}
    for entry, files in commits:
        yield entry, {f"café/{path}": text for path, text in files.items()}


def test_folders_and_urls_are_read_and_those_that_cannot_be_are_named(tmp_path):
    write_practice(tmp_path / "ada", sums(3))
    guest = write_practice(tmp_path / "guest", in_a_subfolder(sums(4)), "dojo/trunk")
    write_practice(tmp_path / "plain", in_a_subfolder([]))
    (tmp_path / "empty").mkdir()
    addresses = ("ada", "./ada/", "plain", guest.as_uri(), "empty", "gone")
    done = kata("retro", "--html", "room.html", *addresses, cwd=tmp_path)
    assert rows(tmp_path / "room.html") == {"ada": "3", "guest": "4"}
    page = (tmp_path / "room.html").read_text("utf-8")
    assert "<code>kata/sums/sums.py</code>" in page
    for why in ("plain: it holds no practice", "empty: ", "gone: there is no such folder"):
        assert why in done.stderr
        assert why in page


def test_a_log_has_each_commits_changed_files(tmp_path):
    odd = {"a b/:é.py": "1\n", "empty": ""}
    commits = [*sums(0), (Entry("", "none", "", {}, "Cy", BEGAN), {})]
    root = write_practice(tmp_path / "ada", [*commits, (commits[1][0], odd)])
    git("reset", "--quiet", "--hard", cwd=root)
    git("rm", "--quiet", "empty", cwd=root)
    git("-c", "user.name=Cy", "-c", "user.email=a@b", "commit", "--quiet", "-m", "gone", cwd=root)
    [log], _ = read_room([str(root)])
    changed = [[(patch.path, patch.note) for patch in each.patches] for each in log.details]
    assert changed == [[], [(path, "new file") for path in odd], [("empty", "removed")]]
    assert log.account.tree == {**commits[0][1], "a b/:é.py": "1\n"}


def test_each_dojo_branch_of_a_shared_remote_is_a_row(tmp_path):
    shared = write_practice(tmp_path / "shared", sums(1), "dojo/ada")
    write_practice(shared, sums(2), "dojo/bo/cy")
    kata("retro", "--html", tmp_path / "room.html", shared.as_uri())
    assert rows(tmp_path / "room.html") == {"shared dojo/ada": "1", "shared dojo/bo/cy": "2"}


def test_the_practice_that_you_are_in_is_neither_written_to_nor_run(tmp_path):
    root = write_practice(tmp_path / "ada", sums(3))
    git("reset", "--quiet", "--hard", cwd=root)
    git("config", "diff.external", "touch ran", cwd=root)
    (root / "conftest.py").write_text("open('ran', 'w')")
    before = {path: path.stat().st_mtime_ns for path in root.rglob("*")}
    kata("retro", "--html", tmp_path / "room.html", cwd=root / "kata")
    assert rows(tmp_path / "room.html") == {"ada": "3"}
    assert "It changed no file" not in (tmp_path / "room.html").read_text("utf-8")
    assert {path: path.stat().st_mtime_ns for path in root.rglob("*")} == before


def test_a_file_that_is_no_page_stays_and_with_nothing_to_show_none_is_written(tmp_path):
    write_practice(tmp_path / "ada", sums(1))
    (tmp_path / "notes.txt").write_text("mine")
    refused = kata("retro", "--html", "notes.txt", "ada", cwd=tmp_path, code=2)
    assert "is no web page" in refused.stderr
    assert "gone: there" in kata("retro", "--html", "a.html", "gone", cwd=tmp_path, code=2).stderr
    assert "--html" in kata("retro", "ada", cwd=tmp_path, code=2).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["ada", "notes.txt"]
    assert (tmp_path / "notes.txt").read_text() == "mine"


class WantsAPassword(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(401)
        self.send_header("WWW-Authenticate", 'Basic realm="dojo"')
        self.end_headers()


@contextmanager
def locked_server():
    with HTTPServer(("127.0.0.1", 0), WantsAPassword) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_no_password_is_asked_for_and_none_is_shown(tmp_path):
    write_practice(tmp_path / "ada", sums(1))
    with locked_server() as host:
        urls = (f"http://{host}/bo.git", f"http://cy:secret@{host}/cy.git")
        with Terminal("retro", "--html", "room.html", "ada", *urls, cwd=tmp_path) as terminal:
            assert terminal.exit_code() == 0
    page = (tmp_path / "room.html").read_text("utf-8")
    assert f"{host}/bo.git: it wants a password" in page
    assert f"{host}/cy.git: it wants a password" in page
    assert "secret" not in page + terminal.raw.decode()


def test_a_remote_that_does_not_answer_is_passed_over_in_the_stated_time(tmp_path):
    ada = write_practice(tmp_path / "ada", sums(1))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/bo.git"
        found, unread = read_room([url, str(ada)], timeout=0.3)
    assert [log.account.name for log in found] == ["ada"]
    assert unread == [f"{url}: it did not answer within 0.3 seconds."]
