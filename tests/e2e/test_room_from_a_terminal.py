"""`kata start --room` and `kata init --room`, with a real room on the loopback address."""

import json
import shutil
import socket
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kata.dojo.practice.room_reports import TOO_LARGE, Report
from kata.dojo.practice.state import read_state
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.practising.outbox import Outbox
from tests.commands import eventually, git, kata, posix_only
from tests.sample import CODE, FAKE
from tests.serving import LOOPBACK, kept, served

pytestmark = pytest.mark.usefixtures("steps")

ME = ("-c", "user.name=Me", "-c", "user.email=me@example.org")
PROJECT = {
    "shop.py": "def price():\n    return 1\n",
    "untouched.py": "UNTOUCHED = 1\n",
    "doomed.py": "DOOMED = 1\n",
    "test_shop.py": "from shop import price\n\n\ndef test_it():\n    assert price()\n",
}


@pytest.fixture
def folder(tmp_path):
    yield tmp_path / "mon café"
    shutil.rmtree(
        tmp_path / "mon café" / ".git" / "kata" / "rooms", ignore_errors=True
    )  # Ends any sender.


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


def all_is_sent(folder):
    outboxes = [Outbox(each) for each in (folder / ".git" / "kata" / "rooms").iterdir()]
    return eventually(lambda: not any(each.has_more() for each in outboxes))


def arrived(data, pair=1):
    with kept(data) as room:
        return list(room.moves(pair))


def subjects(moves):
    return [move.record.entry.subject for move in moves]


def log(folder, *revisions):
    return git("log", "--reverse", "--format=%s", *revisions, cwd=folder).splitlines()


def state_of(folder):
    return read_state((folder / "practice.toml").read_text())


def test_the_step_and_aims_are_sent_when_the_first_test_is_asked_for(folder, data):
    with served(data, kata="fizz", role="solo") as room:
        kata("start", "fizz", folder, "--room", room.pairs)
        kata("next", cwd=folder)
        assert all_is_sent(folder)
    with kept(data) as room:
        standing = room.pairs[1].standing
    assert (standing.step, len(standing.aims)) == ("fizz/01-one", 3)


def test_a_pair_joins_with_the_coachs_settings_and_is_told_what_is_sent(folder, data):
    coach = {"at": "one", "role": "navigator", "rules": ("no-loops",), "turn_minutes": 5}
    with served(data, kata="fizz", **coach) as room:
        done = kata("start", "fizz", folder, "--with", "Ada", "--with", "Bo", "--room", room.pairs)
        assert all_is_sent(folder)
    assert "The coach gets each commit" in " ".join(done.stdout.split())
    state = state_of(folder)
    assert (state.step, state.role, state.rules) == ("fizz/01-one", "navigator", ("no-loops",))
    assert (state.turn_minutes, bool(state.turn_began)) == (5, True)
    with kept(data) as room:
        [pair] = room.pairs.values()
        assert (pair.name, pair.driver(pair.moved)) == ("Ada & Bo", "Ada")
        status = json.loads(kata("status", "--json", cwd=folder).stdout)
        assert pair.standing[1:4] == (status["step"], *status["steps"].values())
    assert arrived(data)[0].record.files[CODE] == FAKE


def test_the_pairs_own_flags_win(folder, data):
    with served(data, kata="fizz", at="one", role="navigator", rules=("no-loops",)) as room:
        own = ("--at", "numbers", "--role", "driver", "--rule", "pure")
        kata("start", "fizz", folder, *own, "--room", room.pairs)
    state = state_of(folder)
    assert (state.step, state.role, state.rules) == ("fizz/02-numbers", "driver", ("pure",))


def test_another_kata_than_the_coachs_is_said_and_takes_no_step(folder, data):
    with served(data, kata="poker", at="pair") as room:
        assert "picked poker" in kata("start", "fizz", folder, "--room", room.pairs).stderr
    assert state_of(folder).step == ""


