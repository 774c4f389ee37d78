"""`start`, `init` and `done`: how a practice begins, and how it ends in the user's own project."""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from kata.dojo.core.errors import AnswerIsNo, UsageError
from kata.dojo.core.text import decode
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run
from kata.dojo.practice.events import Began, Ended, NewFiles, Tested, Untracked
from kata.dojo.practice.history import Entry, message
from kata.dojo.practice.people import settle
from kata.dojo.practice.situation import Outcome
from kata.dojo.practice.starting import (
    NO_TESTS,
    blank_page,
    first_authors,
    first_entry,
    first_files,
    first_run,
    free_branch,
    handing_back,
)
from kata.dojo.practice.state import BRANCH, FILE, OURS, Role, State, read_state, render_state
from kata.dojo.shell.disk import repository_above, write_whole
from kata.dojo.shell.git import Git, GitFailed
from kata.dojo.shell.library import SHIPPED, Library
from kata.dojo.shell.practising.runners import Runners
from kata.dojo.shell.practising.session import GitSession, retest
from kata.dojo.shell.runner import PytestRunner
from kata.dojo.shell.store.committing import Draft, commit_draft
from kata.dojo.shell.store.remote import Remote
from kata.dojo.shell.store.repository import Repository, git_user, since_the_start, start_of


def start(
    root: Path,
    library: Library,
    tree: Tree,
    state: State,
    runner: PytestRunner,
    remote: str | None = None,
) -> Run:
    """Make the folder, and say how its tests stand."""
    library.holder(state.kata).require_runnable(state.kata)
    files = first_files(tree, state)
    require_empty(root)
    with creating(root, library, remote) as repository:
        run = runner.run(files)
        nothing = repository.git.tree_of("HEAD")
        entry = first_entry(state, run)
        git_tree = repository.amended(nothing, files)
        draft = first_draft(repository, git_tree, entry, state)
        repository.intend(repository.commit(git_tree, draft.message, draft.author), nothing)
    prepare_ide(root)
    return run


def first_draft(repository: Repository, tree: str, entry: Entry, state: State) -> Draft:
    author, *others = first_authors(state, git_user(repository.root))
    parent = repository.git.commit_of("HEAD")
    return Draft(tree, message(entry, others), author, parent, state.branch or None)


def prepare_ide(root: Path) -> None:
    """Git ignores this file: it names this machine's Python."""
    settings = {
        "python.defaultInterpreterPath": sys.executable,
        "python.testing.pytestEnabled": True,
    }
    write_whole(root / ".vscode" / "settings.json", json.dumps(settings, indent=2) + "\n")


def require_empty(root: Path) -> None:
    if root.exists() and not root.is_dir():
        raise UsageError(f"{root} is a file. Name a new or empty folder.")
    if (root / FILE).exists():
        raise UsageError(
            f"{root} is a practice already. Go on with it there, or name a new folder."
        )
    if not is_empty(root):
        raise UsageError(
            f"{root} has files in it, and they stay as they are. Name an empty folder."
        )


def is_empty(root: Path) -> bool:
    return all(path.name.startswith((".kata-", ".DS_Store")) for path in root.glob("*"))


@contextmanager
def creating(
    root: Path, library: Library, remote: str | None, hashing: str | None = None
) -> Iterator[Repository]:
    """An empty repository in a scratch folder. It becomes `root`'s in one step, if at all.

    Any files that are written beside it go there just before.
    """
    is_new = not root.exists()
    root.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(dir=root, prefix=".kata-") as scratch:
            yield _empty_repository(Path(scratch), library, remote, hashing)
            for leftover in set(root.glob(".kata-*")) - {Path(scratch)}:  # Of a killed start.
                shutil.rmtree(leftover, ignore_errors=True)
            for each in sorted(Path(scratch).iterdir(), key=lambda path: path.name == ".git"):
                each.rename(root / each.name)
    finally:
        if is_new and not any(root.iterdir()):
            root.rmdir()
    with Repository(root).held():
        pass  # Holding it finishes what is pending: the first checkout.


