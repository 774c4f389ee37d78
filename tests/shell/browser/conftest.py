import pytest

from tests.page import Page, data_of, in_python


@pytest.fixture(scope="package")
def worker(tmp_path_factory):
    with in_python(tmp_path_factory.mktemp("worker")) as each:
        yield each


@pytest.fixture
def page(worker, runner):
    """Slug's, before a practice has begun."""
    return Page(worker, data_of("slug", runner))
