"""Regular expressions that one run has compiled, and that the next need not compile again.

That is often the slowest thing that a quick test does, and every fork would do it afresh.
"""

import marshal
import re
import warnings
from contextlib import suppress
from pathlib import Path


class Patterns:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.are_loaded = False

    def hand_on(self) -> None:
        """In a run."""
        if not self.are_loaded:
            kept = [(text, int(flags)) for kind, text, flags in vars(re)["_cache"] if kind is str]
            self.file.write_bytes(marshal.dumps(kept))

    def preload(self) -> None:
        """In the warm process. One that draws a warning is left, so that the run is warned."""
        if self.are_loaded:
            return
        with suppress(OSError, EOFError, ValueError), warnings.catch_warnings():
            warnings.simplefilter("error")
            for text, flags in marshal.loads(self.file.read_bytes()):
                with suppress(Warning):
                    re.compile(text, flags)
            self.are_loaded = True
