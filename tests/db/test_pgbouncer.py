"""Everything works through the real PgBouncer, which lends a connection for one transaction."""

import asyncio
import contextlib
import os
import select
import shutil
import socket
import socketserver
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from crawler import ServiceUnavailableError
from crawler.db.connection import Database
from crawler.db.migrate import migrate, migration_files
from crawler.db.queue import leases
from tests.support.stack import Stack, eventually

PGBOUNCER = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not PGBOUNCER, reason="It needs pgbouncer.")]

ADVISORY_LOCKS = """
    SELECT FROM pg_locks JOIN pg_database d ON d.oid = database
     WHERE locktype = 'advisory' AND datname = current_database()
"""


@pytest.fixture
def mode():
    return "transaction"


class Front(socketserver.ThreadingTCPServer):
    """The database on loopback. PgBouncer may run as an account that cannot reach its socket."""

    daemon_threads = True

    def __init__(self, socket_path):
        super().__init__(("127.0.0.1", 0), None)
        self._socket_path = socket_path

    def finish_request(self, request, client_address):
        request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as server:
            server.connect(self._socket_path)
            while True:
                for source in select.select([request, server], [], [])[0]:
                    if not (data := source.recv(65536)):
                        return
                    (server if source is request else request).sendall(data)


@pytest.fixture
def server(empty_database):
    parts = conninfo_to_dict(empty_database)
    with Front(f"{parts['host']}/.s.PGSQL.5432") as front:
        threading.Thread(target=front.serve_forever, args=(0.02,), daemon=True).start()
        parts |= {"host": "127.0.0.1", "port": front.server_address[1]}
        yield " ".join(f"{key}={value}" for key, value in parts.items())
        front.shutdown()


@pytest.fixture
def pooled(server, tmp_path, mode):
    """Three server connections, lent in turn."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (config := tmp_path / "pgbouncer.ini").write_text(
        f"[databases]\npooled = {server}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = any\npool_mode = {mode}\ndefault_pool_size = 3\nserver_round_robin = 1\n"
    )
    account = ["--user=nobody"] if os.geteuid() == 0 else []  # it does not run as root

    def listens():
        assert process.poll() is None, (tmp_path / "pgbouncer.log").read_text()
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    with (tmp_path / "pgbouncer.log").open("w") as log:
        process = subprocess.Popen([PGBOUNCER, *account, config], stderr=log)
    try:
        eventually(listens)
        yield f"postgresql://anyone@127.0.0.1:{port}/pooled"
    finally:
        process.kill()
        process.wait()


@pytest.fixture
async def db(pooled):
    await migrate(pooled)
    await (opened := Database(pooled, on_connect=leases.extend_after_restart)).open()
    yield opened
    await opened.close()


async def test_more_starts_than_connections_migrate_once_and_leave_no_lock(pooled):
    results = await asyncio.gather(*(migrate(pooled) for _ in range(5)))

    applied = sorted(name for names in results for name in names)
    assert applied == [file.stem for file in migration_files()]
    with psycopg.connect(pooled) as connection:
        assert connection.execute(ADVISORY_LOCKS).fetchall() == []


def test_crawls_extractions_and_exports_work(request, pooled, tmp_path, services, queue, offline):
    site, clip = request.getfixturevalue("site"), request.getfixturevalue("clip")
    stack = Stack(tmp_path, DATABASE_URL=pooled, REDIS_URL=services.redis_url, **offline)
    request.addfinalizer(stack.close)
    stack.worker("crawl")
    stack.worker("extract")

    urls = [site.video(f"/{n}.mp4", clip + bytes(8 * n)) for n in range(4)]
    job = stack.finish(urls=urls, collection="all")

    def export(n):
        options = {"format": "jsonl", "splits": "80/20", "since_last": True}
        return stack.client.export(tmp_path / f"set{n}", collection="all", **options)

    assert (job.tree_status, job.counts.keyframes) == ("completed", 8)
    assert {row["outcome"] for row in stack.sql("TABLE job_attempts")} == {"completed"}
    assert not stack.logs("chore.failed")
    with ThreadPoolExecutor(2) as threads:
        assert sorted(done.keyframe_count for done in threads.map(export, range(4))) == [0, 0, 0, 2]


async def test_a_session_commits_as_it_goes_and_leaves_nothing_behind(db):
    add = "INSERT INTO web_sessions VALUES (%(digest)s, now())"
    for count in (2, 4):
        async with db.session() as session:
            await session.run("SELECT pg_advisory_lock(1)")
            await session.run("CREATE TEMP TABLE own ()")
            await session.run(add, digest=f"{count}a")
            async with session.transaction():
                await session.run(add, digest=f"{count}b")
                assert await db.value("SELECT count(*) FROM web_sessions") == count - 1
            assert await db.value("SELECT count(*) FROM web_sessions") == count
            await session.run("TABLE own")

    async with db.transaction() as tx:
        await tx.run("SELECT pg_advisory_xact_lock(1)")


async def test_a_frozen_workers_transaction_is_limited_and_nobody_elses(db):
    async with db.transaction() as tx:
        assert await tx.value("SHOW idle_in_transaction_session_timeout") == "8s"
    for _ in range(3):
        assert await db.value("SHOW idle_in_transaction_session_timeout") == "0"


async def test_a_restart_that_the_pooler_hides_still_extends_the_leases(db):
    await db.run("UPDATE reconciler SET server_started_at = 'epoch', grace_until = 'epoch'")

    assert await db.value("SELECT grace_until > 'epoch' FROM reconciler")


@pytest.mark.parametrize("mode", ["statement"])
async def test_statement_mode_is_refused_by_name(pooled):
    with pytest.raises(ServiceUnavailableError, match="PgBouncer in statement mode"):
        await migrate(pooled)
