"""Which files of somebody's project are its tests."""

import pytest

from kata.dojo.core.project import project_of

SUITE = "import unittest\nclass It(unittest.TestCase):\n    def test_it(self): pass\n"
MANAGE = "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'shop.settings')"


@pytest.mark.parametrize("path", ["tests.py", "test.py", "app/tests.py", "testfares.py"])
@pytest.mark.parametrize("beside", [{}, {"test_data.py": "ROWS = []"}, {"build/test_a.py": SUITE}])
def test_a_unittest_suite_is_collected_where_pytest_would_find_nothing(path, beside):
    project = project_of({path: SUITE, "testimony.py": "def testify(): pass", **beside})
    assert project.arguments == (f"--override-ini=python_files={path.split('/')[-1]}",)
    assert (project.collects(path), project.is_code("testimony.py")) == (True, True)


@pytest.mark.parametrize(
    "beside",
    [
        {"tests/test_more.py": "def test_more(): pass"},
        {"more_test.py": "from tests import *"},
        {"pytest.ini": "[pytest]\npython_files = check_*.py"},
        {"pytest.ini": "[pytest]\naddopts = --doctest-modules"},
    ],
)
def test_where_pytest_may_find_tests_nothing_is_added(beside):
    project = project_of({"tests.py": SUITE, **beside})
    assert (project.arguments, project.collects("tests.py")) == ((), False)


def test_djangos_tests_get_its_settings_and_need_its_plugin():
    tree = {"manage.py": MANAGE, "app/tests.py": f"import django.test\n{SUITE}"}
    assert project_of(tree).arguments[1:] == (
        "--override-ini=DJANGO_SETTINGS_MODULE=shop.settings",
        "--override-ini=required_plugins=pytest-django",
    )
    own = project_of({**tree, "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = shop.testing"})
    assert "shop.settings" not in str(own.arguments)


@pytest.mark.parametrize("file", ["pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"])
def test_pytests_own_file_hides_the_others_even_if_it_is_empty(file):
    tree = {"pyproject.toml": '[tool.pytest.ini_options]\npython_files = "check_*.py"\n'}
    assert project_of({**tree, "tox.ini": ""}).collects("check_it.py")
    assert not project_of({**tree, file: ""}).collects("check_it.py")
