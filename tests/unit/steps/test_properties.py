"""Seeded property tests of the parsers."""

from hypothesis import given
from hypothesis import strategies as st

from kata.dojo.core.errors import UsageError
from kata.dojo.steps.diffs import BadDiff, apply, diff
from kata.dojo.steps.formats import read_moves, render_step
from tests.sample import FIZZ_KATA

awkward = ["", " ", "x", "y ", "-- a/x", "++ b/x", "@@ -1 +1 @@", "\\ No", "```", "\f", "é\u2028"]


texts = st.lists(st.sampled_from(awkward), max_size=14).map("\n".join)


trees = st.dictionaries(st.sampled_from(["a.py", "b c/é.py", "d"]), texts)


@given(trees, trees)
def test_a_diff_applied_gives_the_second_tree(before, after):
    assert apply(diff(before, after), before) == after


@given(trees, trees, st.data())
def test_a_damaged_diff_applies_or_is_refused_but_never_crashes(before, after, data):
    lines = diff(before, after)
    at = data.draw(st.integers(0, len(lines)))
    lines[at : at + data.draw(st.integers(0, 2))] = data.draw(st.lists(st.sampled_from(awkward)))
    try:
        outcome = apply(lines, before)
    except BadDiff as bad:
        outcome = bad.index
    assert isinstance(outcome, dict) or 0 <= outcome <= len(lines)


@given(st.data())
def test_a_damaged_step_file_reads_or_is_refused_but_never_crashes(data):
    step = FIZZ_KATA.steps[1]
    text = render_step(step)
    at = data.draw(st.integers(0, len(text)))
    text = (
        text[:at] + data.draw(st.text("#`@+- \n\\x1")) + text[at + data.draw(st.integers(0, 9)) :]
    )
    try:
        outcome = len(list(read_moves("f.md", text, step.tag, step.moves[0].before, ("",))))
    except UsageError as refusal:
        outcome = str(refusal)
    assert outcome in range(1, 5) or outcome.startswith("f.md, line ")
