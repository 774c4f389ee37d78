"""The runs that `watch` makes: the likeliest failures first, and then the whole suite."""

from collections.abc import Callable, Sequence
from functools import partial

from kata.dojo.core.options import Options
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Charted, Progress, Run
from kata.dojo.practice.events import Event, Tested
from kata.dojo.practice.partner.revealing import kept_out
from kata.dojo.practice.rules import breaches
from kata.dojo.practice.scouting import QUICK, scouts
from kata.dojo.practice.state import State
from kata.dojo.shell.practising.session import Session

# An onlooker, which is first told whether the suite is too slow for a failure to wait for it.
Follow = Callable[[bool, Progress], bool]


class Sentry:
    def __init__(self, session: Session) -> None:
        self._bench, self._origin = session.bench, session.situation.origin
        self._last, self._files = Run(), session.work
        self._chart: dict[str, Charted] = {}

    def judge(self, files: Tree, state: State, follow: Follow) -> tuple[Run, Sequence[Event]]:
        """The verdict on the folder, which now holds these files, and what goes with it."""
        project = self._bench.project(state, files)
        options = Options(project, hidden=kept_out(state.hidden, files, project))
        is_slow = self._last.seconds >= QUICK
        run = partial(self._bench.here.run, None, onlooker=partial(follow, is_slow))
        if first := scouts(self._last, self._chart, self._files, files, project):
            scouted = run(options._replace(only=first, hasty=True))
            follow(True, Progress(failure=scouted.failures[0] if scouted.failed else None))
        is_charted = is_slow or not self._last.seconds
        whole = run(options._replace(charted=list(self._chart) if is_charted else None))
        self._chart.update(whole.called)
        if whole.is_complete:
            self._last, self._files = whole, files
        doubts = (
            [Tested(*self._bench.python)] if whole.lacks_a_package and not project.is_kata else []
        )
        return whole, [*breaches(state.rules, self._origin, files, project), *doubts]
