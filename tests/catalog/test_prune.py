"""`prune` frees space, and loses no still, no provenance and no memory of what was seen."""

import shutil
import threading
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler import InvalidInputError
from crawler.db.migrate import migration_files
from crawler.models.periods import parse_age
from crawler.storage.store import Store
from scripts.bench import history
from tests.support.invariants import broken_invariants
from tests.support.site import Reply
from tests.support.stack import eventually
from tests.support.web import Server

NOW = timedelta(0)


def assert_sound(stack):
    assert broken_invariants(stack.env["DATABASE_URL"], stack.data_dir) == []


def pruned_as_foretold(stack, **what):
    foretold = stack.client.prune(dry_run=True, **{"older_than": NOW} | what)
    done = stack.client.prune(**{"older_than": NOW} | what)
    assert done == foretold.model_copy(update={"dry_run": False})
    return done


@given(st.text("0123456789.smhdwe- ", max_size=12))
def test_an_age_is_read_or_clearly_refused(text):
    try:
        age = parse_age(text)
    except InvalidInputError:
        return
    assert age >= NOW
    assert text.strip() == "0" or text.strip()[-1] in "shdw"


@pytest.mark.slow
def test_nothing_is_pruned_by_default(stack):
    assert "--videos" in stack.cli("prune", "--older-than", "1d", code=2).stderr
    assert "--older-than" in stack.cli("prune", "--videos", code=2).stderr
    assert stack.json("prune", "--jobs", "--older-than", "30d")["jobs"] == 0


@pytest.mark.slow
def test_stills_provenance_and_what_was_seen_outlive_videos_and_jobs(stack, site, clip):
    stack.worker("crawl")
    stack.worker("extract")
    feed = site.feed("/feed.xml", site.video("/a.mp4", clip))
    urls = [feed, site.video("/watch", clip)]
    first = stack.finish(urls=urls, collection="kept")
    stills = stack.client.frames(collection="kept").frames
    assert pruned_as_foretold(stack, videos=True, jobs=True, older_than=timedelta(1)).jobs == 0

    report = pruned_as_foretold(stack, videos=True, jobs=True)
    assert (report.videos, report.video_bytes, report.jobs) == (2, 2 * len(clip), 3)
    assert_sound(stack)
    assert stack.sql("SELECT * FROM tallies WHERE job_id <> ''") == []
    assert stack.client.frames(collection="kept").frames == stills
    seen = [s for video in stack.client.videos().videos for s in video.sightings]
    assert {(s.job_id, s.job_pruned, s.found_in) for s in seen} == {
        (first.job_id, True, url) for url in urls
    }

    site.requests.clear()
    assert stack.finish(urls=[feed], new_only=True).videos == []
    assert [video.filepaths for video in stack.crawl(urls=urls).videos] == [[], []]
    again = stack.finish(urls=urls)
    assert [len(child.keyframes) for child in again.children] == [2, 2]
    assert {request.path for request in site.requests} == {"/feed.xml"}


@pytest.mark.slow
def test_new_options_fetch_a_pruned_video_once_whichever_job_asks(stack, site, clip):
    for kind in ("crawl", "extract", "extract", "full"):
        stack.worker(kind)
    urls = [site.video("/a.mp4", clip)]
    crawl = stack.finish(urls=urls)
    video = {"platform": "web", "video_id": crawl.videos[0].video_id}
    askers = [
        {"urls": urls},
        {"urls": urls, "split": False},
        {"job_type": "extract", "source": video},
        {"job_type": "extract", "source": {"job_id": crawl.job_id}},
    ]
    for side, together in enumerate([*([asker] for asker in askers), askers], 70):
        assert stack.client.prune(videos=True, older_than=NOW).videos == 1
        site.requests.clear()
        ids = [
            stack.submit(**asker, keyframes={"max_side": side + 10 * n})
            for n, asker in enumerate(together)
        ]
        assert {stack.wait(job_id).counts.keyframes for job_id in ids} == {2}
        assert len(site.hits()) == 1
    assert_sound(stack)

    stack.client.prune(videos=True, older_than=NOW)
    site.route("/a.mp4", Reply("Gone", 404))
    assert stack.finish(**askers[2]).counts.keyframes == 2
    assert stack.finish(**askers[2], keyframes={"max_side": 64}).status == "failed"


@pytest.mark.slow
def test_unfinished_trees_and_their_videos_are_left_alone(stack, site, clip):
    gate = threading.Event()
    stack.worker("crawl")
    urls = [site.video("/a.mp4", clip), site.video("/b.mp4", clip, gate=gate)]
    job_id = stack.submit(urls=urls)
    eventually(lambda: stack.client.job(job_id).videos)
    running = pruned_as_foretold(stack, videos=True, unextracted=True, jobs=True)
    gate.set()
    eventually(lambda: stack.client.job(job_id).status == "completed")
    with_pending_children = pruned_as_foretold(stack, videos=True, unextracted=True, jobs=True)
    assert running == with_pending_children
    assert (running.videos, running.jobs) == (0, 0)


