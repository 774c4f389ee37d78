"""What the practice commands say: a message in Markdown for each event."""

import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from textwrap import shorten

from toolz import groupby

from kata.dojo.core.finding import Finding
from kata.dojo.core.moves import Concern, Kind, Remark
from kata.dojo.core.testid import case_of, name_in_file
from kata.dojo.core.text import counted, minutes, some, without_password
from kata.dojo.core.tree import LARGEST
from kata.dojo.core.written_tests import Flaw
from kata.dojo.mutation.report import about_its_test
from kata.dojo.practice import events as told
from kata.dojo.practice import turns
from kata.dojo.practice.constraints import Breach
from kata.dojo.practice.events import Comparison, Event, News, Searched
from kata.dojo.practice.state import Person, State
from kata.dojo.practice.undo import describe
from kata.dojo.search.purity import Impurities, Impurity, ImpurityKind
from kata.dojo.steps.markdown import fenced
from kata.dojo.words.lessons import of_a_lesson

NEWS = {
    News.NOTHING_TO_COMMIT: "Nothing to commit.",
    News.MID_MERGE: "Git is in the middle of a merge or a rebase. Finish that first.",
    News.REVERTED: "TCR: the code failed, so it was reverted. `kata undo` brings it back.",
    News.NEXT_GOES_ON: "`kata next` goes on.",
    News.NEXT_BRINGS_CODE: "`kata next` asks the partner for code that passes.",
    News.NEXT_LANDS_THE_TEST: "`kata next` adds the recorded test beside it.",
    News.TEST_LANDS: "**The recorded test:**",
    News.MAKE_IT_PASS: "Make it pass, then run `kata check`.",
    News.PARK_IT: "Write no code for it yet. Park each failing test: put `@pytest.mark.skip` above "
    "it, and `import pytest` at the top of its file. Then `kata next` goes on.",
    News.EFFECTS_AS_RECORDED: "Your code has effects, but only of the kinds that the finished "
    "recording has too.",
    News.GET_TO_GREEN: "Get to green first.",
    News.CODE_REPLACED: "The code is now the recorded code. `kata undo` brings yours back.",
    News.PASSES_ALREADY: "The code passes already. Write a test that it fails.",
    News.WRITE_A_TEST: "Your turn: write a test. `kata hint` suggests one.",
    News.FAKED: "**A fake passes that.** Your tests ask for no more than this.",
    News.MEND_THE_TEST: "No code could pass that. Fix the test first.",
    News.NO_HINT: "There is no recorded hint for this.",
    News.NO_TEST_WAITS: "Green. No refactoring is left in this step. `kata next` goes on.",
    News.NOTHING_LEFT: "Green, and no step is left. `kata next` ends the kata, and says what to "
    "try now.",
    News.ALL_REVEALED: "Every test has been revealed, and all pass. `kata retro` looks back.",
    News.MUTANT_NEEDS_GREEN: "A challenge needs passing tests. Get to green first.",
    News.MUTANT_GONE: "The mutant's lines are gone, so the challenge is over.",
    News.MUTANT_DEAD: "The mutant is dead: your tests now catch it.",
    News.MUTANT_WOULD_MEND: "No mutant is worth killing: each survivor agrees with the finished "
    "kata where your code does not. `kata mutate` lists them.",
    News.MEND_IT_FIRST: "Fix that first: a test that kills a mutant now might pin a bug.",
    News.REVIEW_NEEDS_GREEN: "A review needs passing tests. Get to green first.",
    News.NOTHING_TO_COMPARE: "There is no recorded kata here, so there was no search for a "
    "counter-example. `kata mutate --suggest` finds tests that are missing.",
    News.FROM_A_REVIEW: "The review found this test, so it has no recorded hint. Work its answer "
    "out by hand, and follow your code. `kata compare` shows code that passes.",
    News.NOT_FINISHED: "No recorded test is left, but the kata is not finished until that passes.",
    News.NOTHING_HANDED_OVER: "Nothing new has been handed over.",
}

REMARKS = {
    Concern.UNASKED: "Code was added with no failing test. That is fine for a tidy-up; "
    "new behaviour needs a failing test first.",
    Concern.UNTESTED: "No test ran, so nothing says that the code still does what it did. "
    "Pin it with a test first.",
    Concern.TEST_WITH_CODE: "The test and its code came together, so there was no failing test. "
    "Write the test first, and see it fail.",
    Concern.EXPECTATION_CHANGED: "The code changed together with what its tests expect. That is no "
    "refactoring: change the test first, and see it fail.",
    Concern.TEST_CHANGED: "A test was changed to get green. Was the test wrong, or is the code?",
    Concern.BROKE: "{} fails too, but this move should not change it.",
    Concern.PARKED: "{} is parked: it was red, and is now skipped, gone, renamed or unable "
    "to fail. It counts as green only when it runs and passes.",
    Concern.UNRUN: "{} is never run: pytest does not collect it. Look at its file's name and "
    "folder, and at its class.",
    Concern.SKIPPED: "{} is skipped, so it pins nothing.",
    Flaw.SHADOWED: "{} is defined twice, and only the last one runs. Rename one.",
    Flaw.ALWAYS_TRUE: "{} cannot fail: what it asserts is always true, as a tuple is.",
    Flaw.UNASSERTED: "{} cannot fail: it asserts nothing. Pytest ignores what a test returns.",
}

