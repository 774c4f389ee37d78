"""The user drives: the partner's tests land on their code, or they take its answer."""

from collections.abc import Iterator

from kata.dojo.core.errors import No
from kata.dojo.core.moves import Kind
from kata.dojo.core.verdict import Run, Trouble
from kata.dojo.practice import partner, turns
from kata.dojo.practice.check import with_unchecked_move
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.partner import Landing
from kata.dojo.practice.session import Diff, Reply, Session
from kata.dojo.steps.model import Kata, Move


def next_test(session: Session) -> Reply:
    kata, at = session.kata, session.position
    present = session.run(session.work)
    if not (present.green or (at < 0 and present.trouble is Trouble.NO_TESTS)):
        help_ = _own_failure(kata, present) or "`kata hint` nudges; `kata skip` answers."
        return Reply([present, f"Get to green first. {help_}"], False)
    if (to := partner.next_of(Kind.RED, kata, at)) == at:
        return Reply([present, _the_end(session)])
    landing = partner.land_tests(kata, at, to, session.work)
    *passed_over, last = landing.moves
    run = session.run(landing.tree)
    state = partner.placed(session.state, last)
    state = state if run.green else turns.after_red(state, session.now)
    entry = Entry(Kind.PIN if run.green else Kind.RED, last.heading, last.dialogue).settled(run)
    session.commit(with_unchecked_move(session, present, entry), landing.tree, state)
    news = [*_news(landing), _advice(last, run) or _the_end(session)]
    on_the_way = [part for move in passed_over for part in _told(kata, move)]
    return Reply([*_opening(kata, last), *_told(kata, last), run, *news, *on_the_way])


def _opening(kata: Kata, move: Move) -> Iterator[str]:
    for step in kata.steps:
        if move is step.moves[0]:
            yield f"**{step.tag}: {step.title}.** {step.opening}"


def _told(kata: Kata, move: Move) -> Iterator[str | Diff]:
    """A test with the Navigator's words, or a refactoring as an exercise."""
    if move.kind is Kind.REFACTOR:
        yield f"*Optional refactoring*, for when you are green: {move.heading}."
    elif move.kind is not Kind.GREEN:
        label = "Pinned on the way" if move.kind is Kind.PIN else "The next test"
        yield f"**{label}: {move.heading}**\n{move.dialogue}"
        yield Diff(move.before, move.tree).within(kata.about.tests)


def _news(landing: Landing) -> Iterator[str]:
    for path, place in landing.aside.items():
        yield f"The recorded `{path}` has replaced yours, which is now `{place}`."
    if landing.names:
        yield f"The tests now import {', '.join(f'`{name}`' for name in landing.names)}."


def _advice(move: Move, run: Run) -> str | None:
    if not run.green:
        return "Make it pass, then run `kata check`."
    if move.kind is Kind.RED:
        return "This test passes at once: your code is ahead of it. `kata next` brings another."
    return None


def _own_failure(kata: Kata, run: Run) -> str | None:
    files = (failure.test.partition("::")[0] for failure in run.failures)
    own = next((file for file in files if file not in partner.recorded_paths(kata)), None)
    return own and f"What fails is your own `{own}`, and skipping will not mend that."


def _the_end(session: Session) -> str:
    name = session.state.kata
    cards = session.library.holder(name).card_names(name)[:1]
    offers = [f"For a feature of your own: `kata start {name} DIR --feature {c}`" for c in cards]
    return " ".join(
        [f"That was the last recorded test of {name}. `kata retro` looks back.", *offers]
    )


def skip(session: Session) -> Reply:
    """Take the recorded code through the green that answers this red, or else the next one."""
    kata, at = session.kata, session.position
    if (to := partner.next_of(Kind.GREEN, kata, at)) == at:
        raise No(f"there is nothing left to skip. {_the_end(session)}")
    landing = partner.land_tests(kata, at, to, session.work)
    move = landing.moves[-1]
    tree = partner.take_code(kata, move.tree, landing.tree)
    run = session.run(tree)
    entry = Entry("skip", move.heading, move.dialogue).settled(run)
    session.commit(entry, tree, partner.placed(session.state, move))
    words = f"**The recorded answer: {move.heading}**\n{move.dialogue}"
    shown = Diff(session.work, tree).within(*kata.about.folders)
    news = [*_news(landing), "The code is now the recorded code. `kata undo` brings yours back."]
    return Reply([words, shown, run, *news, _own_failure(kata, run) or ""], run.green)
