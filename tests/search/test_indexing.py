"""Index jobs, searches and alerts, with the real models."""

import base64

import numpy as np
import psutil
import pytest

from tests.support.invariants import broken_invariants
from tests.support.messaging import STREAMS, Listener, produce
from tests.support.site import Reply
from tests.support.stack import eventually
from tests.support.web import Server

pytestmark = pytest.mark.slow

CIRCLE = "a red circle on a white background"


@pytest.fixture
def stack(indexing_stack):
    return indexing_stack


@pytest.fixture
def urls(site, shown):
    return [site.video(f"/{n}", (shown / n).read_bytes()) for n in ("wanted.mp4", "other.mp4")]


def start(stack):
    return {kind: stack.worker(kind) for kind in ("crawl", "extract", "index")}


def with_models(worker):
    family = [parent := psutil.Process(worker.pid), *parent.children(recursive=True)]
    return [p for p in family if any("onnxruntime" in m.path for m in p.memory_maps())]


def test_a_run_is_found_by_words_and_by_a_photo(stack, site, urls, shown):
    feed = site.feed("/f.rss", *urls)
    job = stack.json("run", feed, "--index", "--collection", "shapes")

    assert (job["tree_status"], job["counts"]["children"]) == ("completed", 2)
    assert [[c["job_type"] for c in e["children"]] for e in job["children"]] == [["index"]] * 2
    assert stack.cli("lineage", job["job_id"]).stdout.count("index-") == 2

    found = stack.json("search", CIRCLE, "--collection", "shapes")
    best, *rest = found["matches"]
    assert (best["title"], best["matched"], best["confident"]) == ("wanted.mp4", "picture", True)
    assert (best["time_s"] < 1, found["not_indexed"]) == (True, 0)
    assert len(rest) == 3
    assert not any(match.confident for match in stack.client.search("an elephant").matches)
    assert len(stack.client.search(CIRCLE, per_video=1).matches) == 2
    assert len(stack.client.search(CIRCLE, min_score=best["score"] - 0.001).matches) == 1

    best, *rest = stack.json("search", "--image", shown / "photo.jpg")["matches"]
    assert (best["title"], best["confident"], best["time_s"] > 1) == ("wanted.mp4", True, True)
    assert np.allclose(best["box"], [120, 30, 280, 210], atol=6)
    assert not any(match["confident"] or match["box"] for match in rest)

    server = Server(stack)
    over_http = server.http.post("/api/search", content=(shown / "photo.jpg").read_bytes())
    assert over_http.json()["matches"][0] == best
    assert server.http.get("/api/search", params={"q": CIRCLE}).json() == found
    assert 'crawler_index_duration_ms_count{platform="feed"} 2' in server.http.get("/metrics").text
    server.close()


def test_models_load_at_the_first_job_stay_and_may_be_killed(stack, urls):
    worker = start(stack)["index"]
    stack.finish(urls=urls)
    eventually(lambda: len(stack.client.status().workers) == 3)
    assert with_models(worker) == []

    for job_id in [stack.submit(urls=urls[:1], index=True) for _ in range(2)]:
        assert stack.wait(job_id).tree_status == "completed"
    (child,) = with_models(worker)
    assert child.pid != worker.pid
    assert sorted(line["encoded"] for line in stack.logs("index.done")) == [0, 2]

    stack.finish(urls=urls[:1], match=CIRCLE)
    assert with_models(worker) == [child]

    child.kill()
    assert stack.finish(urls=urls, index=True).tree_status == "completed"
    assert stack.client.search(CIRCLE).not_indexed == 0
    eventually(lambda: not broken_invariants(stack.env["DATABASE_URL"], stack.data_dir))


def test_index_catches_up_on_pruned_videos_and_forget_removes_the_vectors(stack, urls):
    start(stack)
    kept, pruned = stack.finish(urls=urls[1:]), stack.finish(urls=urls[:1])
    stack.sql("UPDATE videos SET retrieved_at = now() - interval '9 days'")
    stack.sql(
        "UPDATE crawl_jobs SET finished_at = now() - interval '9 days', "
        "created_at = now() - interval '9 days' WHERE %s IN (job_id, parent_job_id)",
        pruned.job_id,
    )
    stack.client.prune(older_than="1d", videos=True, jobs=True)
    assert stack.client.video("web", pruned.videos[0].video_id).filepaths == []
    assert stack.client.search(CIRCLE).not_indexed == 4

    stack.cli("index", "--all", "--wait")

    found = stack.client.search(CIRCLE)
    assert (found.matches[0].video_id, found.not_indexed) == (pruned.videos[0].video_id, 0)
    assert [job.job_type for job in stack.client.job(kept.job_id).children[0].children] == ["index"]
    assert stack.client.index() == []

    stack.client.forget(urls[0])
    assert {m.video_id for m in stack.client.search(CIRCLE).matches} == {kept.videos[0].video_id}
    assert stack.sql("SELECT sum(stills) FROM still_vectors") == [{"sum": 4}]


