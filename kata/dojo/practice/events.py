"""What a command has to tell, as values. `kata.dojo.words.messages` has the words."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from kata.dojo.core.finding import Example, Finding
from kata.dojo.core.moves import Remark
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Failure, Run
from kata.dojo.lessons.checking import Checked
from kata.dojo.lessons.judging import Judgement
from kata.dojo.practice.constraints import Breach
from kata.dojo.practice.history import Entry
from kata.dojo.practice.state import Challenge, State
from kata.dojo.search.purity import Impurities
from kata.dojo.steps.model import Move, Part, Step


class News(Enum):
    """What needs no particulars."""

    NOTHING_TO_COMMIT = auto()
    MID_MERGE = auto()
    REVERTED = auto()
    NEXT_GOES_ON = auto()
    NEXT_BRINGS_CODE = auto()
    NEXT_LANDS_THE_TEST = auto()
    TEST_LANDS = auto()
    MAKE_IT_PASS = auto()
    GET_TO_GREEN = auto()
    CODE_REPLACED = auto()
    PASSES_ALREADY = auto()
    WRITE_A_TEST = auto()
    FAKED = auto()
    MEND_THE_TEST = auto()
    NO_HINT = auto()
    NO_TEST_WAITS = auto()
    NOTHING_LEFT = auto()
    PARK_IT = auto()
    EFFECTS_AS_RECORDED = auto()
    ALL_REVEALED = auto()
    MUTANT_NEEDS_GREEN = auto()
    MUTANT_GONE = auto()
    MUTANT_DEAD = auto()
    MUTANT_WOULD_MEND = auto()
    MEND_IT_FIRST = auto()
    REVIEW_NEEDS_GREEN = auto()
    NOTHING_TO_COMPARE = auto()
    FROM_A_REVIEW = auto()
    NOT_FINISHED = auto()
    NOTHING_HANDED_OVER = auto()


class Diff(NamedTuple):
    before: Tree
    after: Tree


class Committed(NamedTuple):
    entry: Entry


class NewFiles(NamedTuple):
    paths: Sequence[str]


class LeftOut(NamedTuple):
    path: str
    is_secret: bool  # Or else it is too large.


class Untracked(NamedTuple):
    """New files that no commit takes until they are added to git."""

    paths: Sequence[str]


class NotOverwritten(NamedTuple):
    paths: Sequence[str]


class RoomNews(NamedTuple):
    """Why the room does not have all of the moves."""

    text: str


class Examples(NamedTuple):
    """How a card's acceptance examples stand."""

    passed: int
    total: int
    run: Run

    @property
    def solved(self) -> bool:
        return self.run.green and self.passed == self.total > 0


class TimeToTidy(NamedTuple):
    move: Move


class StepOpens(NamedTuple):
    step: Step
    part: Part | None  # If the step opens that too.


class PartEnds(NamedTuple):
    part: Part


class Idea(NamedTuple):
    idea: str
    state: str  # One of `progress.IdeaState`.
    after: int | None  # The number of the step before its own.


class KataEnds(NamedTuple):
    kata: str
    cards: Sequence[str]
    ideas: Sequence[Idea] = ()
    next_kata: str = ""


class RecordedTest(NamedTuple):
    move: Move
    as_recorded: bool  # It fares on this code as it did in the recording, so the words fit.


class PassedAtOnce(NamedTuple):
    headings: Sequence[str]


class Refactoring(NamedTuple):
    moves: Sequence[Move]


class TestsTidied(NamedTuple):
    moves: Sequence[Move]


class RecordedAnswer(NamedTuple):
    move: Move


class Aims(NamedTuple):
    """Those of a stop. It may have none."""

    stop: Sequence[Move]
    checked: Sequence[Checked]
    is_own: bool = True  # The code is not the recording's, taken as it was.

    @property
    def is_practised(self) -> bool:
        return self.is_own and bool(self.checked) and all(aim.met for aim in self.checked)


class PassedBy(NamedTuple):
    aims: Aims


