"""`init` and `done`: a practice in somebody's own project, where the tool is a guest."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from kata.dojo.core.errors import AnswerIsNo, UsageError
from kata.dojo.core.options import Options
from kata.dojo.core.text import decode
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run
from kata.dojo.practice.events import Began, Ended, NewFiles, Tested, Untracked
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.own import blank_page, handing_back
from kata.dojo.practice.partner.revealing import all_tests, kept_out
from kata.dojo.practice.people.handing import settle
from kata.dojo.practice.situation import Outcome
from kata.dojo.practice.state import FILE, OURS, Role, State, read_state, render_state
from kata.dojo.shell.disk import repository_above, write_whole
from kata.dojo.shell.library import Library
from kata.dojo.shell.practising.bench import Bench
from kata.dojo.shell.practising.session import Session
from kata.dojo.shell.practising.starting import first_draft
from kata.dojo.shell.store import committing, log
from kata.dojo.shell.store.creating import creating, is_empty
from kata.dojo.shell.store.git import Git, GitFailed
from kata.dojo.shell.store.remote import Remote
from kata.dojo.shell.store.repository import Repository

NO_TESTS = "{} has no tests to reveal. Go to the exercise's folder, or leave out --reveal."


def init(bench: Bench, state: State, remote: str | None, python: str | None) -> Outcome:
    """In a repository, on a branch of our own. Anywhere else, in a new repository."""
    root = bench.root
    _require_to_be_a_project(root)
    chosen = bench.python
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
            state = _as_a_guest(repository, state)
            repository.remember(folder=repository.prefix, remote=remote)
        repository.remember(python=python and chosen.path, me=None, hints_unreported=0)
        return _begin(repository, bench, state, seed)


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
    if (git.branch() or "").startswith(OURS) and log.start_of(git):
        raise UsageError(
            f"{git.branch()} is a practice already. Go on, or end it with `kata done`."
        )
    file = git.folder / FILE if (git.folder / FILE).exists() else file
    if file.exists() and not read_state(decode(file.read_bytes(), FILE)).home and log.start_of(git):
        raise UsageError(f"{file.parent} is a practice already. Go on with `kata watch`.")


def _as_a_guest(repository: Repository, state: State) -> State:
    git = repository.git
    if not (home := git.branch()):
        raise UsageError("HEAD is detached. Make a branch to come back to: git checkout -b NAME")
    refs = git("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes").split()
    if f"refs/heads/{OURS[:-1]}" in refs:
        raise UsageError(
            f"git cannot have {OURS}{home} beside the branch {OURS[:-1]}. Rename that."
        )
    names = (f"{OURS}{home}{f'-{number}' * (number > 1)}" for number in count(1))
    free = (name for name in names if not any(f"/{name}/" in f"{ref}/" for ref in refs))
    return state._replace(home=home, branch=next(free))


def _begin(repository: Repository, bench: Bench, state: State, seed: Tree) -> Outcome:
    git, snapshot = repository.git, repository.snapshot()
    head, work = git.tree_of("HEAD"), repository.tree(snapshot.tree)
    seed = {path: text for path, text in seed.items() if path not in work}
    state, run = _first_run(bench, state, work, {**work, **seed})

    def retest(git_tree: str) -> Run:
        tree = repository.tree(git_tree)
        project = bench.project(state, tree)
        options = Options(project, hidden=kept_out(state.hidden, tree, project))
        return bench.run(repository.tree(repository.snapshot().tree), tree, options)

    tree = repository.amended(snapshot.tree, {**seed, FILE: render_state(state)})
    repository.require_no_loss(snapshot.tree, tree)
    draft = first_draft(repository, tree, Entry("start", repository.root.name).settled(run), state)
    committing.commit(repository, snapshot, draft, retest)
    repository.remember(untracked=snapshot.untracked)
    remote = Remote.of(repository)
    new = sorted(git.differences(head, tree, "--diff-filter=A"))
    files = [each for each in (NewFiles(new), Untracked(snapshot.untracked)) if each.paths]
    verdict = [run] if run.red or not state.hidden else []
    began = Began(state, remote.urls if remote else [])
    return Outcome([began, *files, *snapshot.left_out, Tested(*bench.python), *verdict])


def _first_run(bench: Bench, state: State, work: Tree, tree: Tree) -> tuple[State, Run]:
    project = bench.project(state, tree)
    run = bench.run(work, tree, Options(project))
    if state.role is not Role.REVEAL:
        return state, run
    if not (hidden := all_tests(tree, project, [*run.passed, *run.failed])):
        raise UsageError(NO_TESTS.format(bench.root))
    run = bench.run(work, tree, Options(project, hidden=kept_out(hidden, tree, project)))
    return state._replace(hidden=hidden), run


def done(session: Session) -> Outcome:
    """Back to the first branch, with the practice's work staged and its message ready."""
    state, repository, git = session.state, session.repository, session.git
    if not state.home:
        raise UsageError("this practice is a repository by itself, with no branch to go back to.")
    session.require_its_branch()
    repository.require_unlocked(state.home)
    outcome, history = session.do(settle), log.since_the_start(git)
    home = _home(repository, state.home, history[0].hash)
    staged = _on_top_of(home, repository, state.home)
    repository.require_no_loss(git.tree_of("HEAD"), staged)
    write_whole(repository.git_dir / "SQUASH_MSG", handing_back(history, state.people))
    paths = sorted(git.differences(git.tree_of(home), staged))
    ended = Ended(state, paths, _is_behind(repository, state.branch))
    verdict = [session.run(session.work)] if session.situation.is_checked else []
    repository.move_to(home, git.tree_of("HEAD"), branch=state.home, staged=staged)
    return Outcome([*verdict, *outcome.events, ended])


def _is_behind(repository: Repository, branch: str) -> bool:
    """Has a partner handed over since? A remote that wants a password, or is slow, is not asked."""
    if not ((remote := Remote.of(repository)) and remote.seen(branch)):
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