@pytest.mark.slow
def test_only_a_spare_copy_of_a_users_file_goes(copying_stack, clip_file, clip):
    stack = copying_stack
    kept, lost = stack.folder / "kept.mp4", stack.folder / "lost.mp4"
    shutil.copy(clip_file, kept)
    lost.write_bytes(clip + b"other")
    for job in stack.client.extract(kept, lost):
        stack.client.cancel(job.job_id)
    lost.write_bytes(b"overwritten")

    report = pruned_as_foretold(stack, videos=True)
    assert (report.videos, report.video_bytes) == (1, len(clip))
    assert kept.read_bytes() == clip
    (copy,) = stack.data_dir.glob("videos/local/*")
    assert copy.read_bytes() == clip + b"other"

    stack.sql("UPDATE videos SET user_path = NULL WHERE path IS NOT NULL")  # as an upload has it
    assert pruned_as_foretold(stack, videos=True).videos == 0


@pytest.mark.slow
def test_a_download_without_stills_goes_only_when_asked_for(stack, site, clip):
    stack.worker("crawl")
    file = Path(stack.crawl(urls=[site.video("/a.mp4", clip)]).videos[0].filepaths[0])
    prune = ("prune", "--older-than", "0")

    assert "Kept 1 video with no stills" in stack.cli(*prune, "--videos").stdout
    assert file.exists()
    assert "--videos" in stack.cli(*prune, "--jobs", "--unextracted", code=2).stderr
    assert stack.json(*prune, "--videos", "--unextracted")["videos"] == 1
    assert not file.exists()


@pytest.mark.slow
@pytest.mark.parametrize("order", [("upload", "file"), ("file", "upload")], ids="-".join)
def test_an_upload_stays_though_a_local_file_has_the_same_bytes(stack, clip_file, clip, order):
    with closing(Server(stack)) as server:
        for step in order:
            if step == "upload":
                server.http.post("/api/uploads?name=a.mp4", content=clip).raise_for_status()
            else:
                stack.client.cancel(stack.client.extract(clip_file)[0].job_id)

    assert stack.client.prune(videos=True, older_than=NOW).videos == 0
    assert pruned_as_foretold(stack, videos=True, unextracted=True).videos == 0
    assert [file.read_bytes() for file in stack.data_dir.glob("videos/local/*")] == [clip]


@pytest.mark.slow
def test_what_may_be_an_upload_to_the_first_release_stays(stack, clip_file, clip):
    stack.sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    stack.sql(migration_files()[0].read_bytes())
    (kept := stack.data_dir / "videos" / "local" / "a.mp4").parent.mkdir(parents=True)
    kept.write_bytes(clip)
    stack.sql(
        """
        INSERT INTO videos (platform, video_id, path, user_path)
        VALUES ('local', encode(sha256(%s), 'hex'), 'local/a.mp4', %s)""",
        clip,
        str(clip_file),
    )

    assert (stack.client.prune(videos=True, older_than=NOW).videos, kept.exists()) == (0, True)


@pytest.mark.slow
def test_a_worker_completes_a_prune_that_broke_off(stack, site, clip, monkeypatch):
    worker = stack.worker("crawl")
    file = Path(stack.crawl(urls=[site.video("/a.mp4", clip)]).videos[0].filepaths[0])
    worker.terminate()
    worker.wait()
    monkeypatch.setattr(Store, "delete", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        stack.client.prune(videos=True, unextracted=True, older_than=NOW)
    assert file.exists()
    assert stack.client.videos().videos[0].filepaths == []

    stack.worker("crawl")
    eventually(lambda: not broken_invariants(stack.env["DATABASE_URL"], stack.data_dir))


@pytest.mark.slow
def test_pruning_a_long_history_keeps_every_sighting(stack):
    history.fill(stack.env["DATABASE_URL"], jobs=3000, frames=2000)
    sightings = (
        "SELECT video_ref, job_id, query, found_in, seen_at FROM sightings ORDER BY 1, 2, 3, 4"
    )
    before, jobs = stack.sql(sightings), len(stack.sql("SELECT 1 FROM crawl_jobs"))

    report = pruned_as_foretold(stack, jobs=True)
    assert 0 < report.jobs == jobs - len(stack.sql("SELECT 1 FROM crawl_jobs"))
    assert stack.sql(sightings) == before
    counted = {row["job_id"] for row in stack.sql("SELECT job_id FROM tallies")} - {""}
    assert counted <= {row["job_id"] for row in stack.sql("SELECT job_id FROM crawl_jobs")}