def test_a_watch_keeps_its_picture_and_announces_a_match_once(stack, site, urls, shown, tmp_path):
    start(stack)
    (photo := tmp_path / "ours.jpg").write_bytes((shown / "photo.jpg").read_bytes())
    feed, hook = site.feed("/f.rss", urls[1]), site.route("/hook", Reply())
    options = ("--every", "1d", "--match-image", photo, "--webhook", hook, "--wait")
    firings = [stack.json("watch", "add", "ours", feed, *options)["job_id"]]
    photo.unlink()
    site.feed("/f.rss", *urls)
    for _ in range(2):
        firings.append(stack.wait(stack.client.run_watch("ours").job_id).job_id)
    eventually(lambda: len(site.hits("/hook")) == 3)

    told = {hit.json()["data"]["job_id"]: hit.json()["data"] for hit in site.hits("/hook")}
    assert [told[job_id]["match_count"] for job_id in firings] == [0, 1, 0]
    (match,) = told[firings[1]]["matches"]
    assert (match["title"], match["url"].partition("#")[0]) == ("wanted.mp4", urls[0])
    assert (match["time_s"] > 1, len(match["box"]), "path" in match) == (True, 4, False)
    (watch,) = stack.client.watches().watches
    assert [each.frame_id for each in watch.matches] == [match["frame_id"]]


def test_the_event_stream_has_a_match_between_its_stills_and_the_end(stack, urls):
    stack.env |= STREAMS
    start(stack), stack.worker("full")
    listener = Listener(url := stack.env["REDIS_URL"])
    for job_id, split in (("split", True), ("whole", False)):
        produce(url, {"job_id": job_id, "urls": urls[:1], "match": CIRCLE, "split": split})
        steps = [step for step in listener.until_finished(job_id=job_id) if step != "platform.done"]
        assert steps == ["video.downloaded", "keyframes.ready", "match.found", "job.finished"]
        (match,) = stack.client.job(job_id).matches
        assert match.model_dump().items() <= listener.data("match.found")[-1].items()

    stack.client.prune(jobs=True, older_than="0s")
    stack.sql("DELETE FROM still_vectors")
    (alone,) = stack.client.index()
    assert listener.until_finished(job_id=alone.job_id, outcome="indexed") == ["job.finished"]


def test_a_job_that_is_not_split_lists_its_matches_too(stack, urls, shown):
    stack.worker("full")
    image = base64.b64encode((shown / "photo.jpg").read_bytes()).decode()

    job = stack.finish(urls=urls, split=False, match={"text": CIRCLE, "image": image})

    assert [(m.title, bool(m.box)) for m in job.matches] == [("wanted", False), ("wanted", True)]


def test_a_still_that_is_gone_fails_its_job_and_the_others_are_searched(stack, shown):
    start(stack)
    job = stack.wait(stack.client.extract(shown / "wanted.mp4")[0].job_id)
    (stack.data_dir / job.keyframes[1].path).unlink()

    stack.cli("index", "--job", job.job_id, "--wait", code=1)

    found = stack.client.search(CIRCLE)
    assert (len(found.matches), found.not_indexed) == (1, 1)
    assert [f.error_type for f in stack.client.job(job.job_id).failures] == ["file_not_found"]


def test_indexing_contacts_nobody_and_writes_no_device_id(stack, shown, internet, tmp_path):
    (home := tmp_path / "home").mkdir()
    env = {"HOME": home, "XDG_CACHE_HOME": home / ".cache", "http_proxy": internet.url}
    stack.worker("extract")
    worker = stack.worker("index", **env)
    stack.wait(stack.client.extract(shown / "wanted.mp4", match=CIRCLE)[0].job_id)
    (child,) = with_models(worker)

    assert child.net_connections("inet") == []
    assert stack.json("search", CIRCLE, **env)["matches"][0]["confident"]
    assert [file for file in home.rglob("*") if file.is_file()] == []
    assert internet.requests == []


def test_about_keeps_the_confident_matches_and_alerts_pass_over_rejected_ones(stack, urls):
    start(stack)
    job = stack.finish(urls=urls[:1], collection="c", match=CIRCLE)
    stack.finish(urls=urls[1:], collection="c")
    circle = [match.frame_id for match in job.matches]

    assert [s.frame_id for s in stack.client.frames(about=CIRCLE).frames] == circle
    stack.worker("export")
    stack.wait(export_id := stack.client.start_export(about=f"{CIRCLE}.").export_id)
    assert stack.client.export_job(export_id).result.keyframe_count == 1
    export = stack.json("export", "--collection", "c", "--about", CIRCLE, "--out", "out")
    assert (export["keyframe_count"], export["left_out"]) == (1, {"not_about": 1, "not_indexed": 2})
    assert stack.sql("SELECT assessed_with FROM extractions ORDER BY id") == [
        {"assessed_with": 2},
        {"assessed_with": 0},
    ]

    stack.client.reject(*circle)
    assert stack.client.job(job.job_id).matches == []
    assert stack.finish(urls=urls[:1], match=CIRCLE).matches == []
    assert not any(match.confident for match in stack.client.search(CIRCLE).matches)
