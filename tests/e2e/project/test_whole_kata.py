"""The whole poker kata, played from each seat, and changed at its root. And the till."""

import re

import pytest

from kata.dojo.core.moves import Kind
from kata.dojo.core.tree import under
from kata.dojo.core.written_tests import imported_names
from kata.dojo.practice.events import Refactoring, StepOpens
from kata.dojo.practice.hints import hint
from kata.dojo.practice.partner import compare, next_move
from kata.dojo.practice.state import Role
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.library import SHIPPED, Library
from kata.dojo.steps.model import for_learners
from tests.commands import KATA, ROOT, kata, read_folder, run
from tests.practice import said, verdict

pytestmark = pytest.mark.slow

POKER = Library().kata("poker")
CODE = "kata/poker/__init__.py"
ANOTHER_WAY = (ROOT / "tests/solutions/poker_another_way.py").read_text(encoding="utf-8")


def just_enough(tests):
    """The other design, offering only the names that the tests have asked for so far."""
    unasked = set(imported_names(POKER.tree)) - set(imported_names(tests))
    hidden = "|".join(name.rpartition(".")[2] for name in unasked) or "nothing"
    return re.sub(rf"\b({hidden})\(", r"_\1(", ANOTHER_WAY)


def test_as_driver_with_a_design_unlike_the_recorded_one(practice):
    practice.start(SHIPPED, "poker")
    while "the last recorded test" not in said(reply := practice.do(next_move)):
        if verdict(reply) != "green":
            checked = practice.write(CODE, just_enough(read_folder(practice.root))).check()
            assert checked.move.startswith("green: "), checked.run
    finished = read_folder(practice.root)
    assert practice.check().run.green
    assert under(finished, "tests/") == for_learners(under(POKER.tree, "tests/"))
    assert list(under(finished, "kata/poker/")) == [CODE]


def test_the_tills_driver_does_the_refactoring_in_a_design_of_their_own(practice):
    code, stops, opened = "kata/till/__init__.py", [], []
    design = (ROOT / "tests/solutions/till_another_way.py").read_text(encoding="utf-8")
    no_total = design.replace("def total(", "def _total(")
    no_coupon = no_total.replace("coupon * cost", "0 * cost")
    drafts = iter([re.sub(r"\breceipt\(", "_receipt(", no_coupon), no_coupon, no_total, design])
    practice.start(SHIPPED, "till")
    while "the last recorded test" not in said(reply := practice.do(next_move)):
        opened += [each.step for each in reply.events if isinstance(each, StepOpens)]
        if practice.state.asked:  # This driver leaves the net to the partner.
            continue
        if verdict(reply) != "green":
            assert practice.write(code, next(drafts)).check().move.startswith("green: ")
        elif any(isinstance(each, Refactoring) for each in reply.events):
            if not stops:
                (practice.root / "kata/till/till.py").unlink()
                assert practice.write(code, next(drafts)).check().move.startswith("refactor: ")
            stops.append(opened[-1].number)
            assert "Your aim" in opened[-1].intro
            helped = said(practice.do(hint))
            is_met = "- [ ]" not in said(practice.check().outcome)
            assert ("You have met every aim" if is_met else "Hint 1 of") in helped
            assert "and the recorded code" in said(practice.do(compare))
    assert opened == list(Library().kata("till").steps)
    assert stops == [6, 7, 8, 9, 10, 11, 12, 14]
    assert practice.read(code) == design


def test_as_navigator_with_the_recorded_tests(practice):
    practice.start(SHIPPED, "poker", role=Role.NAVIGATOR)
    for move in (move for move in POKER.moves if move.kind is Kind.RED):
        write_tree(practice.root, under(move.tree, "tests/"))
        assert verdict(practice.do(next_move)) == "green", move.subject
    assert practice.log("%an").count("Recorded partner") > 20
    assert "def strength" in "".join(under(read_folder(practice.root), "kata/").values())


@pytest.fixture
def dojo(tmp_path):
    folder = tmp_path / "dojo"
    write_tree(folder, under(read_folder(ROOT), "steps/", "kata/", "tests/", "JOURNAL.md"))
    return folder


@pytest.mark.parametrize(
    ("move", "path", "before"),
    [
        ([], "kata/poker/__init__.py", '"""Poker'),
        (["--move", "5"], "tests/poker/test_cards.py", "def test_a_nine_is_worth_nine"),
    ],
    ids=["code", "test"],
)
def test_a_change_in_the_third_step_reaches_the_last_the_code_and_wild(
    dojo, tmp_path, move, path, before
):
    def marked(text):
        assert before in text
        return text.replace(before, f"# All the way.\n{before}")

    fix = tmp_path / "fix"
    kata("--steps", dojo / "steps", "edit", "poker/3", fix, *move)
    write_tree(fix, {path: marked((fix / path).read_text())})
    assert "steps/poker/03-" in kata("record", "--yes", cwd=fix).stdout
    poker, wild = (Library(dojo / "steps").kata(name).tree for name in ("poker", "wild"))
    assert poker[path] == wild[path] == (dojo / path).read_text() == marked(POKER.tree[path])


def test_a_conflicting_change_in_the_third_step_is_given_up_and_then_seen_through(dojo, practice):
    before, move = read_folder(dojo), POKER.steps[2].moves[-1]
    path = "kata/poker/cards.py"
    clash = re.sub(r"(return Card\(.*)", r"\1  # A line that later steps change.", move.tree[path])
    practice.edit(dojo / "steps", move).write(path, clash)
    assert "conflicts with poker/" in kata("record", "--yes", cwd=practice.root, code=1).stderr
    kata("record", "--abort", cwd=practice.root)
    assert (read_folder(dojo), practice.read(path)) == (before, clash)

    while (done := run(*KATA, "record", "--yes", cwd=practice.root)).returncode:
        assert "conflicts with poker/" in done.stderr
        practice.git("restore", "--source=REBASE_HEAD", "kata")
    assert Library(dojo / "steps").kata("poker").steps[2].tree[path] == clash