TAKE_IN = "`git add` takes a file in."
MANY = 20  # Files in one folder.


def message(event: Event) -> str:
    """The message for an event. A run or a diff has none: those are drawn."""
    subjects = _of_a_move, _of_a_review, _of_the_partner, of_a_lesson, _of_pairing
    return next(filter(None, (words(event) for words in subjects)), "")


def _of_a_move(event: Event) -> str:
    match event:
        case News():
            return NEWS[event]
        case Remark(concern, test):
            return REMARKS[concern].format(f"`{test}`")
        case Breach(place, rule, what):
            return f"`{place}` breaks the rule **{rule}**, with {what}."
        case told.Committed(entry):
            return f"Committed as **{entry.subject}**"
        case told.NewFiles(paths):
            return f"New in git: {some(paths)}."
        case told.LeftOut(path, is_secret=True):
            return f"`{path}` is a secret, by its name, so it is left out of every commit."
        case told.LeftOut(path):
            return f"`{path}` is over {LARGEST // 2**20} MB, so it is left out. {TAKE_IN}"
        case told.Untracked(paths):
            return f"Left out of the commits: {_by_folder(paths)}. {TAKE_IN}"
        case told.RoomNews(text):
            return text
        case told.NotOverwritten(paths):
            return f"Not changed, since your version is in no commit: {some(paths)}."
        case told.NotRun(tests):
            names = some(list(map(case_of, tests)))
            return f"Skipped or expected to fail, so not passed: {names}. Remove the mark."
        case told.Examples():
            return "\n\n".join(_examples(event))
        case told.MutantWaits(challenge):
            return (
                f"**The mutant's move.** Your tests would not notice this in `{challenge.path}`. "
                "Your code is unchanged. Write a test that this would fail, then run `kata check`."
            )
        case told.NoSurvivor(mutants):
            held = f"Your newest lines have {counted(mutants, 'mutant')}, and none survives."
            return f"{held} `kata mutate` tries all of the code."
        case told.WentBack(point, paths):
            files = f", in {some(paths)}" if paths else ""
            more = "`kata undo` again takes this back. `kata undo --list` shows earlier points."
            return f"Went back to {describe(point)}{files}.\n\n{more}"
    return ""


def _by_folder(paths: Sequence[str]) -> str:
    """Every path, except that a top folder with many stands for them all.

    >>> _by_folder(["a.txt", *(f"data/{number}.csv" for number in range(30))])
    '`a.txt`, 30 files in `data/`'
    """
    counts = Counter(path.partition("/")[0] for path in paths)
    files = [f"`{path}`" for path in paths if counts[path.partition("/")[0]] <= MANY]
    folders = [f"{count:,} files in `{top}/`" for top, count in counts.items() if count > MANY]
    return ", ".join([*files, *folders])


def _of_a_review(event: Event) -> str:
    match event:
        case told.Searched():
            return _mistake(event)
        case Impurities():
            return _impurities(event)
        case told.MutantHint(None):
            return (
                "**Hint 1 of 2.** Find an input on which the two lines differ, and follow the "
                "difference out to what the caller gets. Try a boundary value."
            )
        case told.MutantHint(finding) if finding:
            return f"**Hint 2 of 2.** {_suggestion(finding)}"
    return ""


def _examples(examples: told.Examples) -> Iterable[str]:
    passed, total, run = examples
    yield f"Acceptance examples: {passed} of {total} pass."
    if examples.solved:
        yield "The card is solved: `kata record` makes it a step."
    elif run.failures and not run.awaits_a_name:
        first = run.failures[0]
        yield f"The first that does not is `{name_in_file(first.test) or first.place}`:"
        yield fenced("", [*first.source.splitlines(), first.gist])
    elif run.trouble:
        yield f"They stop at this: {run.summary}."


