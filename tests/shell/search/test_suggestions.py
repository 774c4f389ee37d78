"""Suggested tests that one would commit, in real runs."""

import subprocess
import sys
import time

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.core.finding import Example
from kata.dojo.core.project import KATA
from kata.dojo.core.runner import USUAL, Confirming
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.search.engine import run_of_examples
from kata.dojo.search.mutants import MOST_SEEDS, collect_seeds, killing_test
from kata.dojo.search.suggestions import killing_tests, one_file
from kata.dojo.shell.disk import write_tree

CODE = """
import time
from dataclasses import dataclass, field
from datetime import date

class Refused(Exception):
    def __init__(self, short=None):
        self.short = short

class Closed(Refused):
    pass

class Account:
    def __init__(self, lock):
        self.lock, self.cents, self.history, self.limit = lock, 0, [], 0

    def pay_in(self, cents):
        self.cents += cents
        self.history.append(cents)

    def take(self, cents):
        if cents < 0:
            raise Closed
        if cents > self.cents:
            raise Refused(short=cents - self.cents)

    def statement(self, title=None):
        return f"{title or 'Total'}: {self.cents}"

    def is_large(self, cents):
        return cents >= self.limit

@dataclass
class Order:
    cents: int
    placed: float = field(default_factory=time.time)

    def total(self, count):
        return self.cents * count - (7 if count >= 12 else 0)

    def label(self, width):
        return str(self.cents).rjust(width + 2)

    @property
    def euros(self):
        return self.cents / 50

async def price(count):
    return count * 90 if count >= 10 else count * 100

async def basket(account):
    account.pay_in(await price(1))
    return account.cents + 3

class Tag:
    MOST = 2 ** 6

    def __init__(self, size):
        self.size = size

    def __eq__(self, other):
        return isinstance(other, Tag) and self.size == other.size

    def __hash__(self):
        return hash((self.size, 17))

    def __repr__(self):
        return f"Tag({self.size})"

    def fits(self):
        most = 10 * self.MOST + 3
        return -most <= self.size

    def joined(self, other):
        return self.size + other.size if isinstance(other, Tag) else None

def age(born):
    return date.today().year - born

def stamp():
    return int(time.time()) // 60

def fare(years):
    return 5 if 1 + 2 + 4 + 8 < years < 65 else 9

def save(path):
    with open(path, "w") as file:
        return file.write("x") + 11

def call(function):
    return function() + 13
"""
CONFTEST = """
import asyncio, inspect, threading
import pytest

@pytest.fixture
def lock():
    return threading.Lock()

def pytest_pyfunc_call(pyfuncitem):
    if inspect.iscoroutinefunction(pyfuncitem.obj):
        names = inspect.signature(pyfuncitem.obj).parameters
        asyncio.run(pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in names}))
        return True
"""
TESTS = """
import pathlib, sys, unittest
from unittest import mock
import pytest
sys.path.insert(0, str(pathlib.Path(__file__).parent.parent / "src"))
from bank import Account, Order, Refused, Tag, age, basket, call, fare, price, save, stamp

@pytest.fixture
def account(lock):
    made = Account(lock)
    made.limit = 731
    return made

@pytest.fixture
def order():
    return Order(100)

def test_paying_in(account):
    account.pay_in(5)
    assert account.cents == 5
    assert account.statement() == "Total: 5"

@pytest.mark.parametrize("cents", [8])
def test_taking(account, cents):
    with pytest.raises(Refused):
        account.take(cents)

class Base:
    def test_large(self, shared):
        assert not shared.is_large(2)

class TestLimits(Base):
    @pytest.fixture
    def shared(self, account):
        return account

def test_total(order):
    assert order.total(2) == 200

async def test_price():
    assert await price(20) == 1800

async def test_basket(account):
    await basket(account)
    assert await basket(account)

class Stamps(unittest.TestCase):
    def test_stamp(self):
        with mock.patch("time.time", return_value=6000):
            self.assertTrue(stamp())

def test_tags():
    assert Tag(1).fits() and Tag(1).joined(Tag(2)) == 3 and len({Tag(1), Tag(1)}) == 1

def test_others():
    assert age(1990) > 0 and fare(30) == 5

def test_saving(tmp_path):
    assert save(tmp_path / "file")

@pytest.mark.parametrize("function", [lambda: 1])
def test_calling(function):
    assert call(function)
"""
TREE = {"src/bank.py": CODE, "tests/conftest.py": CONFTEST, "tests/test_bank.py": TESTS}


def mutant(old, new, code=CODE):
    before = code[: code.index(old)]
    line, column = before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
    return Mutant("src/bank.py", "bank", "", line, column, len(before), old, new)


