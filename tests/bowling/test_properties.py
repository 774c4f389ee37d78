from itertools import pairwise

from hypothesis import HealthCheck, given, settings, strategies
from toolz import concat

from kata.bowling import read, sheet

OPEN = [[first, second] for first in range(10) for second in range(10 - first)]
CLEARED = [[first, 10 - first] for first in range(10)] + [[10]]
FRAMES = strategies.sampled_from(CLEARED) | strategies.sampled_from(OPEN)
GAMES = strategies.lists(FRAMES, max_size=10).map(concat).map(list)

# The same games on every run, however slow the machine.
steadily = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@steadily
@given(GAMES)
def test_each_frame_adds_between_nothing_and_thirty(rolls):
    so_far = [0, *sheet(str(rolls)).totals]
    assert all(0 <= later - earlier <= 30 for earlier, later in pairwise(so_far))


@steadily
@given(GAMES)
def test_what_the_sheet_writes_can_be_read_back(rolls):
    written = " ".join(sheet(str(rolls)).marks)
    assert read(written) == read(str(rolls))
