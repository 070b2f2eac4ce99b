"""`rediss://` trusts a certificate only for the host that it names."""

import contextlib
import select
import socket
import socketserver
import ssl
import threading

import pytest

from tests.support.site import AUTHORITY
from tests.support.stack import eventually

pytestmark = pytest.mark.slow


class TlsFront(socketserver.ThreadingTCPServer):
    """The real queue, behind a trusted certificate for `host`."""

    daemon_threads = True

    def __init__(self, socket_path, host):
        super().__init__(("127.0.0.1", 0), None)
        self._socket_path = socket_path
        self._context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        AUTHORITY.issue_cert(host).configure_cert(self._context)
        self.url = f"rediss://127.0.0.1:{self.server_address[1]}"
        self.requests = 0

    def finish_request(self, request, client_address):
        with (
            contextlib.suppress(OSError),
            self._context.wrap_socket(request, server_side=True) as client,
            socket.socket(socket.AF_UNIX) as queue,
        ):
            queue.connect(self._socket_path)
            while True:  # one thread, since a TLS socket cannot be shared
                for source in select.select([client, queue], [], [])[0]:
                    if not (data := source.recv(65536)):
                        return
                    self.requests += source is client
                    (queue if source is client else client).sendall(data)


@pytest.fixture
def front(services):
    with contextlib.ExitStack() as fronts:

        def start(host):
            server = TlsFront(services.redis_url.removeprefix("unix://"), host)
            threading.Thread(target=fronts.enter_context(server).serve_forever, daemon=True).start()
            fronts.callback(server.shutdown)
            return server

        yield start


def arq_check(stack, **env):
    process = stack.spawn("arq", "workers.ExtractWorkerSettings", "--check", **env)
    return process.communicate(timeout=60)[1], process.returncode


def test_nothing_is_sent_to_a_server_with_the_certificate_of_another_host(stack, front):
    server = front("another.example")
    stack.worker("extract", REDIS_URL=server.url)
    warning, *_ = eventually(lambda: stack.logs("service.unreachable") or server.requests * [{}])
    complaint, code = arq_check(stack, REDIS_URL=server.url)
    status = stack.json("status", REDIS_URL=server.url)

    assert (server.requests, code) == (0, 2)
    for message in (warning["error"], complaint, status["queue_error"]):
        assert "a host that is on the server's certificate" in message
        assert "Traceback" not in message


@pytest.mark.parametrize(
    ("host", "options"),
    [("127.0.0.1", "ssl_ca_certs={authority}"), ("another.example", "ssl_cert_reqs=none")],
)
def test_every_connection_takes_the_urls_own_tls_options(stack, front, clip_file, host, options):
    url = f"{front(host).url}?{options.format(authority=stack.env.pop('SSL_CERT_FILE'))}"
    stack.worker("extract", REDIS_URL=url)

    assert stack.cli("extract", clip_file, "--wait", REDIS_URL=url)
    assert arq_check(stack, REDIS_URL=url)[1] == 0
