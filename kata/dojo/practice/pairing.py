"""Practice with the recorded partner: `next`, `skip`, `hint` and `compare`."""

from kata.dojo.core.errors import Refusal
from kata.dojo.core.tree import changed, under
from kata.dojo.practice import driving, hints, navigating, partner
from kata.dojo.practice.session import Diff, Reply, Session
from kata.dojo.practice.state import Role


def next_move(session: Session) -> Reply:
    _needs_a_partner(session)
    navigates = session.state.role is Role.NAVIGATOR
    return navigating.answer(session) if navigates else driving.next_test(session)


def skip(session: Session) -> Reply:
    _needs_a_partner(session)
    return driving.skip(session)


def _needs_a_partner(session: Session) -> None:
    if session.state.role not in (Role.DRIVER, Role.NAVIGATOR):
        raise Refusal("there is no recorded answer here. Write a test, then run `kata check`.")


def hint(session: Session) -> Reply:
    subject, all_hints = _hints(session)
    if not all_hints:
        return Reply([_no_hint(session)])
    given = session.notes.get("hints_given", 0) if session.notes.get("hints_for") == subject else 0
    if given >= len(all_hints):
        more = "" if session.card else " `kata compare` shows the recorded code."
        return Reply([f"That was the last hint here: {all_hints[-1]}", more.strip()])
    unreported = session.notes.get("hints_unreported", 0) + 1
    session.repository.remember(
        hints_for=subject, hints_given=given + 1, hints_unreported=unreported
    )
    return Reply([f"**Hint {given + 1} of {len(all_hints)}.** {all_hints[given]}"])


def _hints(session: Session) -> tuple[str, list[str]]:
    state, failing = session.state, session.footing.failing
    if session.card:
        return state.feature, hints.for_card(session.card)
    _needs_a_partner(session)
    if state.role is Role.NAVIGATOR:
        return f"{state.step} {state.move}", hints.for_navigator(session.kata, session.position)
    subject = f"{state.step} {state.move} {failing}"
    return subject, hints.for_driver(session.kata, session.position, failing)


def _no_hint(session: Session) -> str:
    if session.footing.failing or session.state.role is not Role.DRIVER:
        return "The recording has no hint for this."
    return "No test is waiting for code. `kata next` brings one."


def compare(session: Session) -> Reply:
    _needs_a_partner(session)
    kata = session.kata
    at = partner.answer_to(kata, session.position)
    mine = under(session.work, kata.about.code)
    recorded = under(partner.tree_at(kata, at), kata.about.code)
    place = kata.moves[at].label if at >= 0 else "the start"
    if not changed(mine, recorded):
        return Reply([f"Your code is the same as the recorded code at {place}."])
    side_by_side = Diff(mine, recorded, beside=True)
    return Reply([f"Your code, and the recorded code at {place}:", side_by_side])
