"""The real runner: a tree in, a verdict out, from pytest in a worker.

Work that is on disk runs in its own folder. Any other tree may be wrong code, such as a mutant or
an old commit, so it runs in a copy and is confined. It may then do outside that copy only what the
unchanged suite does. What that is, is found out when a run is first refused something.
"""

import os
import shutil
import sys
import tempfile
import threading
import time
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import takewhile
from pathlib import Path
from queue import LifoQueue
from typing import NamedTuple, Self

from kata.dojo.core.errors import UsageError
from kata.dojo.core.project import SETTINGS, Project
from kata.dojo.core.runner import (
    USUAL,
    Confirming,
    Done,
    Job,
    Mutating,
    OldCommit,
    Options,
    Probe,
    Runs,
    Tracing,
    Watching,
)
from kata.dojo.core.text import decode
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Attempt, Run, Trouble, run_of
from kata.dojo.shell import system
from kata.dojo.shell.copies import Copy, Home, left_as_found, mirror
from kata.dojo.shell.disk import files_in
from kata.dojo.shell.workers import (
    Interpreter,
    OnProgress,
    Worker,
    bounds_of,
    end_fork_server,
    environment,
    unwatched,
)
from kata.dojo.worker.orders import (
    COLD,
    COLLECTED,
    CONFIGURED,
    CONNECT,
    LOADED,
    WRITE,
    Orders,
    Rules,
)
from kata.dojo.worker.processes import can_fork

MOST_RUNNERS = 8  # Each takes half a second to warm up, which a kata's runs must earn back.
MOST_ROUNDS = 20  # Of copying what the unchanged suite writes to, and running it again.
OUTPUT_SHOWN, REPORT_LINES_SHOWN = 4000, 12
OWN_FOLDERS = ("tree", "tmp", "home", "wanted", ".pytest_cache")  # A confined run may write there.
LOGS = ("events", "output", "report")


class Needs(NamedTuple):
    """What the unchanged suite does outside its copy."""

    attempts: frozenset[Attempt] = frozenset()
    are_sought: bool = False  # By this very run, which may connect and start programs freely.

    @property
    def written(self) -> list[str]:
        return sorted(each.what for each in self.attempts if each.kind == WRITE)


class Setup(NamedTuple):
    """All that a warm worker depends on, apart from its fork point."""

    interpreter: Interpreter
    orders: Orders
    settings: dict[str, bytes]
    collected: Tree | None
    fork_points: tuple[str, ...]  # The latest first.


# By project, for all the runners of this process.
_needs: dict[object, Needs] = defaultdict(Needs)
_asked: set[object] = set()
_asking = threading.Lock()


