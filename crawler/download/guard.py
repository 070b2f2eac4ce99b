"""Refuses non-public addresses, so that a site cannot steer a worker into its own network."""

import contextlib
import ipaddress
import socket
import threading
from collections.abc import Iterable
from itertools import product
from typing import Any

from crawler.errors import PermanentError

Address = ipaddress.IPv4Address | ipaddress.IPv6Address

_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")
# Where these stand for public sites, every name fails, and listing one host is no remedy.
_STAND_INS = {
    ipaddress.ip_network("198.18.0.0/15"): "a proxy in fake-IP mode, such as Clash or sing-box",
    ipaddress.ip_network("64:ff9b:1::/48"): "a NAT64 gateway with a local prefix",
}

_IPV4, _NAME, _IPV6 = 1, 3, 4
_NO_AUTHENTICATION = b"\x05\x00"
_CONNECTED = b"\x05\x00\x00\x01" + bytes(6)
_REFUSED = b"\x05\x02\x00\x01" + bytes(6)


def is_public(address: Address) -> bool:
    if isinstance(address, ipaddress.IPv6Address):
        if address in _NAT64:
            return is_public(ipaddress.IPv4Address(int(address) & 0xFFFFFFFF))
        if (embedded := address.ipv4_mapped or address.sixtofour) is not None:
            return is_public(embedded)
        if address.is_site_local or address.is_reserved:
            return False
    return address.is_global and not address.is_multicast


class AddressGuard:
    def __init__(self, allow_private_hosts: str) -> None:
        self._refused: PermanentError | None = None
        self._names: set[str] = set()
        self._networks: list[ipaddress.IPv4Network | ipaddress.IPv6Network] = []
        for entry in filter(None, map(str.strip, allow_private_hosts.split(","))):
            try:
                self._networks.append(ipaddress.ip_network(entry.strip("[]"), strict=False))
            except ValueError:
                self._names.add(entry.lower().rstrip("."))

    def allows(self, host: str, address: Address) -> bool:
        return (
            is_public(address)
            or host.lower().rstrip(".") in self._names
            or any(address in network for network in self._networks)
        )

    def allowed_among(self, host: str, addresses: Iterable[Address]) -> list[Address]:
        """Those of a host's addresses that may be contacted. Raises if there are none."""
        found = list(addresses)
        if allowed := [address for address in found if self.allows(host, address)]:
            return allowed
        raise _refusal(host, found)

    def install(self, proxies: Iterable[tuple[str, int]]) -> None:
        """Filter every lookup of this process.

        Sockets connect to what the lookup returns, so the check holds through redirects and
        cannot be dodged by a name that resolves differently the second time.
        """
        lookup, trusted = socket.getaddrinfo, set(proxies)

        def guarded_lookup(host: Any, port: Any, *args: Any, **kwargs: Any) -> Any:
            found = lookup(host, port, *args, **kwargs)
            if (host, port) in trusted:
                return found
            allowed = [a for a in found if self.allows(str(host), ipaddress.ip_address(a[4][0]))]
            if not allowed:
                # Any other kind of error would make yt-dlp try its next HTTP handler.
                self._refused = _refusal(str(host), [ipaddress.ip_address(a[4][0]) for a in found])
                raise socket.gaierror(socket.EAI_FAIL, "not a public address")
            return allowed

        socket.getaddrinfo = guarded_lookup

    def raise_refusal(self) -> None:
        """After a failed request: if a lookup was refused, raise that as the reason."""
        refusal, self._refused = self._refused, None
        if refusal is not None:
            raise refusal

    def check_spelling(self, host: str) -> None:
        """Refuse what needs no lookup. Behind a proxy, which does the lookups, this is all."""
        try:
            is_local = host == "localhost" or host.endswith(".localhost")
            address = ipaddress.ip_address("127.0.0.1" if is_local else _dotted(host))
        except ValueError:
            return
        if not self.allows(host, address):
            raise _refusal(host)


def _dotted(host: str) -> str:
    """Resolvers also take `127.1` and `0x7f000001` for addresses."""
    try:
        return socket.inet_ntoa(socket.inet_aton(host))
    except OSError:
        return host


def _refusal(host: str, found: Iterable[Address] = ()) -> PermanentError:
    message = f"{host} is not a public address; add it to ALLOW_PRIVATE_HOSTS if it is yours."
    for address, (network, source) in product(found, _STAND_INS.items()):
        if address in network and str(address) != host:
            message = (
                f"{host} resolves to {address}, which is not a public address. If that comes from "
                f"{source}, set CRAWL_PROXY, or ALLOW_PRIVATE_HOSTS={network}; with either, "
                "framecrawl cannot check where a name really leads."
            )
    return PermanentError(message, error_type="private_address")


def start_tunnel() -> str:
    """Start a SOCKS5 proxy that lasts as long as the process, and return its URL.

    libcurl resolves and connects in C, past the guard. Sent through here, its connections are
    made by Python's sockets instead.
    """
    listener = socket.socket()
    listener.bind(("127.0.0.1", 0))
    listener.listen()

    def accept() -> None:
        while True:
            threading.Thread(target=_serve, args=listener.accept()[:1], daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    return f"socks5h://127.0.0.1:{listener.getsockname()[1]}"


def _serve(client: socket.socket) -> None:
    with client, contextlib.suppress(OSError, LookupError, ValueError):
        destination = _handshake(client)
        try:
            server = socket.create_connection(destination)
        except OSError:
            client.sendall(_REFUSED)
            return
        with server:
            client.sendall(_CONNECTED)
            threading.Thread(target=_relay, args=(client, server), daemon=True).start()
            _relay(server, client)


def _handshake(client: socket.socket) -> tuple[str, int]:
    def read(size: int) -> bytes:
        return client.recv(size, socket.MSG_WAITALL)

    read(read(2)[1])
    client.sendall(_NO_AUTHENTICATION)
    kind = read(4)[3]
    if kind == _NAME:
        host = read(read(1)[0]).decode()
    else:
        family, size = {_IPV4: (socket.AF_INET, 4), _IPV6: (socket.AF_INET6, 16)}[kind]
        host = socket.inet_ntop(family, read(size))
    return host, int.from_bytes(read(2))


def _relay(source: socket.socket, sink: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(2**16):
            sink.sendall(data)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_WR)
