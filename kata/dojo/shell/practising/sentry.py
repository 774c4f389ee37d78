"""The runs that `watch` makes: the likeliest failures first, and then the whole suite."""

from collections.abc import Callable, Sequence
from functools import partial

from kata.dojo.core.options import Options, Watching
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Calls, Progress, Run
from kata.dojo.practice.events import Event, Tested
from kata.dojo.practice.partner.revealing import kept_out
from kata.dojo.practice.rules import breaches
from kata.dojo.practice.scouting import is_slow, scouts
from kata.dojo.practice.state import State
from kata.dojo.shell.practising.session import Session
from kata.dojo.shell.runner import PytestRunner

# An onlooker, which is first told whether the suite is too slow for a failure to wait for it.
Follow = Callable[[bool, Progress], bool]


class Sentry:
    def __init__(self, session: Session) -> None:
        self._bench, self._origin = session.bench, session.situation.origin
        self._last, self._files = Run(), session.work
        self._chart: dict[str, Calls] = {}
        keep = session.repository.private
        self._whole, self._scout = (self._bench.enter_context(PytestRunner(keep)) for _ in range(2))

    def judge(self, files: Tree, state: State, follow: Follow) -> tuple[Run, Sequence[Event]]:
        """The verdict on the folder, which now holds these files, and what goes with it."""
        project = self._bench.project(state, files)
        options = Options(project, Watching(), hidden=kept_out(state.hidden, files, project))
        was_slow = is_slow(self._last, project)
        onlooker = partial(follow, was_slow)
        scouting = options._replace(project=project._replace(is_measured=False), fail_fast=True)
        if first := scouts(self._last, self._chart, self._files, files, project):
            scouted = self._scout.run(None, scouting._replace(only=first), onlooker)
            follow(True, Progress(failure=scouted.failures[0] if scouted.failed else None))
        profiled = list(self._chart) if was_slow or not self._last.seconds else None
        whole = self._whole.run(None, options._replace(kind=Watching(profiled)), onlooker)
        if is_slow(whole, project):
            self._scout.warm_up(None, scouting)
        self._chart.update(whole.called)
        if whole.is_complete:
            self._last, self._files = whole, files
        doubts = (
            [Tested(*self._bench.python)] if whole.lacks_a_package and not project.is_kata else []
        )
        return whole, [*breaches(state.rules, self._origin, files, project), *doubts]
