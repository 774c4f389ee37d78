"""The words for what a practice command has to tell, in Markdown."""

import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime

from kata.cli.views import review
from kata.cli.views.partner import of_the_partner
from kata.dojo.core.moves import Remark, Slip
from kata.dojo.core.text import counted, minutes, some
from kata.dojo.core.tree import LARGEST
from kata.dojo.practice import events as told
from kata.dojo.practice.events import Event, News
from kata.dojo.practice.people import turns
from kata.dojo.practice.room import without_password
from kata.dojo.practice.rules import Breach
from kata.dojo.practice.state import State
from kata.dojo.practice.undo import describe
from kata.dojo.search.purity import Impurities
from kata.dojo.steps.markdown import fenced

NEWS = {
    News.NOTHING_TO_COMMIT: "Nothing to commit.",
    News.MID_MERGE: "Git is in the middle of a merge or a rebase. Moves wait until that is over.",
    News.REVERTED: "TCR: the code failed, so it was reverted. `kata undo` brings it back.",
    News.NEXT_GOES_ON: "`kata next` goes on.",
    News.NEXT_BRINGS_CODE: "`kata next` asks the partner for code that passes.",
    News.MAKE_IT_PASS: "Make it pass, then run `kata check`.",
    News.GET_TO_GREEN: "Get to green first.",
    News.CODE_REPLACED: "The code is now the recorded code. `kata undo` brings yours back.",
    News.PASSES_ALREADY: "The code passes already. Write a test that it fails.",
    News.WRITE_A_TEST: "Your turn: write a test. `kata hint` suggests one.",
    News.MEND_THE_TEST: "No code could pass that. Mend the test first.",
    News.NO_HINT: "There is no recorded hint for this.",
    News.NO_TEST_WAITS: "Green, and the recording tidies no more here. `kata next` goes on.",
    News.ALL_REVEALED: "Every test has been revealed, and all pass. `kata retro` looks back.",
    News.MUTANT_NEEDS_GREEN: "The mutant plays only on green.",
    News.MUTANT_GONE: "The mutant's lines are gone, and it with them.",
    News.MUTANT_DEAD: "The mutant is dead: your tests now catch it.",
    News.MUTANT_WOULD_MEND: "No mutant is worth killing: each survivor agrees with the finished "
    "kata where your code does not. `kata mutate` lists them.",
    News.MEND_IT_FIRST: "The mutant waits, since a test to kill it might pin a bug.",
    News.REVIEW_NEEDS_GREEN: "A review is of code that passes. Get to green first.",
    News.NOTHING_TO_COMPARE: "There is no recorded kata here, so no counter-example was sought. "
    "`kata mutate --suggest` finds tests that are missing.",
    News.FROM_A_REVIEW: "The review found this test, so it has no recorded hint. Work its answer "
    "out by hand, and follow your code. `kata compare` shows code that passes.",
    News.NOT_FINISHED: "No recorded test is left, but the kata is not finished until that passes.",
    News.NOTHING_HANDED_OVER: "Nothing new has been handed over.",
}

SLIPS = {
    Slip.UNASKED: "Code was added with no failing test. That is fine for a tidy-up; "
    "new behaviour wants a red.",
    Slip.UNTESTED: "No test ran, so nothing says that the code still does what it did. "
    "Pin it with a test first.",
    Slip.UNSEEN: "The test and its code came together, so there was no failing test. "
    "Write the test first, and see it fail.",
    Slip.RETUNED: "The code changed together with what its tests expect. That is no refactoring: "
    "change the test first, and see it fail.",
    Slip.BENT: "A test was changed to get green. Was the test wrong, or is the code?",
    Slip.BROKE: "{} fails too, and this move did not ask for that.",
    Slip.PARKED: "{} is parked: it was red, and is now skipped, gone, renamed or unable "
    "to fail. That is no green move.",
    Slip.UNRUN: "{} is never run: pytest does not collect it. Look at its file's name and folder, "
    "and at its class.",
    Slip.SKIPPED: "{} is skipped, so it pins nothing.",
    Slip.SHADOWED: "{} is defined twice, and only the last one runs. Rename one.",
    Slip.ALWAYS_TRUE: "{} cannot fail: what it asserts is always true, as a tuple is.",
    Slip.UNASSERTED: "{} cannot fail: it asserts nothing. Pytest ignores what a test returns.",
}

TAKE_IN = "`git add` takes a file in."
MANY = 20  # Files in one folder.


def words(event: Event) -> str:
    """Nothing for a run or a diff, which are shown and not told."""
    return (
        _of_a_move(event) or _of_a_review(event) or of_the_partner(event) or _of_the_company(event)
    )


def _of_a_move(event: Event) -> str:
    match event:
        case News():
            return NEWS[event]
        case Remark(slip, test):
            return SLIPS[slip].format(f"`{test}`")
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
        case told.NotOverwritten(paths):
            return f"Not changed, since no commit holds what you have there: {some(paths)}."
        case told.NotRun(tests):
            names = some([test.rpartition("::")[2] for test in tests])
            return f"Skipped or expected to fail, so not passed: {names}. Take the mark away."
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
        case told.Mistake():
            return review.mistake(event)
        case Impurities():
            return review.impurities(event)
        case told.MutantHint(None):
            return (
                "**Hint 1 of 2.** Find an input on which the two lines differ, and follow the "
                "difference out to what the caller gets. An edge is a good place to look."
            )
        case told.MutantHint(finding) if finding:
            return f"**Hint 2 of 2.** {review.suggestion(finding)}"
    return ""


def _examples(examples: told.Examples) -> Iterable[str]:
    passed, total, run = examples
    yield f"Acceptance examples: {passed} of {total} pass."
    if examples.solved:
        yield "The card is solved: `kata record` makes it a step."
    elif run.failures and not run.awaits_a_name:
        first = run.failures[0]
        yield f"The first that does not is `{first.test.partition('::')[2] or first.place}`:"
        yield fenced("", [*first.source.splitlines(), first.gist])
    elif run.trouble:
        yield f"They stop at this: {run.summary}."


def _of_the_company(event: Event) -> str:
    match event:
        case told.InTurn([]):
            return 'Nobody is named. Add someone: `kata people --add "Name <mail>"`'
        case told.InTurn(names):
            return f"In turn: {', '.join(names)}."
        case told.Newcomer(name):
            return f"{name} is new here, and has joined the rotation."
        case told.HandedOver(remote, branch, is_diverted):
            why = f"The remote is not empty, so the practice is on its branch `{branch}`. "
            ways = f"`kata join`, or in a new folder `kata join {shlex.quote(remote)} DIR`"
            return f"{why * is_diverted}Handed over. Next: {ways}"
        case told.Arrived(entries, displaced, point):
            news = "\n".join(f"- {entry.author}, {entry.subject}" for entry in entries[-10:])
            kept = (
                f"\n\nIt lacks your own changes to {', '.join(displaced)}. `kata undo` brings "
                "yours back in place of all of theirs. To keep both, take a file at a time: "
                f"`git checkout {point[:9]} -- FILE`"
            )
            return f"Took the latest hand-over:\n\n{news}{kept * bool(displaced)}"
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
            return f"{back} The moves stay on `{state.branch}`.{late * is_behind}"
    return ""


def whose_turn(state: State, now: datetime) -> str:
    driver, left = turns.driver(state, now), turns.seconds_left(state, now)
    clock = "" if left is None else f"{minutes(left)} left"
    return " · ".join(filter(None, [driver and f"{driver.name} drives", clock]))
