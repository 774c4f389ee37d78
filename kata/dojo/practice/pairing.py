"""Practice with the recorded partner: `next`, `skip`, `hint` and `compare`."""

from collections.abc import Iterator

from kata.dojo.errors import No, Refusal
from kata.dojo.git import DOJO_MAIL
from kata.dojo.practice import hints, partner, turns
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.partner import Landing
from kata.dojo.practice.people import Person
from kata.dojo.practice.session import Diff, Reply, Session
from kata.dojo.practice.state import Role
from kata.dojo.runner.runner import Options
from kata.dojo.runner.verdict import Run, Trouble
from kata.dojo.steps.model import Kata, Kind, Move, written
from kata.dojo.tree import Tree, changed, under

PARTNER = Person("Recorded partner", DOJO_MAIL)
UNDO = "`kata undo` brings yours back."


def next_move(session: Session) -> Reply:
    _needs_a_partner(session)
    return _answer(session) if session.state.role is Role.NAVIGATOR else _next_test(session)


def _needs_a_partner(session: Session) -> None:
    if session.state.role not in (Role.DRIVER, Role.NAVIGATOR):
        raise Refusal("there is no recorded answer here. Write a test, then run `kata check`.")


def _next_test(session: Session) -> Reply:
    kata, at = session.kata, session.position
    present = session.run(session.work)
    if not (present.green or (at < 0 and present.trouble is Trouble.NO_TESTS)):
        return Reply(
            [present, "Get to green first. `kata hint` nudges; `kata skip` answers."], False
        )
    if (to := partner.next_of(Kind.RED, kata, at)) == at:
        return Reply([present, _the_end(session)])
    landing = partner.land_tests(kata, at, to, session.work)
    last, run = landing.moves[-1], session.run(landing.tree)
    state = partner.placed(session.state, last)
    state = state if run.green else turns.after_red(state, session.now)
    entry = Entry(Kind.PIN if run.green else Kind.RED, last.heading, last.dialogue)
    session.commit(entry.settled(run), landing.tree, state)
    shown = Diff(partner.tree_at(kata, at), last.tree).within(kata.about.tests)
    advice = _advice(last, run) or _the_end(session)
    return Reply([*_on_the_way(kata, landing), shown, run, *_news(landing), advice])


def _on_the_way(kata: Kata, landing: Landing) -> Iterator[str]:
    """The Navigator's words for each test that lands, and the tidying that was passed over."""
    for move in landing.moves:
        step = next(step for step in kata.steps if step.tag == move.tag)
        if move is step.moves[0]:
            yield f"**{step.tag}: {step.title}**\n\n{written(step.intro)}".strip()
        if move.kind is Kind.REFACTOR:
            yield f"*Optional refactoring*, for when you are green: {move.heading}."
        elif move.kind is not Kind.GREEN:
            label = "Pinned on the way" if move.kind is Kind.PIN else "The next test"
            yield f"**{label}: {move.heading}**\n\n{move.dialogue}".strip()


def _news(landing: Landing) -> Iterator[str]:
    for path, place in landing.aside.items():
        yield f"You had edited `{path}`, which is the partner's. Your version is now `{place}`."
    if landing.names:
        yield f"The tests now import {', '.join(f'`{name}`' for name in landing.names)}."


def _advice(move: Move, run: Run) -> str | None:
    if not run.green:
        return "Make it pass, then run `kata check`."
    if move.kind is Kind.RED:
        return "This test passes at once: your code is ahead of it. `kata next` brings another."
    return None


def _the_end(session: Session) -> str:
    name = session.state.kata
    cards = session.library.holder(name).card_names(name)
    more = (
        f" For a feature of your own: `kata start {name} DIR --feature {cards[0]}`" if cards else ""
    )
    return f"That was the last recorded test of {name}. `kata retro` looks back.{more}"


def _answer(session: Session) -> Reply:
    """The earliest recorded code that passes all the navigator's tests."""
    present = session.run(session.work)
    if present.green:
        return Reply([present, "The code passes already. Write a test that it fails."])
    if present.trouble is Trouble.NO_TESTS:
        return Reply([present, f"Write a test in `{session.kata.about.tests}` first."], False)
    stumbling_block = present.failures[:1]
    for move, tree in partner.answers(session.kata, session.position, session.work):
        # Most versions fail where the last one did, which is quick to find out.
        run = session.run(tree, Options(hasty=True, only=[each.test for each in stumbling_block]))
        run = run if run.failures or run.trouble is Trouble.TIME else session.run(tree)
        if run.green:
            return _answered(session, move, tree, run)
        if run.trouble is Trouble.TIME:
            break
        stumbling_block = run.failures[:1]
    handover = "No recorded code passes these tests. The keyboard is yours: write the code too."
    return Reply([present, handover], False)


def _answered(session: Session, move: Move, tree: Tree, run: Run) -> Reply:
    kata = session.kata
    had_own = partner.take_code(kata, partner.tree_at(kata, session.position), session.work)
    entry = Entry(Kind.GREEN, move.heading, move.dialogue).settled(run)
    session.commit(entry, tree, partner.placed(session.state, move), author=PARTNER)
    note = f"That replaced code of your own. {UNDO}" if had_own != session.work else ""
    words = f"**The partner answers: {move.heading}**\n\n{move.dialogue}".strip()
    return Reply([words, Diff(session.work, tree), run, note, "Your turn: write the next test."])


def skip(session: Session) -> Reply:
    """Take the recorded code through the green that answers this red, or else the next one."""
    _needs_a_partner(session)
    kata, at = session.kata, session.position
    if (to := partner.next_of(Kind.GREEN, kata, at)) == at:
        raise No(f"there is nothing left to skip. {_the_end(session)}")
    landing = partner.land_tests(kata, at, to, session.work)
    move = landing.moves[-1]
    tree = partner.take_code(kata, move.tree, landing.tree)
    run = session.run(tree)
    entry = Entry("skip", move.heading, move.dialogue).settled(run)
    session.commit(entry, tree, partner.placed(session.state, move))
    words = f"**The recorded answer: {move.heading}**\n\n{move.dialogue}".strip()
    shown = Diff(session.work, tree).within(*kata.about.folders)
    return Reply([words, shown, run, *_news(landing), f"The code is now the recorded code. {UNDO}"])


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
    at = partner.answer_to(session.kata, session.position)
    code = session.kata.about.code
    mine, recorded = (
        under(tree, code) for tree in (session.work, partner.tree_at(session.kata, at))
    )
    place = (
        f"{session.kata.moves[at].tag}, '{session.kata.moves[at].subject}'"
        if at >= 0
        else "the start"
    )
    if not changed(mine, recorded):
        return Reply([f"Your code is the same as the recorded code at {place}."])
    return Reply(
        [f"Your code, and the recorded code at {place}:", Diff(mine, recorded, beside=True)]
    )
