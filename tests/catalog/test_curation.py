"""Rejecting and tagging, and where the verdict goes."""

import json
import shutil

import httpx
import pytest

from crawler import InvalidInputError, NotFoundError
from crawler.client.asynchronous import AsyncClient
from crawler.web.app import create_app
from tests.support.clips import scene, shot, write_clip
from tests.support.stock import Stock


def held(stack, **filters):
    return sorted((s.video_id, s.time_s) for s in stack.client.frames(**filters).frames)


def ids_of(stack, name):
    stills = stack.client.frames(platform="web", video_id=name, rejected="show").frames
    return [still.frame_id for still in stills]


def test_a_rejected_still_stays_on_disk_and_out_of_lists_searches_and_exports(stack, tmp_path):
    files = Stock(stack).video("a", {}, {}, title="Latte art")
    first, second = ids_of(stack, "a")
    stack.client.tag("foam", first, second)

    assert stack.client.reject(second).stills == 1

    assert all(file.exists() for file in files)
    assert held(stack) == held(stack, tags=["foam"]) == [("a", 0.5)]
    assert held(stack, rejected="only") == [("a", 1.5)]
    assert [match.frame_id for match in stack.client.search("latte").matches] == [first]
    export = stack.client.export(tmp_path / "out", collection="c", format="jsonl")
    assert export.left_out == {"rejected": 1}
    assert json.loads((tmp_path / "out" / "frames.jsonl").read_text())["tags"] == ["foam"]
    stack.client.reject(first)
    assert len(stack.client.videos().videos) == 1
    stack.client.reject(first, second, undo=True)
    assert len(held(stack)) == 2

    with pytest.raises(NotFoundError, match="no frame"):
        stack.client.reject(first, first[:-1] + "7")
    with pytest.raises(InvalidInputError, match="a tag needs 1 to 100"):
        stack.client.tag(" ", first)
    assert len(held(stack)) == 2


def test_a_verdict_goes_to_true_copies_and_not_to_look_alikes(stack):
    stock = Stock(stack)
    stock.video("a", {"group": 1}, {})
    stock.video("copy", {"group": 1})
    stock.video("other colours", {"group": 1, "picture": scene(1, (32, 32))[..., ::-1].copy()})

    assert stack.client.curate(ids_of(stack, "a")[0], rejected=True, tags=["x"]).copies == 1

    assert held(stack, rejected="only", tags=["x"]) == [("a", 0.5), ("copy", 0.5)]
    stack.client.reject(*ids_of(stack, "copy"), undo=True)
    assert held(stack, rejected="only") == []
    stack.client.forget("web:a")
    assert len(stack.sql("SELECT * FROM verdicts")) == 1


async def test_stills_are_changed_over_http(stack):
    Stock(stack).video("a", {}, {})
    ids, odd = ids_of(stack, "a"), "=50% {\"é'},\\"
    async with AsyncClient(stack.settings) as client:
        transport = httpx.ASGITransport(create_app(client))
        http = httpx.AsyncClient(transport=transport, base_url="http://localhost")

        one = (await http.patch(f"/api/frames/{ids[0]}", json={"tags": ["b", odd, "b"]})).json()
        change = {"frame_ids": ids, "rejected": True, "add_tags": ["a"], "remove_tags": ["b"]}
        many = (await http.patch("/api/frames", json=change)).json()
        wanted = {"rejected": "only", "tags": ["a", odd]}
        (found,) = (await http.get("/api/frames", params=wanted)).json()["frames"]

        assert (one["tags"], one["rejected"]) == ([odd, "b"], False)
        assert many == {"stills": 2, "copies": 0}
        assert (found["tags"], found["rejected"]) == ([odd, "a"], True)
        for bad in ({}, {"reject": True}, {"tags": "a"}, {"rejected": "maybe"}):
            assert (await http.patch(f"/api/frames/{ids[0]}", json=bad)).status_code == 422
        assert (await http.patch("/api/frames/none", json={"rejected": True})).status_code == 404


@pytest.mark.slow
def test_a_verdict_follows_its_picture_into_later_sets_and_copies(stack, tmp_path):
    frames = shot(1) + shot(2)
    file = write_clip(tmp_path / "a.mp4", frames)
    stack.worker("extract")

    def extract(path, **keyframes):
        (job,) = stack.client.extract(path, keyframes=keyframes)
        return stack.client.wait(job.job_id, timeout_s=60).keyframes

    def verdicts(stills):
        return [(still.rejected, still.tags) for still in stills]

    first = extract(file)[0]
    assert stack.json("reject", first.frame_id)["stills"] == 1
    assert "Tagged 1 still" in stack.cli("tag", "dull", first.frame_id).stdout

    expected = [(True, ["dull"]), (False, [])]
    assert verdicts(extract(write_clip(tmp_path / "copy.mp4", frames[2:]))) == expected
    shutil.rmtree(stack.data_dir / "frames" / "local")
    assert verdicts(extract(file)) == expected
    stack.sql("UPDATE crawl_jobs SET extraction_id = NULL")
    stack.sql("DELETE FROM extractions")
    assert verdicts(extract(file, max_side=64)) == expected
