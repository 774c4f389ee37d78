import pytest

from kata.dojo.authoring.inherited import Unfit, inherited, moved, places, unfit
from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import Link, Opaque, to_text
from kata.dojo.steps.model import About

ROSE = About("rose", "Rose")


@pytest.mark.parametrize(
    ("path", "place"),
    [
        ("shop.py", "kata/rose/shop.py"),
        ("src/shop.py", "kata/rose/shop.py"),
        ("rose/__init__.py", "kata/rose/__init__.py"),
        ("src/rose/shop.py", "kata/rose/shop.py"),
        ("inn/stock.csv", "kata/rose/inn/stock.csv"),
        ("test_shop.py", "tests/rose/test_shop.py"),
        ("src/tests.py", "tests/rose/test_rose.py"),
        ("tests/tests.py", "tests/rose/test_rose.py"),
        ("unit_tests.py", "kata/rose/unit_tests.py"),
        ("tests/golden.txt", "tests/rose/golden.txt"),
        ("rose/tests/helpers.py", "tests/rose/helpers.py"),
    ],
)
def test_code_goes_to_the_katas_package_and_tests_to_its_tests(path, place):
    assert places(ROSE, {path: ""}).get(path) == place


def test_a_folder_in_the_katas_own_layout_is_taken_as_it_is():
    own = {"kata/rose/shop.py": "import shop\n", "tests/rose/test_it.py": "import kata.rose\n"}
    assert moved(ROSE, {**own, "README.md": "", "kata/__init__.py": ""}, "old") == own


def test_no_file_is_lost_under_another():
    with pytest.raises(UsageError, match=r"a\.py and src/a\.py would both become kata/rose/a\.py"):
        places(ROSE, {"a.py": "", "src/a.py": ""})


@pytest.mark.parametrize(
    ("other", "before", "after"),
    [
        ("shop.py", "from shop import sell", "from kata.rose.shop import sell"),
        ("shop.py", "    import shop  # Late.", "    import kata.rose.shop as shop  # Late."),
        ("shop.py", "import os, shop as s", "import os, kata.rose.shop as s"),
        ("inn/bar.py", "import inn.bar", "import kata.rose.inn.bar, kata.rose.inn as inn"),
        ("src/rose/bar.py", "from rose.bar import ale", "from kata.rose.bar import ale"),
        ("__init__.py", "from old import ale", "from kata.rose import ale"),
        ("tests/aid.py", "from tests.aid import a", "from tests.rose.aid import a"),
        ("tests/aid.py", "from aid import a", "from tests.rose.aid import a"),
        ("test_a.py", "from test_a import a", "from tests.rose.test_a import a"),
        ("shop.py", "from .shop import sell", "from .shop import sell"),
        ("shop.py", "import shopping", "import shopping"),
        ("json.txt", "import json", "import json"),
    ],
)
def test_imports_follow_the_files_that_moved(other, before, after):
    assert moved(ROSE, {other: "", "main.py": before}, "old")["kata/rose/main.py"] == after


def test_inside_a_package_the_standard_library_keeps_its_names():
    package = {"__init__.py": "import types", "types.py": ""}
    assert moved(ROSE, package, "old")["kata/rose/__init__.py"] == "import types"


@pytest.mark.parametrize(
    ("path", "text", "why"),
    [
        ("conf/secrets.json", "{}", Unfit.SECRET),
        (".env", "KEY=1", Unfit.SECRET),
        ("shop.py.orig", "", Unfit.LITTER),
        (".github/ci.yml", "", Unfit.SETTING),
        ("pyproject.toml", "", Unfit.SETTING),
        ("other.py", Link("../other.py"), Unfit.LINK),
        ("dump.sql", Opaque(), Unfit.LARGE),
        ("stock.csv", "é" * 300_000, Unfit.LARGE),
        ("logo.png", to_text(b"\x89PNG\0"), Unfit.BINARY),
    ],
    ids=lambda value: value[:20],
)
def test_what_a_step_cannot_hold_or_should_not_stays_behind(path, text, why):
    found = {"shop.py": "ALE = 3\n", path: text}
    assert unfit(ROSE, found) == {path: why}
    assert inherited(ROSE, found, "old").files == {"kata/rose/shop.py": "ALE = 3\n"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_code_is_given_as_plain_text_however_it_was_saved(encoding):
    found = {"shop.py": to_text("# Café\r\n".encode(encoding))}
    assert inherited(ROSE, found, "old").files == {"kata/rose/shop.py": "# Café\n"}


@pytest.mark.parametrize(
    ("found", "cause"),
    [
        ({"notes.txt": "Hello", "test_it.py": "import shop"}, "old has no Python code"),
        ({"shop.py": to_text(b"\n# Caf\xe9")}, "shop.py, line 2: byte 0xe9"),
        ({"shop.py": "A = 1", "what?.txt": ""}, "not a plain path"),
        ({f"{name}.py": "#" * 400_000 for name in "abc"}, "over 1 MB"),
    ],
)
def test_a_folder_that_cannot_start_a_kata_is_refused_with_the_cause(found, cause):
    with pytest.raises(UsageError, match=cause):
        inherited(ROSE, found, "old")
