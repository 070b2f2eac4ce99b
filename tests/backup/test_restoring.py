"""A restored library is the same library, wherever it is put."""

import os
import pwd
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from crawler import Client, InvalidInputError, Settings
from crawler.catalog.backup.saving import save
from crawler.storage.layout import Storage
from tests.backup.comparing import as_read, database_of, files_of
from tests.db.test_pgbouncer import PGBOUNCER, mode, pooled, server  # noqa: F401
from tests.faults.steps import outcomes
from tests.release import data_folder
from tests.release.test_saved_data import without_new_keys
from tests.storage.conftest import bucket, s3_server  # noqa: F401
from tests.support.stack import eventually

FORMAT_1 = Path(__file__).with_name("format-1.tar")


def test_every_row_file_and_guard_comes_back_at_another_path(library, elsewhere, tmp_path):
    frame = library.client.frames().frames[0]
    library.client.tag("kept", frame.frame_id)
    library.sql("UPDATE videos SET description = %s", "tab\t \\N \\. \n\\.\n 100% 咖啡 \r")
    library.sql("UPDATE frames SET sharpness = 0.1::float8 + 0.2::float8")
    name = library.sql("SELECT current_database()")[0]["current_database"]
    library.sql(f"ALTER DATABASE {name} SET extra_float_digits = 0")
    library.sql(f"ALTER DATABASE {name} SET DateStyle = 'ISO, DMY'")
    saved = library.client.backup(tmp_path / "a.tar")
    library.sql(f"ALTER DATABASE {name} RESET ALL")
    (new := elsewhere()).client.status()  # an earlier look leaves today's schema, and no data

    restored = new.client.restore(saved.file)

    assert database_of(new.env["DATABASE_URL"]) == database_of(library.env["DATABASE_URL"])
    assert files_of(new.data_dir) == files_of(library.data_dir)
    assert as_read(new) == as_read(library)
    assert new.stray_files() == []
    places = {"database", "stores"}
    assert restored.model_dump(exclude=places) == saved.model_dump(exclude=places)


@pytest.mark.slow
def test_an_archive_of_the_first_format_opens(elsewhere):
    """Never write this file anew: users have ones like it."""
    (new := elsewhere()).client.migrate()
    report = new.client.restore(FORMAT_1)

    frames = new.client.frames().frames
    assert (report.missing, report.keyframe_count) == ([], len(frames))
    saved = data_folder.SAVED / "0.1.0" / "files" / "data"
    assert files_of(new.data_dir) == files_of(saved)
    assert frames[0].video_id in {m.video_id for m in new.client.similar(frames[0].path).matches}


@pytest.mark.slow
async def test_later_migrations_are_applied_to_an_older_backup(elsewhere, tmp_path):
    old = elsewhere("old")
    then = data_folder.restore(data_folder.SAVED / "0.1.0", old.folder, old.env["DATABASE_URL"])
    await save(old.env["DATABASE_URL"], old.settings, Storage(old.settings), tmp_path / "a", None)
    shutil.rmtree(old.data_dir)
    new = elsewhere("old")
    new.client.migrate()

    new.client.restore(tmp_path / "a")

    assert new.client.migrate() == []
    assert without_new_keys(data_folder.contents(new.client), then) == then


