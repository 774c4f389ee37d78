"""The runner against real pytest, and against code that does its worst."""

import os
import subprocess
import sys
import textwrap

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.core.project import Project
from kata.dojo.core.runner import Limits, Mutating, Options, Tracing
from kata.dojo.core.verdict import Trouble
from kata.dojo.shell.runner import Pool, PytestRunner
from tests.commands import alive, eventually, posix_only

TEST = "from kata.sums import double\n\ndef test_double():\n    assert double(2) == 4\n"


def tree(body="return 2 * n", test=TEST, **more):
    code = f"import os, sys\n\ndef double(n):\n{textwrap.indent(body, '    ')}\n"
    return {"kata/__init__.py": "", "kata/sums.py": code, "tests/test_sums.py": test, **more}


def test_a_passing_test_is_green(runner):
    run = runner.run(tree())
    assert (run.verdict, run.passed) == ("green", ("tests/test_sums.py::test_double",))


def test_a_failing_test_is_red_and_shows_its_assertion(runner):
    run = runner.run(tree("return 5"))
    [failure] = run.failures
    assert run.verdict == "red"
    assert failure.message.startswith("assert 5 == 4")
    assert (failure.place, failure.source) == (("tests/test_sums.py", 4), "assert double(2) == 4")


def test_a_crash_is_placed_in_the_code(runner):
    [failure] = runner.run(tree("return (n\n  / 0)")).failures
    assert (failure.error, failure.place) == ("ZeroDivisionError", ("kata/sums.py", 4))
    assert failure.source == "return (n\n  / 0)"


def test_an_edit_of_the_same_size_in_the_same_second_is_seen(runner):
    trees = [tree(), tree("return 3 * n"), tree(), tree(test=TEST.replace("4", "5"))]
    assert [runner.run(each).verdict for each in trees] == ["green", "red", "green", "red"]


def test_a_name_that_does_not_exist_yet_is_amber_and_asks_for_code(runner):
    run = runner.run(tree(test=TEST.replace("import double", "import treble")))
    assert (run.verdict, run.asks_for_code) == ("amber", True)
    assert run.summary == "kata.sums.treble does not exist yet"


@pytest.mark.parametrize(
    ("broken", "error"),
    [(tree("return ("), "SyntaxError"), (tree(test="import no_such_lib"), "ModuleNotFoundError")],
)
def test_other_errors_at_import_are_amber_and_ask_for_nothing(runner, broken, error):
    run = runner.run(broken)
    assert (run.trouble, run.asks_for_code, run.failures[0].error) == (Trouble.IMPORT, False, error)


@pytest.mark.parametrize("test", ["", "import pytest\ndef test_it():\n    pytest.skip()\n"])
def test_no_test_is_not_green(runner, test):
    assert runner.run(tree(test=test)).trouble is Trouble.NO_TESTS


@pytest.mark.parametrize(
    ("body", "trouble"),
    [
        ("os._exit(0)", Trouble.DIED),
        ("os.abort()", Trouble.DIED),
        ("raise KeyboardInterrupt", Trouble.DIED),
        ("import pytest; pytest.exit('bye', 0)", Trouble.DIED),
        ("while True: print('x' * 999)", Trouble.FLOOD),
        ("print('x' * 2**21); return 4", Trouble.FLOOD),
        ("sys.exit(0)", None),
        ("return int(input())", None),
        ("return double(n)", None),
    ],
)
def test_wild_code_is_never_green_and_the_next_run_is_sound(runner, body, trouble):
    run = runner.run(tree(body, test=f"def test_first():\n    assert 1\n{TEST}"))
    assert (run.green, run.trouble) == (False, trouble)
    assert len(run.output) <= 4000
    assert runner.run(tree()).green


@pytest.mark.parametrize("body", ["while True: pass", "return sum(range(10**15))"])
def test_an_endless_loop_runs_out_of_time_and_is_named(runner, body):
    run = runner.run(tree(body), Options(limits=Limits(seconds=1)))
    assert run.summary == "the time ran out: tests/test_sums.py::test_double"
    assert runner.run(tree()).green


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to a memory cap")
def test_memory_is_capped(runner):
    run = runner.run(
        tree("return len(bytearray(2**29)) and 4"), Options(limits=Limits(megabytes=256))
    )
    assert run.failures[0].error == "MemoryError"


def test_a_failing_teardown_spoils_a_pass(runner):
    test = "import pytest\n@pytest.fixture\ndef f():\n    yield\n    1/0\ndef test_it(f):\n    pass"
    run = runner.run(tree(test=test))
    assert (run.verdict, run.passed) == ("red", ())


