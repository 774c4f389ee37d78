"""The one function that the page's worker calls."""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache, lru_cache, partial
from pathlib import Path
from tempfile import mkdtemp

from kata.dojo.browser.kata_json import read_recording
from kata.dojo.browser.playing import reply
from kata.dojo.browser.runner import InProcessRunner, Page

_recording = lru_cache(maxsize=1)(read_recording)


def answer(kata: str, request: str, beat: Callable[[str, float], object]) -> str:
    """JSON in, JSON out. Nothing of a practice is kept from one call to the next."""
    asked, now = json.loads(request), datetime.now(UTC).replace(microsecond=0)
    page = Page(beat, asked.get("hung", ()), asked.get("crashed", ()))
    return json.dumps(reply(_recording(kata), asked, partial(_runner().run, page=page), now))


@cache
def _runner() -> InProcessRunner:
    return InProcessRunner(Path(mkdtemp(prefix="kata-page-")).resolve())