@pytest.mark.slow
def test_work_goes_on_and_nothing_is_downloaded_again(stack, elsewhere, site, clip, tmp_path):
    first, gate = site.video("/first.mp4", clip), threading.Event()
    workers = [stack.worker(kind) for kind in ("crawl", "extract", "export")]
    done = stack.finish(urls=[first], collection="c", keyframes={"sheet": True})
    stack.wait(zipped := stack.client.start_export(format="jsonl").export_id)
    running = stack.submit(urls=[site.video("/slow.mp4", clip + bytes(8), gate=gate)])
    eventually(lambda: site.active_videos)
    assert stack.json("backup", tmp_path / "a.tar")["files"] == 4
    assert len(stack.client.status().workers) == len(workers)
    stack.kill_all_but(None)
    gate.set()
    hits, new = len(site.hits("/first.mp4")), elsewhere(VIDEO_DIR=tmp_path / "films")

    assert f"4 files, into {tmp_path / 'films'}" in new.cli("restore", tmp_path / "a.tar").stdout

    assert (new.client.status().workers, new.sql("SELECT 1 FROM holds")) == ([], [])
    assert new.sql("SELECT status, tries FROM crawl_jobs WHERE job_id = %s", running) == [
        {"status": "pending", "tries": 0}
    ]
    assert new.client.export_job(zipped).size_bytes is None
    assert len(list(new.data_dir.rglob("sheet.jpg"))) == 1
    new.worker("crawl")
    new.worker("extract")
    assert new.wait(running).counts.keyframes == 2
    assert outcomes(new.client.job(running)) == ["handed_back", "completed"]
    assert new.finish(urls=[first], keyframes={"format": "png"}).counts.keyframes == 2
    assert new.client.lineage(done.children[0].job_id).counts == done.counts
    new.client.reject(new.client.frames(job_id=done.job_id).frames[0].frame_id)
    assert new.client.export(tmp_path / "set", collection="c").keyframe_count == 1
    fetched = [hit for hit in site.hits("/first.mp4")[hits:] if hit.method == "GET"]
    assert fetched == []


@pytest.mark.slow
def test_search_needs_no_new_index(indexing_stack, elsewhere, models, clip_file, tmp_path):
    old = indexing_stack
    old.worker("extract")
    old.worker("index")
    old.wait(old.client.extract(clip_file, index=True)[0].job_id)
    old.kill_all_but(None)
    old.client.backup(tmp_path / "a.tar")

    (new := elsewhere(MODEL_DIR=models)).client.restore(tmp_path / "a.tar")

    then, now = (
        [(m.frame_id, m.score) for m in each.client.search("shapes", min_score=0).matches]
        for each in (old, new)
    )
    assert now == then != []


@pytest.mark.slow
def test_a_newer_postgres_takes_it_after_status_and_doctor(library, archive, elsewhere, tmp_path):
    if int(library.sql("SHOW server_version_num")[0]["server_version_num"]) >= 170_000:
        pytest.skip("This machine's PostgreSQL is as new as the one that framecrawl installs.")
    embedded = {"data_dir": tmp_path / "new" / "data", "server_binaries": "download"}
    with Client(Settings(_env_file=None, database_url=None, redis_url=None, **embedded)) as client:
        client.status()  # from this process, which can reach the programs' registry
    new = elsewhere(DATABASE_URL="", SERVER_BINARIES="download")
    new.spawn("framecrawl", "doctor").communicate()
    assert int((new.data_dir / "services/postgres/data/PG_VERSION").read_text()) >= 17

    assert new.json("restore", archive)["database"] == "embedded"

    assert as_read(new) == as_read(library)
    new.client.backup(new.folder / "newer.tar")
    (back := elsewhere("back")).client.restore(new.folder / "newer.tar")
    assert database_of(back.env["DATABASE_URL"]) == database_of(library.env["DATABASE_URL"])


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can be another user.")
def test_another_account_restores_it(library, archive):
    nobody = pwd.getpwnam("nobody")
    with tempfile.TemporaryDirectory() as home:
        for path in (home, shutil.copy(archive, home)):
            os.chown(path, nobody.pw_uid, nobody.pw_gid)
        packages = f"{Path(__file__).parents[2]}:{sysconfig.get_path('purelib')}"
        env = {"HOME": home, "PATH": os.environ["PATH"], "PYTHONPATH": packages}

        def run(python, *arguments):
            options = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            command = [python, "-m", "crawler", *arguments]
            return subprocess.check_output(command, env=env, cwd=home, text=True, **options)

        for python in (sys.executable, "/usr/bin/python{}.{}".format(*sys.version_info)):
            with suppress(OSError, subprocess.CalledProcessError):
                run(python, "--version")
                break
        else:
            pytest.skip("No other account can run this checkout.")

        run(python, "restore", archive.name)

        data_dir = Path(home, ".local/share/framecrawl")
        assert files_of(data_dir) == files_of(library.data_dir)
        assert {path.lstat().st_uid for path in data_dir.rglob("*")} == {nobody.pw_uid}
        assert data_dir.stat().st_mode & 0o777 == 0o700
        assert run(python, "jobs", "--json") == library.cli("jobs", "--json").stdout
        assert "Deleted" in run(python, "prune", "--videos", "--older-than", "0")
        assert files_of(data_dir).keys() < files_of(library.data_dir).keys()


