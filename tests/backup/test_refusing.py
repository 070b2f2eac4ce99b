"""A restore that is refused, fails or is killed changes nothing, and can be run again."""

import gzip
import json
import random
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from crawler import InvalidInputError
from tests.backup.comparing import database_of, files_of, rewritten
from tests.support.stack import eventually

ARCHIVE = Path(__file__).with_name("format-1.tar")


def refusal(stack, file):
    with pytest.raises(InvalidInputError) as raised:
        stack.client.restore(file)
    return raised.value


def entry(name, kind=tarfile.REGTYPE):
    member = tarfile.TarInfo(name)
    member.type, member.linkname = kind, "" if kind == tarfile.REGTYPE else "../../outside"
    return member, b""


def with_manifest(change):
    def edit(entries):
        (member, content), *rest = entries
        change(fields := json.loads(content))
        return [(member, json.dumps(fields).encode()), *rest]

    return edit


def with_rows(table, change):
    def edit(member, content):
        if member.name.startswith(f"database/{table}/"):
            content = gzip.compress(change(gzip.decompress(content)))
        return member, content

    return lambda entries: [edit(*each) for each in entries]


def test_any_cut_or_flipped_bit_is_refused_before_a_folder_is_made(elsewhere, tmp_path):
    new, whole, chance = elsewhere(DATABASE_URL=""), ARCHIVE.read_bytes(), random.Random(1)
    edges = [0, 1, 100, 124, 148, 512, 600, *(len(whole) - n for n in (1, 1024, 1536, 2040, 2048))]
    for place in edges + chance.sample(range(6000), 60) + chance.sample(range(len(whole)), 60):
        flipped = bytearray(whole)
        flipped[place] ^= 1 << chance.randrange(8)
        for content in (whole[:place], flipped, whole + whole[: place + 1]):
            (tmp_path / "bad.tar").write_bytes(content)
            refusal(new, tmp_path / "bad.tar")
            assert not new.data_dir.exists()


def test_other_files_and_entries_that_lead_outside_are_refused(elsewhere, tmp_path):
    new = elsewhere(DATABASE_URL="")
    with tarfile.open(foreign := tmp_path / "foreign.tar", "w") as tar:
        tar.add(__file__, "test.py")
    (packed := tmp_path / "a.tar.gz").write_bytes(gzip.compress(ARCHIVE.read_bytes()))
    for file in (foreign, packed):
        assert "not a framecrawl backup" in str(refusal(new, file))
    for file in (tmp_path, tmp_path / "none"):
        assert "Cannot read" in str(refusal(new, file))

    names = ("videos/../../x", "../x", f"{tmp_path}/x", "videos//x", "services/x", "videos")
    kinds = (tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE, tarfile.DIRTYPE)
    for bad in [*map(entry, names), *(entry("videos/x", kind) for kind in kinds)]:
        file = rewritten(ARCHIVE, tmp_path / "bad.tar", lambda entries, bad=bad: [*entries, bad])
        assert "no backup has an entry like" in str(refusal(new, file))
    assert not new.data_dir.exists()


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda fields: fields["migrations"].append("999_holograms"), "migration 999_holograms"),
        (lambda fields: fields.update(format=2), "format 2"),
    ],
)
def test_an_archive_of_a_newer_framecrawl_is_refused_by_name(elsewhere, tmp_path, change, named):
    new = elsewhere(DATABASE_URL="")
    error = refusal(new, rewritten(ARCHIVE, tmp_path / "a", with_manifest(change)))
    assert (error.error_type, named in str(error)) == ("newer_backup", True)
    assert not new.data_dir.exists()


@pytest.mark.slow
def test_bad_rows_leave_the_database_as_it_was(elsewhere, tmp_path):
    (new := elsewhere()).client.migrate()
    before = database_of(new.env["DATABASE_URL"])
    for change in (
        with_rows("videos", lambda rows: rows.partition(b"\n")[2]),
        with_rows("frames", lambda rows: b"junk\n"),
        with_rows("frames", lambda rows: rows.replace(b"\tweb/", b"\t../../web/")),
        with_manifest(lambda fields: fields["tables"].update(pg_authid=["rolname"])),
        with_manifest(lambda fields: fields["tables"].update(videos=['id") TO PROGRAM'])),
        lambda entries: [*entries, entries[-1]],
    ):
        refusal(new, rewritten(ARCHIVE, tmp_path / "bad.tar", change))
        assert (database_of(new.env["DATABASE_URL"]), files_of(new.data_dir)) == (before, {})
    assert new.client.restore(rewritten(ARCHIVE, tmp_path / "same.tar", list)).missing == []


def test_a_folder_or_a_database_that_holds_anything_is_refused(elsewhere):
    new = elsewhere()
    for name in ("thesis.txt", "videos/web/mine.mp4"):
        (file := new.data_dir / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text("mine")
        assert refusal(new, ARCHIVE).error_type == "not_empty"
        file.unlink()

    new.sql("CREATE TABLE invoices (id integer)")
    assert "invoices" in str(refusal(new, ARCHIVE))
    new.sql("DROP TABLE invoices")
    new.client.forget("youtube:dQw4w9WgXcQ")
    assert "blocks" in str(refusal(new, ARCHIVE))
    assert (len(new.client.blocks().blocks), files_of(new.data_dir)) == (1, {})


@pytest.mark.slow
@pytest.mark.parametrize(
    "servers", [{"DATABASE_URL": "", "REDIS_URL": ""}, {}], ids=["embedded", "own"]
)
def test_a_library_in_use_is_refused(elsewhere, servers):
    new = elsewhere(**servers)
    worker = new.worker("extract")
    eventually(lambda: new.client.status().workers)
    new.client.close()
    assert "is in use" in new.cli("restore", ARCHIVE, code=2).stderr
    worker.kill()
    worker.wait()
    assert new.json("restore", ARCHIVE)["missing"] == []
    assert "is not empty" in new.cli("restore", ARCHIVE, code=2).stderr


# Kills the command as soon as a step has ended.
KILLED_AFTER = """
import os, sys
from crawler.catalog.backup.unpacking import Unpacker
from crawler.cli import main
from crawler.db.backup.loading import Loader

def kill(_):
    os.kill(os.getpid(), 9)

step = sys.argv.pop(1)
if step == "load":
    async def load(*arguments, work=Loader.load):
        kill(await work(*arguments))
    Loader.load = load
else:
    setattr(Unpacker, step, lambda *arguments, work=getattr(Unpacker, step): kill(work(*arguments)))
main()
"""


@pytest.mark.slow
@pytest.mark.parametrize("step", ["load", "stage", "publish"])
def test_a_killed_restore_can_be_run_again(elsewhere, step):
    new = elsewhere(DATABASE_URL="", REDIS_URL="")
    command = [sys.executable, "-c", KILLED_AFTER, step, "restore", ARCHIVE]
    assert subprocess.run(command, env=new.env, cwd=new.folder).returncode == -9
    assert new.json("jobs")["jobs"] == []
    in_place = [name for name in files_of(new.data_dir) if ".staging" not in name]
    assert bool(in_place) == (step == "publish")

    report = new.json("restore", ARCHIVE)

    assert (report["missing"], len(files_of(new.data_dir))) == ([], report["files"])
    assert new.json("jobs")["jobs"]
