"""`handoff` and `join`: a practice through any git remote, and never by force."""

from pathlib import Path

from kata.dojo.core.errors import No, Refusal
from kata.dojo.core.verdict import Run
from kata.dojo.practice import ledger, points, turns
from kata.dojo.practice.check import judge
from kata.dojo.practice.company import regroup
from kata.dojo.practice.founding import BRANCH, founding
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.people import lookup, person
from kata.dojo.practice.session import Reply, Session
from kata.dojo.practice.start import prepare_ide
from kata.dojo.practice.state import FILE, State, read_state
from kata.dojo.shell.library import Library
from kata.dojo.shell.store.git import Git, GitFailed

THEIRS = f"refs/remotes/origin/{BRANCH}"
TOO_LATE = (
    "someone else has handed over first, so nothing was pushed. Your work is safe here. "
    "`kata join` takes theirs, and keeps yours where `kata undo` reaches it."
)


def address(url: str) -> str:
    """A remote that is a folder is remembered by its whole path, to work from anywhere."""
    is_a_path = ":" not in url or Path(url).exists()
    return str(Path(url).absolute()) if is_a_path else url


def handoff(session: Session) -> Reply:
    git, url = session.git, _remote(session.git)
    _note_whose_copy(session)
    parts = _commit_the_turn(session)
    try:
        git("push", "--quiet", "--no-follow-tags", "origin", f"HEAD:refs/heads/{BRANCH}")
    except GitFailed as failure:
        theirs = _fetch(git, url, failure)
        if theirs and not git.is_ancestor(theirs, "HEAD"):
            raise No(TOO_LATE) from None
        raise _unreachable(url, failure) from None
    advice = f"Handed over. Next: `kata join`, or the first time `kata join {url} DIR`"
    return Reply([*parts, advice])


def _note_whose_copy(session: Session) -> None:
    """Two people who hand over have a copy each: this one is of whoever has been working in it."""
    if len(session.state.people) == 2 and not session.notes.get("me"):
        worker = session.history[-1].author if session.is_checked else session.author.name
        session.repository.remember(me=worker)


def _commit_the_turn(session: Session) -> list[str | Run]:
    """Unchecked work is judged as `check` would. The turn passes, unless it has already."""
    parts: list[str | Run] = []
    entry, state = None, session.state
    if not session.is_checked:
        run = session.run(session.work)
        entry, state, remarks = judge(session, run)
        parts = [run, *remarks]
    if _still_has_the_turn(session, state, has_news=entry is not None):
        state = turns.pass_on(state, session.now)
        entry = entry or Entry("handoff", f"over to {state.driver}")
    if entry:
        session.commit(entry, state=state, undo_to="HEAD^{tree}")
    return parts


def _still_has_the_turn(session: Session, state: State, has_news: bool) -> bool:
    """Has the driver worked here since the last hand-over, with no change of driver since?"""
    since = session.git.commit_of(THEIRS) or session.history[0].hash
    work = [each for each in ledger.entries(session.git, f"{since}..HEAD") if each.kind != "people"]
    if not (work or has_news) or len(state.people) < 2:
        return False
    taken_up = read_state(session.tree(f"{work[0].hash}^" if work else "HEAD").get(FILE, ""))
    return _turn(taken_up) == _turn(state) and session.author == turns.driver(state, session.now)


def _turn(state: State) -> object:
    return state.driver, state.turn_began


def clone(url: str, root: Path, library: Library) -> None:
    with founding(root, library, url) as repository:
        git = repository.git
        if not (theirs := _fetch(git, url)):
            raise Refusal(f"{url} holds no practice yet. Your partner must run `kata handoff`.")
        if FILE not in (tree := git.tree(theirs)):
            raise Refusal(f"{url} is not a practice: it has no {FILE}.")
        read_state(tree[FILE])
        repository.intend(theirs, repository.snapshot())
    prepare_ide(root)


def catch_up(session: Session) -> list[str]:
    """Take the latest hand-over. Whatever was here and is not in it stays within undo's reach."""
    git, url = session.git, _remote(session.git)
    theirs = _fetch(git, url)
    if not theirs or git.is_ancestor(theirs, "HEAD"):
        return ["Nothing new has been handed over."]
    if not (parting := git.ask("merge-base", theirs, "HEAD")):
        raise Refusal(f"{url} holds another practice. Join it in a new folder: kata join URL DIR.")
    session.refuse_mid_merge()
    arrived = ledger.entries(git, f"HEAD..{theirs}")
    mine = session.repository.differences(parting, session.snapshot) - {FILE}
    point = points.keep(session.repository, session.snapshot, points.BEFORE, "join")
    session.repository.move_to(theirs, session.snapshot)
    news = "\n".join(f"- {entry.author}, {entry.subject}" for entry in arrived[-10:])
    return [f"Took the latest hand-over:\n\n{news}", _kept(sorted(mine), point) if mine else ""]


def _kept(paths: list[str], point: str) -> str:
    return (
        f"It lacks your own changes to {', '.join(paths)}. `kata undo` brings yours back in place "
        f"of all of theirs. To keep both, take a file at a time: `git restore -s {point[:9]} FILE`"
    )


def introduce(session: Session, name: str) -> list[str]:
    """Say whose copy this is. A newcomer takes a place in the rotation."""
    me = lookup(session.state.people, name) or lookup(session.state.people, person(name).name)
    if not me:
        regroup(session, add=[name])
    session.repository.remember(me=(me or person(name)).name)
    return [] if me else [f"{person(name).name} is new here, and has joined the rotation."]


def _remote(git: Git) -> str:
    if url := git.ask("remote", "get-url", "origin"):
        return url
    raise Refusal("this practice has no remote. Add one with `git remote add origin URL`.")


def _fetch(git: Git, url: str, earlier: GitFailed | None = None) -> str | None:
    """The remote's latest commit, if it has one."""
    try:
        if not git("ls-remote", "origin", f"refs/heads/{BRANCH}"):
            return None
        git("fetch", "--quiet", "--no-tags", "origin", f"+refs/heads/{BRANCH}:{THEIRS}")
    except GitFailed as failure:
        raise _unreachable(url, earlier or failure) from None
    return git.commit_of(THEIRS)


def _unreachable(url: str, failure: GitFailed) -> Refusal:
    return Refusal(f"the remote {url} cannot be used. No work is lost. (git says: {failure.said})")