def _empty_repository(
    folder: Path, library: Library, remote: str | None, hashing: str | None
) -> Repository:
    """Its hashes must be of the same kind as the remote's."""
    hashing = hashing or (Git(Path(remote)).hashing() if remote and Path(remote).is_dir() else None)
    git = Git(folder, {"GIT_DEFAULT_HASH": hashing} if hashing else {})
    git("init", "--quiet", "--template=")
    git("symbolic-ref", "HEAD", f"refs/heads/{BRANCH}")
    if remote:
        git("remote", "add", "--", "origin", remote)
        git("config", "remote.pushDefault", "origin")  # The user's own default may be another.
    repository = Repository(folder)
    # The shipped steps go unnamed, so that the practice outlives a move of the tool.
    repository.remember(steps=None if library.folder == SHIPPED else str(library.folder))
    return repository


def init(runners: Runners, state: State, remote: str | None, python: str | None) -> Outcome:
    """In a repository, on a branch of our own. Anywhere else, in a new repository."""
    root = runners.root
    _require_to_be_a_project(root)
    chosen = runners.python
    seed = blank_page(root.name) if _is_blank(root) else {}
    if state.role is Role.REVEAL and not any(root.rglob("*test*.py")):
        raise UsageError(NO_TESTS.format(root))
    if not _is_in_a_repository(root):
        with creating(root, Library(), remote) as repository:
            repository.remember(founded=True)
    repository = Repository(root)
    with repository.held():
        _require_free(repository)
        if not repository.recall().get("founded"):
            state = _on_a_new_branch(repository, state)
            repository.remember(folder=repository.prefix, remote=remote)
        repository.remember(python=python and chosen.path, me=None, hints_unreported=0)
        return _begin(repository, runners, state, seed)


def _require_to_be_a_project(root: Path) -> None:
    if root.is_file():
        raise UsageError(f"{root} is a file. Name the project's folder.")
    if Path.home().resolve().is_relative_to(root):
        raise UsageError(f"{root} is too much to commit. Name a project's folder: kata init DIR")
    if ".git" in root.parts:
        raise UsageError(f"{root} is git's own folder. Name the project's.")


def _is_blank(root: Path) -> bool:
    return all(path.name.startswith(".") for path in root.glob("*"))


def _is_in_a_repository(root: Path) -> bool:
    """A new folder is not, nor one that git ignores, nor one whose repository is the home."""
    top = repository_above(root)
    if not top or top == root:
        return bool(top)
    is_ignored = Git(top).ask("check-ignore", "--quiet", f"{root}/") is not None
    return not (is_empty(root) or is_ignored or top == Path.home().resolve())


def _require_free(repository: Repository) -> None:
    """A practice.toml that was merged into another branch is of a practice that is over."""
    git, file = repository.git, repository.root / FILE
    repository.require_idle()
    if (git.branch() or "").startswith(OURS) and start_of(git):
        raise UsageError(
            f"{git.branch()} is a practice already. Go on, or end it with `kata done`."
        )
    file = git.folder / FILE if (git.folder / FILE).exists() else file
    if file.exists() and not read_state(decode(file.read_bytes(), FILE)).home and start_of(git):
        raise UsageError(f"{file.parent} is a practice already. Go on with `kata watch`.")


def _on_a_new_branch(repository: Repository, state: State) -> State:
    git = repository.git
    if not (home := git.branch()):
        raise UsageError("HEAD is detached. Make a branch to come back to: git checkout -b NAME")
    refs = git("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes").split()
    return state._replace(home=home, branch=free_branch(home, refs))