def test_what_the_code_prints_is_kept(runner):
    assert runner.run(tree("print('n is', n); return 4")).output == "n is 2\n"


def test_a_run_leaves_nothing_for_the_next(runner):
    body = "assert not os.path.exists('left') and not hasattr(sys, 'left')\n"
    body += "sys.left = open('left', 'w'); open(__file__, 'w').write('spoilt'); return 4"
    assert [runner.run(tree(body)).verdict for _ in range(2)] == ["green", "green"]


def test_the_installed_package_never_answers_for_the_tree(runner):
    test = "import kata.dojo.core.tree\ndef test_it():\n    assert kata\n"
    assert runner.run(tree(test=test)).trouble is Trouble.IMPORT
    assert runner.run({"tests/test_it.py": test}).trouble is Trouble.OUTSIDE


def test_fail_fast_stops_at_the_first_failure(runner):
    tests = tree(test="def test_a():\n    assert 0\ndef test_b():\n    assert 0\n")
    run = runner.run(tests, Options(fail_fast=True))
    assert (run.verdict, run.failed) == ("red", ("tests/test_sums.py::test_a",))


def test_a_conftest_is_loaded_afresh_with_the_code_that_it_imports(monkeypatch):
    monkeypatch.delenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD")
    conftest = "import pytest\nfrom kata.sums import double\n"
    conftest += "@pytest.fixture\ndef four():\n    return double(2)\n"
    more = {"test": "def test_it(four):\n    assert four == 4\n", "conftest.py": conftest}
    with PytestRunner() as runner:
        runs = [runner.run(tree(body, **more)) for body in ("return 4", "return 5", "return (")]
    assert [run.verdict for run in runs] == ["green", "red", "amber"]
    assert runs[2].failures[0][:2] == ("conftest.py", "SyntaxError")


def test_a_katas_run_uses_an_installed_plugin_without_compiling_it_again(monkeypatch, tmp_path):
    monkeypatch.delenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD")
    test = "def test_it(worker_id):\n    assert worker_id == 'master'\n"  # A fixture of xdist's.
    with PytestRunner(keep=tmp_path) as runner:
        assert runner.run(tree(test=test)).green
    compiled = [file.read_bytes() for file in (tmp_path / "compiled").iterdir() if file.is_file()]
    assert any(b"test_sums.py" in each for each in compiled)
    assert not any(b"xdist/plugin.py" in each for each in compiled)


def test_the_plugin_that_our_server_brings_is_loaded_only_for_a_kata_that_names_it(monkeypatch):
    monkeypatch.delenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD")
    without = "import sys\ndef test_it():\n    assert 'asyncio' not in sys.modules\n"
    using = "import pytest\n@pytest.mark.anyio\nasync def test_it():\n    assert 1 == 2\n"
    with PytestRunner() as runner:
        assert runner.run(tree(test=without)).green
        assert runner.run(tree(test=using)).failures[0].message.startswith("assert 1 == 2")


@posix_only
@pytest.mark.parametrize(
    ("kind", "own", "is_kept"),
    [(Mutating({}), {}, True), (None, {}, False), (Mutating({}), {"toolz.py": ""}, False)],
    ids=["a mutant's run", "any other run", "the project's own toolz"],
)
def test_a_worker_keeps_the_installed_toolz_for_the_next_mutant(kind, own, is_kept):
    test = "import sys\nHAD = 'toolz' in sys.modules\nimport toolz\ndef test_it(): assert HAD\n"
    options = Options(Project(is_kata=False), kind)
    with PytestRunner() as runner:
        runs = [runner.run({"test_it.py": test, **own}, options) for _ in range(2)]
    assert [run.verdict for run in runs] == ["red", "green" if is_kept else "red"]


def test_a_change_of_configuration_is_obeyed_and_a_broken_one_is_explained(monkeypatch):
    monkeypatch.delenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD")  # For xdist, and its -n.
    choosy = '[tool.pytest.ini_options]\naddopts = "-k nothing -n 2"\n'
    with PytestRunner() as runner:
        runs = [runner.run(tree(**{"pyproject.toml": text})) for text in ("", choosy, "[oops")]
    assert [run.trouble for run in runs] == [None, Trouble.NO_TESTS, Trouble.DIED]
    assert "pyproject.toml" in runs[2].output


