"""`extract --collection` and `prune --superseded`, with real workers."""

import json
from pathlib import Path

import pytest

from crawler import ConflictError, InvalidInputError, NotFoundError
from tests.support.clips import shot, write_clip
from tests.support.invariants import broken_invariants
from tests.support.stack import eventually
from tests.support.stock import Stock
from tests.support.web import Server


def film(folder, *seeds, pan=0):
    frames = [frame for seed in seeds for frame in shot(seed, 50, pan=pan)]
    return write_clip(folder / f"film{seeds[0]}.mp4", frames)


def extract(stack, *files, **options):
    return [stack.wait(job.job_id) for job in stack.client.extract(*files, **options)]


def stills(stack, collection="c", **filters):
    found = stack.client.frames(collection=collection, rejected="show", **filters).frames
    return sorted(found, key=lambda still: (still.video_id, still.time_s))


def ids(stack, collection="c"):
    return [still.frame_id for still in stills(stack, collection)]


def as_from_an_earlier_extractor(stack):
    for row in stack.sql("SELECT folder FROM extractions"):
        folder = stack.data_dir / "frames" / row["folder"]
        folder.rename(f"{folder}-1")
    stack.sql("""
        UPDATE frames SET path = replace(path, folder, folder || '-1')
          FROM extractions WHERE id = extraction_id;
        UPDATE extractions
           SET folder = folder || '-1', recipe = recipe || '-1', extractor_version = '1'""")


def test_what_cannot_be_extracted_again_is_refused_and_leaves_no_job(stack):
    Stock(stack).video("a")
    for name in ("other", "", "C"):
        with pytest.raises(NotFoundError, match="framecrawl collections"):
            stack.client.extract(collection=name)
    with pytest.raises(InvalidInputError, match="in place"):
        stack.submit(job_type="extract", source={"collection": "c"}, collection="d")
    assert stack.client.jobs().jobs == []


def test_a_large_collection_is_one_tree_and_its_id_is_safe_to_repeat(stack):
    stack.sql("""
        INSERT INTO videos (platform, video_id) SELECT 'web', generate_series(1, 510);
        INSERT INTO collection_videos SELECT 'c', id FROM videos""")
    request = {"collection": "c", "keyframes": {"max_side": 64}, "new_job_id": "again"}
    assert [job.created for _ in "12" for job in stack.client.extract(**request)] == [True, False]
    with pytest.raises(ConflictError):
        stack.client.extract(collection="c", new_job_id="again")

    (root,) = stack.client.jobs().jobs
    assert (root.tree_status, root.counts.videos, root.counts.children) == ("running", 510, 510)
    assert stack.client.progress("again").extraction.total == 510
    assert stack.client.cancel("again").tree_status == "cancelled"
    assert stack.client.prune(jobs=True, older_than="0").jobs == 511


@pytest.mark.slow
def test_only_that_collection_moves_and_each_video_keeps_its_options(stack, tmp_path):
    stack.worker("extract")
    small, moved, shared = (film(tmp_path, seed) for seed in (1, 2, 3))
    extract(stack, small, collection="c", keyframes={"max_side": 64})
    extract(stack, moved, shared, collection="c")
    extract(stack, shared, collection="other")
    stack.kill_all_but(None)
    as_from_an_earlier_extractor(stack)
    before, other = stills(stack), ids(stack, "other")
    moved.rename(elsewhere := tmp_path / "elsewhere.mp4")

    (root,) = stack.json("extract", "--collection", "c")
    assert stills(stack) == before
    stack.worker("extract")
    job = stack.wait(root["job_id"])

    assert [failure.error_type for failure in job.failures] == ["file_not_found"]
    assert [still.width for still in stills(stack)] == [still.width for still in before]
    assert sorted(still.extractor_version for still in stills(stack)) == ["1", "2", "2"]
    assert ids(stack, "other") == other
    assert "film2" in stack.cli("lineage", job.job_id).stdout
    assert stack.client.prune(superseded=True).sets == 1

    elsewhere.rename(moved)
    assert "3 videos" in stack.cli("extract", "--collection", "c", "--wait").stdout
    assert {still.extractor_version for still in stills(stack)} == {"2"}
    assert len(stack.logs("extract.done", reused=False)) == 3 + 3
    assert ids(stack, "other") == other


@pytest.mark.slow
def test_a_list_keeps_its_ranges_and_labels_and_a_pruned_video_comes_back(stack, site, tmp_path):
    stack.worker("crawl")
    stack.worker("extract")
    url = site.video("/a.mp4", film(tmp_path, 1, 2, 3).read_bytes())
    for start_s, label in ((0, "first"), (4, "last")):
        row = {"url": url, "start_s": start_s, "end_s": start_s + 2, "extra": {"label": label}}
        stack.finish(urls=[row], collection="c")
    as_from_an_earlier_extractor(stack)

    def exported(name):
        stack.client.export(tmp_path / name, collection="c", format="jsonl", splits="50/50")
        tables = (tmp_path / name).rglob("*.jsonl")
        rows = [json.loads(line) for table in tables for line in table.read_text().splitlines()]
        return sorted((row["label"], row["split"]) for row in rows)

    before = exported("before")
    stack.client.prune(videos=True, older_than="0")
    ran = stack.cli("extract", "--collection", "c", "--max-side", 64, "--wait", "--json")
    (job,) = json.loads(ran.stdout)

    assert "1 pruned video" in ran.stderr
    assert [still.width for still in stills(stack)] == [64, 64]
    labels = [still["extra"]["label"] for child in job["children"] for still in child["keyframes"]]
    assert sorted(labels) == [label for label, _ in before] == ["first", "last"]
    assert stack.client.prune(superseded=True).sets == 2
    assert exported("after") == before

    extract(stack, collection="c", keyframes={"ranges": ["2-4"]})
    assert [2 <= still.time_s < 4 for still in stills(stack)] == [True]
    assert stack.client.prune(superseded=True).sets == 0


