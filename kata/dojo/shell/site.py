"""Writing a site into a folder that may hold other people's files.

A manifest there has the hash of each file that was written. Only a file that still has that
hash is ever replaced or removed.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import Tree, path_fault, to_bytes
from kata.dojo.shell.disk import write_whole

MANIFEST = ".kata-site.json"
FORMAT = 1
WAY_OUT = "Move it away, or choose another folder."

Hashes = Mapping[str, list[str]]  # While a site is being written, a path has two hashes.


def require_free(root: Path, paths: Iterable[str]) -> None:
    """Refuse if writing at these paths would overwrite someone's work."""
    ours = _ours(root)
    for path in paths:
        if obstacle := _obstacle(root, path):
            raise UsageError(f"{obstacle} is in the way of the site's {path}. {WAY_OUT}")
        if (root / path).exists() and path not in ours:
            raise UsageError(
                f"{root / path} was not written by `kata site`, or has been changed since. "
                f"{WAY_OUT}"
            )


def write_site(root: Path, site: Tree) -> None:
    """Wherever a kill stops this, the manifest knows every file, so the next run can go on."""
    require_free(root, site)
    old = _ours(root)
    new = {path: [_hash(to_bytes(text))] for path, text in site.items()}
    _write_manifest(root, {path: old.get(path, []) + new.get(path, []) for path in {*old, *new}})
    for path, text in site.items():
        if old.get(path) != new[path]:
            write_whole(root / path, text)
    for path in old.keys() - new.keys():
        _remove(root, path)
    _write_manifest(root, new)


def _ours(root: Path) -> Hashes:
    """The files that are as they were written."""
    listed = _read_manifest(root)
    present = (path for path in listed if not _obstacle(root, path) and (root / path).exists())
    found = {path: _hash((root / path).read_bytes()) for path in present}
    return {path: [digest] for path, digest in found.items() if digest in listed[path]}


def _hash(data: bytes) -> str:
    """If the site is kept in a repository, git may have changed the line ends of its text."""
    is_binary = b"\0" in data
    return sha256(data if is_binary else data.replace(b"\r\n", b"\n")).hexdigest()


def _obstacle(root: Path, path: str) -> Path | None:
    """A link, a file where a folder must be, or anything but a file where the file must be."""
    folders = [root / folder for folder in reversed(Path(path).parents[:-1])]
    for place in [*folders, root / path]:
        fits = place.is_dir() if place in folders else place.is_file()
        if place.is_symlink() or (place.exists() and not fits):
            return place
    return None


def _remove(root: Path, path: str) -> None:
    (root / path).unlink()
    with suppress(OSError):  # The folder has something else in it.
        for folder in Path(path).parents[:-1]:
            (root / folder).rmdir()


def _read_manifest(root: Path) -> Hashes:
    file = root / MANIFEST
    if not (file.exists() or file.is_symlink()):
        return {}
    with suppress(ValueError, RecursionError):
        match None if _obstacle(root, MANIFEST) else json.loads(file.read_bytes()):
            case {"format": int(version)} if version > FORMAT:
                raise UsageError(
                    f"{file} is in format {version}, and this kata-dojo reads up to {FORMAT}. "
                    "Upgrade it."
                )
            case {"format": int(), "files": dict(files)} if _is_sound(files):
                return files
    raise UsageError(f"{file} is not a list of files that `kata site` wrote. {WAY_OUT}")


def _is_sound(files: Mapping[str, object]) -> bool:
    return all(isinstance(hashes, list) and not path_fault(path) for path, hashes in files.items())


def _write_manifest(root: Path, files: Hashes) -> None:
    text = json.dumps({"format": FORMAT, "files": dict(sorted(files.items()))}, indent=1)
    write_whole(root / MANIFEST, text + "\n")
