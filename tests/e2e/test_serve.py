"""`kata serve`, as a real process on the loopback address."""

import gzip
import json
import signal
import socket
import sqlite3
import stat
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from kata.dojo.practice.room_reports import LARGEST_REPORT
from kata.dojo.server.addresses import own_address
from tests.commands import kata, posix_only
from tests.serving import LOOPBACK, Server, SimulatedPair, fetch, kept, served

ROOM = ("serve", "--room", "--host", LOOPBACK)
PAGE = "<p>A page.</p>" * 100


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served") / "site"
    (folder / "play" / "abc").mkdir(parents=True)
    (folder / "index.html").write_text(PAGE)
    (folder / "play" / "abc" / "python.wasm").write_bytes(bytes(5000))
    return folder


@pytest.fixture(scope="module")
def room(site, tmp_path_factory):
    with served(tmp_path_factory.mktemp("data"), site, kata="slug", rules=("pure",)) as server:
        yield server


def test_the_site_is_served_to_this_machine_and_has_no_room(site):
    with Server(site=site) as server:
        assert server.lines == [f"The site is at http://127.0.0.1:{server.port}/\n"]
        assert fetch(f"{server.url}/").body.decode() == PAGE
        assert fetch(f"{server.url}/room/any/settings").status == 404


def test_files_are_compressed_for_whoever_takes_that(room):
    response = fetch(f"{room.url}/play/abc/python.wasm", Accept_Encoding="gzip, br")
    assert len(response.body) < 100
    assert gzip.decompress(response.body) == bytes(5000)
    assert response.headers["Content-Type"] == "application/wasm"


def test_a_browser_keeps_python_but_asks_again_for_a_page(room):
    assert "immutable" in fetch(f"{room.url}/play/abc/python.wasm").headers["Cache-Control"]
    page = fetch(f"{room.url}/", Accept_Encoding="gzip")
    assert page.headers["Cache-Control"] == "no-cache"
    assert fetch(f"{room.url}/", If_None_Match=page.headers["ETag"]).status == 304


def test_only_the_site_is_served(room, site):
    (site.parent / "beside.txt").write_text("private")
    assert fetch(f"{room.url}/../beside.txt").status == 404


@pytest.mark.parametrize("flags", [("--host", LOOPBACK), ("--data", "data")])
def test_a_rooms_flags_need_a_room(flags, tmp_path):
    assert f"{flags[0]} needs --room" in kata("serve", *flags, cwd=tmp_path, code=2).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", [("serve",), ROOM])
def test_a_taken_port_is_one_message(command, tmp_path):
    with socket.create_server((LOOPBACK, 0)) as other:
        port = other.getsockname()[1]
        done = kata(*command, "--port", port, cwd=tmp_path, code=2)
    assert done.stdout == ""
    assert done.stderr.startswith(f"kata: port {port} is taken.")
    assert done.stderr.count("\n") == 1


def test_the_machines_own_address_is_found_without_sending_anything():
    with socket.socket(type=socket.SOCK_DGRAM) as other:
        other.bind((LOOPBACK, 0))
        other.setblocking(False)
        assert own_address(towards=other.getsockname()) == LOOPBACK
        with pytest.raises(BlockingIOError):
            other.recv(1)


def test_the_pairs_address_opens_the_coachs_kata(room):
    assert [line.split()[0] for line in room.lines] == ["Pairs:", "Coach:"]
    secret = room.pairs.rpartition("/")[2]
    response = fetch(room.pairs)
    assert response.headers["Location"] == f"/slug/play.html?room={secret}"
    settings = json.loads(fetch(f"{room.pairs}/settings").body)
    assert (settings["kata"], settings["rules"]) == ("slug", ["pure"])


def test_pairs_wait_until_a_kata_is_picked(site, tmp_path):
    with served(tmp_path, site) as server:
        assert b"has not picked a kata yet" in fetch(server.pairs).body


def test_without_npm_a_room_takes_terminal_pairs_and_says_so(tmp_path):
    with served(tmp_path, kata="slug") as server:
        assert "only from a terminal" in server.errors()
        assert "npm" in server.errors()
        assert f"--room {server.pairs}" in fetch(server.pairs).body.decode()
        assert SimulatedPair("Ada").send(server.pairs) == (200, {"moves": 1, "warning": ""})


def test_a_wrong_secret_opens_nothing(room):
    coachs = room.coach.rstrip("/").rpartition("/")[2]
    for wrong in (f"{room.url}/room/{secret}" for secret in ("wrong", "caf%C3%A9", coachs)):
        assert {fetch(wrong).status, fetch(f"{wrong}/settings").status} == {404}
        status, answer = SimulatedPair("Ada").send(wrong)
        assert (status, answer["error"][:16]) == (404, "There is no room")


