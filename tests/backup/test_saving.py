"""A backup is one moment of the library, in one private file, or nothing."""

import asyncio
import gzip
import signal
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from crawler import InvalidInputError, ServiceUnavailableError
from crawler.catalog.backup import saving
from crawler.db.backup import files, schema
from crawler.db.connection import Transaction, connect
from crawler.storage.layout import Storage
from tests.backup.comparing import database_of, files_of
from tests.storage.conftest import disk_bytes, small_disk  # noqa: F401
from tests.support.invariants import broken_invariants
from tests.support.stack import eventually


def entries(archive):
    with tarfile.open(archive) as tar:
        return {member.name: tar.extractfile(member).read() for member in tar}


def files_in(archive):
    return {k: v for k, v in entries(archive).items() if k.startswith(("videos/", "frames/"))}


def all_text(archive):
    found = entries(archive).items()
    return b"".join(gzip.decompress(v) if k.endswith(".gz") else v for k, v in found)


@pytest.fixture
def paused(monkeypatch):
    """Holds a backup between its rows and its first file, until `go` is set."""
    reached, go, add_files = threading.Event(), threading.Event(), saving._add_files

    def held(*arguments):
        reached.set()
        assert go.wait(60)
        add_files(*arguments)

    monkeypatch.setattr(saving, "_add_files", held)
    yield reached, go
    go.set()


async def test_every_table_and_column_of_the_migrations_is_found(database_url):
    async with connect(database_url) as connection:
        found = await schema.tables(Transaction(connection))
    assert found.others == []
    assert found.ours.keys() > schema.LEFT_BEHIND


def test_a_backup_holds_the_named_files_and_says_what_it_lacks(library, tmp_path):
    lost = Path(library.client.frames().frames[0].path)
    lost.unlink()
    wanted = files_of(library.data_dir)
    for stray in ("videos/.staging/1-0-x/a.mp4", "frames/.exports/a.zip", "videos/mine.mp4"):
        (library.data_dir / stray).parent.mkdir(parents=True, exist_ok=True)
        (library.data_dir / stray).write_text("stray")
    library.sql("CREATE TABLE notes (id serial); ALTER TABLE videos ADD my_rating integer")
    library.sql("INSERT INTO web_sessions VALUES ('signed-in-browser', 'infinity')")

    report = library.client.backup(file := tmp_path / "a.tar")

    assert files_in(file) == wanted
    assert (report.files, report.missing_count, report.missing) == (len(wanted), 1, [str(lost)])
    assert (report.own_files, report.other_tables) == (1, ["notes", "videos.my_rating"])
    assert (file.stat().st_mode & 0o777, file.stat().st_size) == (0o600, report.size_bytes)
    assert b"signed-in-browser" not in all_text(file)


@pytest.mark.slow
def test_a_backup_overwrites_nothing_and_names_a_bad_path(library, tmp_path):
    (taken := tmp_path / "out" / "taken.tar").parent.mkdir()
    taken.write_text("mine")
    (link := taken.with_name("link.tar")).symlink_to("nowhere")
    for target in (taken, link, taken.parent):
        with pytest.raises(InvalidInputError, match="overwrites nothing"):
            library.client.backup(target)
    for target in (tmp_path / "no" / "a.tar", taken / "a.tar", tmp_path / ("long" * 99)):
        with pytest.raises(InvalidInputError, match="Cannot write"):
            library.client.backup(target)

    with pytest.raises(InvalidInputError, match="standard output"):
        library.client.backup("-")

    late = taken.with_name("late.tar")
    with pytest.raises(InvalidInputError, match="overwrites nothing"):
        library.client.backup(late, on_progress=lambda *_: late.write_text("mine"))
    assert (taken.read_text(), late.read_text()) == ("mine", "mine")
    assert set(taken.parent.iterdir()) == {taken, link, late}


def test_prune_and_forget_wait_for_a_backup_that_needs_their_files(
    library, elsewhere, paused, tmp_path, caplog
):
    (reached, go), url = paused, library.env["DATABASE_URL"]
    rows, held = database_of(url), files_of(library.data_dir)
    video = library.client.job("whole").videos[0]
    with ThreadPoolExecutor() as threads:
        backup = threads.submit(library.client.backup, file := tmp_path / "a.tar")
        assert reached.wait(60)
        forget = threads.submit(library.client.forget, f"{video.platform}:{video.video_id}")
        prune = threads.submit(library.client.prune, older_than="0", videos=True)
        eventually(lambda: caplog.text.count("A backup is running") == 2)
        assert files_of(library.data_dir) == held
        go.set()
        assert (backup.result().missing_count, len(forget.result().videos)) == (0, 1)
        prune.result()

    assert not Path(video.filepaths[0]).exists()
    assert library.sql("TABLE pending_files") == []
    (new := elsewhere()).client.restore(file)
    assert (database_of(new.env["DATABASE_URL"]), files_of(new.data_dir)) == (rows, held)


