"""The other end of `handoff` and `join`: any git remote, and never by force."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple, Self

from kata.dojo.core.errors import UsageError
from kata.dojo.core.excluded import is_secret
from kata.dojo.core.text import without_password
from kata.dojo.core.tree import to_text
from kata.dojo.practice.branches import SharedPractice, branch_among
from kata.dojo.practice.state import BRANCH, FILE, OURS, State, read_state
from kata.dojo.shell.git import Git, GitFailed
from kata.dojo.shell.store.committing import active_hooks
from kata.dojo.shell.store.repository import Repository, entries, folder_of, start_of

# Git may ask for a password, so whoever holds the terminal lends it for the while.
Lend = Callable[[], AbstractContextManager[object]]
# How git says that someone else has pushed first, or is pushing just now.
TOO_LATE = ("[rejected]", "cannot lock ref", "failed to update ref", "incorrect old value")
FETCHED = "refs/kata/fetched/"  # A remote's branches, while we look at what it has.


def address(url: str) -> str:
    """A remote that is a folder is remembered by its whole path, to work from anywhere."""
    is_a_path = ":" not in url or Path(url).exists()
    return str(Path(url).absolute()) if is_a_path else url


class Remote(NamedTuple):
    repository: Repository
    name: str  # We add no remote to the settings of the user's own project, so this may be the URL.
    urls: list[str]  # Where a push goes. There is nearly always just one.
    lend: Lend = nullcontext

    @classmethod
    def of(cls, repository: Repository, lend: Lend = nullcontext) -> Self | None:
        """The one that the user named, or else the one that `git push` would use."""
        git = repository.git
        if not (name := repository.recall().get("remote") or _push_remote(git, _home(repository))):
            return None
        urls = git.ask("remote", "get-url", "--push", "--all", "--", name) or name
        return cls(repository, name, urls.splitlines(), lend)

    @property
    def url(self) -> str:
        return self.urls[0]

    @property
    def shown(self) -> str:
        """The URL as messages give it."""
        return without_password(self.url)

    @property
    def is_a_folder(self) -> bool:
        return all((self.repository.git.folder / url).is_dir() for url in self.urls)

    @property
    def git(self) -> Git:
        """It may need the terminal for a password, unless the remote is a folder."""
        git = self.repository.git
        return git if self.is_a_folder else git.attached()

    @property
    def source(self) -> str:
        """What to fetch from. Hand-overs are where pushes go, even if git fetches elsewhere."""
        is_the_same = self.git.ask("remote", "get-url", "--", self.name) == self.url
        return self.name if is_the_same else self.url

    def ref(self, branch: str) -> str:
        """Where this repository keeps what it last saw of the remote's branch."""
        folder = "refs/kata/remote" if self.name == self.url else f"refs/remotes/{self.name}"
        return f"{folder}/{branch}"

    def seen(self, branch: str) -> str | None:
        return self.git.commit_of(self.ref(branch))

    def branches(self, *filters: str) -> list[str]:
        """Those seen that may hold a practice, the newest first."""
        refs = ("--sort=-committerdate", "--format=%(refname)", self.ref(BRANCH), self.ref(OURS))
        found = self.git("for-each-ref", *filters, *refs).split()
        return [ref.removeprefix(self.ref("")) for ref in found]

    def own_branch(self, state: State) -> str | None:
        """The one on which this practice was last seen. A practice is known by its first commit."""
        start = start_of(self.git)
        later = self.branches(f"--contains={start or 'HEAD'}")
        ours = [branch for branch in later if start_of(self.git, self.ref(branch)) == start]
        return branch_among(ours, state)

    def practices(self) -> list[SharedPractice]:
        """The newest first."""
        found = map(self._practice_on, self.branches())
        return [each for each in found if each and not each.is_merged]

    def _practice_on(self, branch: str) -> SharedPractice | None:
        ref = self.ref(branch)
        folder = "" if branch == BRANCH else folder_of(self.git, ref)
        if (text := self.git.ask("cat-file", "blob", f"{ref}:{folder}{FILE}")) is None:
            return None
        return SharedPractice(branch, folder, text, *entries(self.git, "-1", ref))

    def fetch(self, below: str = "") -> None:
        """All the branches whose names start so, in one call: it may cost a password."""
        self._fetch(self.source, f"+refs/heads/{below}*:{self.ref(below)}*")

    def _fetch(self, source: str, refspec: str) -> None:
        try:
            with self.lend():
                self.git("fetch", "--quiet", "--no-tags", "--", source, refspec)
        except GitFailed as failure:
            raise unusable(self.url, failure) from None

    def secrets_to_be_pushed(self) -> list[str]:
        """Those in any commit of ours that the remote lacks.

        Only the remote knows what it has. To ask may cost a password, so that comes last.
        """
        pushed = self.repository.recall().get("pushed", {})
        suspect = (url for url in self.urls if self._secrets(*filter(None, [pushed.get(url)])))
        return sorted({path for url in suspect for path in self._secrets(*self._tips(url))})

    def _secrets(self, *known: str) -> list[str]:
        """Those that a commit adds or changes, leaving out the known commits and their parents."""
        revisions = "".join(f"{each}\n" for each in ("HEAD", *(f"^{tip}" for tip in known)))
        commits = self.git("rev-list", "--ignore-missing", "--stdin", "--", stdin=revisions)
        options = ("--stdin", "-r", "-c", "--root", "--no-commit-id", "--diff-filter=d")
        paths = self.git("diff-tree", *options, "-z", "--name-only", stdin=f"{commits}\n")
        return list(filter(is_secret, set(paths.split("\0"))))

    def _tips(self, url: str) -> list[str]:
        """The last commit of each branch there."""
        self._forget_fetched()
        self._fetch(url, f"+refs/heads/*:{FETCHED}*")
        tips = self.git("for-each-ref", "--format=%(objectname)", FETCHED).split()
        self._forget_fetched()
        return tips

    def _forget_fetched(self) -> None:
        git = self.repository.git
        orders = git.raw("for-each-ref", "--format=delete %(refname)", FETCHED)
        git.raw("update-ref", "--stdin", stdin=orders)

    def push(self, branch: str) -> bool:
        """False if the remote's branch has commits that ours lacks."""
        repository, is_hooked = self.repository, "pre-push" in active_hooks(self.repository)
        git, verify = (self.git.with_hooks(), []) if is_hooked else (self.git, ["--no-verify"])
        options = ("--porcelain", "--no-follow-tags", *verify, "--", self.name)
        try:
            with self.lend():
                if not is_hooked:
                    self._push_large_files()
                git("push", *options, f"HEAD:refs/heads/{branch}")
        except GitFailed as failure:
            if any(sign in failure.said for sign in TOO_LATE):
                return False
            raise unusable(self.url, failure) from None
        repository.git("update-ref", self.ref(branch), "HEAD")
        repository.remember(pushed=dict.fromkeys(self.urls, git.commit_of("HEAD")))
        return True

    def _push_large_files(self) -> None:
        """Git LFS does this in the pre-push hook, when that runs."""
        if any(self.repository.common_dir.glob("lfs/objects/*")):
            self._lfs("push", self.name, "HEAD")

    def fetch_large_files(self, commit: str) -> None:
        """Left to itself, Git LFS would ask the default remote, halfway through the checkout."""
        attributes = ("--quiet", "filter=lfs", commit, "--", "*.gitattributes")
        if self.git.config(r"^filter\.lfs\.") and self.git.ask("grep", *attributes) is not None:
            try:
                with self.lend():
                    self._lfs("fetch", self.source, commit)
            except GitFailed as failure:
                raise unusable(self.url, failure) from None

    def _lfs(self, command: str, remote: str, revision: str) -> None:
        """It takes a remote's name or URL, but no path."""
        folder = self.git.folder / remote
        is_a_path = remote == self.url and folder.is_dir()
        self.git("lfs", command, folder.resolve().as_uri() if is_a_path else remote, revision)


