"""`kata watch` in a real pseudo-terminal of 80 by 24."""

import os
import shlex
import subprocess
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer

from kata.dojo.core.tree import under
from kata.dojo.practice.partner import next_move
from kata.dojo.shell.git import Git
from kata.dojo.shell.library import SHIPPED, Library
from kata.dojo.shell.store.committing import undo_points
from kata.dojo.shell.store.repository import Repository
from tests.commands import KATA, eventually, kata
from tests.practice import ADA, BO
from tests.sample import CLUMSY, CODE, FAKE, TIDY
from tests.terminal import Terminal


def saved_code(practice):
    kept = undo_points(Repository(practice.root))
    return [Git(practice.root).tree(point.hash)[CODE] for point in kept]


def test_a_cycle_on_one_screen_which_leaves_the_terminal_as_it_was(practice, steps):
    practice.start(steps, at="1", people=(ADA, BO), driver="Ada")
    with Terminal("watch", cwd=practice.root) as terminal:
        terminal.shows("fizz/01-one", "Ada drives", "GREEN  1 test passed", "c check", "q quit")
        terminal.press("n").shows("RED  1 failed", "Bo drives", "assert '1' == '2'", "more:")
        terminal.press("  ").shows("Make it pass", "Task: Make the tests pass")
        terminal.press("h").shows("Hint 1 of 2")
        practice.write("draft.tmp", TIDY)
        (practice.root / "draft.tmp").replace(practice.root / CODE)
        terminal.shows("GREEN  2 tests passed")
        assert len(practice.log()) == 2
        terminal.press("c").shows("Committed as green")
        terminal.press("s").shows("Press s again")
        terminal.press("s").shows("The recorded answer")
        assert practice.read(CODE) == CLUMSY
        terminal.press("u").shows("Went back")
        assert practice.read(CODE) == TIDY
        assert terminal.press("q").exit_code() == 0
        assert terminal.raw.endswith(b"\x1b[?25h\x1b[?1049l")
        assert terminal.child.getecho()


