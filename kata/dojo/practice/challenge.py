"""The mutant as third player: a mistake in the newest lines that the tests would miss."""

from difflib import SequenceMatcher

from kata.dojo.core.text import counted
from kata.dojo.core.tree import Tree
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.practice import turns
from kata.dojo.practice.check import judge
from kata.dojo.practice.ledger import FAILING, Entry
from kata.dojo.practice.session import Diff, Reply, Session
from kata.dojo.practice.state import Challenge
from kata.dojo.shell.mutating.survey import mutants_of
from kata.dojo.shell.mutating.targets import tree_subject
from kata.dojo.shell.mutating.trial import judged


def challenge(session: Session) -> Reply:
    run = session.run(session.work)
    if not run.green:
        return Reply([run, "The mutant plays only on green."], False)
    subject = tree_subject(session.library, "this practice", session.work)
    mutants = _in_new_lines(mutants_of(subject), _before_the_answer(session), subject.tree)
    results = judged(subject, mutants, session.runner)
    if not (survivor := next((result.mutant for result in results if result.survived), None)):
        held = f"Your newest lines have {counted(len(mutants), 'mutant')}, and none survives."
        return Reply([held, "`kata mutate` tries all of the code."])
    if session.is_checked:
        entry, state = Entry("challenge", f"a mutant in {survivor.function}"), session.state
    else:
        entry, state, _ = judge(session, run)
    old, new = survivor.context(subject.tree)
    state = state._replace(challenge=Challenge(survivor.path, survivor.line, old, new))
    is_news = state.challenge != session.state.challenge
    if is_news or not session.is_checked:
        session.commit(entry, state=turns.after_red(state, session.now) if is_news else state)
    return Reply(
        [
            f"**The mutant's move.** Your tests would not notice this in `{survivor.function}`:",
            Diff(subject.tree, survivor.applied(subject.tree)),
            "Your code is unchanged. Write a test that this would fail, then run `kata check`.",
        ]
    )


def _before_the_answer(session: Session) -> Tree:
    """The code at the last red. With no red yet, every line counts as new."""
    reds = [entry for entry in session.history if entry.facts.get("Phase") == FAILING]
    return session.tree(reds[-1].hash) if reds else {}


def _in_new_lines(mutants: list[Mutant], before: Tree, after: Tree) -> list[Mutant]:
    paths = {mutant.path for mutant in mutants}
    new = {path: new_lines(before.get(path, ""), after[path]) for path in paths}
    return [m for m in mutants if not m.excuse and new[m.path].intersection(m.hunk(after).lines)]


def new_lines(before: str, after: str) -> set[int]:
    r"""
    >>> new_lines("a\nb\nc", "a\nB\nc\nd")
    {2, 4}
    """
    changes = SequenceMatcher(None, before.split("\n"), after.split("\n")).get_opcodes()
    spans = (range(start, end) for change, _, _, start, end in changes if change != "equal")
    return {index + 1 for span in spans for index in span}
