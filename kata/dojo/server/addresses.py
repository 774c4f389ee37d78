"""Where the server listens, which address it gives out, and how it runs and stops."""

import errno
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from typing import NamedTuple

import uvicorn
from starlette.types import ASGIApp

from kata.dojo.core.errors import UsageError
from kata.dojo.server.app import HEADERS

THIS_MACHINE, EVERY_NETWORK = "127.0.0.1", "0.0.0.0"
USUAL_PORT = 8000
ELSEWHERE = ("192.0.2.1", 9)  # An address that is reserved for examples.
OPEN_FILES = 4096  # Each connection is one. A Mac allows 256 unless it is asked for more.


class Address(NamedTuple):
    host: str
    port: int | None  # None: the usual one, or else any that is free.

    @property
    def url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"http://{host}:{self.port}"


def address_of_a_room(host: str | None, port: int | None, last_time: Address | None) -> Address:
    """What is not asked for stays as it was, so that the pairs find the room again."""
    usual = last_time or Address(EVERY_NETWORK, None)
    return Address(host or usual.host, port or usual.port or port)


def given_out(host: str, bound_to: str, own_address: Callable[[], str]) -> str:
    """The host in the addresses that people get. Nobody can open 0.0.0.0."""
    return own_address() if ip_address(bound_to).is_unspecified else host


def own_address(towards: tuple[str, int] = ELSEWHERE) -> str:
    """This machine's, on the network that leads there. To connect by UDP sends nothing."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(towards)
        return str(probe.getsockname()[0])
    return socket.gethostname()


def listen(place: Address) -> socket.socket:
    host, port = place
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host, USUAL_PORT if port is None else port, family)[0][4]
        return socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError):
        raise UsageError(
            f"{host!r} is not an address. Give --host one of this machine's."
        ) from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE and port is None:
            return listen(Address(host, 0))
        raise UsageError(_why_not(place, error)) from None


def _why_not(place: Address, error: OSError) -> str:
    if error.errno == errno.EADDRINUSE:
        return f"port {place.port} is taken. End the program that has it, or give another --port."
    if error.errno == errno.EADDRNOTAVAIL:
        return f"{place.host} is not an address of this machine. Give another --host."
    if error.errno == errno.EACCES:
        return f"you may not use port {place.port}. Give another --port, above 1023."
    return f"cannot listen on {place.host}: {error.strerror}."


def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Until Ctrl-C or SIGTERM. Requests are not logged, since their addresses hold secrets."""

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            """It waits for nobody. A pair sends again whatever got no answer."""
            for connection in list(self.server_state.connections):
                connection.transport.abort()
            await super().shutdown(sockets)

    _allow_many_connections()
    config = uvicorn.Config(
        app,
        headers=HEADERS,
        access_log=False,
        log_level="error",
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=3,
    )
    Server(config).run([listener])


def _allow_many_connections() -> None:
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, OPEN_FILES), most))
