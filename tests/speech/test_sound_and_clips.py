import io
import json
from fractions import Fraction

import av
import numpy as np
import pytest

from crawler.media.clips import cut_clips
from crawler.media.sound import join_sound
from tests.support.clips import FPS, scene, write_clip
from tests.support.lists import watch_url
from tests.support.youtube import serve_youtube, video_id

RATE = 44_100
FRAMES = 150
BEEP_S = 4.0


def write_beep(path, codec="aac", rate=RATE):
    """Silence, but for a tenth of a second."""
    time_s = np.arange(rate * FRAMES // FPS) / rate
    wave = np.sin(2 * np.pi * 880 * time_s) * ((time_s >= BEEP_S) & (time_s < BEEP_S + 0.1)) / 2
    with av.open(path, "w") as file:
        stream = file.add_stream(codec, rate=rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(wave[None].astype("f4"), format="fltp", layout="mono")
        frame.sample_rate, frame.pts, frame.time_base = rate, 0, Fraction(1, rate)
        file.mux([*stream.encode(frame), *stream.encode()])
    return path


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    """A picture whose every frame is another, and its sound."""
    folder = tmp_path_factory.mktemp("parts")
    return write_clip(folder / "a.mp4", map(scene, range(FRAMES))), write_beep(folder / "a.m4a")


def frames_in(source):
    scenes = np.array([scene(n)[::4, ::4] for n in range(FRAMES)], float)
    with av.open(source) as file:
        pictures = [frame.to_ndarray(format="rgb24")[::4, ::4] for frame in file.decode(video=0)]
    return [int(np.abs(scenes - picture).mean(axis=(1, 2, 3)).argmin()) for picture in pictures]


def beep_at(source):
    with av.open(source) as file:
        for frame in file.decode(audio=0):
            if len(loud := np.flatnonzero(np.abs(frame.to_ndarray()[0]) > 0.2)):
                return frame.time + loud[0] / frame.sample_rate
    return None


def packets(source, kind):
    with av.open(source) as file:
        return [bytes(packet) for packet in file.demux(**{kind: 0}) if packet.size]


def remuxed(source, path):
    with av.open(source) as original, av.open(path, "w") as copy:
        streams = {stream: copy.add_stream_from_template(stream) for stream in original.streams}
        for packet in (packet for packet in original.demux() if packet.size):
            packet.stream = streams[packet.stream]
            copy.mux(packet)
    return path


@pytest.mark.parametrize("suffix", [".mp4", ".ts", ".mkv"])
def test_a_clip_has_exactly_its_frames_and_their_sound(parts, tmp_path, suffix):
    file = remuxed(join_sound(*parts), tmp_path / f"source{suffix}")
    late, early, none = (tmp_path / f"{name}.mp4" for name in ("late", "early", "none"))

    cut_clips(
        file, [(3.48, 4.6, late), (3.0, 3.52, early), (5.8, 99, none), (70, 80, tmp_path / "x")]
    )

    assert frames_in(late) == list(range(87, 115))
    assert frames_in(early) == list(range(75, 88))
    assert frames_in(none) == list(range(145, 150))
    assert not (tmp_path / "x").exists()
    assert (beep_at(late), beep_at(early)) == (pytest.approx(BEEP_S - 3.48, abs=0.03), None)
    with av.open(late) as clip:
        assert [stream.codec_context.name for stream in clip.streams] == ["h264", "aac"]
        assert clip.streams[0].codec_context.pix_fmt == "yuv420p"
        assert clip.duration / av.time_base == pytest.approx(1.12, abs=0.03)


def test_a_clip_is_upright(tmp_path):
    file = write_clip(tmp_path / "a.mp4", [scene(1)] * 5, rotation=90)
    cut_clips(file, [(0, 1, out := tmp_path / "clip.mp4")])
    with av.open(out) as clip:
        picture = next(clip.decode(video=0)).to_ndarray(format="rgb24")
    assert np.abs(picture - np.rot90(scene(1)).astype(int)).mean() < 8


def test_other_codecs_get_a_container_that_holds_them(tmp_path):
    options = {"codec": "libvpx-vp9", "codec_options": {"deadline": "realtime"}}
    picture = write_clip(tmp_path / "a.webm", [scene(1)] * FRAMES, **options)

    joined = join_sound(picture, write_beep(tmp_path / "sound.webm", "libopus", 48_000))

    assert (joined.suffix, beep_at(joined)) == (".webm", pytest.approx(BEEP_S, abs=0.03))


@pytest.fixture
def crawled(stack, internet, parts):
    stack.worker("crawl"), stack.worker("extract")
    picture, sound = (part.read_bytes() for part in parts)
    serve_youtube(internet, picture, [{"id": video_id(1), "title": "T", "sound": sound}])
    url = watch_url(video_id(1))
    rows = [{"url": url, "start_s": a, "end_s": a + 0.4, "extra": {"label": a}} for a in (1, 3.8)]
    return lambda **more: stack.finish(
        urls=rows, collection="c", keyframes={"max_frames": 2}, **more
    )


def test_sound_is_joined_as_it_came_and_fetched_once(crawled, internet, parts):
    silent = crawled().videos[0]
    with av.open(silent.filepaths[0]) as file:
        assert not file.streams.audio

    video = crawled(audio=True).videos[0]
    crawled(audio=True)

    assert (video.video_id, video.notes) == (silent.video_id, [])
    assert packets(video.filepaths[0], "video") == packets(parts[0], "video")
    assert packets(video.filepaths[0], "audio") == packets(parts[1], "audio")
    assert len(internet.hits(".m4a")) == 1


def test_a_pruned_video_is_reported_and_the_remedy_works(crawled, stack):
    crawled()
    stack.client.prune(older_than="0s", videos=True)
    export = ("export", "--collection", "c", "--clips", "--format", "jsonl", "--out")

    said = stack.cli(*export, "a", code=3).stdout
    assert f"No clips of youtube:{video_id(1)}: Its file was pruned" in said

    crawled(audio=True)
    assert stack.json(*export, "b")["clips"] == 2
    rows = [*map(json.loads, (stack.folder / "b/frames.jsonl").read_text().splitlines())]
    assert [(row["clip_start_s"], row["clip_end_s"]) for row in rows] == [(1, 1.4), (3.8, 4.2)]
    assert frames_in(stack.folder / "b" / rows[1]["clip"]) == list(range(95, 105))
    assert beep_at(stack.folder / "b" / rows[1]["clip"]) == pytest.approx(0.2, abs=0.03)
    assert not list((stack.folder / "b").glob(".*"))


def test_without_ranges_each_shot_is_a_clip(stack, clip_file, tmp_path):
    stack.worker("extract")
    (job,) = stack.client.extract(clip_file, keyframes={"every_s": 0.4})
    stack.wait(job.job_id)

    result = stack.client.export(tmp_path / "out", job_id=job.job_id, format="csv", clips=True)

    clips = list((tmp_path / "out/clips").iterdir())
    assert (result.clips, [len(packets(clip, "video")) for clip in clips]) == (2, [FPS, FPS])


@pytest.mark.slow
def test_datasets_and_webdataset_load_the_clips(crawled, stack, load_dataset, tmp_path):
    import datasets
    import webdataset

    crawled(audio=True)
    for kind in ("parquet", "webdataset", "imagefolder"):
        stack.client.export(tmp_path / kind, collection="c", format=kind, clips=True)
    first = list(range(25, 35))

    for kind, column in (("parquet", "video"), ("webdataset", "mp4")):
        rows = load_dataset(kind, data_dir=str(tmp_path / kind), split="train")
        row = rows.cast_column(column, datasets.Video(decode=False))[0]
        assert frames_in(io.BytesIO(row[column]["bytes"])) == first
    rows = load_dataset("imagefolder", data_dir=str(tmp_path / "imagefolder"), split="train")
    assert frames_in(tmp_path / "imagefolder" / rows[0]["clip"]) == first
    shard = str(tmp_path / "webdataset/train-00000.tar")
    sample = next(iter(webdataset.WebDataset(shard, shardshuffle=False)))
    assert (frames_in(io.BytesIO(sample["mp4"])), json.loads(sample["json"])["label"]) == (
        first,
        "1",
    )
