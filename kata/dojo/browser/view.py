"""All that the page draws, as JSON: `View` in `web/src/protocol.ts`. It runs nothing."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kata.dojo.browser.markup import phrase, told
from kata.dojo.core.testid import name_in_file
from kata.dojo.core.text import harmless
from kata.dojo.core.tree import changed
from kata.dojo.core.verdict import Failure, Run, Trouble, Verdict
from kata.dojo.practice import positions, progress, solo, turns
from kata.dojo.practice.commands import Key
from kata.dojo.practice.constraints import Breach
from kata.dojo.practice.events import Event, Judged
from kata.dojo.practice.history import Entry
from kata.dojo.practice.room_reports import standing_json, standing_of
from kata.dojo.practice.saved import HISTORY, Json
from kata.dojo.practice.situation import Situation
from kata.dojo.practice.state import FILE, Role
from kata.dojo.practice.status import AimStatus, Findings, Status, TaskKind, status
from kata.dojo.words.lessons import names_to_use, place_in_the_kata
from kata.dojo.words.messages import who_drives
from kata.dojo.words.runs import SUSPICIONS, cautions, clipped, complaint, printed

MOST_FAILURES = 10
# To a learner, a test that never ends fails.
RUNAWAYS = (Trouble.TIME, Trouble.FLOOD, Trouble.DIED)
# What a practice needs in a terminal, and a learner need not see.
SCAFFOLD = {FILE, HISTORY, "README.md", "pyproject.toml", ".gitattributes", ".gitignore"}


class Moment(NamedTuple):
    """A practice after a request."""

    situation: Situation
    verdict: Run
    events: Sequence[Event]  # Those of the command, if there was one.
    found: Findings | None


def is_shown(path: str, text: str) -> bool:
    """
    >>> [is_shown(f"{each}/__init__.py", "") for each in ("kata", "kata/slug", "tests/slug")]
    [False, True, False]
    """
    is_a_marker = path == "kata/__init__.py" or (
        path.startswith("tests/") and path.endswith("/__init__.py")
    )
    return path not in SCAFFOLD and not (is_a_marker and not text)


def view(moment: Moment, offered: Mapping[str, Key]) -> Json:
    situation, verdict, events, found = moment
    report = status(situation, verdict, found)
    names, suggested = [each.name for each in situation.state.people], _suggested(moment, report)
    return {
        "files": {path: text for path, text in situation.work.items() if is_shown(path, text)},
        "open": next(_files_to_open(moment, report)),
        "verdict": _verdict(verdict),
        "said_html": list(filter(None, map(told, events))),
        "remarks_html": [told(each) for each in _remarks(moment) if each not in events],
        "task": {
            "kind": report.task.kind,
            "html": phrase(report.task.text),
            "names_html": phrase(names_to_use(report.task.names)),
        },
        "aims": list(map(_aim, report.aims)),
        "wants_status": any(aim.met is None for aim in report.aims),
        "offers": [_offer(letter, key, suggested) for letter, key in offered.items()],
        "trail": list(map(_move, situation.history)),
        "turn": _turn(situation),
        "progress": _progress(situation, report),
        "standing": standing_json(standing_of(names, report)),
    }


def _verdict(run: Run) -> Json:
    suspicion = [SUSPICIONS[run.trouble]] if run.trouble in SUSPICIONS else []
    return {
        "colour": Verdict.RED if run.trouble in RUNAWAYS else run.verdict,
        "summary": harmless(run.summary),
        "failures": list(map(_failure, run.failures[:MOST_FAILURES])),
        "printed": harmless(printed(run)),
        "notes": [*map(harmless, cautions(run.warnings)), *suspicion],
    }


def _failure(failure: Failure) -> Json:
    return {
        "test": harmless(name_in_file(failure.test) or failure.test),
        "place": failure.place and failure.place._asdict(),
        "source": harmless(clipped(failure.source)),
        "message": harmless(complaint(failure)),
    }


def _remarks(moment: Moment) -> Iterator[Breach | Judged]:
    yield from moment.situation.breaches
    if isinstance(moment.found, Judged) and moment.found.judgement.tests:
        yield moment.found


def _aim(aim: AimStatus) -> Json:
    return {"html": phrase(aim.text), "met": aim.met, "places": [p._asdict() for p in aim.places]}


def _offer(letter: str, key: Key, suggested: str) -> Json:
    return {
        "command": key.name,
        "label": key.name.title(),
        "key": letter,
        "help": key.help,
        "question": key.question,
        "is_suggested": key.name == suggested,
    }


def _suggested(moment: Moment, report: Status) -> str:
    """The command to use now, unless there is something to type first."""
    situation, kind = moment.situation, report.task.kind
    is_met = bool(report.aims) and all(aim.met for aim in report.aims)
    if situation.state.asked:
        return "next" if is_met else ""
    if not situation.is_checked and (moment.verdict.is_passing or kind is TaskKind.NEXT):
        return "check"
    is_free = kind is TaskKind.REFACTOR and not report.aims
    return "next" if is_met or is_free or kind is TaskKind.NEXT else ""


def _files_to_open(moment: Moment, report: Status) -> Iterator[str]:
    """The likeliest first."""
    situation, kata = moment.situation, moment.situation.kata
    if report.task.kind is TaskKind.TEST:
        if not (situation.state.asked or situation.state.role is Role.NAVIGATOR):
            yield from (each.place.path for each in moment.verdict.failures if each.place)
        yield solo.own_file(kata)
    at_fault = (place.path for aim in report.aims for place in aim.places)
    answer = positions.answer_to(kata, situation.position)
    moves = progress.stop_of(situation) or kata.moves[max(answer, 0) : answer + 1]
    recorded = (path for move in moves for path in changed(move.before, move.tree))
    for path in (*at_fault, *recorded):
        if path in situation.work and path.startswith(kata.about.code):
            yield path
    yield f"{kata.about.code}__init__.py"


def _move(entry: Entry) -> Json:
    fields = {name: getattr(entry, name) for name in ("kind", "heading", "author", "time")}
    return fields | {"colour": entry.facts.get("Verdict")}


def _turn(situation: Situation) -> Json | None:
    state, now = situation.state, situation.now
    driver, left = turns.driver(state, now), turns.seconds_left(state, now)
    if not (driver and (state.people[1:] or left)):
        return None
    return {
        "text": who_drives(driver),
        "driver": driver.name,
        "people": [each.name for each in state.people],
        "until": left and now.timestamp() + left,
    }


def _progress(situation: Situation, report: Status) -> Json:
    titles = {step.tag: step.title for step in situation.kata.steps}
    return {
        "kata": situation.state.kata,
        "role": situation.state.role,
        "step": report.step,
        "step_title": titles.get(report.step, ""),
        "done": report.done,
        "total": report.total,
        "text": place_in_the_kata(report),
        "ideas": [{"idea": each.idea, "state": each.state} for each in report.ideas],
    }
