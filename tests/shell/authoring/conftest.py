import pytest

from kata.dojo.core.tree import under
from kata.dojo.shell.disk import write_tree
from kata.dojo.steps.journal import journal
from tests.sample import FIZZ_KATA, LOUD_KATA


@pytest.fixture
def dojo(steps):
    """The folder around the steps, with the finished katas and the journal beside them."""
    write_tree(steps.parent, under(LOUD_KATA.tree, "kata/", "tests/"))
    write_tree(steps.parent, {"JOURNAL.md": journal([FIZZ_KATA, LOUD_KATA], "steps")})
    return steps.parent