KILLED = {
    "the state of a fixture's object": (
        mutant("self.history.append(cents)", "pass"),
        "(account):\n    account.pay_in(5)\n    assert account.history == [5]",
    ),
    "an attribute of an exception": (mutant("short=cents - self.cents", ""), "raised.value.short"),
    "a bound that an object holds": (mutant(">= self.limit", "> self.limit"), "is_large(731)"),
    "an option that no test gives": (mutant("title or ", ""), "account.statement(title="),
    "a dataclass with a timestamp": (mutant(">= 12", "> 12"), ".total(12) == 1193"),
    "a method that no test calls": (mutant("width + 2", "width"), ").label("),
    "a property that no test reads": (mutant("@property", ""), ").euros == "),
    "an exception that the test does not import": (
        mutant("raise Closed", "raise Refused"),
        "with pytest.raises(Closed):",
    ),
    "a bound that is computed": (mutant("-most <=", "-most <"), "Tag(-643).fits()"),
    "a hash, whose number is never pinned": (
        mutant("self.size, 17", "17,")._replace(function="Tag.__hash__"),
        "= hash(Tag(",
    ),
    "a plain value in place of an object": (
        mutant("Tag) else None", "object) else None"),
        ".joined(0) is None",
    ),
    "an async test": (mutant(">= 10", "> 10"), "assert asyncio.run(price(10)) == 900"),
    "an async test with a fixture": (
        mutant("cents + 3", "cents + 4"),
        "asyncio.run(basket(account)) == 103",
    ),
    "a clock that the test holds still": (mutant("// 60", "// 61"), "assert stamp() == 100"),
    "a bound among other numbers": (mutant("< 65", "<= 65"), "def test_fare_of_65_is_9():"),
}
MISSED = {
    "the clock": mutant("- born", "+ born"),
    "use a file": mutant("+ 11", "+ 12"),
    "no test makes a call of it that can be repeated": mutant("+ 13", "+ 14"),
}


@pytest.fixture(scope="module")
def collected(runner):
    mutants = [*(each for each, _ in KILLED.values()), *MISSED.values()]
    return collect_seeds(runner.run, TREE, USUAL, mutants)


@pytest.fixture(scope="module")
def examples(runner, collected):
    return {kind: killing_test(runner.run, collected, KILLED[kind][0]).example for kind in KILLED}


@pytest.mark.parametrize("kind", KILLED)
def test_a_survivor_gets_a_test_that_is_set_up_as_its_neighbours_are(runner, examples, kind):
    survivor, expected = KILLED[kind]
    path, test = examples[kind]
    assert expected in test
    [failed] = runner.run({**survivor.applied(TREE), path: test}).failed
    assert failed.startswith(path)


@pytest.mark.parametrize("why", MISSED)
def test_a_survivor_that_cannot_have_a_test_is_told_why(runner, collected, why):
    finding = killing_test(runner.run, collected, MISSED[why])
    assert (finding.example, finding.failure) == (None, "")
    assert why in finding.obstacle


def test_a_test_that_kills_the_next_survivor_too_spares_its_search(runner, collected):
    survivors = [mutant("< 65", "<= 65"), mutant("65", "66")]
    first, second = killing_tests(runner.run, collected, survivors).values()
    assert (second.example, second.tried) == (first.example, 1)


def test_all_the_tests_make_one_file_that_plain_pytest_passes(runner, examples, tmp_path):
    source = one_file(runner.run, TREE, KATA, [*examples.values()] * 2, "tests/test_new.py")
    write_tree(tmp_path, {**TREE, "tests/test_new.py": source})
    command = [sys.executable, "-I", "-m", "pytest", "-q", "tests/test_new.py"]
    assert f"{len(KILLED)} passed" in subprocess.check_output(command, cwd=tmp_path, text=True)
    assert source.count("def account(") == 1


@pytest.mark.parametrize("kind", ["the state of a fixture's object", "an async test"])
def test_a_file_whose_fixtures_or_imports_would_fail_there_is_refused(runner, examples, kind):
    with pytest.raises(UsageError, match=r"was not written.*set up for tests"):
        one_file(runner.run, TREE, KATA, [examples[kind]], "test_new.py")


def test_a_project_that_checks_its_settings_on_import_gets_only_steady_tests(runner):
    checked = 'import os\nassert os.getenv("BANK_MODE", "dev") in ("dev", "live")\n'
    tree = {**TREE, "tests/conftest.py": checked + CONFTEST}
    steady, unsteady = mutant("< 65", "<= 65"), MISSED["the clock"]
    collected = collect_seeds(runner.run, tree, USUAL, [steady, unsteady])
    assert killing_test(runner.run, collected, steady).example
    assert "the clock" in killing_test(runner.run, collected, unsteady).obstacle


def suggested(runner, code, tests, old, new):
    tree = {"src/bank.py": code, "tests/test_bank.py": f"from bank import *\n{tests}"}
    survivor = mutant(old, new, code)
    return killing_test(runner.run, collect_seeds(runner.run, tree, USUAL, [survivor]), survivor)


def test_a_constant_of_a_class_is_tried_with_the_tests_of_that_class_first(runner):
    code = """
def fee(**kinds):
    return len(kinds)

class Pin:
    WEAK = "too short"

    def __init__(self, least):
        self.least = least

    def check(self, digits):
        return self.WEAK if len(digits) < self.least else ""
"""
    others = "".join(f"    assert fee(kind{number}=1) == 1\n" for number in range(MOST_SEEDS))
    tests = f"def test_fees():\n{others}def test_pin():\n    assert Pin(4).check('1') != ''"
    assert '"too short"' in suggested(runner, code, tests, "too short", "XX").example.test


