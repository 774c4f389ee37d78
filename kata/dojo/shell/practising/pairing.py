"""`handoff` and `join`: a practice goes from one copy to another."""

import shlex
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from kata.dojo.core.errors import AnswerIsNo, UsageError
from kata.dojo.practice.branches import SharedPractice, new_branch, only, usual_branch
from kata.dojo.practice.events import Arrived, HandedOver, News
from kata.dojo.practice.people import hand_over
from kata.dojo.practice.situation import Outcome
from kata.dojo.practice.state import FILE, OURS, State, read_state
from kata.dojo.practice.store import BEFORE
from kata.dojo.shell.disk import repository_above
from kata.dojo.shell.git import Git, GitFailed
from kata.dojo.shell.library import Library
from kata.dojo.shell.practising.session import GitSession
from kata.dojo.shell.practising.starting import creating, prepare_ide, require_empty
from kata.dojo.shell.store.committing import keep_point, keep_staged
from kata.dojo.shell.store.remote import Lend, Remote, required, unusable
from kata.dojo.shell.store.repository import NoPractice, Repository, entries, start_of

Choose = Callable[[Sequence[SharedPractice]], SharedPractice]  # One of a remote's practices.
TOO_LATE = (
    "someone else has handed over first, so nothing was pushed. Your work is safe here. "
    "`kata join` takes theirs, and keeps yours where `kata undo` reaches it."
)
LOCKED = "the remote could not make the branch {}, so nothing was pushed. Try again."
ONLY_OTHERS = (
    "{0} holds another practice, and nothing of this one yet. `kata handoff` puts this one "
    "beside it. To join the other: kata join {1} DIR"
)


def handoff(session: GitSession, lend: Lend = nullcontext) -> Outcome:
    remote = required(session.repository, lend)
    session.require_its_branch()
    ours = remote.own_branch(session.state)
    since = (ours and remote.seen(ours)) or session.situation.history[0].hash
    outcome = session.do(partial(hand_over, taken_up=_taken_up(session, since)))
    branch = ours or new_branch(session.state, remote.branches())
    _require_no_secrets(remote, branch)
    while not remote.push(branch):  # Another practice may have taken that name.
        remote.fetch(OURS if session.state.branch else "")
        tried = branch
        branch = remote.own_branch(session.state) or new_branch(session.state, remote.branches())
        if branch == tried:
            raise AnswerIsNo(TOO_LATE if remote.seen(branch) else LOCKED.format(branch))
    handed = HandedOver(remote.shown, branch, is_diverted=branch != usual_branch(session.state))
    return outcome._replace(events=[*outcome.events, handed])


def _taken_up(session: GitSession, since: str) -> State | None:
    """How things stood before the first commit of work since then, if there has been one."""
    ours = {entry.hash for entry in session.situation.history[1:] if entry.kind != "people"}
    work = [entry for entry in entries(session.git, f"{since}..HEAD") if entry.hash in ours]
    return read_state(session.repository.tree(f"{work[0].hash}^").get(FILE, "")) if work else None


def _require_no_secrets(remote: Remote, branch: str) -> None:
    """The tool commits none. Its first release did, and so may a `git commit` by hand."""
    if secrets := remote.secrets_to_be_pushed():
        raise UsageError(
            f"an earlier commit holds {', '.join(secrets)}, so nothing was pushed. If that is no "
            f"secret, push once yourself: git push {remote.name} HEAD:{branch}"
        )


