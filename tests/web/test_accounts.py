"""Without a token, the server is for its own account and root."""

import os
import socket
import struct
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from crawler.web.access import accounts

STRANGER = 54321
pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a socket away")


def connection_of(uid, host, port):
    client = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    os.fchown(client.fileno(), uid, -1)
    try:
        client.connect((host, port))
    except OSError:
        client.close()
        pytest.skip(f"this machine has no {host}")
    return client


def ask(server, uid, method, path, body=None, headers=(), via=None):
    url = urlsplit(server.url)
    with closing(HTTPConnection(url.netloc)) as http:
        http.sock = connection_of(uid, via or url.hostname, url.port)
        http.request(method, path, body, dict(headers))
        reply = http.getresponse()
        return reply.status, reply.read().decode()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("host", "via"), [("127.0.0.1", None), ("127.0.0.1", "::ffff:127.0.0.1"), ("::1", None)]
)
def test_another_account_gets_only_the_health_check(start_server, stack, host, via):
    server = start_server("serve", "--host", host, "--port", 0)
    submission = ("POST", "/api/jobs", '{"queries": ["tea"]}')

    for request in (submission, *(("GET", path) for path in ("/", "/metrics", "/api/frames"))):
        status, text = ask(server, STRANGER, *request, via=via)
        assert (status, "API_TOKEN" in text) == (403, True)
    assert stack.client.jobs().jobs == []
    assert ask(server, STRANGER, "GET", "/healthz", via=via)[0] == 200
    assert ask(server, 0, *submission, via=via)[0] == 202


@pytest.mark.slow
def test_a_proxy_does_not_lend_its_account_and_a_header_borrows_none(server):
    with connection_of(0, "127.0.0.1", urlsplit(server.url).port) as own:
        forwarded = {"X-Forwarded-For": f"127.0.0.1:{own.getsockname()[1]}"}
        assert ask(server, STRANGER, "GET", "/api/jobs", headers=forwarded)[0] == 403
    for name in ("X-Forwarded-For", "X-Real-IP", "Forwarded"):
        status, text = ask(server, 0, "GET", "/api/jobs", headers={name: "192.0.2.1"})
        assert (status, "proxy" in text) == (403, True)


@pytest.mark.slow
def test_with_the_token_any_account_is_served(start_server):
    server = start_server(API_TOKEN="tea")
    bearer = {"Authorization": "Bearer tea"}

    assert ask(server, STRANGER, "GET", "/metrics", headers=bearer)[0] == 200
    assert ask(server, STRANGER, "GET", "/metrics", headers={"Authorization": "Bearer x"})[0] == 401
    assert f"account {STRANGER}" in server.output


@pytest.fixture(params=["netlink", "proc"])
def connect(request, monkeypatch):
    """Gives a stranger's socket and both its ends, with only one way of asking the kernel."""
    if request.param == "proc":
        monkeypatch.setattr(accounts, "_SOCK_DIAG", 31)  # which no kernel has
    else:
        monkeypatch.setattr(accounts, "_TABLES", ())
    with ExitStack() as sockets:

        def connected(host, via):
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            listener = sockets.enter_context(socket.socket(family))
            try:
                listener.bind((host, 0))
            except OSError:
                pytest.skip(f"this machine has no {host}")
            listener.listen()
            client = sockets.enter_context(connection_of(STRANGER, via, listener.getsockname()[1]))
            accepted, peer = listener.accept()
            return client, peer[:2], sockets.enter_context(accepted).getsockname()[:2]

        yield connected


@pytest.mark.parametrize(
    ("host", "via"),
    [
        ("127.0.0.1", "127.0.0.1"),
        ("127.0.0.2", "127.0.0.2"),
        ("127.0.0.1", "::ffff:127.0.0.1"),
        ("::ffff:127.0.0.1", "127.0.0.1"),
        ("::1", "::1"),
    ],
)
def test_a_connection_has_an_account_only_while_it_is_open(connect, host, via):
    client, *ends = connect(host, via)
    assert accounts.account_of(*ends) == STRANGER

    client.shutdown(socket.SHUT_WR)
    assert accounts.account_of(*ends) == STRANGER
    client.close()  # from here on the kernel may call it root's
    assert accounts.account_of(*ends) is None


def test_a_listener_on_the_port_of_a_lost_connection_does_not_vouch_for_it(connect):
    client, peer, own = connect("127.0.0.1", "127.0.0.1")
    client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    client.close()

    with socket.create_server(peer):
        assert accounts.account_of(peer, own) is None


def test_a_system_that_does_not_tell_vouches_for_nobody(connect, monkeypatch, tmp_path):
    _, *ends = connect("127.0.0.1", "127.0.0.1")
    monkeypatch.delattr(socket, "AF_NETLINK")
    monkeypatch.setattr(accounts, "_TABLES", (tmp_path / "none",))

    assert accounts.account_of(*ends) is None
