"""Subtitles from each kind of site, and what becomes of their words."""

import json

import pytest

from tests.support.clips import FPS, shot, write_clip
from tests.support.lists import watch_url
from tests.support.peertube import serve_peertube
from tests.support.recordings import recorded_json
from tests.support.site import Reply, as_json
from tests.support.youtube import serve_youtube, video_id


def vtt(first, second):
    return f"WEBVTT\n\n00:00.100 --> 00:01.040\n{first}\n\n00:01.100 --> 00:01.900\n{second}\n"


def json3(*lines):
    events = [
        {"tStartMs": 1000 * n + 100, "dDurationMs": 800, "segs": [{"utf8": line}]}
        for n, line in enumerate(lines)
    ]
    return json.dumps({"events": events})


@pytest.fixture
def working(stack):
    stack.worker("crawl"), stack.worker("extract")
    return stack


def speech(stack, job):
    return [still.speech for still in stack.client.frames(job_id=job.job_id).frames]


def test_youtube_gives_its_manual_track_and_is_never_asked_to_translate(working, internet, clip):
    tracks = [
        {
            "a.fr": json3("auto un", "auto deux"),
            "fr": json3("un", "deux"),
            "en": json3("one", "two"),
        },
        {"a.fr": json3("seul un", "seul deux")},
        {"a.fr": Reply("", 429)},
    ]
    videos = [{"id": video_id(n), "title": "T", "captions": t} for n, t in enumerate(tracks)]
    serve_youtube(internet, clip, videos)

    jobs = [working.finish(urls=[watch_url(v["id"])], subtitles="original,de") for v in videos]

    assert [speech(working, job) for job in jobs] == [
        ["un", "deux"],
        ["seul un", "seul deux"],
        [None, None],
    ]
    assert [still.speech for still in jobs[0].children[0].keyframes] == ["un", "deux"]
    assert jobs[0].videos[0].notes == ["Subtitles: there are none in 'de', only in en, fr."]
    assert "429" in jobs[2].videos[0].notes[0]
    assert [(job.tree_status, job.failures) for job in jobs] == [("completed", [])] * 3
    assert not any("tlang" in hit.query for hit in internet.hits("/timedtext"))
    assert working.client.status().pauses == []


def test_they_are_added_to_a_held_video_without_its_download(working, internet, clip):
    captions = {"en": json3("one", "two"), "de": json3("eins", "zwei")}
    serve_youtube(internet, clip, [{"id": video_id(1), "title": "T", "captions": captions}])
    urls = [watch_url(video_id(1))]
    first = working.finish(urls=urls)
    assert internet.hits("/timedtext") == []

    for _ in range(2):
        assert speech(working, working.finish(urls=urls, subtitles=["en"])) == ["one", "two"]
    working.client.extract(job_id=first.job_id, subtitles="de")

    assert working.wait(first.job_id).videos[0].subtitles == ["de", "en"]
    assert speech(working, first) == ["eins", "zwei"]
    assert (len(internet.hits(".mp4")), len(internet.hits("/timedtext"))) == (1, 2)


def test_a_pages_track_a_feeds_transcript_and_a_streams_playlist_are_read(working, site, clip):
    site.route("/en.vtt", Reply(vtt("one", "two")))
    site.route("/de.vtt", Reply(vtt("eins", "zwei")))
    site.route("/fr.m3u8", Reply("#EXTM3U\n#EXTINF:1,\n1.vtt\n#EXTINF:1,\n2.vtt\n"))
    site.route("/1.vtt", Reply(vtt("un", "")))
    site.route("/2.vtt", Reply(vtt("un", "deux")))
    tracks = '<track srclang="de" src="de.vtt"><track srclang="fr" src="fr.m3u8">'
    page = site.route("/page", Reply(f'<video src="{site.video("/a.mp4", clip)}">{tracks}</video>'))
    transcripts = "".join(
        f'<podcast:transcript xmlns:podcast="p" url="{name}.vtt" language="{name}"/>'
        for name in ("en", "de")
    )
    feed = site.feed("/feed.xml", {"url": site.video("/b.mp4", clip), "extra": transcripts})

    assert speech(working, working.finish(urls=[page], subtitles="de")) == ["eins", "zwei"]
    assert speech(working, working.finish(urls=[page], subtitles="fr")) == ["un", "deux"]
    assert speech(working, working.finish(urls=[feed], subtitles="en")) == ["one", "two"]


def test_peertubes_recorded_captions_are_read(working, site, clip):
    (video,) = serve_peertube(site, clip, [{"name": "A", "language": {"id": "fr"}}])
    listed = recorded_json("peertube/video_captions.json")
    site.route(f"/api/v1/videos/{video['uuid']}/captions", as_json(listed))
    for track in listed["data"]:
        site.route(track["captionPath"], Reply(vtt(track["language"]["id"], "x")))

    job = working.finish(urls=[video["url"]], subtitles="original,zh-Hant")

    assert (job.videos[0].subtitles, speech(working, job)) == (["fr", "zh-hant"], ["fr", "x"])


def test_speech_keeps_near_its_still_and_is_found_where_it_is_said(stack, tmp_path):
    stack.worker("extract")
    file = write_clip(tmp_path / "talk.mp4", shot(1, 40 * FPS) + shot(2))
    lines = {
        1: "We pour the",
        3: "steamed milk",
        20: "To be or not",
        37: "milk is poured",
        40: "咖啡很好喝",
    }
    cues = (f"00:00:{s:02},000 --> 00:00:{s + 1:02},000\n{text}\n\n" for s, text in lines.items())
    file.with_suffix(".srt").write_text("".join(cues))
    (job,) = stack.client.extract(file, subtitles="original", keyframes={"every_s": 20})

    said = {still.time_s: still.speech for still in stack.wait(job.job_id).keyframes}
    assert (said[0], said[20], said[40]) == (
        "We pour the steamed milk",
        "To be or not",
        "咖啡很好喝",
    )

    def found(words):
        matches = stack.client.search(words, within="speech").matches
        assert all(match.matched == "speech" and match.confident for match in matches)
        return [match.time_s for match in matches]

    assert found("POUR the steamed milk") == [1]
    assert found("milk is poured") == [37]
    assert found("to be or not") == [20]
    assert found("很好") == [40]
    assert found("tea") == []


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["imagefolder", "parquet"])
def test_datasets_loads_pairs_of_image_and_text(working, internet, clip, load_dataset, kind):
    captions = {"a.en": json3("first", "second")}
    serve_youtube(internet, clip, [{"id": video_id(1), "title": "T", "captions": captions}])
    working.cli("crawl", "cats", "--subtitles", "original", "--collection", "c", "--wait")
    working.cli("export", "--collection", "c", "--format", kind, "--out", "set")

    rows = load_dataset(kind, data_dir=str(working.folder / "set"), split="train")

    assert [(row["image"].size, row["speech"]) for row in rows] == [
        ((160, 96), "first"),
        ((160, 96), "second"),
    ]