def test_moves_wait_for_a_killed_room_and_then_go_by_themselves(folder, data):
    with served(data) as room:
        kata("start", "fizz", folder, "--room", room.pairs)
        assert all_is_sent(folder)
        room.kill()
        kata("next", cwd=folder)
        assert eventually(lambda: "moves wait here" in kata("status", cwd=folder).stderr)
        (folder / CODE).write_text(FAKE)
        assert kata("check", cwd=folder).stderr == ""
        kata("undo", cwd=folder)
        room.start()
        assert all_is_sent(folder)
    assert subjects(arrived(data)) == log(folder)
    assert len(log(folder)) == 4


def test_no_command_waits_for_a_room_that_never_answers(folder):
    with socket.create_server((LOOPBACK, 0)) as mute:
        address = f"http://{LOOPBACK}:{mute.getsockname()[1]}/room/abc"
        assert "does not answer" in kata("start", "fizz", folder, "--room", address).stderr
        kata("next", cwd=folder)
    [outbox] = map(Outbox, (folder / ".git" / "kata" / "rooms").iterdir())
    assert subjects(outbox.read().moves) == log(folder)


def test_a_room_that_has_lost_moves_gets_them_again(folder, data, tmp_path):
    with served(data) as room:
        room.kill()
        shutil.copytree(data, tmp_path / "backup")
        kata("start", "fizz", folder, "--room", room.start().pairs)
        assert all_is_sent(folder)
        room.kill()
        shutil.rmtree(data)
        (tmp_path / "backup").rename(data)
        room.start()
        kata("next", cwd=folder)
        assert all_is_sent(folder)
    assert subjects(arrived(data)) == log(folder)


def test_a_move_that_is_too_large_blocks_no_later_one(folder, data):
    with served(data) as room:
        kata("start", "fizz", folder, "--at", "one", "--room", room.pairs)
        (folder / "kata/fizz/words.txt").write_text("word\n" * 500_000)
        kata("check", cwd=folder)
        assert all_is_sent(folder)
        assert eventually(lambda: "too large" in kata("status", cwd=folder).stderr)
        kata("next", cwd=folder)
        assert all_is_sent(folder)
    assert subjects(arrived(data)) == log(folder)
    assert arrived(data)[1].record.files["kata/fizz/words.txt"] == TOO_LARGE


def test_the_environments_proxy_is_not_used(folder, data):
    with served(data, kata="fizz", at="one") as room, socket.create_server((LOOPBACK, 0)) as proxy:
        url = f"http://{LOOPBACK}:{proxy.getsockname()[1]}"
        env = {
            "http_proxy": url,
            "HTTP_PROXY": url,
            "all_proxy": url,
            "no_proxy": "",
            "NO_PROXY": "",
        }
        kata("start", "fizz", folder, "--room", room.pairs, env=env)
        assert all_is_sent(folder)
    assert subjects(arrived(data)) == ["start: fizz/01-one"]


def test_a_wrong_address_makes_no_folder(folder, data):
    with served(data) as room:
        wrong = {
            f"{room.pairs}x": "There is no room at this address",
            room.coach: "--room takes the coach's `Pairs:` address",
            room.url: "--room takes",
            f"http://{LOOPBACK}:99999/room/abc": "--room takes",
            "": "--room takes",
        }
        for address, why in wrong.items():
            assert why in kata("start", "fizz", folder, "--room", address, code=2).stderr
    assert not folder.exists()


def test_a_full_room_says_so_before_a_folder_is_made(folder, data):
    with kept(data) as room:
        for number in range(300):
            room.receive(Report(f"{number:032}", 0, 0), datetime.now(UTC).timestamp())
    with served(data) as room:
        assert "the room is full" in kata("init", folder, "--room", room.pairs, code=2).stderr
    assert not folder.exists()


@posix_only
def test_the_secret_is_in_no_commit_and_no_file_that_others_can_read(folder, data):
    with served(data) as room:
        kata("start", "fizz", folder, "--room", room.pairs)
        kata("next", cwd=folder)
        assert all_is_sent(folder)
    secret = room.pairs.rpartition("/")[2]
    assert secret not in git("log", "--all", "--patch", cwd=folder)
    [holder] = (f for f in folder.rglob("*") if f.is_file() and secret.encode() in f.read_bytes())
    assert holder.is_relative_to(folder / ".git")
    assert holder.parent.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("is_a_repository", [True, False])