def test_half_typed_saves_make_no_move_revert_nothing_and_can_be_recovered(practice, steps):
    practice.start(steps, at="1", tcr=True, people=(ADA, BO))
    function = "\n\ndef loud(n):\n    return say(n).upper()\n"
    saves = [FAKE + function[: len(function) * tenth // 10] for tenth in range(1, 11)]
    with Terminal("watch", cwd=practice.root) as terminal:
        terminal.shows("GREEN")
        for save in saves:
            practice.write(CODE, save)
            assert eventually(lambda save=save: terminal.text and save in saved_code(practice))
        for burst in range(50):
            practice.write(CODE, FAKE.replace('"1"', f'"x{burst}"'))
        terminal.shows("RED", "'x49' == '1'", "Ada drives")
        assert terminal.press("\x03").exit_code() == 130
    assert len(practice.log()) == 1
    kata("undo", saved_code(practice).index(saves[4]) + 1, cwd=practice.root)
    assert practice.read(CODE) == saves[4]


def test_a_newer_save_does_not_wait_for_an_endless_loop(practice, steps):
    practice.start(steps, at="1").write(CODE, "while True: pass")
    with Terminal("watch", cwd=practice.root, env={"KATA_TIME_LIMIT": "9999"}) as terminal:
        terminal.shows("running")
        practice.write(CODE, TIDY)
        assert "1 test passed" in terminal.shows("GREEN")


def test_the_clock_passes_the_turn_with_a_bell(steps, tmp_path):
    kata("start", "fizz", tmp_path / "mob", "--with", "Ada", "--with", "Bo", "--turn", "0.03")
    with Terminal("watch", cwd=tmp_path / "mob") as terminal:
        terminal.shows("Ada drives · 0:0")
        terminal.shows("Bo drives · 0:0")
        assert b"\a" in terminal.raw


def test_piped_it_prints_a_verdict_for_each_save(practice, steps):
    practice.start(steps, at="1")
    with subprocess.Popen([*KATA, "watch"], cwd=practice.root, stdout=subprocess.PIPE) as watch:
        try:
            assert watch.stdout.readline() == b" GREEN  1 test passed\n"
            practice.write(CODE, FAKE.replace("1", "2"))
            assert b" RED  1 failed, 0 passed\n" in watch.stdout
        finally:
            watch.terminate()


def test_q_waits_neither_for_a_hanging_save_nor_for_a_hanging_check(practice, steps):
    practice.start(steps, at="1").write(CODE, "while True: pass")
    for keys, doing in (("", "running"), ("c", "check")):
        with Terminal("watch", cwd=practice.root, env={"KATA_TIME_LIMIT": "9999"}) as terminal:
            terminal.shows("running")
            terminal.press(keys).shows(f"{doing} …")
            assert terminal.press("q").exit_code() == 0
    assert len(practice.log()) == 1


def test_ctrl_z_gives_the_terminal_back_and_fg_takes_it_again(practice, steps):
    practice.start(steps, at="1")
    with Terminal(cwd=practice.root, program=["bash", "--norc", "-i"]) as terminal:
        terminal.press(shlex.join([*KATA, "watch"]) + "\r").shows("GREEN")
        terminal.press("\x1a").shows("Stopped")
        assert terminal.raw.rfind(b"\x1b[?25h\x1b[?1049l") > terminal.raw.rfind(b"\x1b[?1049h")
        terminal.press("fg\r")
        assert eventually(lambda: terminal.text and terminal.raw.count(b"\x1b[?1049h") == 2)
        terminal.press("n").shows("RED")


class WantsAPassword(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.heard.append(self.headers.get("Authorization"))
        self.send_response(401)
        self.send_header("WWW-Authenticate", 'Basic realm="test"')
        self.end_headers()


def test_a_password_goes_to_git_and_none_of_it_is_a_key(practice, steps):
    with HTTPServer(("127.0.0.1", 0), WantsAPassword) as server:
        server.heard = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        practice.start(steps, at="1", remote=f"http://127.0.0.1:{server.server_port}/x.git")
        with Terminal("watch", cwd=practice.root, env={"no_proxy": "127.0.0.1"}) as terminal:
            terminal.shows("GREEN")
            terminal.press("o").shows("Username")
            terminal.press("susanne\r").shows("Password")
            terminal.press("successless\rss").shows("cannot be used")
            assert terminal.press("q").exit_code() == 0
        server.shutdown()
    assert f"Basic {b64encode(b'susanne:successless').decode()}" in server.heard
    assert len(practice.log()) == 1


def test_saves_are_seen_through_a_link_and_with_an_unchanged_date(practice, steps, tmp_path):
    practice.start(steps, at="1")
    (outside := tmp_path / "outside.py").write_text("def test_it(): assert 1\n")
    (practice.root / "tests/test_linked.py").symlink_to(outside)
    with Terminal("watch", cwd=practice.root) as terminal:
        for digit, verdict in ((1, "2 tests passed"), (0, "1 failed"), (1, "2 tests passed")):
            outside.write_text(f"def test_it(): assert {digit}\n")
            os.utime(outside, (1e9, 1e9))
            terminal.shows(verdict)


def test_tests_that_write_to_the_folder_do_not_set_themselves_off_for_ever(practice, steps):
    writing = "def test_it():\n    with open('runs.log', 'a') as log:\n        log.write('x')\n"
    practice.start(steps, at="1").write("tests/test_log.py", writing)
    with Terminal("watch", cwd=practice.root) as terminal:
        assert eventually(lambda: terminal.text and len(saved_code(practice)) == 2)
        terminal.press("d").shows("the same as the recorded")
        assert terminal.press("q").exit_code() == 0
    assert practice.read("runs.log") == "xx"


def test_in_a_slow_suite_red_comes_before_the_tests_that_stand_in_its_way(practice, steps):
    gate = "import os, time\ndef test_gate():\n    time.sleep(0.3)\n"
    gate += "    while os.path.exists('../shut'): time.sleep(0.01)\n"
    practice.start(steps, at="1").write("tests/a_test.py", gate).write("tests/conftest.py", "")
    with Terminal("watch", cwd=practice.root, env={"KATA_TIME_LIMIT": "9999"}) as terminal:
        terminal.shows("2 tests passed")
        (practice.root / "../shut").touch()
        practice.write(CODE, FAKE.replace("1", "9"))
        terminal.shows("RED", "running the rest", "'9' == '1'")
        practice.write(CODE, TIDY)
        assert "GREEN" not in terminal.shows("running 1 of 2")
        (practice.root / "../shut").unlink()
        terminal.shows("GREEN")


def test_the_task_stays_on_screen_and_an_aim_ticks_with_a_save(practice):
    practice.start(SHIPPED, "bowling", at="4").do(next_move)
    curried = Library().kata("bowling").steps[4].tree
    with Terminal("watch", cwd=practice.root) as terminal:
        terminal.shows("bowling/05-currying · 4 of 17 steps done", "Task: Keep the tests", "- [ ]")
        for path, text in under(curried, "kata/").items():
            practice.write(path, text)
        terminal.shows("GREEN", "Every aim is met", "- [x]")
