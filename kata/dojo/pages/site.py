"""The site, as a pure function of the katas and of what their runs said."""

import re
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple

from kata.dojo.core.tree import Tree, changed, to_bytes, under
from kata.dojo.mutation.report import Report
from kata.dojo.pages.mutation import mutation_page
from kata.dojo.pages.render import asset, changes, listing, render
from kata.dojo.practice.situation import NOTHING
from kata.dojo.steps.formats import Card
from kata.dojo.steps.markdown import blocks, prose
from kata.dojo.steps.model import About, Kata, Move, Step, written
from kata.dojo.steps.verification import Verified

ASSETS = {
    "site.css": ("base.css", "listings.css", "site.css"),
    "site.js": ("moving.js", "marks.js", "guessing.js", "progress.js", "wiring.js"),
}
LICENCES = "play-licences.txt"


class Chapter(NamedTuple):
    """All that the site shows of one kata."""

    kata: Kata
    cards: Sequence[Card]
    scenes: Sequence[Verified] = ()
    report: Report | None = None
    no_report: str = ""  # Why the kata could not be mutated.
    data: str = ""  # What its practice page loads, as JSON.
    previews: Tree = NOTHING  # What that page shows of each step while Python loads.


class Runtime(NamedTuple):
    """What all the practice pages load. Bytes are held as in any tree."""

    pyodide: Tree
    bundle: Tree
    python: str  # A zip of kata-dojo, pytest and what they need.
    hypothesis: str  # A zip for the steps that need it.
    licences: str


def site(
    chapters: Sequence[Chapter],
    command: str = "kata",
    source: str | None = None,
    runtime: Runtime | None = None,
) -> Tree:
    """Every file of the site.

    `command` is how a reader calls the tool on these katas, and `source` is where pip finds it.
    With a runtime, each kata that has steps gets a practice page.
    """
    files = {path: "\n".join(map(asset, parts)) for path, parts in ASSETS.items()}
    titles = {chapter.kata.about.name: chapter.kata.about.title for chapter in chapters}
    functions = (
        body,
        changes,
        fingerprint,
        first_with_voices,
        listing,
        file_groups,
        speeches,
        written,
    )
    helpers = {each.__name__: each for each in functions}
    shared: dict[str, object] = {"command": command, "source": source, "titles": titles, **helpers}
    shared |= {"play": bool(runtime), "version": _version(files)}
    for path, template, values in _pages(chapters):
        files[path] = render(template, root="../" * path.count("/"), **shared, **values)
    for chapter in chapters:
        if chapter.report:
            files[_report_path(chapter)] = mutation_page(chapter.report, back="index.html")
    return {**files, **_practice_files(chapters, runtime, shared)} if runtime else files


def paths(chapters: Sequence[Chapter], reports: bool, play: bool) -> list[str]:
    """Where the site's files go, as far as that is known before anything has run."""
    pages = [path for path, _, _ in _pages(chapters)]
    if reports:
        pages += map(_report_path, chapters)
    if play:
        pages += [LICENCES, *(_play_path(each) for each in chapters if each.kata.steps)]
    return [*pages, *ASSETS]


def _play_path(chapter: Chapter) -> str:
    return f"{chapter.kata.about.name}/play.html"


def _report_path(chapter: Chapter) -> str:
    return f"{chapter.kata.about.name}/mutation.html"


def _pages(chapters: Sequence[Chapter]) -> Iterator[tuple[str, str, dict[str, object]]]:
    """Each page's path, its template, and what that shows."""
    yield "index.html", "index.html", {"chapters": chapters}
    for chapter in chapters:
        about, steps = chapter.kata.about, chapter.kata.steps
        whole = {"about": about, "fingerprints": list(map(fingerprint, chapter.kata.moves))}
        yield f"{about.name}/index.html", "kata.html", {"chapter": chapter, **whole}
        for card in chapter.cards:
            yield f"{about.name}/next/{card.name}.html", "card.html", {"about": about, "card": card}
        for before, step, after in zip([None, *steps], steps, [*steps[1:], None], strict=False):
            scenes = [scene for scene in chapter.scenes if scene.move.tag == step.tag]
            place = {"steps": steps, "before": before, "after": after, **whole}
            shown = {"step": step, "scenes": scenes, "given": chapter.kata.given}
            part = {"part": about.part_of(step), "ends_part": chapter.kata.part_ended_by(step)}
            yield f"{step.tag}.html", "step.html", {**shown, **place, **part}