class PytestRunner:
    """Runs one tree at a time. Use it in a `with`, which ends its processes."""

    size = 1

    def __init__(self, keep: Path | None = None) -> None:
        """`keep` is a folder in which compiled code outlasts this runner."""
        self._scratch = Path(tempfile.mkdtemp(prefix="kata-run-")).resolve()
        (self._scratch / "pytest.ini").touch()  # Pytest's search for settings ends here.
        for name in OWN_FOLDERS:
            (self._scratch / name).mkdir()
        self._cache = _usable_folder((keep or self._scratch) / "compiled")
        self._copy, self._home = Copy(self._scratch / "tree"), Home(self._scratch / "home")
        self._worker: Worker | None = None
        self._setup: Setup | None = None
        self._fork_points: tuple[str, ...] = ()  # Those that are not known to be too late.
        self._is_closed = False
        self._lock = threading.RLock()  # A pool closes its runners from another thread.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._is_closed = True
            self._dismiss()
            shutil.rmtree(self._scratch, ignore_errors=True)

    def run(
        self, tree: Tree | None, options: Options = USUAL, on_progress: OnProgress = unwatched
    ) -> Run:
        """Run the tree's tests in a copy; with no tree, the project's in its own folder."""
        needs = _needs[key := _whose_needs(tree, options)]
        run = self._run(tree, options, needs, on_progress)
        if run.attempts and tree is not None:
            self._ask_the_unchanged_suite(key, _unchanged(tree, options), options, on_progress)
        return run if _needs[key] == needs else self._run(tree, options, _needs[key], on_progress)

    def map(self, work: Callable[[Runs, Job], Done], jobs: Iterable[Job]) -> Iterator[Done]:
        """One job at a time, and only when its result is asked for."""
        return (work(self.run, job) for job in jobs)

    def warm_up(self, tree: Tree | None, options: Options = USUAL) -> None:
        """See that a worker for this tree is on its way. This does not wait."""
        self._prepare(tree, options, _needs[_whose_needs(tree, options)])

    def _ask_the_unchanged_suite(
        self, key: object, tree: Tree, options: Options, on_progress: OnProgress
    ) -> None:
        """A linked path that it writes to is copied, and then it may get further."""
        asked = Options(options.project, hidden=options.hidden)
        with _asking:
            if (question := (key, _identity(tree))) in _asked:
                return
            needs = _needs[key]._replace(are_sought=True)
            for _ in range(MOST_ROUNDS):
                attempts = self._run(tree, asked, needs, on_progress).attempts
                before, needs = needs, needs._replace(attempts=needs.attempts.union(attempts))
                if needs.written == before.written:
                    break
            _needs[key] = Needs(needs.attempts)
            _asked.add(question)

    def _run(
        self, tree: Tree | None, options: Options, needs: Needs, on_progress: OnProgress
    ) -> Run:
        bounds = bounds_of(options)
        try:
            if (collected := _collected(tree, options)) is not None and collected is not tree:
                self._collect(collected, options, needs, on_progress)
            worker, setup = self._prepare(tree, options, needs)
            worker.await_the_start(on_progress)
            started = time.monotonic()
            request = _request(options, bounds.megabytes, needs, is_in_place=tree is None)
            with left_as_found(self._scratch / "tmp", self._home.folder):
                ending = worker.run(request, bounds, on_progress)
        except BaseException:
            self._dismiss()
            raise
        seconds = time.monotonic() - started
        is_stale = any("stale" in event for event in ending.events)
        # A worker that cannot start may lack an option that a conftest.py would have added.
        gave_way = not worker.is_ready or any("too late" in event for event in ending.events)
        if is_stale or gave_way or not can_fork():
            self._dismiss()
        if is_stale:
            end_fork_server(setup.interpreter)
        if is_stale or (gave_way and self._fork_points[1:]):
            self._fork_points = self._fork_points if is_stale else self._fork_points[1:]
            return self._run(tree, options, needs, on_progress)
        with self._while_open():  # A run that the closing cut short has no verdict.
            run = run_of(*ending)._replace(seconds=seconds)
            return run._replace(output=self._output(run, options.project, setup.orders.root))

    def _collect(self, tree: Tree, options: Options, needs: Needs, on_progress: OnProgress) -> None:
        """The worker must import the unchanged code, before the mutant is laid over it."""
        worker, setup = self._worker, self._setup
        is_warm = worker and worker.is_ready and not worker.is_gone
        if not (
            is_warm and setup and setup == self._setup_for(setup.orders.root, tree, options, needs)
        ):
            self._prepare(tree, options, needs)[0].await_the_start(on_progress)

    def _prepare(self, tree: Tree | None, options: Options, needs: Needs) -> tuple[Worker, Setup]:
        with self._while_open():
            root = options.project.folder
            if tree is not None:
                beside = options.kind.checkout if isinstance(options.kind, OldCommit) else root
                root = str(self._copy.set(tree, beside, needs.written))
                self._home.set(needs.written)
            setup = self._setup_for(root, tree, options, needs)
            if setup != self._setup:
                self._fork_points = setup.fork_points
            if setup != self._setup or (
                self._worker and self._worker.is_ready and self._worker.is_gone
            ):
                self._dismiss()
            if not self._worker or self._worker.is_ready:  # Keep what a failed start has said.
                for name in LOGS:
                    (self._scratch / name).write_bytes(b"")
            orders = setup.orders._replace(fork_point=self._fork_points[0])
            self._worker, self._setup = self._worker or Worker(setup.interpreter, orders), setup
            return self._worker, setup

    def _setup_for(self, root: str, tree: Tree | None, options: Options, needs: Needs) -> Setup:
        project, is_in_place = options.project, tree is None
        is_plain = _is_plain(options, is_in_place)
        own = [str(self._scratch / name) for name in OWN_FOLDERS] + [str(self._cache)]
        allowed = None if needs.are_sought else sorted(needs.attempts)
        orders = Orders(
            scratch=str(self._scratch),
            cache=str(self._cache),
            root=root,
            original="" if is_in_place else project.folder,
            paths=project.paths,
            arguments=_arguments(project, tree),
            variables={} if is_in_place else self._variables(),
            fork_point="",
            is_kata=project.is_kata,
            is_plain=is_plain,
            is_measured=project.is_measured and is_in_place,  # Nobody reads a copy's coverage.
            rules=None if is_in_place else Rules(own, _writable(options), allowed),
        )
        fork_points = _fork_points(tree, options, is_plain)
        interpreter = _interpreter(options, is_in_place)
        return Setup(
            interpreter, orders, self._settings(root), _collected(tree, options), fork_points
        )

    def _variables(self) -> dict[str, str]:
        temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self._scratch / "tmp"))
        hypothesis = {"HYPOTHESIS_STORAGE_DIRECTORY": str(self._cache / "hypothesis")}
        return temporary | hypothesis | self._home.variables

    def _settings(self, root: str) -> dict[str, bytes]:
        """All that pytest may read as its settings."""
        folders = takewhile(lambda each: each != self._scratch, (Path(root), *Path(root).parents))
        files = (os.path.join(folder, name) for folder in folders for name in SETTINGS)
        return {file: Path(file).read_bytes() for file in files if os.path.isfile(file)}

    @contextmanager
    def _while_open(self) -> Iterator[None]:
        with self._lock:
            if self._is_closed:
                raise InterruptedError("the runner is closed")
            yield

    def _dismiss(self) -> None:
        with self._lock:
            if self._worker:
                self._worker.end()
            self._worker = None

    def _output(self, run: Run, project: Project, root: str) -> str:
        """If a plugin has failed the run, the end of pytest's report says why."""
        if run.green and not project.is_kata:  # Pytest would not show it.
            return ""
        with open(self._scratch / "output", "rb") as output:
            text = output.read(OUTPUT_SHOWN)
        if run.trouble is Trouble.OBJECTION:
            with open(self._scratch / "report", "rb") as report:
                report.seek(max(0, report.seek(0, os.SEEK_END) - OUTPUT_SHOWN))
                text += b"".join(report.readlines()[-REPORT_LINES_SHOWN:])
        return text.decode(errors="replace").replace(f"{root}{os.sep}", "")