def _home(repository: Repository) -> str:
    """The branch from which the practice began, if it began from one."""
    with suppress(OSError, UsageError):
        return read_state(to_text((repository.root / FILE).read_bytes())).home
    return ""


def _push_remote(git: Git, home: str) -> str | None:
    """By the rules of `git push`, where a practice's branch has the settings of its home too."""
    branches, config = (git.branch(), home), git.config(r"^(branch|remote)\.")
    keys = [
        *(f"branch.{branch}.pushremote" for branch in branches),
        "remote.pushdefault",
        *(f"branch.{branch}.remote" for branch in branches),
    ]
    chosen = next(filter(None, map(config.get, keys)), None)
    if chosen and chosen != ".":  # A dot is this very repository.
        return chosen
    if len(names := git("remote").split()) == 1:
        return names[0]
    is_home_gone = home and not git.commit_of(f"refs/heads/{home}")  # With its settings.
    return "origin" if "origin" in names and not (chosen or is_home_gone) else None


def required(repository: Repository, lend: Lend = nullcontext) -> Remote:
    if remote := Remote.of(repository, lend):
        return remote
    if names := repository.git("remote").split():
        raise UsageError(
            f"git's settings do not say which remote to use: {' or '.join(names)}. "
            f"Choose one: git config branch.{repository.git.branch()}.pushRemote NAME"
        )
    raise UsageError("this practice has no remote. Add one with `git remote add origin URL`.")


def unusable(url: str, failure: GitFailed) -> UsageError:
    why = f"the remote {url} cannot be used. No work is lost. (git says: {failure.said})"
    return UsageError(without_password(why))
