"""`check`: one run, judged and recorded."""

from collections.abc import Iterator
from typing import NamedTuple

from kata.dojo.core.moves import Kind
from kata.dojo.core.verdict import Run
from kata.dojo.practice import partner, turns
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.naming import NOTE, WIP, Naming, blames_a_test, name_move, without_new_code
from kata.dojo.practice.session import Reply, Session
from kata.dojo.practice.standing import standing
from kata.dojo.practice.state import Role, State
from kata.dojo.steps.cards import Card
from kata.dojo.steps.markdown import fenced

REVERTED = "TCR: the code failed, so it went back to the last move. `kata undo` brings it back."
MID_MERGE = "Git is in the middle of a merge or a rebase here. Moves wait until that is over."


class Words(NamedTuple):
    """What the user has to say about a move, for `kata record` to use."""

    message: str = ""  # A heading, then the dialogue.
    step: str = ""  # This move starts a step with this title.
    intro: str = ""


class Progress(NamedTuple):
    """How a card's acceptance examples stand."""

    passed: int
    total: int
    run: Run


class Checked(NamedTuple):
    run: Run
    move: str | None  # None: there was nothing to record.
    remarks: list[str]
    acceptance: Progress | None


NO_WORDS = Words()


def check(session: Session, words: Words = NO_WORDS) -> Checked:
    run = session.run(session.work)
    acceptance = progress(session, session.card) if session.card else None
    if session.repository.is_mid_merge():
        return Checked(run, None, [MID_MERGE], acceptance)
    if session.is_checked:
        return Checked(run, None, [], acceptance)
    code_fails = not (run.green or blames_a_test(run))
    has_new_code = session.work != without_new_code(session.work, session.footing)
    if session.state.tcr and code_fails and has_new_code:
        _revert(session, run)
        return Checked(run, "revert", [REVERTED], acceptance)
    entry, state, remarks = judge(session, run, words)
    session.commit(entry, state=state, undo_to="HEAD^{tree}")
    return Checked(run, entry.subject, remarks, acceptance)


def judge(session: Session, run: Run, words: Words = NO_WORDS) -> tuple[Entry, State, list[str]]:
    """The work as a commit, the state that follows from it, and what to remark."""
    naming = name_move(session.footing, session.work, run)
    state = _after(naming, session)
    remarks = [naming.remark]
    if run.green and state.challenge:
        state, news = standing(session, state, state.challenge)
        remarks.append(news)
    return _entry(naming, run, words), state, list(filter(None, remarks))


def with_unchecked_move(session: Session, run: Run, entry: Entry) -> Entry:
    """A command makes one commit. If that takes in a move that was never checked, it says so."""
    naming = name_move(session.footing, session.work, run)
    if session.is_checked or naming.kind not in list(Kind):
        return entry
    return entry.stating(Includes=f"{naming.kind}: {naming.heading}", By=session.author.name)


def _after(naming: Naming, session: Session) -> State:
    return turns.after_red(session.state, session.now) if naming.passes_the_turn else session.state


def _entry(naming: Naming, run: Run, words: Words) -> Entry:
    heading, _, body = words.message.strip().partition("\n")
    entry = Entry(naming.kind, heading.removeprefix(f"{naming.kind}: ") or naming.heading, body)
    entry = entry.stating(Step=words.step, Intro=words.intro)
    return entry.judged(run) if naming.kind == WIP else entry.settled(run)


def _revert(session: Session, failed: Run) -> None:
    """A new test that the reverted code leaves failing is still a red move."""
    tree = without_new_code(session.work, session.footing)
    run = session.run(tree)
    naming = name_move(session.footing, tree, run)
    if naming.kind in (WIP, NOTE):
        naming = Naming("revert", failed.summary)
    session.commit(_entry(naming, run, NO_WORDS), tree, _after(naming, session))


def progress(session: Session, card: Card) -> Progress:
    run = session.run(card.trial(session.work))
    passing = {test.partition("::")[2] for test in run.passed if test.startswith(card.test_path)}
    return Progress(len(passing & set(card.examples)), len(card.examples), run)


def check_reply(session: Session, checked: Checked) -> Reply:
    recorded = f"Committed as **{checked.move}**" if checked.move else "Nothing to commit."
    news = [recorded, *checked.remarks, *_outlook(session, checked)]
    return Reply([checked.run, "\n\n".join(news)], checked.run.green)


def _acceptance(passed: int, total: int, run: Run) -> Iterator[str]:
    yield f"Acceptance examples: {passed} of {total} pass."
    if passed == total:
        yield "The card is solved: `kata record` makes it a step."
    elif run.failures and not run.awaits_a_name:
        test, error, message, place, source, *_ = run.failures[0]
        yield f"The first that does not is `{test.partition('::')[2] or place}`:"
        yield fenced("", [*source.splitlines(), f"{error}: {message}".splitlines()[0]])
    elif run.trouble:
        yield f"They stop at this: {run.summary}."


def _outlook(session: Session, checked: Checked) -> Iterator[str]:
    if checked.acceptance:
        yield from _acceptance(*checked.acceptance)
    if session.state.role is Role.NAVIGATOR and checked.run.asks_for_code:
        yield "`kata next` asks the partner for code that passes."
    if session.state.role is Role.DRIVER and (checked.move or "").startswith(Kind.GREEN):
        tidying = partner.refactorings(session.kata, session.position)
        if tidying:
            yield f"Green is the time to tidy. The recording does so now: {tidying[0].heading}."
        yield "`kata next` brings the next test."