def _begin(repository: Repository, runners: Runners, state: State, seed: Tree) -> Outcome:
    git, snapshot = repository.git, repository.snapshot()
    head, work = git.tree_of("HEAD"), repository.tree(snapshot.tree)
    seed = {path: text for path, text in seed.items() if path not in work}
    files = {**work, **seed}
    project = runners.project(state, files)
    state, run = first_run(state, files, project, partial(runners.run, work, files))

    tree = repository.amended(snapshot.tree, {**seed, FILE: render_state(state)})
    repository.require_no_loss(snapshot.tree, tree)
    draft = first_draft(repository, tree, Entry("start", repository.root.name).settled(run), state)
    commit_draft(repository, snapshot, draft, partial(retest, repository, runners))
    repository.remember(untracked=snapshot.untracked)
    remote = Remote.of(repository)
    new = sorted(git.differences(head, tree, "--diff-filter=A"))
    news = [each for each in (NewFiles(new), Untracked(snapshot.untracked)) if each.paths]
    verdict = [run] if run.red or not state.hidden else []
    began = Began(state, remote.urls if remote else [])
    return Outcome([began, *news, *snapshot.left_out, Tested(*runners.python), *verdict])


def done(session: GitSession) -> Outcome:
    """Back to the first branch, with the practice's work staged and its message ready."""
    state, repository, git = session.state, session.repository, session.git
    if not state.home:
        raise UsageError("this practice is a repository by itself, with no branch to go back to.")
    session.require_its_branch()
    repository.require_unlocked(state.home)
    outcome, history = session.do(settle), since_the_start(git)
    home = _home(repository, state.home, history[0].hash)
    staged = _on_top_of(home, repository, state.home)
    repository.require_no_loss(git.tree_of("HEAD"), staged)
    write_whole(repository.git_dir / "SQUASH_MSG", handing_back(history, state.people))
    paths = sorted(git.differences(git.tree_of(home), staged))
    ended = Ended(state, paths, _is_behind(repository, state))
    verdict = [session.run(session.work)] if session.situation.is_checked else []
    repository.move_to(home, git.tree_of("HEAD"), branch=state.home, staged=staged)
    return Outcome([*verdict, *outcome.events, ended])


def _is_behind(repository: Repository, state: State) -> bool:
    """Has a partner handed over since? A remote that wants a password, or is slow, is not asked."""
    if not ((remote := Remote.of(repository)) and (branch := remote.own_branch(state))):
        return False
    wanted = f"+refs/heads/{branch}:{remote.ref(branch)}"
    with suppress(GitFailed, TimeoutError):
        remote.git.unattended(5, "fetch", "--quiet", "--no-tags", "--", remote.source, wanted)
    return not remote.git.is_ancestor(remote.ref(branch), "HEAD")


def _home(repository: Repository, branch: str, start: str) -> str | None:
    """Its commit. A clone may know the branch only from its remote, or only by our start."""
    git, remote = repository.git, Remote.of(repository)
    elsewhere = f"branch refs/heads/{branch}" in git("worktree", "list", "--porcelain").split("\n")
    if elsewhere:
        raise UsageError(f"{branch} is checked out in another worktree. Leave it there first.")
    theirs = remote.seen(branch) if remote else None
    return git.commit_of(f"refs/heads/{branch}") or theirs or git.commit_of(f"{start}^")


def _on_top_of(home: str | None, repository: Repository, branch: str) -> str:
    """The git tree of the first branch as it is now, with what the practice changed."""
    git, scratch = repository.git, repository.snapshots.git
    base = git.tree_of(home and git.ask("merge-base", home, "HEAD"))
    work = repository.amended(git.tree_of("HEAD"), {FILE: repository.tree(base).get(FILE)})
    if base == git.tree_of(home):
        return work
    scratch("read-tree", str(home))
    try:
        if patch := git.raw("diff-tree", "--patch", "--binary", "--full-index", base, work):
            scratch.raw("apply", "--cached", "--whitespace=nowarn", stdin=patch)
    except GitFailed:
        clashes = sorted(git.differences(base, work) & git.differences(base, str(home)))
        raise AnswerIsNo(
            f"{branch} has moved on, in {', '.join(clashes[:3]) or 'the same places'} too. "
            f"Run `git merge {branch}` here, then `kata done` again."
        ) from None
    return scratch("write-tree")