def test_an_option_that_leads_to_the_line_is_given_to_the_calls_of_other_tests(runner):
    code = """
def send(cents, **options):
    is_checked = True
    if options.get("mode") == "force":
        is_checked = False
    return "refused" if is_checked and "abroad" in options else "sent"
"""
    tests = """
def test_sending():
    assert send(1, mode="force") == "sent"
    assert send(1, abroad=True) == "refused"
"""
    found = suggested(runner, code, tests, "False", "True")
    assert 'mode="force") == "sent"' in found.example.test


def test_a_letter_outside_ascii_is_tried_though_no_test_has_one(runner):
    code = "def size(name):\n    return len(name.encode())"
    found = suggested(runner, code, "def test_it():\n    size('ab')", ".encode()", "")
    assert 'size("é") == 2' in found.example.test


def test_a_method_is_repeated_on_its_own_object_and_not_on_the_modules(runner):
    code = """
class Rates:
    def __init__(self):
        self.known = {"EUR": 2}

    def forget(self, name):
        del self.known[name]

rates = Rates()
forget = rates.forget

def convert(cents):
    return cents * rates.known["EUR"]
"""
    tests = "def test_it():\n    Rates().forget('EUR')\n    convert(3)"
    tree = {"src/bank.py": code, "tests/test_bank.py": f"from bank import *\n{tests}"}
    seeds = collect_seeds(runner.run, tree, USUAL, [mutant("*", "+", code)]).seeds
    assert {result.text for seed, result in seeds if seed.text == "convert(3)"} == {"6"}


def test_a_test_that_kills_its_mutant_only_until_tomorrow_is_not_kept(runner):
    code = f"""
import time

IS_FORCED = True

def is_open():
    return IS_FORCED or time.time() > {time.time() + 24 * 3600}
"""
    tests = "def test_it():\n    is_open()"
    found = suggested(runner, code, tests, "IS_FORCED or ", "")
    assert found.example is None
    assert "the clock" in found.obstacle


HEAD = """
import argparse, datetime, logging, os, pathlib, platform, random, shutil, socket, sys, time

def parser(**options):
    made = argparse.ArgumentParser(**options)
    made.add_argument("--cents", type=int)
    return made

"""
UNSTEADY = [
    "datetime.datetime.now().weekday() != 6",
    "datetime.datetime.now().hour != 3",
    "datetime.date.today().month != 2",
    "time.time() < 3e9",
    "int(time.strftime('%Y')) > 2020",
    "datetime.datetime.fromtimestamp(0).minute == 0",
    "'--loud' not in sys.argv",
    "os.environ.get('SHOP_MODE') != 'live'",
    "not AT_IMPORT",
    "pathlib.Path.home().name != 'x'",
    "pathlib.Path.cwd().name != 'x'",
    "socket.gethostname() != 'x'",
    "platform.system() != 'x'",
    "os.getpid() > 0",
    "random.random() < 0.5",
    "shutil.get_terminal_size().columns < 200",
    "parser().parse_known_args()[0].cents is None",
    "parser().prog.endswith(('.py', 'pytest', '-c'))",
    "parser(prog='shop').format_usage() == 'usage: shop [-h] [--cents CENTS]\\n'",
]
STEADY = [
    "logging.warning('it reads the clock and the pid') is None",
    "os.environ['SET_BY_THE_TEST'] == 'yes'",
    "os.environ.get('DELETED_BY_THE_TEST') is None",
    "datetime.date.today() <= datetime.date.max",
    "random.Random(1).random() < 0.5",
    "parser().parse_args(['--cents', '5']).cents == 5",
    "parser(prog='shop').prog == 'shop'",
]
ADDS_A_TEST = """
from shop import answer

def test_it(monkeypatch):
    monkeypatch.setenv("SET_BY_THE_TEST", "yes")
    monkeypatch.delenv("DELETED_BY_THE_TEST", raising=False)
    assert answer()
"""


@pytest.mark.parametrize("answer", [*UNSTEADY, *STEADY])
def test_a_test_that_depends_on_the_time_or_the_machine_fails_elsewhere(runner, answer):
    code = f"{HEAD}AT_IMPORT = os.getenv('SHOP_MODE')\ndef answer():\n    return {answer}\n"
    examples, kind = [Example("test_shop.py", ADDS_A_TEST)], Confirming(is_elsewhere=True)
    run = run_of_examples(runner.run, {"shop.py": code}, examples, USUAL, kind)
    assert (bool(run.failed), run.green) == (answer in UNSTEADY, answer in STEADY)


def test_each_of_several_test_files_finds_the_fixtures_of_its_conftest(runner):
    examples = [Example(f"tests/test_{name}.py", "def test_it(lock): lock") for name in "abc"]
    assert len(run_of_examples(runner.run, TREE, examples, USUAL).passed) == 3