@pytest.mark.slow
def test_verdicts_follow_another_frame_of_the_shot_and_outlast_their_set(stack, tmp_path):
    stack.worker("extract")
    extract(stack, film(tmp_path, 1, 2, 3, pan=9), collection="c")
    as_from_an_earlier_extractor(stack)
    stack.sql(
        "UPDATE frames SET time_s = time_s + CASE WHEN time_s - 2 * shot < 1 THEN 0.6 ELSE -0.6 END"
    )
    for still in stills(stack):  # so that no comparison of pictures can help
        Path(still.path).write_bytes(b"")
    first, second, _ = ids(stack)
    stack.client.reject(first)
    stack.client.tag("good", second)
    wanted = [(True, []), (False, ["good"]), (False, [])]

    for options in ({}, {"format": "png"}):
        extract(stack, collection="c", keyframes=options)
        assert first not in ids(stack)
        assert [(still.rejected, still.tags) for still in stills(stack)] == wanted
        assert stack.client.prune(superseded=True).sets == 1
        assert [(still.rejected, still.tags) for still in stills(stack)] == wanted


@pytest.mark.slow
def test_old_jobs_say_that_their_stills_are_gone_and_can_make_them_again(stack, site, tmp_path):
    for kind in ("crawl", "extract", "full"):
        stack.worker(kind)
    urls = [site.video(f"/{n}.mp4", film(tmp_path, n).read_bytes()) for n in (1, 2)]
    stack.finish(job_id="split", urls=urls[:1], collection="c")
    stack.finish(job_id="whole", urls=urls[1:], collection="c", split=False)
    stack.client.export(tmp_path / "first", collection="c", format="jsonl")
    old = stills(stack)
    extract(stack, collection="c", keyframes={"max_side": 64})

    dry_run = stack.json("prune", "--superseded", "--dry-run")
    assert dry_run["set_bytes"] == sum(Path(still.path).stat().st_size for still in old)
    assert stack.json("prune", "--superseded") == dry_run | {"dry_run": False}

    for job_id in ("split", "whole"):
        job = stack.client.job(job_id)
        assert (job.tree_status, job.counts.keyframes) == ("completed", 0)
        assert "were pruned" in stack.cli("lineage", job_id).stdout
    assert "The job has none" in stack.cli("export", "--job", "split", "--out", "none").stdout
    files = {str(file) for file in stack.data_dir.glob("frames/*/*/*/*")}
    assert files == {still.path for still in stills(stack)}
    news = stack.client.export(tmp_path / "news", collection="c", format="jsonl", since_last=True)
    assert news.left_out == {"already_exported": 2}

    for job_id in ("split", "whole"):
        (child,) = extract(stack, job_id=job_id)
        assert child.keyframes[0].frame_id in {still.frame_id for still in old}
    assert all(Path(still.path).is_file() for still in old)


@pytest.mark.slow
def test_an_indexed_collection_is_searchable_throughout(indexing_stack, tmp_path):
    stack = indexing_stack
    extractor = stack.worker("extract")
    stack.worker("index")
    (first,) = extract(stack, film(tmp_path, 1), collection="c", index=True)
    stack.kill_all_but(extractor)

    def found():
        result = stack.client.search(image=stills(stack)[0].path, collection="c")
        return [match.frame_id for match in result.matches]

    (job,) = stack.client.extract(collection="c", keyframes={"format": "png"})
    eventually(lambda: stack.client.progress(job.job_id).indexing.total)
    assert found() == [first.keyframes[0].frame_id]
    assert stack.client.prune(superseded=True).sets == 0

    stack.worker("index")
    (new,) = stack.wait(job.job_id).children[0].keyframes
    assert found() == [new.frame_id]
    assert stack.client.progress(job.job_id).indexing.done == 1
    eventually(lambda: not broken_invariants(stack.env["DATABASE_URL"], stack.data_dir))
    assert stack.client.prune(superseded=True).sets == 1
    for table in ("still_vectors", "fingerprints"):
        assert len(stack.sql(f"SELECT DISTINCT extraction_id FROM {table}")) == 1


@pytest.mark.slow
def test_a_collection_is_extracted_again_over_http(stack, tmp_path):
    stack.worker("extract")
    extract(stack, film(tmp_path, 1), collection="c")
    request = {"job_type": "extract", "job_id": "again", "keyframes": {"max_side": 64}}
    server = Server(stack, "serve", "--port", 0)
    try:
        codes = [
            server.http.post("/api/jobs", json=request | {"source": {"collection": name}})
            for name in ("unknown", "c", "c")
        ]
        assert [reply.status_code for reply in codes] == [404, 202, 200]
        stack.wait("again")
        assert "film1" in server.http.get("/jobs/again").raise_for_status().text
        assert "collection c" in server.http.get("/").raise_for_status().text
    finally:
        server.close()
    assert [still.width for still in stills(stack, job_id="again")] == [64]
