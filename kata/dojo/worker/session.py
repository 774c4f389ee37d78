"""One pytest session, which stops at its fork point and serves the runs from there.

No test runs before the fork, so every run starts clean. A worker that finds its fork point too
late for this project says so, and the tool starts another with an earlier one.

A *plain* session is pytest as the user runs it, with the reporter added. Any other is optimised:
no capturing, no printed report, and no end-of-session work that cannot matter.
"""

import atexit
import gc
import io
import os
import random
import re
import stat
import sys
import traceback
from collections.abc import Callable, Generator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import pytest

from . import internals, processes
from .compiling import Compiler
from .coverage import Profiler, Tracer, Uses
from .layout import HYPOTHESIS, is_worth_preloading, loaded_modules
from .orders import COLD, COLLECTED, CONFIGURED, LOADED
from .reporter import Reporter
from .seeding import Seeding
from .selection import Caller, Selection, is_hooked
from .swapping import Batch, Functions

if TYPE_CHECKING:
    from .main import Worker

# What a conftest.py may define, and still be loaded after pytest has been configured.
LATE_HOOKS = re.compile(
    "pytest_(runtest_|pycollect_|collect_|collection_|generate_tests|ignore_collect|itemcollected"
    "|make_parametrize_id|assertrepr_compare|pyfunc_call|report_header|terminal_summary)"
)
AT_THE_END = ("pytest_sessionfinish", "pytest_unconfigure")


def preload_pytest() -> None:
    internals.import_default_plugins()


