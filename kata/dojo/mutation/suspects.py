"""Which tests are likeliest to kill a mutant. This only orders the work: it decides no verdict."""

from collections import defaultdict
from collections.abc import Sequence

from kata.dojo.mutation.mutant import Mutant
from kata.dojo.runner.verdict import Line, Run


class Suspects:
    def __init__(self, traced: Run) -> None:
        self._everyone = traced.passed
        self._reaching: dict[Line, list[str]] = defaultdict(list)
        for test, lines in traced.reached:
            for line in lines:
                self._reaching[line].append(test)

    def of(self, mutant: Mutant) -> Sequence[str]:
        return self._reaching.get((mutant.path, mutant.line)) or self._everyone
