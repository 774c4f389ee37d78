"""`kata watch` in a real pseudo-terminal of 80 by 24."""

import subprocess

from kata.dojo.shell.store import points
from kata.dojo.shell.store.git import Git
from kata.dojo.shell.store.repository import Repository
from tests.commands import KATA, eventually, kata
from tests.practice import ADA, BO
from tests.sample import CLUMSY, CODE, FAKE, TIDY
from tests.terminal import Terminal


def saved_code(practice):
    kept = points.kept(Repository(practice.root))
    return [Git(practice.root).tree(point.hash)[CODE] for point in kept]


def test_a_cycle_on_one_screen_which_leaves_the_terminal_as_it_was(practice, steps):
    practice.start(steps, at="1", people=(ADA, BO), driver="Ada")
    with Terminal("watch", cwd=practice.root) as terminal:
        terminal.shows("fizz/01-one", "Ada drives", "GREEN  1 test passed", "c check", "q quit")
        terminal.press("n").shows("RED  1 failed", "Bo drives", "assert '1' == '2'", "more:")
        terminal.press(" ").shows("Make it pass")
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
