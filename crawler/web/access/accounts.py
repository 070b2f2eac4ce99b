"""Asks Linux which account holds the other end of a connection within this machine."""

import socket
import struct
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path

End = tuple[str, int]

_SOCK_DIAG, _BY_FAMILY, _REQUEST = 4, 20, 1  # see sock_diag(7)
_ANY = 0xFFFFFFFF
_LISTENING = 10
_MAPPED = IPv6Address("::ffff:0:0").packed[:12]
_TABLES = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))


def account_of(peer: End, own: End) -> int | None:
    """The user id, or None if the system does not tell."""
    state, uid, inode = _from_netlink(peer, own) or _from_tables(peer, own) or (0, 0, 0)
    # A closed socket has no inode and may read as root's, and a listener may have taken its port.
    return uid if inode and state != _LISTENING else None


def plain_address(host: str) -> IPv4Address | IPv6Address:
    address = ip_address(host)
    return getattr(address, "ipv4_mapped", None) or address


def _from_netlink(peer: End, own: End) -> tuple[int, ...] | None:
    if not hasattr(socket, "AF_NETLINK"):
        return None
    source, target = plain_address(peer[0]), plain_address(own[0])
    family = socket.AF_INET if source.version == 4 else socket.AF_INET6
    question = (
        struct.pack("=BBxxI", family, socket.IPPROTO_TCP, _ANY)
        + struct.pack("!HH16s16s", peer[1], own[1], source.packed, target.packed)
        + struct.pack("=III", 0, _ANY, _ANY)
    )
    kind = socket.SOCK_DGRAM | socket.SOCK_NONBLOCK  # the answer is there once `send` returns
    with suppress(OSError), socket.socket(socket.AF_NETLINK, kind, _SOCK_DIAG) as kernel:
        kernel.send(struct.pack("=IHH8x", 16 + len(question), _BY_FAMILY, _REQUEST) + question)
        answer = kernel.recv(4096)
        if struct.unpack_from("=4xH", answer) == (_BY_FAMILY,):
            return struct.unpack_from("=17xB62xII", answer)
    return None


def _from_tables(peer: End, own: End) -> tuple[int, ...] | None:
    """For kernels and sandboxes without sock_diag. It is hundreds of times slower."""
    sources, targets = _spellings(peer), _spellings(own)
    for table in _TABLES:
        with suppress(OSError), table.open() as lines:
            for columns in map(str.split, lines):
                if columns[1] in sources and columns[2] in targets:
                    return int(columns[3], 16), int(columns[7]), int(columns[9])
    return None


def _spellings(end: End) -> list[str]:
    """An IPv6 socket can hold an IPv4 connection, and is then listed by its mapped address."""
    packed = plain_address(end[0]).packed
    forms = [packed, _MAPPED + packed] if len(packed) == 4 else [packed]
    words = (memoryview(form).cast("I") for form in forms)
    return ["".join(f"{word:08X}" for word in form) + f":{end[1]:04X}" for form in words]
