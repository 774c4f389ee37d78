"""Each program of `kata run` refuses an input that is too large, and names its limit."""

import pytest

from tests.commands import kata


@pytest.mark.parametrize(
    ("words", "text", "limit"),
    [
        ("poker --explain", "x\n" * 100_001, "100,000 lines"),
        ("wild", "x\n" * 100_001, "100,000 lines"),
        ("camel --explain", "x\n" * 100_001, "100,000 lines"),
        ("cube", "." * 10_000 + "\n\n" + "9999R" * 1001, "10,000,000 tiles"),
    ],
    ids=["poker", "wild", "camel", "cube"],
)
def test_each_program_names_its_limit_and_answers_nothing(words, text, limit):
    done = kata("run", *words.split(), stdin=text, code=2)
    assert (done.stdout, limit in done.stderr) == ("", True)
