"""Several mutants in one process, one after another, for as long as none leaves a trace.

A fork costs more than most tests. So each mutant here meets a few quick, plain tests, and the next
follows only if all that the project holds is just as it was. Only a kill counts: a mutant that is
not killed here gets a process of its own. A kill counts if the same tests then pass without the
mutant. For the first, which may leave what it likes, the tool sees to that in another process.
"""

import os
import random
import sys
from collections.abc import Sequence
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
            fatal = self.functions.swap(*swap) and self.until_one_fails(self.calls(tests))
            self.functions.restore()
            if self.tracker.has_seen_files():  # On the disk there is no mutant.
                return
            is_clean = self.put_back()
            if fatal and (number == 0 or (is_clean and self.all_pass(fatal))):
                self.witness.note("recurs", True)
            if not (is_clean and self.put_back()):
                return

    def put_back(self) -> bool:
        random.setstate(self.chance)
        return self.belongings.put_back() and _surroundings() == self.surroundings

    def calls(self, tests: Sequence[str]) -> list[Call]:
        return [call_of(item, test) for test in tests for item in self.shortlist.kept.get(test, ())]

    def until_one_fails(self, calls: Sequence[Call]) -> Sequence[Call]:
        """Empty if none does, or if it does not fail again."""
        for count, call in enumerate(calls, start=1):
            if error := self.caller.outcome(call, None):
                self.witness.describes = False
                return calls[:count] if self.caller.recurs(call, error) else ()
        return ()

    def all_pass(self, calls: Sequence[Call]) -> bool:
        """With the mutant gone. They would not if an earlier one had left a trace out of sight."""
        self.tracker.effects.listen(None)
        return not any(self.caller.outcome(call, None) for call in calls)


def _surroundings() -> object:
    variables = vars(os.environ)["_data"] | {b"PYTEST_CURRENT_TEST": b""}
    return variables, os.getcwd(), sys.stdout, sys.stdin, list(sys.path), sys.getrecursionlimit()
