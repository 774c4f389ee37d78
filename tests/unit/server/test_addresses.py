import pytest

from kata.cli.commands.serve import reach
from kata.dojo.server.addresses import Address, address_of_a_room, given_out
from kata.dojo.server.pairs import BURST, RateLimit

LAST_TIME = Address("127.0.0.1", 8123)


@pytest.mark.parametrize(
    ("host", "port", "last_time", "place"),
    [
        (None, None, None, ("0.0.0.0", None)),
        ("127.0.0.1", 0, None, ("127.0.0.1", 0)),
        (None, None, LAST_TIME, LAST_TIME),
        (None, 0, LAST_TIME, LAST_TIME),
        ("::1", 9000, LAST_TIME, ("::1", 9000)),
    ],
)
def test_a_room_listens_where_it_is_asked_or_else_where_it_did(host, port, last_time, place):
    assert address_of_a_room(host, port, last_time) == place


@pytest.mark.parametrize(
    ("host", "bound_to", "url"),
    [
        ("0.0.0.0", "0.0.0.0", "http://192.0.2.7:80"),
        ("::", "::", "http://192.0.2.7:80"),
        ("localhost", "127.0.0.1", "http://localhost:80"),
        ("::1", "::1", "http://[::1]:80"),
    ],
)
def test_the_address_that_is_given_out_can_be_opened(host, bound_to, url):
    assert Address(given_out(host, bound_to, lambda: "192.0.2.7"), 80).url == url


def test_it_says_who_can_reach_the_room():
    assert "only this machine" in reach("127.0.0.1")
    assert "other machines" in reach("0.0.0.0")


def test_a_pair_may_send_a_burst_and_then_ten_a_second():
    rate = RateLimit()
    assert sum(rate.allows(1, now=0) for _ in range(1000)) == BURST
    assert sum(rate.allows(1, now=1) for _ in range(1000)) == 10
    assert sum(rate.allows(1, now=1000) for _ in range(1000)) == BURST