class Name(NamedTuple):
    """Something of the kata's that a test is to use."""

    name: str
    module: str  # From which it is imported. A class's member has none.
    usage: str


class TestAsked(NamedTuple):
    move: Move
    names: Sequence[Name]
    file: str


class SafetyNetAsked(NamedTuple):
    names: Sequence[Name]
    file: str


class Judged(NamedTuple):
    judgement: Judgement
    asked: TestAsked


class MovedBeside(NamedTuple):
    path: str
    place: str


class SetAside(NamedTuple):
    path: str
    place: str


class NewNames(NamedTuple):
    names: Sequence[str]


class OwnFailure(NamedTuple):
    path: str


class StillParked(NamedTuple):
    test: str


class Leap(NamedTuple):
    """The least recorded code that passes is a long way off."""

    lines: int
    smaller: Sequence[Move]


class NoAnswer(NamedTuple):
    failure: Failure | None  # On the finished kata.
    names: Sequence[str]  # All that the recorded tests use.
    wrong: str = ""


class NamesToUse(NamedTuple):
    """What the navigator's next test may call."""

    kata: str
    folder: str  # For the tests.
    names: Sequence[str]


class Hint(NamedTuple):
    text: str
    number: int
    total: int
    test: str = ""  # The failing one that it is about.
    is_repeat: bool = False


class Excerpt(NamedTuple):
    """A file, or a part of one."""

    path: str
    text: str


class Comparison(NamedTuple):
    pairs: Sequence[tuple[Excerpt, Excerpt]]  # Mine and the recorded, where they differ.
    move: Move | None  # None: the kata's start.
    only_mine: Sequence[str] = ()  # The paths that have no counterpart.
    only_recorded: Sequence[str] = ()


class Revealed(NamedTuple):
    tests: Sequence[str]
    left: int
    passed: int  # Of those before the last.


class NotRun(NamedTuple):
    """Revealed tests that are skipped, so they have not passed."""

    tests: Sequence[str]


class MutantWaits(NamedTuple):
    challenge: Challenge


class NoSurvivor(NamedTuple):
    mutants: int


class MutantHint(NamedTuple):
    finding: Finding | None  # The last hint is a search for the very test.


class Searched(NamedTuple):
    """What came of a search for a counter-example."""

    example: Example | None
    tried: int
    failure: str = ""  # If it found no example and did not finish: why.
    obstacle: str = ""
    is_landed: bool = False


class WentBack(NamedTuple):
    point: Entry
    paths: Sequence[str]


class InTurn(NamedTuple):
    names: Sequence[str]


class Newcomer(NamedTuple):
    name: str


class HandedOver(NamedTuple):
    remote: str
    branch: str
    is_diverted: bool  # The usual branch has other things on it there.


class Arrived(NamedTuple):
    entries: Sequence[Entry]
    displaced: Sequence[str]  # My own changes, which the hand-over lacks.
    point: str  # The commit that keeps them.


class Began(NamedTuple):
    state: State
    remotes: Sequence[str]  # Where a hand-over will go.


class Tested(NamedTuple):
    """In which Python."""

    python: str
    why: str  # How it came to be chosen.


class Ended(NamedTuple):
    state: State
    staged: Sequence[str]
    is_behind: bool  # The remote has a hand-over that is not in the staged work.


Event = (
    (News | Run | Remark | Breach | Diff | Committed | NewFiles | LeftOut | Examples | TimeToTidy)
    | (StepOpens | PartEnds | KataEnds | RecordedTest | PassedAtOnce | Refactoring | RecordedAnswer)
    | (SetAside | NewNames | OwnFailure | StillParked | Leap | NoAnswer | Hint | Comparison)
    | (Revealed | MutantWaits | NoSurvivor | WentBack | InTurn | Newcomer | HandedOver | Arrived)
    | (TestsTidied | Began | Tested | Ended | MutantHint | Searched | Impurities)
    | (Untracked | NotOverwritten | RoomNews | NotRun | NamesToUse)
    | (Aims | PassedBy | TestAsked | SafetyNetAsked | Judged | MovedBeside)
)
