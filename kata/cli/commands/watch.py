"""`kata watch`: a verdict on every save."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path
from queue import Empty, SimpleQueue

import click

from kata.cli.replies import rendered, whose_turn
from kata.cli.views import screen as views
from kata.cli.views.dashboard import Board, Dashboard, Plain
from kata.dojo.core.errors import Refusal
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Trouble
from kata.dojo.practice import pairing, remote, turns
from kata.dojo.practice.challenge import challenge
from kata.dojo.practice.check import check, check_reply
from kata.dojo.practice.company import regroup
from kata.dojo.practice.repository import Repository
from kata.dojo.practice.saves import keep_save, watching
from kata.dojo.practice.session import Reply, Session, opened
from kata.dojo.practice.state import FILE, Role, State, read_state
from kata.dojo.practice.undo import undo
from kata.dojo.shell import system
from kata.dojo.shell.disk import read_folder
from kata.dojo.shell.runner.runner import Runner

SAVED, TICK, QUIT = "saved", "tick", "quit"
QUIT_KEYS = ("q", "\x04")
SCROLL = {"down": 1, "up": -1, "space": 10, "b": -10}
PATIENCE = 1  # Seconds for which a run may keep a newer save, or a key, waiting.
SURE = [views.words("Press `s` again to take the recorded answer in place of your code.")]

COMMANDS: dict[str, tuple[str, Callable[[Session], Reply]]] = {
    "c": ("check", lambda session: check_reply(session, check(session))),
    "n": ("next", pairing.next_move),
    "h": ("hint", pairing.hint),
    "d": ("compare", pairing.compare),
    "s": ("skip", pairing.skip),
    "u": ("undo", undo),
    "m": ("mutant", challenge),
    "p": ("pass", lambda session: regroup(session, rotate=True)),
    "o": ("handoff", remote.handoff),
    "j": ("join", lambda session: Reply(remote.catch_up(session))),
}


@click.command("watch")
@click.pass_obj
def watch_command(steps: str | None) -> None:
    """Give a verdict on every save, on one screen, with a key for each command.

    A save is kept where `kata undo` reaches it, but makes no move: only a key does that.
    Piped, it prints a verdict for each save until it is interrupted.
    """
    repository = Repository.around(Path.cwd())
    with Runner() as runner:
        with opened(repository.root, runner, steps) as session:
            session.hold_runnable()
            watch = Watch(repository, runner, steps, session.state)
        with watching(repository.root, lambda: watch.events.put(SAVED)):
            if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
                with system.keyboard() as keys, Dashboard() as dashboard:
                    threading.Thread(target=watch.listen, args=[keys], daemon=True).start()
                    watch.loop(dashboard)
            else:
                watch.loop(Plain())


class Watch:
    def __init__(self, repository: Repository, runner: Runner, steps: str | None, state: State):
        self.repository, self.runner, self.steps, self.state = repository, runner, steps, state
        self.has_remote = bool(repository.git.ask("remote", "get-url", "origin"))
        self.events: SimpleQueue[str] = SimpleQueue()
        self.judged: Tree = {}
        self.board = Board()

    def listen(self, keys: Iterator[str]) -> None:
        """What is typed after the key that quits is left for the shell."""
        for key in takewhile(lambda key: key not in QUIT_KEYS, keys):
            self.events.put(key)
        self.events.put(QUIT)

    def loop(self, display: Dashboard | Plain) -> None:
        turn = self.turn()
        for event in takewhile(lambda event: event != QUIT, self.coming()):
            try:
                self.handle(event, display)
            except Refusal as refusal:
                self.board = self.board._replace(body=[views.words(str(refusal))], scroll=0)
            if turn != (turn := self.turn()):
                display.ring()
            self.show(display)

    def coming(self) -> Iterator[str]:
        """The keys, a burst of saves as one, and a tick of the clock when there is neither."""
        while True:
            events = [SAVED] if self.board.run is None else []
            with suppress(Empty):
                events.append(self.events.get(timeout=0 if events else 0.25))
                while True:
                    events.append(self.events.get_nowait())
            yield from [event for event in events if event != SAVED] or [TICK] * (not events)
            if SAVED in events:
                yield SAVED

    def handle(self, event: str, display: Dashboard | Plain) -> None:
        if event == SAVED and self.judge(display):
            self.show(display)
            keep_save(self.repository, self.board.run.verdict if self.board.run else "unjudged")
        elif event in SCROLL:
            self.board = display.scrolled(self.board, SCROLL[event])
        elif event == "s" and event in self.keys() and self.board.body is not SURE:
            self.board = self.board._replace(body=SURE, scroll=0)
        elif event in self.keys():
            self.command(*COMMANDS[event], display)

    def judge(self, display: Dashboard | Plain) -> bool:
        """Run the folder's tests, if it has changed. A slow run gives way to the next event."""
        tree = read_folder(self.repository.root)
        if tree == self.judged:
            return False
        started = time.monotonic()

        def is_moot(_: object) -> bool:
            if time.monotonic() - started < PATIENCE:
                return False
            self.board = self.board._replace(busy="running")
            self.show(display)
            return not self.events.empty()

        run = self.runner.run(tree, onlooker=is_moot)
        if run.trouble is Trouble.TIME and not self.events.empty():
            self.judged, self.board = {}, Board()
            return True
        self.judged, self.board = tree, Board(run, [views.details(run)])
        with suppress(Refusal):  # Half typed. A command will say what is wrong with it.
            self.state = read_state(tree.get(FILE, ""))
        return True

    def command(
        self, name: str, act: Callable[[Session], Reply], display: Dashboard | Plain
    ) -> None:
        self.board = self.board._replace(busy=name)
        self.show(display)
        try:
            with opened(self.repository.root, self.runner, self.steps) as session:
                reply = act(session)
        finally:
            self.board = self.board._replace(busy="")
        self.judge(display)
        self.board = self.board._replace(body=rendered(reply, verdicts=False), scroll=0)

    def keys(self) -> list[str]:
        unfit = "" if self.state.role in (Role.DRIVER, Role.NAVIGATOR) else "nds"
        unfit += "p" * (len(self.state.people) < 2) + "oj" * (not self.has_remote)
        return [key for key in COMMANDS if key not in unfit]

    def turn(self) -> object:
        """Changes when the turn does."""
        now = datetime.now(UTC)
        return turns.driver(self.state, now), turns.turns_gone(self.state, now)

    def show(self, display: Dashboard | Plain) -> None:
        state = self.state
        place = f"{state.kata}: {state.feature}" if state.feature else state.step or state.kata
        keys = {key: COMMANDS[key][0] for key in self.keys()} | {"q": "quit"}
        display.show(self.board, place, whose_turn(state, datetime.now(UTC)), keys)
