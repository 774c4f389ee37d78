"""The result of a search for a counter-example, as `review` and a mutation report carry it."""

from typing import NamedTuple

from kata.dojo.core.verdict import Run

FOUND_BY_REVIEW = "found_by_review"  # The name of a counter-example to a learner's code.


class Example(NamedTuple):
    path: str  # An unused path, beside the test that it came from.
    test: str  # The source of a whole test file.


class Finding(NamedTuple):
    example: Example | None
    tried: int  # How many inputs both versions were run on.
    failure: str = ""  # If it found no example and did not finish: why.
    obstacle: str = ""  # If it could try nothing, or could keep nothing that it found: why.


def what_went_wrong(run: Run) -> str:
    """Why a run that should have been green was not.

    >>> from kata.dojo.core.verdict import Failure
    >>> what_went_wrong(Run(failures=(Failure("test_it", "KeyError", "7"),)))
    '1 failed, 0 passed (`test_it`: `KeyError: 7`)'
    """
    if not run.failures:
        return run.summary
    return f"{run.summary} (`{run.failures[0].test}`: `{run.failures[0].gist}`)"
