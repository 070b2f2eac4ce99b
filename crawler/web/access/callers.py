"""What a connection itself shows of its caller. Unlike a header, none of it can be forged."""

import asyncio
from functools import cached_property
from ipaddress import ip_network

from uvicorn.protocols.http.h11_impl import H11Protocol

from crawler.web.access.accounts import End, account_of, plain_address


class Caller:
    def __init__(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport
        self._peer: End = (transport.get_extra_info("peername") or ("0.0.0.0", 0))[:2]
        self.address = plain_address(self._peer[0])
        self.knew_the_token = False

    @property
    def has_left(self) -> bool:
        return self._transport.is_closing()

    @cached_property
    def account(self) -> int | None:
        if not self.address.is_loopback:
            return None
        return account_of(self._peer, self._transport.get_extra_info("sockname")[:2])

    @cached_property
    def source(self) -> str:
        """The same for all the addresses that one caller can choose from."""
        if self.address.is_loopback:
            return "this machine" if self.account is None else f"account {self.account}"
        if self.address.version == 6:
            return str(ip_network((self.address.packed, 64), strict=False))
        return str(self.address)


class CallerProtocol(H11Protocol):
    """Gives each request its connection's `request.state.caller`."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self.app_state = self.app_state | {"caller": Caller(transport)}
        super().connection_made(transport)
