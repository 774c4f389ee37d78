"""`review`: on green, a counter-example and the impurities."""

from functools import partial

from kata.dojo.core.finding import Example
from kata.dojo.core.moves import Kind
from kata.dojo.core.options import Maps, Runs
from kata.dojo.core.verdict import Run
from kata.dojo.examples.purity import impurities
from kata.dojo.practice.events import Committed, Event, KataEnds, Mistake, News
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.loop import including_the_work
from kata.dojo.practice.people import turns
from kata.dojo.practice.review import rivals
from kata.dojo.practice.situation import Commit, Outcome, Situation


def review(situation: Situation, run: Runs, land: bool = False, each: Maps = map) -> Outcome:
    if not (verdict := run(situation.work)).green:
        return Outcome([verdict, News.REVIEW_NEEDS_GREEN], yes=False)
    meanwhile = each(partial(impurities, run, project=situation.project), [situation.work])
    finding = rivals.mistake(situation, run, each) if situation.state.has_a_recording else None
    faults = next(meanwhile)
    is_pure = not (faults.found or faults.failure)
    if not finding:
        return Outcome([verdict, faults, News.NOTHING_TO_COMPARE], yes=is_pure)
    example = finding.example
    if example and land:
        red, commit = _as_the_next_red(example, situation, verdict, run)
        news: list[Event] = [Committed(commit.entry), News.MAKE_IT_PASS]
        return Outcome([red, Mistake(*finding, is_landed=True), faults, *news], commit, yes=False)
    return Outcome(
        [verdict, Mistake(*finding), faults], yes=is_pure and not (example or finding.failure)
    )


def _as_the_next_red(
    example: Example, situation: Situation, verdict: Run, run: Runs
) -> tuple[Run, Commit]:
    red = run(tree := {**situation.work, example.path: example.test})
    entry = Entry(Kind.RED, "a counter-example from the review").settled(red)
    state = turns.after_red(situation.state, situation.now)
    return red, Commit(including_the_work(entry, situation, verdict, run), state, tree)


def before_the_end(outcome: Outcome, situation: Situation, run: Runs) -> Outcome:
    """A kata is called finished only when a review has found no counter-example."""
    story = [event for event in outcome.events if not isinstance(event, KataEnds)]
    if commit := outcome.commit:
        situation = situation._replace(state=commit.state, work=commit.tree or situation.work)
    if len(story) == len(outcome.events) or not rivals.has_code_of_its_own(situation):
        return outcome
    mistake = Mistake(*rivals.mistake(situation, run))
    faults = impurities(run, situation.work, situation.project)
    ending = [event for event in outcome.events if isinstance(event, KataEnds)]
    last = [News.NOT_FINISHED] if mistake.example else ending
    return outcome._replace(events=[*story, mistake, faults, *last])
