"""Several practices on one remote, and a `watch` that looks out for a hand-over."""

import pytest

from kata.dojo.core.tree import Script
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.library import Library
from kata.dojo.shell.practising.pairing import clone, handoff
from tests.commands import alive, eventually, git, kata
from tests.practice import ADA, BO, CY, Practice
from tests.sample import CLUMSY, CODE, TESTS, TIDY, TWO
from tests.terminal import Terminal

ARRIVED = "A hand-over has arrived"


@pytest.fixture
def hub(tmp_path):
    git("init", "--quiet", "--bare", "hub.git", cwd=tmp_path)
    return str(tmp_path / "hub.git")


@pytest.fixture
def ada(practice, steps, hub):
    practice.start(steps, at="1", people=(ADA, BO), driver="Ada", remote=hub).run(handoff)
    return practice


def test_join_asks_which_practice(ada, steps, hub, tmp_path):
    cy = Practice(tmp_path / "cy", ada.runner).start(steps, people=(CY,), remote=hub)
    cy.run(handoff)
    with Terminal("join", hub, "new", cwd=tmp_path) as terminal:
        rows = terminal.shows("main       Ada, Bo", "dojo/main  Cy", "Which one?").splitlines()
        number = next(row.split()[0] for row in rows if "Cy" in row)
        terminal.press("9\r").shows("not in the range")
        assert terminal.press(f"{number}\r").exit_code() == 0
    assert git("rev-parse", "HEAD", cwd=tmp_path / "new") == cy.git("rev-parse", "HEAD")
    assert "Nearest: main" in kata("join", hub, "x", "--branch=mian", cwd=tmp_path, code=2).stderr
    assert "Ada drives" in kata("join", hub, "x", "--branch=main", cwd=tmp_path).stdout
    assert "Leave out --branch" in kata("join", "--branch=main", cwd=cy.root, code=2).stderr


def test_watch_tells_of_a_hand_over_and_takes_it_only_when_asked(ada, steps, hub, tmp_path):
    bo = Practice(clone(hub, tmp_path / "bo", Library(steps)), ada.runner).write(CODE, CLUMSY)
    with Terminal("watch", cwd=bo.root) as terminal:
        assert ARRIVED not in terminal.shows("GREEN")
        ada.write(TESTS, TWO).run(handoff)
        terminal.shows(ARRIVED, "Press j")
        assert (b"\a" in terminal.raw, bo.read(CODE), len(bo.log())) == (True, CLUMSY, 1)
        assert ARRIVED not in terminal.press("j").shows("Bo drives", "RED")
    assert bo.read(TESTS) == TWO


def test_a_remote_that_hangs_gets_no_terminal_and_holds_up_nothing(ada, tmp_path):
    pid, tty = tmp_path / "pid", tmp_path / "tty"
    ssh = f"#!/bin/sh\n(: </dev/tty) && touch '{tty}'\necho $$ > '{pid}'\nexec sleep 600\n"
    write_tree(tmp_path, {"ssh": Script(ssh)})
    ada.git("remote", "set-url", "origin", "localhost:hub.git")
    env = {"GIT_SSH": str(tmp_path / "ssh"), "GIT_SSH_VARIANT": "simple"}
    with Terminal("watch", cwd=ada.root, env=env) as terminal:
        assert eventually(lambda: terminal.text and pid.exists() and pid.read_text())
        ada.write(TESTS, TWO)
        terminal.shows("RED")
        ada.write(CODE, TIDY)
        terminal.shows("GREEN  2 tests")
        assert terminal.press("q").exit_code() == 0
    assert eventually(lambda: not alive(pid.read_text().strip()))
    assert not tty.exists()
