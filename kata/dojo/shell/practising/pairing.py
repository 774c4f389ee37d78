"""`handoff` and `join`: a practice goes from one copy to another."""

from contextlib import nullcontext
from functools import partial
from pathlib import Path

from kata.dojo.core.errors import AnswerIsNo, UsageError
from kata.dojo.practice.events import Arrived, HandedOver, News
from kata.dojo.practice.pairing import hand_over
from kata.dojo.practice.situation import Outcome
from kata.dojo.practice.starting import branches_to_join
from kata.dojo.practice.state import FILE, OURS, State, read_state
from kata.dojo.practice.store import BEFORE
from kata.dojo.shell.disk import repository_above
from kata.dojo.shell.git import Git, GitFailed
from kata.dojo.shell.library import Library
from kata.dojo.shell.practising.session import GitSession
from kata.dojo.shell.practising.starting import BRANCH, creating, prepare_ide, require_empty
from kata.dojo.shell.store.committing import keep_point, keep_staged
from kata.dojo.shell.store.remote import Lend, Remote, required, unusable
from kata.dojo.shell.store.repository import NoPractice, Repository, entries, folder_of

BESIDE = OURS + BRANCH  # For a remote whose main has other things on it, such as a README.
TOO_LATE = (
    "someone else has handed over first, so nothing was pushed. Your work is safe here. "
    "`kata join` takes theirs, and keeps yours where `kata undo` reaches it."
)


def handoff(session: GitSession, lend: Lend = nullcontext) -> Outcome:
    remote = required(session.repository, lend)
    session.require_its_branch()
    branch = _branch(session, remote)
    since = remote.seen(branch) or session.situation.history[0].hash
    outcome = session.do(partial(hand_over, taken_up=_taken_up(session, since)))
    _require_no_secrets(remote, branch)
    if not remote.push(branch):
        remote.fetch(OURS if session.state.branch else "")
        is_diverted = branch != (branch := _branch(session, remote))
        if not (is_diverted and remote.push(branch)):
            _parting(session, remote, branch)
            raise AnswerIsNo(TOO_LATE)
    handed = HandedOver(remote.url, branch, is_diverted=branch == BESIDE != session.state.branch)
    return outcome._replace(events=[*outcome.events, handed])


def _branch(session: GitSession, remote: Remote) -> str:
    """The remote's branch for this practice, by what was last seen there."""
    is_taken = remote.seen(BRANCH) and not _has_a_practice(remote, BRANCH, "")
    return session.state.branch or (BESIDE if is_taken else BRANCH)


def _has_a_practice(remote: Remote, branch: str, folder: str) -> bool:
    return remote.git.ask("cat-file", "-e", f"{remote.ref(branch)}:{folder}{FILE}") is not None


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


def _parting(session: GitSession, remote: Remote, branch: str) -> str:
    if parting := session.git.ask("merge-base", remote.ref(branch), "HEAD"):
        return parting
    raise AnswerIsNo(
        f"{remote.url} holds another practice, so nothing was pushed or taken. Join that in a new "
        "folder, or give this one another remote: git remote set-url origin URL"
    )


def catch_up(session: GitSession, lend: Lend = nullcontext) -> Outcome:
    """Take the latest hand-over. Whatever was here and is not in it stays within undo's reach."""
    repository, git, remote = session.repository, session.git, required(session.repository, lend)
    session.require_its_branch()
    remote.fetch(OURS if session.state.branch else "")
    theirs = remote.seen(branch := _branch(session, remote))
    if not theirs or git.is_ancestor(theirs, "HEAD"):
        return Outcome([News.NOTHING_HANDED_OVER])
    mine = git.differences(_parting(session, remote, branch), session.snapshot.tree)
    arrived = entries(git, f"HEAD..{theirs}")
    remote.fetch_large_files(theirs)
    repository.require_no_loss(session.snapshot.tree, theirs)
    repository.require_unlocked()
    keep_staged(repository, session.snapshot.tree, "HEAD")
    point = keep_point(repository, session.snapshot.tree, BEFORE, "join")
    repository.move_to(theirs, session.snapshot.tree)
    return Outcome([Arrived(arrived, sorted(mine - {repository.prefix + FILE}), point)])


def clone(url: str, root: Path, library: Library) -> Path:
    """Returns the practice's folder, which may lie below the top of the clone."""
    require_empty(root)
    with creating(root, library, url, _hashing(url)) as repository:
        remote = required(repository, nullcontext)
        remote.fetch()
        main = [BRANCH] if _has_a_practice(remote, BRANCH, "") else []
        branch, folder, state = _found(remote, main + remote.practices())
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


def _found(remote: Remote, branches: list[str]) -> tuple[str, str, State]:
    """The first of these that holds a practice, its folder there, and its state."""
    for branch in branches:
        folder = folder_of(remote.git, remote.ref(branch))
        if _has_a_practice(remote, branch, folder):
            text = remote.git("cat-file", "blob", f"{remote.ref(branch)}:{folder}{FILE}")
            return branch, folder, read_state(text)
    raise UsageError(f"{remote.url} holds no practice yet. Your partner must run `kata handoff`.")


def visit(folder: Path) -> Path:
    """In another clone of a project: go to its practice's branch, as `git checkout` would."""
    if not ((top := repository_above(folder)) and _has_a_remote(Repository(top))):
        raise NoPractice
    repository = Repository(top)
    git, remote = repository.git, required(repository)
    with repository.held():
        repository.require_idle()
        remote.fetch(OURS)
        branches = branches_to_join(remote.practices(), git.branch())
        branch, place, state = _found(remote, branches)
        if not state.home:
            raise UsageError(f"that practice is a repository by itself: kata join {remote.url} DIR")
        theirs, ours = remote.seen(branch), git.commit_of(f"refs/heads/{branch}")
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


def _has_a_remote(repository: Repository) -> bool:
    return bool(Remote.of(repository) or repository.git("remote"))