class Session:
    """A pytest plugin."""

    def __init__(self, worker: "Worker") -> None:
        self.worker, self.orders, self.layout = worker, worker.orders, worker.layout
        self.note, self.fork_point = worker.note, worker.orders.fork_point
        self.scratch = Path(self.orders.scratch)
        explain = worker.confinement and worker.confinement.explain
        self.reporter = Reporter(self.layout, self.note, str(self.scratch / "output"), explain)
        self.selection = Selection(self.layout, self.before_loading)
        homes = str(self.scratch / "home"), worker.users_home
        uses = Uses(self.layout, [self.orders.scratch, self.orders.cache], homes)
        self.tracer = Tracer(uses, self.note, str(self.scratch / "tmp" / "kata-forks"))
        self.load_conftests: Callable[[], None] = lambda: None
        self.preloaded: set[str] = set()
        self.elsewhere: object = None
        self.open_files = 0  # How many there are, apart from the project's.

    @property
    def request(self) -> dict[str, Any]:
        return self.worker.request

    @property
    def tracked(self) -> dict[str, Any]:
        """What a traced run or a mutant's run asks for. Empty for any other."""
        return self.request.get("Tracing") or self.request.get("Mutating") or {}

    def run(self) -> NoReturn:
        if self.fork_point != COLD and not internals.ARE_PRESENT:
            self.fall_back()
        if self.orders.rules:
            self.tracer.uses.watch_variables()
        if internals.ARE_PRESENT and not (self.orders.is_plain and self.fork_point == COLD):
            Compiler(self.layout, self.orders.cache, self.instruments).install()
        if self.fork_point == COLD:
            self.begin_the_run()
        else:
            self.warm_up()
        try:
            code = self.run_pytest(
                *self.orders.arguments, plugins=[self, self.reporter, self.selection]
            )
        except BaseException:  # As a warning that is an error does, at the end of a session.
            traceback.print_exc(limit=0)
            code = 1
        self.leave(code)

    def run_pytest(self, *arguments: str, plugins: list[object]) -> int:
        """Its own report goes into a file, and what the tests print into another."""
        sys.argv[:] = ["pytest", *arguments]
        sys.stdout = open(self.scratch / "report", "a", encoding="utf-8")  # noqa: SIM115 (for good)
        options = [f"--basetemp={self.scratch / 'tmp' / 'pytest'}"] if self.orders.rules else []
        if self.orders.is_plain:
            os.dup2(sys.stdout.fileno(), 1)
            sys.stdout = sys.__stdout__
        else:
            options += ["--capture=no", "--tb=no"]
        return pytest.main([*arguments, *options], plugins)

    def leave(self, code: int) -> NoReturn:
        """End the process at once: Python's own tidying takes longer than a kata's tests."""
        for module in self.layout.outsiders(self.preloaded):
            self.note("outsider", module)
        if self.fork_point == CONFIGURED:
            self.ask_for_libraries()
        atexit._run_exitfuncs()
        for stream in (sys.stdout, sys.stderr):
            with suppress(Exception):
                stream.flush()
        os._exit(code)

    def ask_for_libraries(self) -> None:
        """A library can take longer to import than a kata's tests take to run.

        Only a mutant gets more than Hypothesis: a learner's code must import what it uses.
        """
        new = dict(loaded_modules(but=self.preloaded))
        wanted = [HYPOTHESIS] if HYPOTHESIS in new else []
        if "Mutating" in self.request:
            wanted += (name for name, file in new.items() if is_worth_preloading(name, file))
        if wanted:
            Path(self.worker.wanted).write_text("\n".join(wanted))

    def fall_back(self) -> NoReturn:
        self.note("too late", self.fork_point)
        os._exit(0)

    def instruments(self) -> bool:
        return self.fork_point == COLLECTED or bool(self.tracked.get("is_instrumented"))

    # The fork points, from the earliest to the latest

    def warm_up(self) -> None:
        if self.fork_point == LOADED:
            (empty := self.scratch / "tmp" / "empty").mkdir(exist_ok=True)
            os.chdir(empty)
            self.run_pytest(plugins=[])  # A session with no tests loads the installed plugins.
            os.chdir(self.layout.root)
            self.fork()
        self.layout.take_the_path()

    def fork(self) -> None:
        """Returns in a new process for each run."""
        if self.fork_point != COLLECTED and self.layout.is_loaded():
            self.fall_back()
        self.preloaded = set(sys.modules)
        self.worker.serve()
        if self.fork_point != COLLECTED and self.layout.shadows_a_library():
            self.fall_back()
        self.begin_the_run()

    def begin_the_run(self) -> None:
        """Bytecode goes by dates in whole seconds, so none is written for the project's files."""
        if self.fork_point == COLD and self.orders.is_plain:
            sys.dont_write_bytecode = True
        os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
        self.layout.forget_listings()
        self.before_loading()
        if (confirming := self.request.get("Confirming")) and confirming["is_elsewhere"]:
            from .probes.elsewhere import Elsewhere

            self.elsewhere = Elsewhere(
                self.layout, confirming["imports_as_usual"], confirming["is_once"]
            )
        self.selection.tests = self.request["only"]
        self.selection.hidden = set(self.request["hidden"] or ())
        if self.tracked:
            self.tracer.start(by_test="Tracing" in self.request, is_instrumented=self.instruments())

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> Generator[None, None, None]:
        if not self.orders.is_measured:
            early_config.known_args_namespace.cov_source = []
        if self.fork_point == CONFIGURED:
            internals.postpone_conftests(early_config, self.keep_for_the_run)
        if self.fork_point == COLLECTED:
            self.trace_the_imports()
        return (yield)

    def keep_for_the_run(self, load_conftests: Callable[[], None]) -> None:
        self.load_conftests = load_conftests

    def fork_when_configured(self, config: pytest.Config) -> None:
        """The configuration must not have depended on any file but pytest's own settings."""
        searched = (config.rootpath / path for path in config.getini("testpaths"))
        if config.pluginmanager.has_plugin("_cov") or not all(map(Path.exists, searched)):
            self.fall_back()
        self.fork()
        before = config.pluginmanager.get_plugins()
        try:
            self.load_conftests()
        except (Exception, pytest.fail.Exception) as error:
            if self.reporter.conftest_failed(error):
                self.leave(1)
            self.fall_back()
        hooks = (name for each in config.pluginmanager.get_plugins() - before for name in dir(each))
        if any(name.startswith("pytest_") and not LATE_HOOKS.match(name) for name in hooks):
            self.fall_back()

    def trace_the_imports(self) -> None:
        if self.layout.is_loaded():
            self.fall_back()
        gc.freeze()
        gc.enable()
        self.open_files = _count_open_files() + 1  # Pytest will keep a copy of standard error.
        self.tracer.start(by_test=True, is_instrumented=True)

    def fork_when_collected(self, session: pytest.Session) -> None:
        """Forks would share a file that an import has left open, and lose a thread."""
        functions, random_state = Functions(self.tracer.uses.place), random.getstate()
        self.tracer.pause(functions.suspended)
        is_busy = processes.has_threads() or _count_open_files() > self.open_files
        if session.testsfailed or is_busy or any(self.layout.outsiders(set())):
            self.fall_back()
        self.selection.collected = self.selection.by_name(session.items)
        batch = Batch(functions, self.selection, self.caller, self.tracer)
        self.fork()
        random.setstate(random_state)
        if mutants := self.tracked.get("batch"):
            self.selection.simple = set(self.tracked["simple"])
            batch.run(mutants)
            self.leave(0)
        if swap := self.tracked.get("swap"):
            self.tracer.uses.use(*swap[:2])
            if not functions.swap(*swap):
                self.leave(0)
        self.obey(session.config)

    # The run

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Any:
        if hasattr(config.option, "numprocesses"):  # A run is one process, whatever xdist is told.
            config.option.numprocesses = 0
        return (yield)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> Generator[None, object, object]:
        if internals.ARE_PRESENT and not self.orders.is_plain:
            session.config.pluginmanager.register(internals.Silence(session.config.pluginmanager))
            self.caller = Caller(session, self.reporter, self.before_a_test)
        if not self.orders.is_plain:
            sys.stdin, sys.stdout = NoInput(), sys.stderr
        if self.fork_point == CONFIGURED:
            self.fork_when_configured(session.config)
        if self.fork_point == COLLECTED or self.tracked or "Probe" in self.request:
            session.config.pluginmanager.register(Seeding())
        if self.fork_point != COLLECTED:
            self.obey(session.config)
        return (yield)

    def obey(self, config: pytest.Config) -> None:
        """Do what is particular to this kind of run."""
        plugins, request = config.pluginmanager, self.request
        config.option.maxfail = 1 if request["fail_fast"] else 0
        if request["fail_fast"]:  # Nobody reads its traceback, which is slow to lay out.
            config.option.tbstyle = "no"
        if tracing := request.get("Tracing"):
            self.selection.backward, self.tracer.files = tracing["is_backward"], tracing["files"]
            plugins.register(self.tracer)
        elif (mutating := request.get("Mutating")) and hasattr(self, "caller"):
            self.selection.caller, self.selection.simple = self.caller, set(mutating["simple"])
        elif (watching := request.get("Watching")) and watching["profiled"] is not None:
            plugins.register(Profiler(self.layout, watching["profiled"], self.note))
        elif self.elsewhere:
            plugins.register(self.elsewhere)
        elif probe := request.get("Probe"):
            plugin = import_module(f".probes.{probe['name']}", __package__).Probe
            plugins.register(plugin(self.layout, self.note_probed, **probe["orders"]))

    def note_probed(self, what: object) -> None:
        self.note("probed", what)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        if self.fork_point == COLLECTED:
            self.fork_when_collected(session)
        if "Tracing" in self.request and is_hooked(session.config.hook, *AT_THE_END):
            self.note("has end hooks", True)
        result = yield
        if self.selection.caller and self.may_skip_the_end(session):
            self.selection.caller.tear_down()
            self.reporter.finished()
            self.leave(0)
        return result

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, None, None]:
        if self.fork_point in (CONFIGURED, COLLECTED) and self.may_skip_the_end(session):
            self.leave(int(session.exitstatus))
        return (yield)

    def may_skip_the_end(self, session: pytest.Session) -> bool:
        """A plugin may fail a session at its end, but only a whole one that has passed."""
        is_open = not (self.selection.tests or session.shouldfail or session.testsfailed)
        is_asked_for = self.request["in_place"] and not self.selection.tests
        return not (is_asked_for or (is_open and is_hooked(session.config.hook, *AT_THE_END)))

    def pytest_runtest_logstart(self) -> None:
        self.before_a_test()

    def before_a_test(self) -> None:
        if hasattr(self, "caller") and self.caller.has_load_limit:
            self.before_loading()
        elif seconds := self.request["limits"]["cpu"]:
            processes.limit_processor_time(seconds)

    def before_loading(self) -> None:
        if seconds := self.request["limits"]["cpu"]:
            processes.limit_processor_time(seconds + self.request["limits"]["cpu_to_load"])


class NoInput(io.TextIOBase):
    """Standard input, as it behaves while pytest captures."""

    encoding = "utf-8"

    def read(self, size: int | None = -1) -> str:
        raise OSError("pytest: reading from stdin while output is captured!")

    readline = read  # type: ignore[assignment]

    @property
    def buffer(self) -> "NoInput":
        return self


def _count_open_files() -> int:
    """Those that keep a position or a peer, which is all but terminals and the like."""
    files = [f"/dev/fd/{name}" for name in os.listdir("/dev/fd")]
    kinds = [os.stat(file).st_mode for file in files if os.path.exists(file)]
    return sum(stat.S_ISREG(kind) or stat.S_ISSOCK(kind) or stat.S_ISFIFO(kind) for kind in kinds)
