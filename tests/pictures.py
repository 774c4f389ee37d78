"""Make the README's pictures from real runs: python -m tests.pictures"""

import os
import shutil
import sys
import tempfile
from html import escape
from itertools import groupby
from pathlib import Path

import pexpect
import pyte

from kata.dojo.shell.library import Library
from kata.dojo.steps.model import kata_name, select
from tests.browser import chromium, find_chromium, watched
from tests.commands import KATA, ROOT, kata
from tests.playing import Learner, hosted, profile
from tests.sites import play_site

PICTURES = ROOT / "docs" / "pictures"
STEP = "poker/pair"
BUG = "hand.ranking is Ranking.HIGH_CARD and", "hand.ranking is not Ranking.PAIR and"
SLUG, HYPHENS = "kata/slug/__init__.py", (".lower()", '.lower().replace(" ", "-")')
WINDOW = {"width": 1200, "height": 800}
LAPTOP = {"width": 1400, "height": 860}

COLUMNS, ROWS = 80, 60
CELL_WIDTH, CELL_HEIGHT, MARGIN = 8.4, 19, 22
PAPER = "#191816"
INKS = {
    "default": "#e8e2d6",
    "red": "#f59182",
    "green": "#82cc98",
    "brown": "#e4b95c",
    "blue": "#8db8ee",
    "magenta": "#dba2d4",
    "cyan": "#7cc7cc",
}


def reviewed():
    """The rows of a terminal in which `review` finds a bug that all the recorded tests miss."""
    settings = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    settings |= {"TERM": "xterm-256color", "COLUMNS": str(COLUMNS), "LINES": str(ROWS)}
    with tempfile.TemporaryDirectory() as scratch:
        kata("start", "poker", scratch, "--at", "labels")
        code = Path(scratch, "kata/poker/hands.py")
        code.write_text(code.read_text().replace(*BUG))
        command, *words = *KATA, "review"
        with pexpect.spawn(command, words, cwd=scratch, env=settings, timeout=120) as terminal:
            shown = terminal.read().rstrip()
    screen = pyte.Screen(COLUMNS, ROWS)
    pyte.ByteStream(screen).feed(b"$ kata review\r\n" + shown)
    return [[screen.buffer[y][x] for x in range(COLUMNS)] for y in range(screen.cursor.y + 1)]


def drawn(rows):
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, len(rows) * CELL_HEIGHT + 2 * MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}"',
            f' viewBox="0 0 {width:.0f} {height}" font-size="14"',
            ' font-family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace">',
            f'<rect width="100%" height="100%" rx="8" fill="{PAPER}"/>',
            *(shape for y, row in enumerate(rows) for shape in drawn_row(row, y)),
            "</svg>\n",
        ]
    )


def drawn_row(row, y):
    """Each run of cells in one style, stretched to its columns whatever the reader's font."""
    for style, run in groupby(enumerate(row), lambda cell: cell[1]._replace(data="")):
        columns, cells = zip(*run, strict=True)
        text = "".join(cell.data for cell in cells)
        text = (text if style.reverse else text.rstrip()).replace(" ", "\N{NO-BREAK SPACE}")
        x, top = f"{MARGIN + columns[0] * CELL_WIDTH:.1f}", MARGIN + y * CELL_HEIGHT
        width, ink = f"{len(text) * CELL_WIDTH:.1f}", INKS[style.fg]
        if style.reverse:
            yield f'<rect x="{x}" y="{top}" width="{width}" height="{CELL_HEIGHT}" fill="{ink}"/>'
        if text:
            looks = f'fill="{PAPER if style.reverse else ink}"' + ' font-weight="bold"' * style.bold
            looks += ' text-decoration="underline"' * style.underscore
            yield f'<text x="{x}" y="{top + 14}" textLength="{width}" {looks}>{escape(text)}</text>'


def photographed(step):
    """The top of the step's page, in a site of its kata alone."""
    library, name = Library(), kata_name(step)
    [found] = select(library.outline(name), step)
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        steps, site = Path(scratch, "steps"), Path(scratch, "site")
        shutil.copytree(library.home(name), steps / name)
        kata("--steps", steps, "site", site, "--no-mutation")
        with watched(browser, site / f"{found.tag}.html", WINDOW) as page:
            last = page.locator("#move-2").bounding_box()
            top = {"x": 0, "y": 0, "width": WINDOW["width"], "height": last["y"] + last["height"]}
            return page.screenshot(full_page=True, clip=top)


def practised():
    """The practice page, when the partner has just brought a test that fails."""
    with hosted(play_site("slug")) as site, chromium() as browser, profile(browser, LAPTOP) as tab:
        learner = Learner(tab, f"{site}/slug/play.html?role=driver&at=1").wait()
        learner.write(SLUG, learner.read(SLUG).replace(*HYPHENS)).do("check").do("next")
        learner.editor.press("ControlOrMeta+End")
        learner.page.mouse.move(0, 0)
        return learner.page.screenshot()


if __name__ == "__main__":
    if not find_chromium():
        sys.exit("The pictures of the site need Chromium or Chrome on PATH.")
    PICTURES.mkdir(exist_ok=True)
    (PICTURES / "review.svg").write_text(drawn(reviewed()), encoding="utf-8")
    (PICTURES / "site.png").write_bytes(photographed(STEP))
    (PICTURES / "play.png").write_bytes(practised())
    print(f"Wrote review.svg, site.png and play.png in {PICTURES.relative_to(ROOT)}")
