"""Listens, and runs the application until it is told to stop."""

import gc
import socket
from ipaddress import ip_address

import uvicorn

from pipeline.errors import PressError
from pipeline.settings import TOKEN_VARIABLE
from pipeline.web.application import make_application
from pipeline.web.desk import Desk
from pipeline.web.guard import Access


def listen(host: str, port: int, access: Access) -> socket.socket:
    """The name is looked up once, so the address that is judged is the one that is bound."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not access.token and not ip_address(address[0]).is_loopback:
            raise PressError(
                f"{host} is open to other machines, so it needs a token: set {TOKEN_VARIABLE}."
            )
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", "not a host name").partition(" (")[0]
        raise PressError(f"Cannot listen on {host} at port {port}: {cause}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(listener: socket.socket, desk: Desk, access: Access) -> None:
    application = make_application(desk, access)
    gc.freeze()  # No request should wait while the collector walks all that is loaded.
    config = uvicorn.Config(
        application,
        log_level="warning",
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=3,
    )
    uvicorn.Server(config).run(sockets=[listener])