def test_a_time_limit_that_is_no_number_is_refused(runner, monkeypatch):
    monkeypatch.setenv("KATA_TIME_LIMIT", "soon")
    with pytest.raises(UsageError, match="KATA_TIME_LIMIT is 'soon'"):
        runner.run(tree())


def test_a_pool_gives_results_in_the_order_of_the_jobs():
    with Pool(2) as pool:
        runs = pool.map(lambda run, tree: run(tree), [tree(f"return {n}") for n in (3, 4, 5, 4)])
        assert [run.verdict for run in runs] == ["red", "green", "red", "green"]


@posix_only
@pytest.mark.parametrize("detaches", [False, sys.platform == "linux"])
def test_a_process_that_a_test_started_ends_with_the_run(runner, detaches):
    server = f"subprocess.Popen(['sleep', '99'], start_new_session={detaches})"
    body = f"import subprocess; print({server}.pid); return 4"
    pid = int(runner.run(tree(body)).output)
    assert eventually(lambda: not alive(pid))


@posix_only
def test_a_killed_tool_leaves_no_process_and_no_scratch_folder(tmp_path):
    body = "print(os.getpid(), os.getppid(), flush=True)\nwhile True: pass"
    script = f"from kata.dojo.shell.runner import PytestRunner\nPytestRunner().run({tree(body)!r})"
    tool = subprocess.Popen([sys.executable, "-c", script], env=os.environ | {"TMPDIR": tmp_path})
    assert eventually(
        lambda: "".join(f.read_text() for f in tmp_path.glob("*/output")).split()[1:2]
    )
    pids = next(tmp_path.glob("*/output")).read_text().split()
    tool.kill()
    tool.wait()
    assert eventually(lambda: not any(alive(int(pid)) for pid in pids))
    assert eventually(lambda: not list(tmp_path.iterdir()))


def test_only_runs_the_named_tests_in_their_order_and_loads_no_other_file(runner):
    test = "import pytest\n@pytest.mark.parametrize('n', [1, 2, 3])\ndef test_n(n):\n    pass\n"
    only = [f"tests/test_sums.py::test_n[{n}]" for n in (3, 1)]
    run = runner.run(tree(test=test, **{"tests/test_broken.py": "("}), Options(only=only))
    assert (run.verdict, list(run.passed)) == ("green", only)


def test_a_traced_run_tells_which_lines_each_test_ran(runner):
    options = Options(kind=Tracing(["kata/sums.py"]))
    run = runner.run(tree("if not n:\n    n = 0\nreturn 4"), options)
    assert run.coverage[1][:2] == (run.passed[0], {"kata/sums.py": [4, 6]})


def test_a_pattern_that_draws_a_warning_draws_it_in_every_run(runner):
    warned = [runner.run(tree("import re; re.compile('[[a]'); return 4")).warnings for _ in "123"]
    assert [[each.category for each in warnings] for warnings in warned] == [["FutureWarning"]] * 3


@posix_only
def test_processor_time_limits_work_and_not_waiting(runner):
    options = Options(limits=Limits(cpu=0.3, seconds=600))
    assert runner.run(tree("return sum(range(10**15))"), options).trouble is Trouble.TIME
    assert runner.run(tree("import time; time.sleep(0.4); return 4"), options).green


def test_bytecode_of_a_file_that_a_run_wrote_never_answers_for_the_next_run(runner):
    body = "open('made.py', 'w').write('n = {}'); __import__('importlib').invalidate_caches()\n"
    body += "import made; return made.n"
    assert [runner.run(tree(body.format(n))).verdict for n in (4, 5, 4)] == [
        "green",
        "red",
        "green",
    ]


def test_selected_tests_keep_their_conftests_fixtures_in_any_order(runner):
    fixture = "import pytest\n@pytest.fixture(autouse=True)\ndef it(): pytest.set_by = {!r}\n"
    tree = {
        f"{folder}/conftest.py": fixture.format(folder) for folder in ("tests", "tests/a", "more")
    }
    folders = ["more", "tests", "tests/a", "more", "tests/a", "tests"]
    check = "import pytest\ndef test_it():\n    assert vars(pytest).pop('set_by') == {!r}\n"
    tests = {f"{folder}/test_{n}.py": check.format(folder) for n, folder in enumerate(folders)}
    packages = {f"{folder}/__init__.py": "" for folder in folders}
    only = [f"{path}::test_it" for path in tests]
    tree = {path: text.replace("def it", f"def it{len(path)}") for path, text in tree.items()}
    for order in only, only[::-1]:
        assert list(runner.run(tree | tests | packages, Options(only=order)).passed) == order