def test_a_pair_reads_nothing_of_the_others(room):
    SimulatedPair("Somebody Else").send(room.pairs)
    answers = [fetch(f"{room.pairs}{path}").body for path in ("", "/settings", "/reports")]
    assert b"Somebody" not in b"".join(answers)
    assert SimulatedPair("Somebody Else").send(room.pairs)[1] == {"moves": 1, "warning": ""}


def test_no_secret_is_logged_or_passed_on_by_a_link(room):
    for address in (room.pairs, room.coach, f"{room.url}/", f"{room.url}/absent"):
        assert fetch(address).headers.get_all("Referrer-Policy") == ["no-referrer"]
    for address in (room.pairs, room.coach.rstrip("/")):
        assert address.rpartition("/")[2] not in room.errors()


@pytest.mark.parametrize(
    "body",
    [b"", b"\xff", b"[]", b"[" * 100_000, {"key": "short", "now": 0}, {"key": "k" * 32}],
    ids=range(6),
)
def test_a_report_that_cannot_be_read_is_refused(room, body):
    response = fetch(f"{room.pairs}/reports", body)
    assert response.status == 400
    assert json.loads(response.body)["error"].startswith("The room cannot read this: ")


def test_a_report_that_is_too_large_is_refused(room):
    response = fetch(f"{room.pairs}/reports", bytes(5 * LARGEST_REPORT))
    assert response.status == 413
    assert json.loads(response.body) == {"error": "A report may have 1,000,000 bytes."}


def test_a_pair_that_floods_is_told_to_wait_and_the_others_are_not(room):
    eager = SimulatedPair("Eager")
    answers = (eager.send(room.pairs) for _ in range(5000))
    status, answer = next(each for each in answers if each[0] != 200)
    assert (status, answer["error"]) == (429, "The room takes 10 reports a second from a pair.")
    assert SimulatedPair("Calm").send(room.pairs)[0] == 200


def test_the_longest_queue_gets_through_with_no_refusal(room):
    pair = SimulatedPair("Away")
    for number in range(1999):
        pair.move("green", f"move {number}")
    assert {pair.send(room.pairs)[0] for _ in range(40)} == {200}
    assert pair.delivered == 2000


def test_a_killed_room_comes_back_with_its_addresses_and_its_moves(tmp_path):
    pair = SimulatedPair("Ada")
    with served(tmp_path) as server:
        lines = server.lines
        pair.move("red", "one", {"a.py": "1"})
        pair.send(server.pairs)
        server.kill()
        assert server.start().lines == lines
        pair.move("green", "two", {"a.py": "2"})
        assert pair.send(server.pairs)[1]["moves"] == 3
    with kept(tmp_path) as room:
        assert [move.record.entry.heading for move in room.moves(1)] == ["slug", "one", "two"]


def test_two_rooms_cannot_share_their_data(tmp_path):
    with served(tmp_path):
        assert "another room is open" in kata(*ROOM, "--data", tmp_path, code=2).stderr


def test_a_newer_database_is_refused_untouched(tmp_path):
    with kept(tmp_path):
        pass
    with closing(sqlite3.connect(tmp_path / "room.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert "is in format 2" in kata(*ROOM, "--data", tmp_path, code=2).stderr
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    (tmp_path / "room.sqlite").write_text(PAGE)
    assert "cannot be used as a room's" in kata(*ROOM, "--data", tmp_path, code=2).stderr
    assert (tmp_path / "room.sqlite").read_text() == PAGE


@posix_only
def test_the_rooms_data_is_private_and_git_ignores_it(tmp_path):
    with Server("--room", "--host", LOOPBACK, cwd=tmp_path) as server:
        SimulatedPair("Ada").send(server.pairs)
        data = tmp_path / "kata-room"
        assert {stat.S_IMODE(each.stat().st_mode) for each in data.glob("room.*")} == {0o600}
        assert stat.S_IMODE(data.stat().st_mode) == 0o700
        assert (data / ".gitignore").read_text() == "*\n"


@posix_only
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGTERM", 0)])
def test_a_signal_ends_it_quietly_though_requests_are_open(name, code, tmp_path):
    with served(tmp_path) as server, closing(HTTPConnection(LOOPBACK, server.port)) as stalled:
        stalled.request(
            "POST", f"{urlsplit(server.pairs).path}/reports", b"{", {"Content-Length": 9}
        )
        stream = HTTPConnection(LOOPBACK, server.port)
        stream.request("GET", f"{urlsplit(server.coach).path}events")
        events = stream.getresponse()
        assert events.readline().startswith(b"data: ")
        said = server.errors()
        server.process.send_signal(signal.Signals[name])
        assert server.process.wait(30) == code
        assert server.errors().strip() == said.strip()
        events.close()
    assert [file.name for file in tmp_path.iterdir()] == ["room.sqlite"]