def _of_pairing(event: Event) -> str:
    match event:
        case told.InTurn([]):
            return 'Nobody is named. Add someone: `kata people --add "Name <mail>"`'
        case told.InTurn(names):
            return f"In turn: {', '.join(names)}."
        case told.Newcomer(name):
            return f"{name} is new here, and has joined the rotation."
        case told.HandedOver(remote, branch, is_diverted):
            why = f"The remote is not empty, so the practice is on its branch `{branch}`. "
            which = f" --branch {shlex.quote(branch)}" if is_diverted else ""
            ways = f"`kata join`, or in a new folder `kata join {shlex.quote(remote)} DIR{which}`"
            handed_over = f"Handed over. Next: {ways}"
            return why + handed_over if is_diverted else handed_over
        case told.Arrived(entries, displaced, point):
            news = "\n".join(f"- {entry.author}, {entry.subject}" for entry in entries[-10:])
            kept = (
                f"\n\nIt lacks your own changes to {', '.join(displaced)}. `kata undo` brings "
                "yours back in place of all of theirs. To keep both, take a file at a time: "
                f"`git checkout {point[:9]} -- FILE`"
            )
            took = f"Took the latest hand-over:\n\n{news}"
            return took + kept if displaced else took
        case told.Began(state, remotes):
            guest = f"The practice is on `{state.branch}`; `kata done` goes back to `{state.home}`."
            place = guest if state.home else "The practice has a new git repository."
            urls = " and ".join(f"`{without_password(url)}`" for url in remotes)
            return f"{place} `kata handoff` pushes to {urls}." if remotes else place
        case told.Tested(python, why):
            return f"The tests run in `{python}` ({why}). `kata init --python PATH` names another."
        case told.Ended(state, staged, is_behind):
            work = f"{counted(len(staged), 'file')} staged: `git commit` has a message ready"
            back = f"Back on `{state.home}`, with {work if staged else 'nothing to commit'}."
            late = " **It lacks a newer hand-over.** For that: `git stash`, then `kata join`."
            return f"{back} The moves stay on `{state.branch}`.{late if is_behind else ''}"
    return ""


def whose_turn(state: State, now: datetime) -> str:
    driver, left = turns.driver(state, now), turns.seconds_left(state, now)
    clock = "" if left is None else f"{minutes(left)} left"
    return " · ".join(filter(None, [driver and who_drives(driver), clock]))


def who_drives(driver: Person) -> str:
    return f"{driver.name} drives"


def _of_the_partner(event: Event) -> str:
    match event:
        case told.StepOpens(step, part):
            title = step.title if step.title.endswith((".", "?", "!")) else f"{step.title}."
            opening = f"**{step.tag}: {title}** {step.opening}"
            return f"**{part.name}**\n\n{opening}" if part else opening
        case told.PartEnds(part):
            return f"**End of part {part.number}.** {part.closing} `kata next` goes on."
        case told.RecordedTest(move, as_recorded=True):
            label = "Pinned" if move.kind is Kind.PIN else "The next test"
            return f"**{label}: {move.heading}**\n{move.dialogue}"
        case told.RecordedTest(move):
            there = "it passed at once" if move.kind is Kind.PIN else "it failed in another way"
            aside = f"\n\nIn the recording {there}, and the pair said:\n\n{move.dialogue}"
            return f"**The next test: {move.heading}**{aside if move.dialogue else ''}"
        case told.PassedAtOnce(headings):
            return f"Your code passed these at once: {'; '.join(headings)}."
        case told.TimeToTidy(move):
            return f"Green is the time to tidy. The recording does so now: {move.heading}."
        case told.Refactoring(moves):
            route = "\n".join(f"- {move.heading}" for move in moves)
            return (
                "**A stop to refactor.** Keep the tests green, and do what fits your design. "
                f"The recording does this:\n\n{route}\n\n`kata hint` helps, `kata compare` "
                "shows where it ends, and `kata skip` takes that. Then `kata next` goes on."
            )
        case told.TestsTidied(moves):
            headings = "; ".join(move.heading for move in moves)
            return f"The partner has refactored the tests: {headings}."
        case told.RecordedAnswer(move):
            return f"**The recorded answer: {move.heading}**\n{move.dialogue}"
        case told.SetAside(path, place):
            return f"The recorded `{path}` has replaced yours, which is now `{place}`."
        case told.NewNames(names):
            return f"The tests now import {some(names)}."
        case told.OwnFailure(path):
            return (
                f"What fails is your own `{path}`, which is not in the recording. "
                "Make it pass, or change the test if it is out of date."
            )
        case told.StillParked(test):
            return (
                f"`{test}` is parked: it is skipped, or gone from its file. Bring it back, and "
                "make it pass. Or take the recorded test and code with `kata skip`."
            )
        case told.Leap(lines, smaller):
            tests = "\n".join(f"- {move.heading}" for move in smaller[:5])
            return (
                f"**That is a leap:** my smallest answer has {lines} new lines. Smaller tests "
                f"come first:\n\n{tests}\n\nWrite the first, or run `kata next` again to leap."
            )
        case told.NamesToUse(kata, folder, names):
            listed = ", ".join(f"`{name}`" for name in names)
            return f"Tests go in `{folder}`. Use these from `kata.{kata}`: {listed}."
        case told.NoAnswer():
            return _no_answer(event)
        case told.Hint(text, number, total, test, is_repeat):
            about = f" For `{case_of(test)}`:" if test else ""
            label = "That was the last hint." if is_repeat else f"Hint {number} of {total}."
            return f"**{label}**{about} {text}"
        case told.Comparison():
            return _comparison(event)
        case told.Revealed(tests, left, passed):
            last = case_of(tests[-1])
            before = f" Before it, {counted(passed, 'test')} passed at once." if passed else ""
            return f"**Revealed:** `{last}`.{before} {left:,} to go."
    return ""