def file_groups(about: About, step: Step) -> dict[str, list[str]]:
    """The step's files, under the headings that its page has for them."""
    code, tests = (sorted(under(step.tree, folder)) for folder in about.folders)
    rest = sorted(step.tree.keys() - {*code, *tests})
    return {"Code": code, "Tests": tests, "Around them": rest}


def fingerprint(move: Move) -> str:
    """The key of a saved guess. It stays the same until the author changes the move's code."""
    paths = changed(move.before, move.tree)
    change = [(move.before.get(path), move.tree.get(path)) for path in paths]
    return sha256(ascii((move.label, change)).encode()).hexdigest()[:7]


def body(card: Card) -> str:
    """The card without its title."""
    return card.text.lstrip().partition("\n")[2]


# The practice pages. What they load is named by its contents, so no cache can mix two builds.


class Download(NamedTuple):
    """A file, or a folder of files."""

    path: str
    files: Tree  # By their paths in the site.


def _practice_files(
    chapters: Sequence[Chapter], runtime: Runtime, shared: Mapping[str, object]
) -> Tree:
    common = {
        "pyodide": _folder("pyodide", runtime.pyodide),
        "bundle": _folder("bundle", runtime.bundle),
        "python": _file("python", ".zip", runtime.python),
        "hypothesis": _file("hypothesis", ".zip", runtime.hypothesis),
    }
    files = {LICENCES: runtime.licences}
    for chapter in (each for each in chapters if each.kata.steps):
        kata = chapter.kata
        data = _file(kata.about.name, ".json", chapter.data)
        downloads = {**common, "kata": data, "previews": _folder("previews", chapter.previews)}
        loaded = {path: text for each in downloads.values() for path, text in each.files.items()}
        page = render(
            "play.html",
            root="../",
            kata=kata,
            about=kata.about,
            addresses={name: f"../{each.path}" for name, each in downloads.items()},
            sizes={f"../{path}": len(to_bytes(text)) for path, text in loaded.items()},
            **shared,
        )
        files |= {**loaded, _play_path(chapter): page}
    return files


def _file(name: str, suffix: str, contents: str) -> Download:
    path = f"play/{name}-{_version({name: contents})}{suffix}"
    return Download(path, {path: contents})


def _folder(name: str, files: Tree) -> Download:
    path = f"play/{name}-{_version(files)}/"
    return Download(path, {path + each: files[each] for each in sorted(files)})


def _version(files: Tree) -> str:
    hashes = [(path, sha256(to_bytes(files[path])).hexdigest()) for path in sorted(files)]
    return sha256(ascii(hashes).encode()).hexdigest()[:12]


# A move's dialogue, cut into speeches


CUE = re.compile(r"\*\*(Navigator|Driver)(?::\*\*|\*\*:) *")


class Speech(NamedTuple):
    voice: str  # Empty for words that come before anyone speaks.
    words: str  # In Markdown.


def speeches(dialogue: str) -> list[Speech]:
    r"""A speech runs until the next line that names a voice.

    >>> speeches("**Navigator:** Why?\n**Driver:** Well.")
    [Speech(voice='Navigator', words='Why?'), Speech(voice='Driver', words='Well.')]
    """
    lines = dialogue.split("\n")
    quoted = {index for block in blocks(lines) for index in range(block.opens, block.closes)}
    cues = (index for index, line in enumerate(lines) if CUE.match(line) and index not in quoted)
    texts = (prose(lines[start:end]) for start, end in pairwise([0, *cues, len(lines)]))
    return [_speech(text) for text in texts if text]


def first_with_voices(scenes: Sequence[Verified]) -> Verified | None:
    """Where a page explains the roles."""
    spoken = (each for each in scenes if any(s.voice for s in speeches(each.move.dialogue)))
    return next(spoken, None)


def _speech(text: str) -> Speech:
    cue = CUE.match(text)
    return Speech(cue[1], text[cue.end() :]) if cue else Speech("", text)
