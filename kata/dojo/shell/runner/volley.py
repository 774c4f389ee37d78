"""Several mutants in one process, one after another, for as long as none leaves a trace.

A fork costs more than most tests. So each mutant here meets a few quick, plain tests, and the next
follows only if all that the project holds is just as it was. Only a kill counts: a mutant that is
not killed here gets a process of its own.
"""

import os
import random
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from .belongings import Belongings
from .caller import Caller
from .plain import Call, call_of
from .shortlist import Shortlist
from .swapping import Functions
from .tracker import Tracker

Shot = tuple[tuple[str, str, int, str], Sequence[str]]  # A swap, and the tests that it is to meet.


class Volley:
    def __init__(
        self, functions: Functions, shortlist: Shortlist, caller: Caller, tracker: Tracker
    ) -> None:
        """In the warm process, when it has collected the tests."""
        self.functions, self.shortlist = functions, shortlist
        self.caller, self.witness, self.tracker = caller, caller.witness, tracker
        items: Any = caller.session.items
        parameters = [item.callspec.params for item in items if hasattr(item, "callspec")]
        self.belongings = Belongings(shortlist.layout.is_own, parameters)

    def fire(self, shots: Sequence[Shot]) -> None:
        """In a fork of it."""
        self.chance, self.surroundings = random.getstate(), _surroundings()
        for number, (swap, tests) in enumerate(shots):
            path, name, line, code = swap
            self.witness.note("shot", number)
            self.witness.describes, self.witness.swapped = True, (path, line, code)
            self.tracker.afresh(path, name)
            fatal = self.functions.swap(*swap) and self.first_to_fail(self.calls(tests))
            self.functions.restore()
            if self.tracker.has_seen_files():  # On the disk there is no mutant.
                return
            is_clean = self.put_back()
            if fatal and (number == 0 or (is_clean and self.passes(fatal))):
                self.witness.note("recurs", True)
            if not (is_clean and self.put_back()):
                return

    def put_back(self) -> bool:
        random.setstate(self.chance)
        return self.belongings.put_back() and _surroundings() == self.surroundings

    def calls(self, tests: Sequence[str]) -> Iterable[Call]:
        return (call_of(item, test) for test in tests for item in self.shortlist.kept.get(test, ()))

    def first_to_fail(self, calls: Iterable[Call]) -> Call | None:
        """None too if it does not fail again."""
        for call in calls:
            if error := self.caller.outcome(call, None):
                self.witness.describes = False
                return call if self.caller.recurs(call, error) else None
        return None

    def passes(self, call: Call) -> bool:
        """With the mutant gone. It would not if an earlier one had left a trace out of sight."""
        self.tracker.effects.listen(None)
        return not self.caller.outcome(call, None)


def _surroundings() -> object:
    variables = vars(os.environ)["_data"] | {b"PYTEST_CURRENT_TEST": b""}
    return variables, os.getcwd(), sys.stdout, sys.stdin, list(sys.path), sys.getrecursionlimit()
