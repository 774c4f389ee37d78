"""The partner that reads your code: `review`, and its part in `next`, `check` and `challenge`."""

import pytest

from kata.dojo.core.runner import USUAL, Probe
from kata.dojo.core.verdict import Run, Trouble
from kata.dojo.practice import review as reviewing
from kata.dojo.practice.events import Searched
from kata.dojo.practice.hints import hint
from kata.dojo.practice.partner import next_move
from kata.dojo.search import learners
from kata.dojo.search.purity import Impurities
from kata.dojo.shell.practising.review import challenge, review
from tests.practice import ADA, BO, said, verdict
from tests.sample import CODE, FIZZ, HEAD, TIDY

ONLY_THREE = FIZZ.replace("n % 3 == 0", "n == 3")
LOUD = FIZZ.replace("    return", "    print(n)\n    return")


@pytest.fixture(autouse=True)
def _briefly(monkeypatch):
    monkeypatch.setattr(learners, "ROUNDS", (100,))


def told(outcome, kind):
    return [event for event in outcome.events if isinstance(event, kind)]


def test_a_counter_example_is_shown_and_can_be_landed_as_the_next_red(practice, steps):
    practice.start(steps, at="3", people=(ADA, BO)).write(CODE, ONLY_THREE).check()
    shown, log, driver = practice.run(review), practice.log(), practice.state.driver
    assert 'assert say(6) == "Fizz"' in said(shown)
    assert (shown.yes, shown.commit) == (False, None)
    assert verdict(practice.run(review, land=True)) == "red"
    assert practice.log() == [*log, "red: a counter-example from the review"]
    assert practice.state.driver != driver
    assert "kata compare" in said(practice.do(hint))
    assert "Get to green" in said(practice.run(review))
    assert practice.write(CODE, FIZZ).check().move.startswith("green")
    assert practice.run(review).yes


def test_nothing_is_asked_that_has_not_been_taught(practice, steps):
    outcome = practice.start(steps, at="2").write(CODE, HEAD + "    return f'{n}'\n").run(review)
    assert outcome.yes
    assert "No counter-example** in " in said(outcome)


def test_a_kata_is_not_called_finished_while_its_code_is_known_to_be_wrong(practice, steps):
    practice.start(steps, at="2").do(next_move)
    words = said(practice.write(CODE, ONLY_THREE).do(next_move))
    assert "say(6)" in words
    assert "last recorded test" not in words
    mended = practice.write(CODE, FIZZ.replace("n % 3 == 0", "not n % 3")).do(next_move)
    assert told(mended, Searched)[0].example is None
    assert "last recorded test" in said(mended)


def test_check_mentions_an_impurity_once_and_stays_green(practice, steps):
    first = practice.start(steps, at="3").write(CODE, LOUD).check()
    assert (first.outcome.yes, first.move[:8]) == (True, "refactor")
    assert f"`{CODE}:5`: `say` prints" in said(first.outcome)
    again = practice.write(CODE, LOUD.replace("print(n)", "print(n, n)")).check()
    assert not told(again.outcome, Impurities)
    assert not practice.run(review).yes


def test_a_list_that_is_built_draws_no_word_from_check(practice, steps):
    built = TIDY.replace("    return str(n)", "    a = []\n    a.append(n)\n    return str(*a)")
    assert not told(practice.start(steps, at="2").write(CODE, built).check().outcome, Impurities)


def test_the_mutant_does_not_play_on_code_that_is_known_to_be_wrong(practice, steps):
    outcome = practice.start(steps, at="3").write(CODE, ONLY_THREE).run(challenge)
    assert "say(6)" in said(outcome)
    assert practice.state.challenge is None


def test_a_mutant_that_is_the_fix_is_never_offered(practice, steps, monkeypatch):
    monkeypatch.setattr(learners, "ROUNDS", ())
    code = FIZZ.replace("n % 3 == 0", "n % 3 == 0 and n != 999")
    outcome = practice.start(steps, at="3").write(CODE, code).run(challenge)
    assert "No mutant is worth killing" in said(outcome)


def test_the_last_hint_for_a_mutant_is_a_test_that_kills_it(practice, steps):
    code = FIZZ + "\n\ndef is_long(n):\n    return n > 99\n"
    practice.start(steps, at="3").write(CODE, code).run(challenge)
    assert "Hint 1 of 2" in said(practice.do(hint))
    path, test = practice.do(hint).events[-1].finding.example
    assert "is dead" in said(practice.write(path, test).check().outcome)


def failing(probe, trouble, run):
    """A `run` in which this probe notes nothing, for this reason."""

    def spoilt(tree, options=USUAL):
        return (
            Run(trouble=trouble)
            if isinstance(options.kind, Probe) and options.kind.name == probe
            else run(tree, options)
        )

    return spoilt


@pytest.mark.parametrize("trouble", [Trouble.TIME, Trouble.DIED, Trouble.FLOOD])
@pytest.mark.parametrize("probe", ["listening", "evaluating", "purity"])
def test_a_review_whose_probe_fails_says_so_and_is_not_clean(practice, steps, probe, trouble):
    practice.start(steps, at="3").write(CODE, FIZZ.replace("n % 3 == 0", "not n % 3"))
    outcome = practice.do(lambda now, run: reviewing.review(now, failing(probe, trouble, run)))
    assert not outcome.yes
    assert "did not finish" in said(outcome)
    assert ("No impurity" if probe == "purity" else "No counter-example") not in said(outcome)


def test_the_end_of_a_kata_and_a_challenge_tell_of_a_search_that_was_cut_short(practice, steps):
    dies = FIZZ.replace("    return", "    n == 6 and __import__('os')._exit(0)\n    return")
    practice.start(steps, at="2").do(next_move)
    words = said(practice.write(CODE, dies).do(next_move))
    assert "did not finish" in words
    assert "No counter-example" not in words
    assert "did not finish" in said(practice.run(challenge))
