"""What would take `kata run` minutes or gigabytes is refused at once, with the limit named."""

import pytest

from kata.cli import run
from kata.cli.run import cube
from kata.dojo.core.errors import UsageError


def read(tmp_path, text, **limits):
    (tmp_path / "in").write_text(text)
    return run.read(str(tmp_path / "in"), **limits)


def test_a_line_may_have_a_million_characters_and_no_more(tmp_path):
    assert len(read(tmp_path, "x" * 1_000_000)) == 1_000_000
    with pytest.raises(UsageError, match="line 2 is longer than 1,000,000 characters"):
        read(tmp_path, "As\n" + "x" * 1_000_001 + "\nKd")


def test_empty_lines_count_towards_the_limit_of_every_input(tmp_path):
    assert len(read(tmp_path, "\n" * 3_000_000)) == 3_000_000
    with pytest.raises(UsageError, match="more than 3,000,000 lines"):
        read(tmp_path, "\n" * 3_000_001)


def test_a_program_may_take_fewer_megabytes(tmp_path):
    with pytest.raises(UsageError, match="larger than 1 MB"):
        read(tmp_path, "x\n" * 2**20, megabytes=1)


def test_a_programs_own_limit_counts_neither_comments_nor_empty_lines():
    assert len(run.card_lines("# Two.\nAs\n\nKd\n", most=2)) == 2
    with pytest.raises(UsageError, match=r"line 5: .* at most 2 lines"):
        run.card_lines("# Three.\nAs\n\nKd\nQh\n", most=2)


def test_a_distance_counts_for_no_more_than_the_boards_longest_side():
    assert cube.tiles_to_visit(["....", "."], "3R1000000L") == 3 + 4
