"""Skipping frames must change the cost and nothing else."""

from itertools import accumulate, pairwise

import av
import numpy as np
import pytest

from crawler import extract_keyframes
from crawler.errors import PermanentError
from crawler.media.keyframes.measure import Sampler
from crawler.media.keyframes.selection.candidate import CandidateFrame
from crawler.media.keyframes.selection.shortlist import SecondPass
from crawler.media.video import container, decode, packets
from crawler.media.video.container import open_video
from crawler.media.video.decode import Address, FrameDecoder
from crawler.models.keyframes import KeyframeOptions
from tests.support.clips import FPS, shot, write_clip

# Encoders that are held to a fixed pattern, so that cuts fall on B-frames too.
FIXED = "b-adapt=0:scenecut=0:keyint=48"
ENCODINGS = {
    "pyramid": ("libx264", {"x264-params": f"{FIXED}:bframes=3"}),
    "open gop": ("libx264", {"x264-params": f"{FIXED}:bframes=3:open-gop=1"}),
    "long runs": ("libx264", {"x264-params": f"{FIXED}:bframes=7:b-pyramid=none"}),
    "hevc": ("libx265", {"x265-params": f"{FIXED}:bframes=4:log-level=none:pools=none"}),
    "mpeg2": ("mpeg2video", {"bf": "2", "b": "1M", "sc_threshold": "1000000000"}),
}


@pytest.fixture(autouse=True)
def _skip_in_small_videos_too(monkeypatch):
    monkeypatch.setattr(decode, "CHEAP_PIXELS", 0)


@pytest.fixture(params=ENCODINGS)
def encode(request, tmp_path):
    codec, options = ENCODINGS[request.param]

    def write(frames, name="clip.mp4", **settings):
        return write_clip(tmp_path / name, frames, codec=codec, codec_options=options, **settings)

    return write


def decoded(clip, *, threads=1, **options):
    with open_video(clip, threads=threads) as video:
        pictures = FrameDecoder(video, **options).frames()
        return {round(p.time_s, 6): p.frame.to_ndarray().tobytes() for p in pictures}


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("name", ["clip.mp4", "clip.ts"])
def test_a_sparse_pass_gives_fewer_frames_but_the_same_pixels_and_times(encode, name, threads):
    clip = encode(shot(1, 100, pan=1), name)

    every, some = decoded(clip), decoded(clip, sparse=True, threads=threads)

    assert some.items() <= every.items()
    assert len(some) < 0.8 * len(every)
    assert (min(some), max(some)) == (min(every), max(every))
    assert max(round((b - a) * FPS) for a, b in pairwise(some)) <= packets.LONGEST_GAP + 1


@pytest.mark.parametrize("cut", [28, 29, 30, 31])
def test_a_cut_among_skipped_frames_is_exact(encode, cut, tmp_path):
    result = extract_keyframes(encode(shot(1, cut, pan=1) + shot(2, 30, pan=1)), tmp_path)

    assert [round(found.start_s * FPS) for found in result.shots] == [0, cut]
    assert result.duration_s == (cut + 30) / FPS


@pytest.mark.parametrize("start", [25, 26, 27, 28])
def test_a_shot_of_three_frames_survives(encode, start, tmp_path):
    clip = encode(shot(1, start, pan=1) + shot(2, 3) + shot(3, 30, pan=1))

    result = extract_keyframes(clip, tmp_path)

    starts = [round(found.start_s * FPS) for found in result.shots]
    assert starts == pytest.approx([0, start, start + 3], abs=2)
    assert start <= round(result.keyframes[1].time_s * FPS) < start + 3


def test_regular_samples_are_the_frames_on_screen_at_a_variable_rate(tmp_path):
    times_ms = [0, *accumulate([20, 70, 40] * 33)]
    options = ENCODINGS["pyramid"][1]
    frames = shot(1, 100, pan=1)
    clip = write_clip(tmp_path / "clip.mkv", frames, times_ms=times_ms, codec_options=options)

    result = extract_keyframes(clip, tmp_path, KeyframeOptions(every_s=0.31))

    on_screen = {max(t for t in times_ms if t <= tick) for tick in range(0, times_ms[-1], 310)}
    assert on_screen <= {round(keyframe.time_s * 1000) for keyframe in result.keyframes}


@pytest.mark.parametrize("false_entry", [False, True])
def test_a_frame_decoded_again_is_the_same_frame(encode, false_entry):
    clip, sampler = encode(shot(1, 110, pan=2)), Sampler()
    with open_video(clip) as video:
        pictures = list(enumerate(FrameDecoder(video, sparse=True).frames()))
    second_pass = SecondPass(clip, KeyframeOptions(), threads=1)

    for index, picture in [*pictures[5:8], *pictures[-9::4]]:
        candidate = CandidateFrame.of(index, picture, sampler.sample(picture))
        if false_entry:
            candidate.address = Address(picture.address.packet, picture.address.packet + 1)
        assert np.array_equal(second_pass.fetch(candidate).to_ndarray(), picture.frame.to_ndarray())
    second_pass.close()


def test_damage_lasts_until_the_next_keyframe(tmp_path):
    options = {"bf": "0", "sc_threshold": "0"}
    clip = write_clip(tmp_path / "clip.mp4", shot(1, 24, pan=2), codec_options=options)
    with av.open(clip) as container:
        position = list(container.demux())[5].pos
    with clip.open("r+b") as file:
        file.seek(position)
        file.write(b"\xff" * 8)

    with open_video(clip) as video:
        damaged = [round(p.time_s * FPS) for p in FrameDecoder(video).frames() if p.damaged]

    assert damaged == list(range(6, 12))


def test_a_video_is_refused_once_it_runs_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(container, "END_S", 1)
    # A raw stream claims no duration.
    clip = write_clip(tmp_path / "clip.h264", shot(1, 50))

    with pytest.raises(PermanentError) as caught:
        extract_keyframes(clip, tmp_path)

    assert caught.value.error_type == "video_too_long"
