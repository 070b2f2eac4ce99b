import os
import secrets
import struct
import subprocess

import pytest

from tests.support.s3 import Bucket, S3Server
from tests.support.stack import Stack
from tests.support.tools import conda_program


@pytest.fixture(scope="session")
def s3_server(tmp_path_factory):
    server = S3Server(conda_program("seaweedfs", "weed"), tmp_path_factory.mktemp("s3"))
    try:
        server.wait_until_ready()
        yield server
    finally:
        server.close()


@pytest.fixture
def bucket(s3_server, monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    made = Bucket(s3_server, f"{secrets.token_hex(4)}/our stills")
    for name, value in made.environment.items():
        if name.startswith("AWS_"):  # for the client in this process
            monkeypatch.setenv(name, value)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield made
    made.relay.close()


@pytest.fixture
def stack_with(tmp_path, services, database_url, queue, offline):
    stacks = []

    def make(**environment):
        urls = {"DATABASE_URL": database_url, "REDIS_URL": services.redis_url}
        stacks.append(Stack(tmp_path, **urls, **offline, **environment))
        return stacks[-1]

    yield make
    for stack in stacks:
        stack.close()


@pytest.fixture
def cloud(bucket, stack_with):
    return stack_with(**bucket.environment)


@pytest.fixture
def disk_bytes():
    return 20_000_000


@pytest.fixture
def small_disk(tmp_path, disk_bytes):
    """A file system of its own."""
    (folder := tmp_path / "disk").mkdir()
    try:
        command = ["mount", "-t", "tmpfs", "-o", f"size={disk_bytes}", "tmpfs", folder]
        subprocess.run(command, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("Mounting a small tmpfs is not permitted here.")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture(scope="session")
def heavy_clip(clip):
    """The clip, padded to 12 MB with a box that players pass over."""
    return clip + struct.pack(">I4s", 12_000_008, b"free") + bytes(12_000_000)