@pytest.mark.slow
def test_workers_delete_nothing_until_a_backup_has_ended(library, paused, tmp_path):
    (reached, go), held = paused, files_of(library.data_dir)
    with ThreadPoolExecutor() as threads:
        backup = threads.submit(library.client.backup, file := tmp_path / "a.tar")
        assert reached.wait(60)
        prune = library.spawn("framecrawl", "prune", "--videos", "--older-than", "0")
        assert "A backup is running" in prune.stderr.readline()
        prune.send_signal(signal.SIGINT)
        prune.wait()
        library.worker("extract")
        sweeps = set()
        eventually(lambda: sweeps.add(str(library.sql("TABLE reconciler"))) or len(sweeps) > 3)
        assert files_of(library.data_dir) == held
        go.set()
        backup.result()
    assert files_in(file) == held
    eventually(lambda: not library.sql("SELECT 1 FROM pending_files"))
    assert files_of(library.data_dir).keys() < held.keys()


@pytest.mark.slow
def test_a_backup_that_loses_its_connection_leaves_no_file(library, tmp_path):
    """Its files were no longer protected."""
    (out := tmp_path / "out").mkdir()
    end = "SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory' LIMIT 1"
    with pytest.raises(ServiceUnavailableError):
        library.client.backup(out / "a.tar", on_progress=lambda *_: library.sql(end))
    assert list(out.iterdir()) == []


@pytest.mark.slow
async def test_a_cancelled_backup_leaves_no_file_and_no_lock(library, paused, tmp_path):
    (out := tmp_path / "out").mkdir()
    task = asyncio.create_task(
        saving.save(
            library.env["DATABASE_URL"],
            library.settings,
            Storage(library.settings),
            out / "a.tar",
            None,
        )
    )
    assert await asyncio.to_thread(paused[0].wait, 60)
    task.cancel()
    paused[1].set()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert list(out.iterdir()) == []
    eventually(lambda: not library.sql("SELECT 1 FROM pg_locks WHERE locktype = 'advisory'"))


@pytest.mark.slow
@pytest.mark.parametrize("disk_bytes", [60_000])
def test_a_full_disk_gives_a_clear_error_and_keeps_nothing(
    library,
    archive,
    elsewhere,
    small_disk,  # noqa: F811
):
    assert "No space left" in library.cli("backup", small_disk / "a.tar", code=2).stderr
    assert list(small_disk.iterdir()) == []

    (small_disk / "filler").write_bytes(bytes(50_000))
    new = elsewhere(VIDEO_DIR=small_disk / "videos")
    assert "No space left" in new.cli("restore", archive, code=2).stderr
    assert files_of(small_disk) == files_of(new.data_dir) == {}
    (small_disk / "filler").unlink()
    assert new.json("restore", archive, VIDEO_DIR=new.folder / "roomy")["missing_count"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("spelling", ["before the host", "as a parameter"])
def test_no_password_reaches_the_output_or_the_archive(library, spelling, tmp_path):
    url = library.env["DATABASE_URL"]
    url = url.replace("@", ":hunter2@") if "host" in spelling else f"{url}&password=hunter2"
    library.worker("extract", DATABASE_URL=url)
    eventually(lambda: library.client.status().workers)

    done = library.cli("backup", file := tmp_path / "a.tar", DATABASE_URL=url)

    assert "The server's roles, settings and other databases" in done.stdout
    assert "1 file of your own" in done.stdout
    assert "hunter2" not in done.stdout + done.stderr
    assert b"hunter2" not in all_text(file)


@pytest.mark.slow
def test_backups_taken_under_load_all_restore_whole(stack, elsewhere, site, clip, monkeypatch):
    monkeypatch.setattr(files, "_BATCH", 1)
    urls = [site.video(f"/{n}.mp4", clip + bytes(8 + n)) for n in range(12)]
    stack.worker("crawl")
    stack.worker("extract")
    job_id, archives = stack.submit(urls=urls), []

    def delete():
        while not stack.client.progress(job_id).finished:
            if videos := stack.client.videos().videos[2:]:
                stack.client.forget(f"{videos[0].platform}:{videos[0].video_id}")

    with ThreadPoolExecutor() as threads:
        deleting = threads.submit(delete)
        eventually(lambda: stack.client.frames().frames)
        while not archives or not deleting.done():
            report = stack.client.backup(stack.folder / f"{len(archives)}.tar")
            assert report.missing == []
            archives.append(report.file)
        deleting.result()
    stack.kill_all_but(None)

    for number, archive in enumerate(archives[:: len(archives) // 3 + 1]):
        new = elsewhere(f"new{number}")
        assert new.client.restore(archive).missing == []
        new.worker("crawl")
        new.worker("extract")
        new.wait(job_id)
        url = new.env["DATABASE_URL"]
        eventually(lambda url=url, new=new: not broken_invariants(url, new.data_dir))
        assert new.client.jobs(status="failed", children=True).jobs == []
        new.kill_all_but(None)