def _comparison(event: Comparison) -> str:
    place = event.move.label if event.move else "the start"
    if not (event.pairs or event.only_mine or event.only_recorded):
        return f"Your code is the same as the recorded code at {place}."
    sides = {"Only in yours": event.only_mine, "Only in the recording": event.only_recorded}
    unpaired = (f"{side}: {some(paths)}." for side, paths in sides.items() if paths)
    return " ".join([f"Your code, and the recorded code at {place}.", *unpaired])


def _no_answer(event: told.NoAnswer) -> str:
    known = f"I know {', '.join(f'`{name}`' for name in event.names)}."
    if event.wrong:
        return f"I do not know `{event.wrong}`. {known} Use those, or write the code yourself."
    if not (failure := event.failure):
        return "No recorded code passes these tests. Write the code yourself."
    test = f"`{case_of(failure.test)}` fails on the finished kata too"
    if failure.error == "AssertionError":
        return f"{test}. Is it right? If so, write the code yourself."
    return f"{test}, with `{shorten(failure.gist, 120)}`. {known} Write the code yourself."


DESCRIPTIONS = {
    ImpurityKind.ARGUMENT: "changes its argument `{}`",
    ImpurityKind.GLOBAL: "changes the global `{}`",
    ImpurityKind.OUTPUT: "{}",
    ImpurityKind.UNREPEATABLE: "gave two results for the same arguments",
}
ADVICE = {
    ImpurityKind.ARGUMENT: "Build a new value and return it. Leave the caller's value as it is.",
    ImpurityKind.GLOBAL: "Pass the state in and return the new one. To keep results, use `@cache`.",
    ImpurityKind.OUTPUT: "Return the text or the data, and let the caller print or write it.",
    ImpurityKind.UNREPEATABLE: "Take the time, the random value or the state as an argument.",
}
MOST_PLACES = 4  # For one kind of impurity.


def _mistake(event: Searched) -> str:
    if event.failure:
        return f"**The search for a counter-example did not finish:** {event.failure}."
    if not event.example:
        return (
            f"**No counter-example** in {counted(event.tried, 'input')} like those of your tests. "
            "That is no proof that there is none."
        )
    path, test = event.example
    onward = (
        f"It is now `{path}`." if event.is_landed else "`kata review --land` adds it to your tests."
    )
    verdict = "**A counter-example.** Your code fails this test, and the finished kata passes it."
    return f"{verdict} {onward}\n\n{_source(test)}"


def _suggestion(finding: Finding) -> str:
    shown = [_source(finding.example.test)] if finding.example else []
    return "\n\n".join([about_its_test(finding), *shown])


def _source(test: str) -> str:
    return fenced("python", test.replace("\n\n\n", "\n\n").splitlines())


def _impurities(result: Impurities) -> str:
    """The advice is given once for each kind."""
    paragraphs = list(map(_of_a_kind, groupby(lambda each: each.kind, result.found).values()))
    if result.failure:
        paragraphs.append(
            "**The check for impurities did not finish.** It runs the tests again, in a copy "
            f"and with tracing on. The result there: {result.failure}."
        )
    return "\n\n".join(paragraphs) or "**No impurity** was seen while the tests ran."


def _of_a_kind(found: Sequence[Impurity]) -> str:
    alike = list(groupby(lambda each: (each.place.path, _described(each)), found).values())
    lines = [_list_item(first, len(rest)) for first, *rest in alike[:MOST_PLACES]]
    if len(alike) > MOST_PLACES:
        lines.append(f"- and {len(alike) - MOST_PLACES:,} more, which `kata review --json` lists")
    return "\n".join([f"**Impure.** {ADVICE[found[0].kind]}", "", *lines])


def _list_item(impurity: Impurity, repeats: int) -> str:
    item = f"- `{impurity.place}`: {_described(impurity)}"
    return f"{item}, here and on {counted(repeats, 'more line')}" if repeats else item


def _described(impurity: Impurity) -> str:
    subject = "the module" if impurity.function == "<module>" else f"`{impurity.function}`"
    return f"{subject} {DESCRIPTIONS[impurity.kind].format(impurity.what)}"


def impurity_message(impurity: Impurity) -> str:
    return f"{_described(impurity)}. {ADVICE[impurity.kind]}"
