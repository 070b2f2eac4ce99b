"""A cluster or a Sentinel answers a ping and takes no job, so both are refused by name."""

import socket
import subprocess
from contextlib import suppress

import psutil
import pytest
import redis

from crawler import InvalidInputError, ServiceUnavailableError
from crawler.jobs.dispatch import Dispatcher
from crawler.settings import load_settings
from tests.support.stack import eventually

FLAGS = {"cluster mode": ["--cluster-enabled", "yes"], "Sentinel": ["--sentinel"]}


@pytest.fixture
def server_url(kind, queue, tmp_path):
    """The program of the tests' own queue, in another mode."""
    program = psutil.Process(queue.info("server")["process_id"]).exe()
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        port, bus = a.getsockname()[1], b.getsockname()[1]
    (tmp_path / "server.conf").write_text(f"bind 127.0.0.1\nport {port}\n")
    flags = FLAGS[kind] + ["--cluster-port", str(bus)] * (kind == "cluster mode")
    # Debian's program is a link to another tool, and goes by the name that it is called.
    command = ["redis-server", "server.conf", *flags]
    process = subprocess.Popen(command, executable=program, cwd=tmp_path, stdout=subprocess.DEVNULL)

    def answers():
        assert process.poll() is None
        with suppress(redis.ConnectionError), redis.Redis("127.0.0.1", port) as client:
            return client.ping()

    try:
        eventually(answers)
        yield f"redis://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


@pytest.mark.parametrize("kind", FLAGS)
async def test_the_mode_is_named_whichever_database_the_url_chooses(server_url, kind):
    for number in (0, 1):
        dispatcher = Dispatcher(f"{server_url}/{number}")
        with pytest.raises(ServiceUnavailableError, match=f"{kind}, which is not supported"):
            await dispatcher.ping()
        await dispatcher.close()


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["cluster mode"])
def test_no_worker_starts_and_doctor_fails(stack, server_url, kind):
    for command in (["worker", "extract"], ["up", "--port", "0"]):
        assert kind in stack.cli(*command, code=2, REDIS_URL=server_url).stderr
    assert kind in stack.cli("doctor", code=1, REDIS_URL=server_url).stdout


@pytest.mark.parametrize("scheme", ["redis+sentinel", "sentinel", "redis+cluster"])
def test_their_urls_are_refused_too(scheme):
    with pytest.raises(InvalidInputError, match=r"REDIS_URL.*Sentinel and clusters"):
        load_settings(_env_file=None, redis_url=f"{scheme}://127.0.0.1:1,127.0.0.1:2/main")
