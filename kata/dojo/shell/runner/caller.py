"""How a watched run runs a test: by a plain call where that will do, and again if it fails."""

import os
import sys
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pytest
from _pytest.warnings import catch_warnings_for_item

from .plain import Call
from .witness import Witness

Test = pytest.Item | Call

MOST_REPEATS, REPEAT_SECONDS = 4, 0.002


class Caller:
    def __init__(
        self, session: pytest.Session, witness: Witness, begin: Callable[[], None]
    ) -> None:
        self.session, self.witness, self.begin = session, witness, begin
        with catch_warnings_for_item(session.config, session.config.hook, "runtest", None):
            self.filters = list(warnings.filters)

    def run(self, test: Test, following: pytest.Item | None) -> None:
        if error := self.outcome(test, following):
            self.witness.describes = False
            self.witness.note("recurs", self.recurs(test, error))

    def recurs(self, test: Test, error: type) -> bool:
        """A flaky test would seldom fail every time."""
        deadline = time.process_time() + REPEAT_SECONDS
        for _ in range(MOST_REPEATS):
            if self.outcome(test, None) is not error:
                return False
            if time.process_time() > deadline:
                break
        return True

    def tear_down(self) -> None:
        """After a failure, the fixtures of earlier tests may still hold something outside."""
        with suppress(BaseException):
            self.session._setupstate.teardown_exact(None)

    def outcome(self, test: Test, following: pytest.Item | None) -> type | None:
        """The kind of error that the test fails with."""
        self.witness.last_error = None
        if isinstance(test, Call):
            self.call(test, following)
        else:
            test.config.hook.pytest_runtest_protocol(item=test, nextitem=following)
        return self.witness.last_error

    def call(self, call: Call, following: pytest.Item | None) -> None:
        self.witness.note("started", call.test)
        self.begin()
        os.environ["PYTEST_CURRENT_TEST"] = f"{call.test} (call)"
        try:
            self.as_pytest_would(call)
            if self.session._setupstate.stack:  # Earlier tests have left fixtures standing.
                self.session._setupstate.teardown_exact(following)
        except (pytest.skip.Exception, pytest.xfail.Exception):
            self.witness.note("skipped", call.test)
        except BaseException as error:
            self.witness.failed(call.test, error)
            self.session.shouldfail = True
        else:
            self.witness.note("passed", call.test)

    def as_pytest_would(self, call: Call) -> None:
        """The project's settings may make an error of a warning, or of an error that was lost."""
        lost: list[Any] = []
        hooks = sys.unraisablehook, threading.excepthook
        sys.unraisablehook = threading.excepthook = lost.append
        try:
            with warnings.catch_warnings(record=True):
                warnings.filters[:] = self.filters  # type: ignore[index]
                call.function(**call.arguments)
                for each in lost:
                    warnings.warn(
                        pytest.PytestUnraisableExceptionWarning(each.exc_value), stacklevel=1
                    )
        finally:
            sys.unraisablehook, threading.excepthook = hooks
