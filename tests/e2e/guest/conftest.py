import pytest

from tests.e2e.guest.hosts import Host
from tests.projects import repository


@pytest.fixture
def host(tmp_path):
    """Somebody's repository, in which no practice has begun."""
    return Host(repository(tmp_path / "mon café", {"notes.txt": "one\n", ".gitignore": "*.cfg\n"}))


@pytest.fixture
def guest(host):
    host.kata("init")
    return host