def _usable_folder(folder: Path) -> Path:
    """A cache that cannot be made only costs time."""
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder.resolve()


def _arguments(project: Project, tree: Tree | None) -> list[str]:
    arguments = [*project.arguments, *([] if project.folder else ["--rootdir=."])]
    # Our web server needs anyio, whose pytest plugin would slow every run of every kata.
    if project.is_kata and tree and not any("anyio" in text for text in tree.values()):
        arguments += ["-p", "no:anyio"]
    return arguments


def _is_plain(options: Options, is_in_place: bool) -> bool:
    match options.kind:
        case Tracing(is_instrumented=instrumented) | Mutating(is_instrumented=instrumented):
            return not instrumented
        case OldCommit():
            return True
    return is_in_place and not options.project.is_kata


def _collected(tree: Tree | None, options: Options) -> Tree | None:
    """The tree whose tests the worker is to collect before it forks, if any."""
    match options.kind:
        case Tracing(is_collected_first=True):
            return tree
        case Mutating(is_collected_first=True, unchanged=unchanged):
            return unchanged
    return None


def _fork_points(tree: Tree | None, options: Options, is_plain: bool) -> tuple[str, ...]:
    is_only_run = is_plain and tree is None and not isinstance(options.kind, Watching)
    if is_only_run or not can_fork():
        return (COLD,)
    if is_plain:
        return LOADED, COLD
    if _collected(tree, options) is None:
        return CONFIGURED, LOADED, COLD
    return COLLECTED, CONFIGURED, LOADED, COLD


