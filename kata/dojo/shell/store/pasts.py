"""Reading practices' pasts, from folders and remotes. None is written to, and none is run."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path

from kata.dojo.core.errors import UsageError
from kata.dojo.core.patches import Patch, read_patches
from kata.dojo.core.project import project_of
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.room import Past, short_names, without_password
from kata.dojo.practice.state import FILE
from kata.dojo.shell.store.commits import AS_PATCHES
from kata.dojo.shell.store.git import Git, GitFailed, NoGit
from kata.dojo.shell.store.log import folder_of, since_the_start, start_of

BRANCHES = ("refs/heads/main", "refs/heads/dojo/")
PATIENCE = 20  # Seconds for a remote. All are asked at once.
LOCKED = re.compile("prompts disabled|Authentication failed|Permission denied .*password")
HASH_LINE = re.compile(r"^([0-9a-f]{40,64})\n", re.MULTILINE)


def read_room(addresses: Sequence[str], patience: float = PATIENCE) -> tuple[list[Past], list[str]]:
    """The practices at these folders and URLs, and for each that has none to read, why."""
    by_place = {_place(address): address for address in addresses}
    names = short_names([without_password(place) for place in by_place])
    with ThreadPoolExecutor(len(by_place)) as threads:
        found = list(threads.map(partial(_attempt, patience), by_place.values(), names))
    pasts = [past for each in found if isinstance(each, list) for past in each]
    return pasts, [each for each in found if isinstance(each, str)]


def _place(address: str) -> str:
    """The same for every way to name one practice, from inside it too."""
    if _is_url(address):
        return address
    folder = Path(os.path.realpath(address))
    around = (folder, *folder.parents) if os.path.isdir(folder) else ()
    return str(next((each for each in around if os.path.isfile(each / FILE)), folder))


def _is_url(address: str) -> bool:
    return ":" in address and not os.path.exists(address)


def _attempt(patience: float, address: str, name: str) -> list[Past] | str:
    try:
        if _is_url(address):
            return _at_url(address, name, patience)
        return _in_folder(Path(address), name)
    except NoGit:
        raise
    except GitFailed as failure:
        return without_password(f"{address}: it cannot be read. (git says: {failure.said})")
    except (UsageError, OSError) as why:
        return without_password(f"{address}: {why}")


def _at_url(url: str, name: str, patience: float) -> list[Past]:
    with tempfile.TemporaryDirectory(prefix="kata-retro-") as scratch:
        git = Git(Path(scratch))
        git("init", "--quiet", "--bare")
        _fetch(git, url, patience)
        return _on_branches(git, name)


def _fetch(git: Git, url: str, patience: float) -> None:
    wanted = (f"{branch}*:{branch}*" for branch in BRANCHES)  # Only a pattern may match nothing.
    try:
        git.unattended(patience, "fetch", "--quiet", "--no-tags", "--", url, *wanted)
    except TimeoutError:
        raise UsageError(f"it did not answer within {patience:g} seconds.") from None
    except GitFailed as failure:
        if LOCKED.search(failure.said):
            raise UsageError("it wants a password. Clone it, and name the folder.") from None
        raise


def _in_folder(folder: Path, name: str) -> list[Past]:
    """The practice in hand; failing that, as after `kata done`, those on its branches."""
    if not folder.is_dir():
        raise UsageError("there is no such folder.")
    git = Git(folder)
    is_bare = git("rev-parse", "--is-bare-repository") == "true"
    if not is_bare and (past := _past(git, "HEAD", name)):
        return [past]
    return _on_branches(git, name)


def _on_branches(git: Git, name: str) -> list[Past]:
    branches = git("for-each-ref", "--format=%(refname:lstrip=2)", *BRANCHES)
    found = [(each, _past(git, f"refs/heads/{each}", name)) for each in branches.split()]
    pasts = {branch: past for branch, past in found if past}
    if not pasts:
        raise UsageError("it holds no practice, on main or on a dojo/ branch.")
    if len(pasts) == 1:
        return list(pasts.values())
    return [past._replace(name=f"{name} {branch}") for branch, past in pasts.items()]


def _past(git: Git, revision: str, name: str) -> Past | None:
    if not start_of(git, revision):
        return None
    history = since_the_start(git, revision)
    folder = folder_of(git, revision)
    tree = git.tree(f"{history[-1].hash}:{folder}")
    return Past(name, history, dict(_patches(git, history, folder)), tree, project_of(tree))


def _patches(git: Git, history: Sequence[Entry], folder: str) -> Iterator[tuple[str, list[Patch]]]:
    """Each commit's, all from one git."""
    commits = "".join(f"{entry.hash} {parent.hash}\n" for parent, entry in pairwise(history))
    options = ("--stdin", *AS_PATCHES, f"--relative={folder}")
    _, *pieces = HASH_LINE.split(git("diff-tree", *options, stdin=commits))
    return zip(pieces[::2], map(read_patches, pieces[1::2]), strict=True)
