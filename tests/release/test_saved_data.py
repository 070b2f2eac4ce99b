"""Stored data keeps opening: each release's data folder, under today's code and migrations."""

import json
from pathlib import Path

import pytest

from crawler import Client
from crawler.db.migrate import migration_files
from crawler.media.keyframes import EXTRACTOR_VERSION
from tests.release.data_folder import SAVED, SITE, contents, restore
from tests.support.stack import Stack


@pytest.fixture(params=sorted(SAVED.iterdir()), ids=lambda folder: folder.name)
def restored(request, tmp_path, services, empty_database, queue, offline):
    """A stack on the saved data, and what its own release read from it."""
    then = restore(request.param, tmp_path, empty_database)
    stack = Stack(tmp_path, DATABASE_URL=empty_database, REDIS_URL=services.redis_url, **offline)
    try:
        stack.client.migrate()
        yield stack, then
    finally:
        stack.close()


def without_new_keys(now, then):
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_new_keys(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_new_keys, now, then))
    return now


def schema_of(stack):
    return stack.sql("""
        SELECT table_name || '.' || column_name || ' ' || udt_name || ' ' || is_nullable AS part
          FROM information_schema.columns WHERE table_schema = 'public'
         UNION SELECT indexname FROM pg_indexes WHERE schemaname = 'public'
         UNION SELECT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace
         ORDER BY 1""")


def test_saved_data_reads_as_it_did_when_it_was_made(restored):
    stack, then = restored
    now = contents(stack.client)
    assert without_new_keys(now, then) == then

    jobs, videos = now["jobs"].values(), now["videos"].values()
    assert {job["job_type"] for job in jobs} >= {"crawl", "extract", "full"}
    assert {job["status"] for job in jobs} == {"pending", "completed", "failed", "cancelled"}
    assert all(now[kind][kind] for kind in ("collections", "watches", "blocks"))
    assert any(video["copy_group"] for video in videos)
    files = [frame["path"] for frame in now["frames"].values()]
    files += [video["filepaths"][0] for video in videos]
    assert [file for file in files if not Path(file).is_file()] == []
    frame = next(iter(now["frames"].values()))
    assert frame["video_id"] in {m.video_id for m in stack.client.similar(frame["path"]).matches}


def test_migrating_saved_data_gives_the_schema_of_a_new_database(restored):
    """It would not, had a released migration been edited."""
    stack, _ = restored
    migrated = schema_of(stack)
    stack.sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    for file in migration_files():
        stack.sql(file.read_bytes())
    assert migrated == schema_of(stack)


def test_saved_data_can_be_exported_and_remembers_its_last_export(restored, tmp_path):
    stack, then = restored
    options = {"collection": "coffee", "format": "jsonl"}
    assert stack.client.export(tmp_path / "news", since_last=True, **options).keyframe_count == 0

    assert stack.client.export(tmp_path / "all", **options).keyframe_count == 3
    (table,) = (tmp_path / "all").rglob("*.jsonl")
    for row in map(json.loads, table.read_text(encoding="utf-8").splitlines()):
        still = Path(then["frames"][row["frame_id"]]["path"])
        assert (table.parent / row["file_name"]).read_bytes() == still.read_bytes()
        assert row["license"] == "CC-BY-4.0"

    assert stack.client.export(tmp_path / "few", distinct=True, **options).keyframe_count == 3
    assessed = "SELECT id FROM extractions WHERE assessed_with = 0 AND id IN ({})"
    coffee = "SELECT extraction_id FROM collection_extractions WHERE collection = 'coffee'"
    assert len(stack.sql(assessed.format(coffee))) == 2


def test_saved_children_and_stills_are_not_made_again(restored):
    stack, then = restored
    children = {child["job_id"] for child in then["jobs"]["split"]["children"]}
    assert {job.job_id for job in stack.client.extract(job_id="split")} == children


