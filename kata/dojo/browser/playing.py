"""A request from the page in, a reply out. The practice comes and goes with them.

Every decision is the terminal's: a `Session` makes it, on a store in memory.
"""

from base64 import b64encode
from collections.abc import Sequence
from datetime import datetime
from itertools import islice

from kata.dojo.browser import markup
from kata.dojo.browser.view import SCAFFOLD, Moment, is_shown, view
from kata.dojo.core.errors import UsageError, unknown
from kata.dojo.core.excluded import is_secret
from kata.dojo.core.runner import USUAL, Options, Runs
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run
from kata.dojo.practice import saved
from kata.dojo.practice.commands import COMMANDS, Context, NeedsTheTool
from kata.dojo.practice.download import download, paths_fault
from kata.dojo.practice.events import Event
from kata.dojo.practice.navigator import names_to_use
from kata.dojo.practice.partner import next_move
from kata.dojo.practice.room_reports import SentMove, batch, move_json
from kata.dojo.practice.saved import Json
from kata.dojo.practice.session import Recording, Session
from kata.dojo.practice.starting import opening, start_in_memory, with_people
from kata.dojo.practice.state import FILE, Role, State, known_rules, person
from kata.dojo.practice.status import findings, latest_findings
from kata.dojo.practice.store import MemoryStore
from kata.dojo.steps.model import ROLES

KEYS = {key.name: key for key in COMMANDS.values()}


def reply(recording: Recording, request: Json, run: Runs, now: datetime) -> Json:
    try:
        return {"ok": True} | _done(recording, request, _remembering(run), now)
    except UsageError as why:
        offers_download = isinstance(why, NeedsTheTool)
        return {"ok": False, "html": markup.refusal(why), "offers_download": offers_download}


def _done(recording: Recording, request: Json, run: Runs, now: datetime) -> Json:
    if request["command"] == "start":
        return _start(recording, request, run, now)
    play = Play(recording, saved.load(request["practice"], now), run)
    if request["command"] == "moves":
        return {"moves": _moves(play.store, request["first"], request["most"])}
    play.edit(request["files"])
    match request["command"]:
        case "run":
            return {"view": play.view(), "practice": None}
        case "status":
            return {"view": play.view(is_thorough=True), "practice": None}
        case "download":
            return {"download": _download(play)}
        case name:
            events = play.do(name)
            return {"view": play.view(events), "practice": saved.save(play.store)}


def _remembering(run: Runs) -> Runs:
    """A command and the view after it are two sessions, and ask for the same run."""
    runs: dict[object, Run] = {}

    def remembered(tree: Tree, options: Options = USUAL) -> Run:
        if options._replace(hidden=options.hidden or None) != USUAL:
            return run(tree, options)
        if (key := frozenset(each for each in tree.items() if each[0] != FILE)) not in runs:
            runs[key] = run(tree, options)
        return runs[key]

    return remembered


class Play:
    """A practice, for the length of one request."""

    def __init__(self, recording: Recording, store: MemoryStore, run: Runs) -> None:
        self.recording, self.store, self.run = recording, store, run

    def session(self) -> Session:
        return Session(self.store, self.run, self._recording_of, self.store.now)

    def _recording_of(self, name: str) -> Recording:
        if name != self.recording.kata.about.name:
            raise UsageError(f"this is a practice of {name}. Open it on that kata's page.")
        return self.recording

    def edit(self, files: Tree) -> None:
        """The page sends the files that it shows. The others stay as they are."""
        kept = {path: text for path, text in self.store.files.items() if not is_shown(path, text)}
        if fault := paths_fault({*kept, *files}):
            raise UsageError(f"{fault}. Rename the file.")
        if taken := sorted(files.keys() & SCAFFOLD):
            raise UsageError(f"the practice itself needs the name `{taken[0]}`. Rename the file.")
        if secrets := list(filter(is_secret, files)):
            raise UsageError(f"`{secrets[0]}` is a name for secrets. Rename the file.")
        self.store.files = {**kept, **files}

    def do(self, name: str) -> Sequence[Event]:
        if name not in KEYS:
            raise unknown("command", name, KEYS)
        return KEYS[name].command(self.session()).events

    def view(self, events: Sequence[Event] = (), is_thorough: bool = False) -> Json:
        session = self.session()
        situation, verdict = session.situation, session.run(session.work)
        found = findings(situation, session.run) if is_thorough else latest_findings(events, None)
        context = Context(situation.state, has_remote=False, on_screen=events)
        offered = {letter: key for letter, key in COMMANDS.items() if key.is_offered(context)}
        return view(Moment(situation, verdict, events, found), offered)


def _start(recording: Recording, request: Json, run: Runs, now: datetime) -> Json:
    """As `kata start`, and then the `kata next` that it asks for, unless there is code to read."""
    kata, settings = recording.kata, request["settings"]
    if (role := settings.get("role") or kata.about.role) not in ROLES:
        raise unknown("role", role, ROLES)
    state = State(kata.about.name, Role(role), rules=known_rules(settings.get("rules", ())))
    people = [person(name) for name in settings.get("names", ())]
    state = with_people(state, people, settings.get("minutes") or None, now)
    tree, state = opening(kata, state, settings.get("at", ""))
    play = Play(recording, start_in_memory(tree, state, run, now), run)
    given, session = None if state.step else kata.given, play.session()
    events: Sequence[Event] = []
    if state.role is Role.NAVIGATOR:
        events = names_to_use(kata, session.situation.position)
    elif not given:
        events = session.do(next_move).events
    if "files" in request:
        shown = {path: text for path, text in play.store.files.items() if is_shown(path, text)}
        play.edit(shown | request["files"])
    first = play.view(events)
    if given:
        first["said_html"].insert(0, markup.introduction(given))
    return {"view": first, "practice": saved.save(play.store)}


def _moves(store: MemoryStore, first: int, most: int) -> list[Json]:
    """For a report to a room."""
    waiting = islice(saved.records(store, first), most)
    return [move_json(each) for each in batch(map(SentMove, waiting))]


def _download(play: Play) -> Json:
    """It needs no run and no recording, so it works whatever else has gone wrong."""
    kata = play.recording.kata.about.name
    packed = b64encode(download(play.store)).decode()
    return {"name": f"{kata}.zip", "base64": packed, "html": markup.how_to_go_on(kata)}