@pytest.mark.slow
def test_the_owner_of_a_database_needs_no_other_rights(library, archive, elsewhere, tmp_path):
    admin = elsewhere()
    name = admin.sql("SELECT current_database()")[0]["current_database"]
    admin.sql(f"CREATE ROLE {name} LOGIN; ALTER DATABASE {name} OWNER TO {name}")
    new = elsewhere(DATABASE_URL=admin.env["DATABASE_URL"].replace("//framecrawl@", f"//{name}@"))
    assert new.sql("SHOW is_superuser") == [{"is_superuser": "off"}]
    new.client.status()

    new.client.restore(archive)

    assert database_of(new.env["DATABASE_URL"]) == database_of(library.env["DATABASE_URL"])
    assert new.client.backup(tmp_path / "again.tar").missing == []


@pytest.mark.slow
@pytest.mark.skipif(not PGBOUNCER, reason="It needs pgbouncer.")
def test_both_work_through_pgbouncer(library, archive, elsewhere, pooled, tmp_path):  # noqa: F811
    new = elsewhere(DATABASE_URL=pooled)
    new.cli("status")
    new.client.restore(archive)
    locks = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory'"
    seen = []

    new.client.backup(tmp_path / "again.tar", on_progress=lambda *_: seen.extend(new.sql(locks)))

    assert seen
    eventually(lambda: not new.sql(locks))
    (third := elsewhere("third")).client.restore(tmp_path / "again.tar")
    assert database_of(third.env["DATABASE_URL"]) == database_of(library.env["DATABASE_URL"])


@pytest.mark.slow
def test_a_mounted_folder_is_covered_and_may_have_survived(library, archive, elsewhere, tmp_path):
    mount = tmp_path / "mount"
    shared = elsewhere("shared", STORAGE_URL=mount.as_uri())
    assert "mount it" in shared.cli("restore", archive, code=2).stderr
    mount.mkdir()
    shared.client.restore(archive)
    held, second = files_of(library.data_dir), tmp_path / "second.tar"
    assert files_of(mount) == held
    assert shared.client.backup(second).files == len(held)

    away = mount.rename(tmp_path / "away")
    mount.mkdir()
    assert "mount it" in shared.cli("backup", tmp_path / "third.tar", code=2).stderr
    away.rename(mount)

    (mount / "videos" / "later.mp4").write_text("later")
    (changed := mount / min(held)).write_text("changed")
    heir = elsewhere("heir", STORAGE_URL=mount.as_uri())
    with pytest.raises(InvalidInputError, match="differs from the backup"):
        heir.client.restore(second)
    changed.unlink()
    assert heir.client.restore(second).missing == []
    assert files_of(mount) == held | {"videos/later.mp4": b"later"}


@pytest.mark.slow
def test_a_bucket_is_filled_but_not_copied(library, archive, elsewhere, bucket):  # noqa: F811
    held, cloud = files_of(library.data_dir), elsewhere("cloud", **bucket.environment)
    cloud.client.restore(archive)
    assert {a.removeprefix(f"{bucket.url}/"): bucket.read(a) for a in bucket.addresses()} == held
    assert files_of(cloud.data_dir) == {}

    said = cloud.cli("backup", rows := cloud.folder / "rows.tar").stdout
    assert f"The video files and stills, which stay in {bucket.url}/videos" in said

    local = elsewhere("local")
    assert f"set STORAGE_URL to {bucket.url}," in local.cli("restore", rows, code=2).stderr
    shutil.copytree(library.data_dir, local.data_dir, dirs_exist_ok=True)
    assert local.client.restore(rows).missing == []

    bucket.delete(lost := min(bucket.addresses()))
    report = elsewhere("heir", **bucket.environment).client.restore(rows)
    assert (report.covers_files, report.files, report.missing) == (False, 0, [lost])