def catch_up(session: GitSession, lend: Lend = nullcontext) -> Outcome:
    """Take the latest hand-over. Whatever was here and is not in it stays within undo's reach."""
    repository, git, remote = session.repository, session.git, required(session.repository, lend)
    session.require_its_branch()
    remote.fetch(OURS if session.state.branch else "")
    branch = remote.own_branch(session.state)
    if not branch and remote.practices():
        raise AnswerIsNo(ONLY_OTHERS.format(remote.shown, shlex.quote(remote.shown)))
    theirs = branch and remote.seen(branch)
    if not theirs or git.is_ancestor(theirs, "HEAD"):
        return Outcome([News.NOTHING_HANDED_OVER])
    mine = git.differences(git("merge-base", theirs, "HEAD"), session.snapshot.tree)
    arrived = entries(git, f"HEAD..{theirs}")
    remote.fetch_large_files(theirs)
    repository.require_no_loss(session.snapshot.tree, theirs)
    repository.require_unlocked()
    keep_staged(repository, session.snapshot.tree, "HEAD")
    point = keep_point(repository, session.snapshot.tree, BEFORE, "join")
    repository.move_to(theirs, session.snapshot.tree)
    return Outcome([Arrived(arrived, sorted(mine - {repository.prefix + FILE}), point)])


def clone(url: str, root: Path, library: Library, choose: Choose = only) -> Path:
    """Returns the practice's folder, which may lie below the top of the clone."""
    require_empty(root)
    with creating(root, library, url, _hashing(url)) as repository:
        remote = required(repository, nullcontext)
        remote.fetch()
        shared = choose(_practices(remote))
        branch, folder, state = shared.branch, shared.folder, shared.state
        if state.home:
            repository.remember(folder=folder)
        remote.fetch_large_files(remote.ref(branch))
        nothing = repository.git.tree_of("HEAD")
        repository.intend(remote.seen(branch), nothing, branch=state.branch or None)
    if state.is_a_kata:
        prepare_ide(root)
    return root / folder


def _hashing(url: str) -> str:
    try:
        listed = Git(Path.cwd()).attached()("ls-remote", "--heads", "--", url)
    except GitFailed as failure:
        raise unusable(url, failure) from None
    return "sha256" if listed.find("\t") == 64 else "sha1"


def _practices(remote: Remote) -> list[SharedPractice]:
    if practices := remote.practices():
        return practices
    raise UsageError(f"{remote.shown} holds no practice yet. Your partner must run `kata handoff`.")


def visit(folder: Path, choose: Choose = only) -> Path:
    """In another clone of a project: go to its practice's branch, as `git checkout` would."""
    if not ((top := repository_above(folder)) and _has_a_remote(Repository(top))):
        raise NoPractice
    repository = Repository(top)
    git, remote = repository.git, required(repository)
    with repository.held():
        repository.require_idle()
        remote.fetch(OURS)
        shared = choose(_practices(remote))
        place, branch = shared.folder, shared.state.branch
        if not shared.state.home:
            raise UsageError(
                f"that practice is a repository by itself: kata join {remote.shown} DIR"
            )
        theirs, ours = remote.seen(shared.branch), git.commit_of(f"refs/heads/{branch}")
        if ours and not _is_on_the_way(git, ours, str(theirs)):
            raise UsageError(
                f"your branch {branch} holds other work. Rename it, or join in a new folder: "
                f"kata join {shlex.quote(remote.shown)} DIR --branch {shlex.quote(shared.branch)}"
            )
        tip = ours if ours and not git.is_ancestor(ours, str(theirs)) else theirs
        remote.fetch_large_files(str(tip))
        head, practice = git.tree_of("HEAD"), Repository(top / place)
        repository.require_no_loss(head, str(tip))  # Other uncommitted work comes along.
        repository.remember(folder=place)
        keep_staged(practice, practice.snapshot().tree, str(tip))
        repository.move_to(tip, head, branch=branch)
        if not (later := Remote.of(practice)) or later.name != remote.name:
            repository.remember(remote=remote.name)  # Only the branch that we left says so.
    return top / place


def _is_on_the_way(git: Git, ours: str, theirs: str) -> bool:
    """Is our commit of their practice, or from before it?"""
    return git.is_ancestor(ours, theirs) or start_of(git, ours) == start_of(git, theirs)


def _has_a_remote(repository: Repository) -> bool:
    return bool(Remote.of(repository) or repository.git("remote"))
