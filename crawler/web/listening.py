"""Opens the server's socket, but none that strangers could use. It needs no FastAPI."""

import errno
import ipaddress
import os
import socket

from crawler.errors import InvalidInputError
from crawler.settings import Settings
from crawler.util.text import one_line

DEFAULT_PORT = 8000
SHORTEST_TOKEN = 16


def listen(
    settings: Settings, host: str, port: int | None, *, or_any_port: bool = False
) -> socket.socket:
    """With `or_any_port`, a free port stands in for the default one when that is taken."""
    family, address = _resolved(host)
    is_guarded = len(settings.api_token or "") >= SHORTEST_TOKEN
    if not is_guarded and not ipaddress.ip_address(address).is_loopback:
        raise InvalidInputError(
            f"Other machines could reach {address}, so listening there needs API_TOKEN, "
            f"of at least {SHORTEST_TOKEN} characters; "
            "set it to a long random text, such as the output of `openssl rand -hex 24`."
        )
    wanted = DEFAULT_PORT if port is None else port
    try:
        listener = socket.create_server((address, wanted), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE and port is None and or_any_port:
            return listen(settings, host, 0)
        option = "--host" if error.errno == errno.EADDRNOTAVAIL else "--port"
        raise InvalidInputError(
            f"Cannot listen on port {wanted} of {address} "
            f"({os.strerror(error.errno or 0).lower()}); choose another {option}."
        ) from None
    # Without this, each reply on a connection that is kept alive would stall for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    address, port = listener.getsockname()[:2]
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def _resolved(host: str) -> tuple[socket.AddressFamily, str]:
    try:
        found = socket.getaddrinfo(host.strip("[]"), 0, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise InvalidInputError(
            f"'{one_line(host, 80)}' is not an address; give --host one like 127.0.0.1."
        ) from None
    family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return family, str(address[0])
