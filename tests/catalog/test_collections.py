"""Videos are filed under a name, whichever kind of job brings them."""

from pathlib import Path

import pytest

from tests.support.clips import shot, write_clip


def filed(stack):
    return {c.name: (c.videos, c.keyframe_count) for c in stack.client.collections().collections}


@pytest.mark.slow
def test_every_kind_of_job_files_its_videos(stack, site, clip, tmp_path):
    for kind in ("crawl", "extract", "full"):
        stack.worker(kind)
    a, b = site.video("/a.mp4", clip), site.video("/b.mp4", clip)
    first = stack.finish(urls=[a], collection=" two  runs ")
    stack.finish(urls=[a, b], collection="two runs")
    stack.finish(urls=[a], collection="unsplit", split=False)
    stack.crawl(urls=[site.video("/c.mp4", clip)], collection="downloads")
    stack.finish(urls=[b], collection=" ")
    sources = {
        "file": {"path": str(write_clip(tmp_path / "own.mp4", shot(3)))},
        "crawl": {"job_id": first.job_id},
        "child": {"job_id": first.child_job_id},
        "video": {"platform": "web", "video_id": first.videos[0].video_id},
    }
    for name, source in sources.items():
        stack.finish(job_type="extract", source=source, collection=name)

    assert filed(stack) == {
        "two runs": (2, 4),
        "downloads": (1, 0),
        "file": (1, 1),
        **dict.fromkeys(["unsplit", "crawl", "child", "video"], (1, 2)),
    }
    listed = {c["name"]: c for c in stack.json("collections")["collections"]}
    stills = stack.client.frames(collection="two runs").frames
    assert listed["two runs"]["frame_bytes"] == sum(Path(f.path).stat().st_size for f in stills)
    assert listed["two runs"]["video_bytes"] == 2 * len(clip)
    assert listed["file"]["video_bytes"] == 0
    assert stack.client.frames(collection="two runs", limit=None).frames == stills
    assert stack.client.videos(limit=None) == stack.client.videos()
    assert [video.url for video in stack.client.videos(collection="unsplit").videos] == [a]
    assert stack.client.videos(collection="no\x00ne").videos == []
    assert "two runs" in stack.cli("collections").stdout


@pytest.mark.slow
def test_a_collection_keeps_the_stills_that_it_asked_for(stack, clip_file):
    stack.worker("extract")

    def extract(collection, **keyframes):
        (job,) = stack.client.extract(clip_file, collection=collection, keyframes=keyframes)
        stack.wait(job.job_id)

    def widths(collection):
        return [frame.width for frame in stack.client.frames(collection=collection).frames]

    extract("large")
    extract("small", max_side=80)
    assert (widths("large"), widths("small")) == ([160, 160], [80, 80])
    extract("small")
    assert widths("small") == [160, 160]
    assert filed(stack) == {"large": (1, 2), "small": (1, 2)}