@pytest.mark.slow
def test_work_goes_on_from_saved_data(restored, internet, clip):
    stack, _ = restored
    later = internet.video(f"{SITE}/later.mp4", clip)
    unwanted = internet.video(f"{SITE}/unwanted.mp4", clip)
    internet.feed(f"{SITE}/feed.rss", later)
    stack.worker("crawl")
    stack.worker("extract")

    assert stack.wait("pending").counts.keyframes == 2
    assert stack.wait(stack.client.run_watch("weekly").job_id).counts.videos == 1
    assert stack.finish(urls=[unwanted]).videos == []
    for job_id in ("crawl-only", "own-file"):
        (video,) = stack.client.job(job_id).videos
        source = f"{video.platform}:{video.video_id}"
        (submission,) = stack.client.extract(video=source, keyframes={"format": "png"})
        (still,) = stack.wait(submission.job_id).keyframes
        assert Path(still.path).read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_a_crawl_keeps_a_pruned_videos_earlier_stills(restored, internet):
    stack, then = restored
    held = stack.client.job("whole").videos[0]
    served = Path(held.filepaths[0]).read_bytes()
    stack.client.prune(older_than="0s", videos=True)
    stack.worker("crawl")
    stack.worker("extract")

    (child,) = stack.finish(urls=[internet.video(f"{SITE}/whole.mp4", served)]).children

    stills = stack.client.job(child.job_id).keyframes
    assert stills
    assert {still.frame_id for still in stills} <= set(then["frames"])


def test_saved_data_can_be_curated_and_searched_by_title(restored, tmp_path):
    client = restored[0].client
    first, second, _ = (m.frame_id for m in client.frames(**_first_video(client)).frames)
    client.reject(first)
    client.tag("crema", second)

    assert len(client.frames(collection="coffee", rejected="only").frames) == 2  # with its copy
    found = client.search("première", within=["titles"])
    assert {match.title for match in found.matches} == {"Café 'première'"}
    options = {"collection": "coffee", "format": "jsonl"}
    assert client.export(tmp_path / "kept", **options).keyframe_count == 2
    assert client.export(tmp_path / "tagged", tags=["crema"], **options).keyframe_count == 1


@pytest.mark.parametrize(
    "restored", sorted(SAVED.iterdir())[1:], indirect=True, ids=lambda f: f.name
)
def test_saved_speech_labels_verdicts_and_matches_are_whole(restored):
    """From the first release that had them."""
    client = restored[0].client
    stills = client.frames(collection="talks", rejected="show").frames

    assert sorted((s.rejected, s.tags, s.speech or "", list(s.extra)) for s in stills) == [
        (False, [], "", []),
        (False, [], "", ["label"]),
        (False, ["keep"], "Steam the milk", []),
        (True, [], "", []),
    ]
    assert client.search("milk", within=["speech"], collection="talks").matches[0].speech
    assert client.index(collection="talks") == []
    renewed = client.job("renewed")
    assert (len(renewed.matches), client.job("spoken").metadata) == (1, {"order": 7})


def _first_video(client):
    (video,) = (v for v in client.videos(collection="coffee").videos if "Café" in v.title)
    return {"platform": video.platform, "video_id": video.video_id}


@pytest.mark.slow
def test_a_saved_collection_is_indexed_extracted_again_and_pruned(restored, models, tmp_path):
    stack, then = restored
    stack.client.close()
    stack.client = Client(stack.settings.model_copy(update={"model_dir": models}))
    stack.worker("extract")
    stack.worker("index", MODEL_DIR=models)
    client, coffee = stack.client, {"collection": "coffee"}
    client.prune(superseded=True)  # what was superseded before the data was saved
    for job in client.index():
        assert stack.wait(job.job_id).status == "completed"
    old = client.frames(**coffee, **_first_video(client)).frames
    picture = Path(old[1].path).read_bytes()
    client.reject(old[0].frame_id)
    client.tag("crema", old[1].frame_id)

    def what_users_see():
        stills = client.frames(rejected="show", **coffee).frames
        found = client.search(image=picture, **coffee)
        assert found.matches[0].frame_id in {still.frame_id for still in stills if still.tags}
        assert client.search("a picture", **coffee).not_indexed == 0
        return sorted((still.video_id, still.shot, still.rejected, still.tags) for still in stills)

    before, outdated = what_users_see(), old[0].extractor_version != EXTRACTOR_VERSION
    (job,) = client.extract(**coffee)
    assert stack.wait(job.job_id).tree_status == "completed"
    assert {s.extractor_version for s in client.frames(**coffee).frames} == {EXTRACTOR_VERSION}
    assert what_users_see() == before

    assert client.prune(superseded=True).sets == 0  # the watch's collection still has them
    stack.wait(client.extract(collection="weekly")[0].job_id)
    assert client.prune(superseded=True).sets == 2 * outdated
    assert [Path(still.path).exists() for still in old] == [not outdated] * 3
    assert what_users_see() == before
    assert {client.job(job_id).job_id for job_id in then["jobs"]} == set(then["jobs"])
    options = {"format": "jsonl", **coffee}
    assert client.export(tmp_path / "news", since_last=True, **options).keyframe_count == 0
    assert client.export(tmp_path / "all", **options).keyframe_count == 2