def _interpreter(options: Options, is_in_place: bool) -> Interpreter:
    project, env = options.project, environment(options.project)
    is_compared = not (is_in_place or isinstance(options.kind, OldCommit))
    if is_compared and (options.hash_seed or not env.get("PYTHONHASHSEED", "").isdecimal()):
        env["PYTHONHASHSEED"] = str(options.hash_seed)
    preloads = ("toolz.curried",) if project.is_kata else ()
    return Interpreter(project.python or sys.executable, frozenset(env.items()), preloads)


def _has_varied_inputs(options: Options) -> bool:
    match options.kind:
        case Probe(name="evaluating") | Confirming():
            return True
    return False


def _request(options: Options, megabytes: int, needs: Needs, is_in_place: bool) -> object:
    kind = options.kind._asdict() if options.kind else {}
    is_offline = kind.get("is_offline") or _has_varied_inputs(options)
    return {
        type(options.kind).__name__: {name: kind[name] for name in kind if name != "unchanged"},
        "only": options.only,
        "hidden": options.hidden,
        "fail_fast": options.fail_fast,
        "limits": options.limits._replace(megabytes=megabytes)._asdict(),
        "in_place": is_in_place,
        "offline": bool(is_offline) and not any(each.kind == CONNECT for each in needs.attempts),
    }


def _writable(options: Options) -> list[str]:
    """The paths that the project's kata.toml allows. They are for its tests' own inputs."""
    folder = options.project.folder
    if _has_varied_inputs(options) or not (
        folder and (file := Path(folder, "kata.toml")).is_file()
    ):
        return []
    try:
        paths = tomllib.loads(decode(file.read_bytes(), file.name)).get("writable", [])
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{file.name} is not valid TOML: {error}.") from None
    if not (isinstance(paths, list) and all(isinstance(path, str) and path for path in paths)):
        raise UsageError(f'{file.name}: writable must be a list of paths, such as ["../logs"].')
    return [os.path.realpath(Path(folder, os.path.expanduser(path))) for path in paths]


def _unchanged(tree: Tree, options: Options) -> Tree:
    """A recorded kata's step is on no disk, and is its own unchanged code."""
    if isinstance(options.kind, Mutating):
        return options.kind.unchanged
    if (folder := options.project.folder) and not isinstance(options.kind, Tracing):
        return mirror(Path(folder), files_in(Path(folder)))
    return tree


def _whose_needs(tree: Tree | None, options: Options) -> object:
    return options.project.folder or _identity(_unchanged(tree or {}, options))


def _identity(tree: Tree) -> int:
    return hash(frozenset(tree.items()))


class Pool:
    """A runner on every core. Use it in a `with`, which drops the jobs that are left."""

    def __init__(self, size: int | None = None, keep: Path | None = None) -> None:
        self.size = size or min(system.cores(), MOST_RUNNERS)
        self._threads = ThreadPoolExecutor(self.size)
        self._runners = ExitStack()
        self._idle: LifoQueue[PytestRunner] = LifoQueue()
        for _ in range(self.size):
            self._idle.put(self._runners.enter_context(PytestRunner(keep)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._runners.close()
        self._threads.shutdown()

    def warm_up(self, tree: Tree, options: Options = USUAL) -> None:
        """Each runner that is idle."""
        idle = [self._idle.get() for _ in range(self._idle.qsize())]
        for runner in idle:
            runner.warm_up(tree, options)
            self._idle.put(runner)

    def run(self, tree: Tree, options: Options = USUAL) -> Run:
        return self._on_an_idle_runner(lambda run, _: run(tree, options), None)

    def map(self, work: Callable[[Runs, Job], Done], jobs: Iterable[Job]) -> Iterator[Done]:
        """The jobs start at once, side by side."""
        return self._threads.map(partial(self._on_an_idle_runner, work), jobs)

    def _on_an_idle_runner(self, work: Callable[[Runs, Job], Done], job: Job) -> Done:
        runner = self._idle.get()
        try:
            return work(runner.run, job)
        finally:
            self._idle.put(runner)