def test_ones_own_project_sends_only_what_the_practice_changes(folder, data, is_a_repository):
    write_tree(folder, PROJECT)
    if is_a_repository:
        git("init", "-q", cwd=folder)
        git("add", ".", cwd=folder)
        git(*ME, "commit", "-qm", "EARLIER", cwd=folder)
    with served(data) as room:
        done = kata("init", "--room", room.pairs, cwd=folder)
        (folder / "untouched.py").write_text("BY_HAND = 1\n")
        git(*ME, "commit", "-qam", "BY_HAND", cwd=folder)
        (folder / "doomed.py").unlink()
        (folder / "shop.py").write_text("def price():\n    return 2\n")
        kata("check", cwd=folder)
        assert all_is_sent(folder)
    assert "earlier history" in " ".join(done.stdout.split())
    start, move = arrived(data)
    assert list(start.record.files) == ["practice.toml"]
    assert move.record.files == {"doomed.py": None, "shop.py": "def price():\n    return 2\n"}
    assert move.before == {"shop.py": PROJECT["shop.py"]}
    stored = (data / "room.sqlite").read_bytes()
    assert [
        word for word in (b"EARLIER", b"UNTOUCHED", b"BY_HAND", b"DOOMED") if word in stored
    ] == []


def test_done_sends_its_last_move_and_the_next_practice_is_in_no_room(folder, data):
    write_tree(folder, PROJECT)
    git("init", "-q", cwd=folder)
    git("add", ".", cwd=folder)
    git(*ME, "commit", "-qm", "first", cwd=folder)
    with served(data) as room:
        kata("init", "--room", room.pairs, cwd=folder)
        branch = state_of(folder).branch
        (folder / "shop.py").write_text("def price():\n    return 2\n")
        kata("done", cwd=folder)
        kata("init", cwd=folder)
        (folder / "shop.py").write_text("def price():\n    return 3\n")
        kata("check", cwd=folder)
        assert all_is_sent(folder)
    assert subjects(arrived(data)) == log(folder, branch)[1:]
    assert len(arrived(data)) == 2


def test_a_stranger_at_the_rooms_address_gets_no_move_and_stops_nothing(folder, data):
    asked = []

    class Stranger(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.command)
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n{}")

        do_POST = do_GET

    with served(data) as room:
        kata("start", "fizz", folder, "--room", room.pairs)
        assert all_is_sent(folder)
        room.kill()
        with HTTPServer((LOOPBACK, room.port), Stranger) as stranger:
            kata("next", cwd=folder)
            stranger.handle_request()
            assert eventually(lambda: "is not a room" in kata("status", cwd=folder).stderr)
        room.start()
        assert all_is_sent(folder)
    assert asked == ["GET"]
    assert subjects(arrived(data)) == log(folder)


@posix_only
def test_moves_made_in_watch_arrive_after_its_terminal_has_closed(folder, data):
    from tests.terminal import Terminal

    with served(data) as room:
        kata("start", "fizz", folder, "--at", "one", "--room", room.pairs)
        assert all_is_sent(folder)
        room.kill()
        with Terminal("watch", cwd=folder) as terminal:
            terminal.shows("GREEN")
            terminal.press("n").shows("RED")
            assert eventually(lambda: list(folder.glob(".git/kata/rooms/*/news.txt")))
            terminal.press("h").shows("Hint", "The room does not answer")
        room.start()
        assert all_is_sent(folder)
    assert subjects(arrived(data)) == log(folder) == ["start: fizz/01-one", "red: two is two"]


def test_a_copied_folder_that_goes_another_way_gets_a_row_of_its_own(folder, data, tmp_path):
    with served(data) as room:
        kata("start", "fizz", folder, "--at", "one", "--room", room.pairs)
        assert all_is_sent(folder)
        copy = shutil.copytree(folder, tmp_path / "copy")
        for each, comment in (folder, "# Ours.\n"), (copy, "# Theirs.\n"):
            write_tree(each, {CODE: FAKE + comment})
            kata("check", cwd=each)
            assert all_is_sent(each)
    assert [[move.record.files[CODE] for move in arrived(data, pair)] for pair in (1, 2)] == [
        [FAKE, FAKE + "# Ours.\n"],
        [FAKE, FAKE + "# Theirs.\n"],
    ]
