"""Leaving out a lull must change the cost and nothing else."""

import cv2
import numpy as np
import pytest

from crawler import extract_keyframes
from crawler.media.keyframes.extract import extract
from crawler.media.keyframes.fingerprints.printer import LONGEST_PRINT_S
from crawler.media.keyframes.fingerprints.prints import PRINT
from crawler.media.video.container import open_video
from crawler.media.video.decode import FrameDecoder
from crawler.models.keyframes import KeyframeOptions
from tests.support.clips import FPS, scene, write_clip
from tests.support.slides import slide, with_speaker

SIZE = (480, 272)
GROUP = 4 * FPS
X264 = {"crf": "23", "g": str(GROUP), "sc_threshold": "0"}
ENCODINGS = {
    "h264": ("libx264", X264),
    "vp9": ("libvpx-vp9", {"g": str(GROUP), "crf": "32", "deadline": "realtime", "cpu-used": "8"}),
    "av1": ("libsvtav1", {"g": str(GROUP), "preset": "12", "svtav1-params": "lp=1"}),
}
FIRST, SECOND = slide(1, SIZE), slide(2, SIZE)


def decoded(clip, **options):
    with open_video(clip) as video:
        frames = FrameDecoder(video, **options).frames()
        return {round(f.time_s, 6): hash(f.frame.to_ndarray().tobytes()) for f in frames}


def times_of_stills(clip):
    return [still.time_s for still in extract_keyframes(clip, clip.parent / "out").keyframes]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_deck_is_mostly_not_decoded_and_gives_the_same_pixels_and_times(tmp_path, encoding):
    codec, options = ENCODINGS[encoding]
    frames = [FIRST] * (2 * GROUP + 20) + [SECOND] * (3 * GROUP - 10)
    clip = write_clip(tmp_path / "clip.mp4", frames, codec=codec, codec_options=options)

    every, some = decoded(clip), decoded(clip, skip_lulls=True)

    assert some.items() <= every.items()
    assert len(some) < 0.6 * len(every)
    assert extract_keyframes(clip, tmp_path / "out").duration_s == len(frames) / FPS
    assert [time_s >= 8.8 for time_s in times_of_stills(clip)] == [False, True]


@pytest.mark.parametrize("setting", ["open-gop=1", "intra-refresh=1"])
def test_keyframes_that_need_earlier_frames_spoil_nothing(tmp_path, setting):
    frames = with_speaker([FIRST] * (2 * GROUP + 20) + [SECOND] * GROUP)
    clip = write_clip(tmp_path / "clip.mp4", frames, codec_options=X264 | {"x264-params": setting})

    assert decoded(clip, skip_lulls=True).items() <= decoded(clip).items()
    assert len(times_of_stills(clip)) == 2


@pytest.mark.parametrize("dressed", [list, with_speaker])
def test_a_slide_that_comes_and_goes_between_two_keyframes_is_found(tmp_path, dressed):
    frames = dressed([FIRST] * (GROUP + 40) + [SECOND] * 40 + [FIRST] * (GROUP + 20))
    clip = write_clip(tmp_path / "clip.mp4", frames, codec_options=X264)

    assert any(5.6 <= time_s < 7.2 for time_s in times_of_stills(clip))


@pytest.mark.parametrize("dressed", [list, with_speaker])
def test_a_line_that_fades_in_before_a_new_slides_keyframe_is_found(tmp_path, dressed):
    unfinished = slide(1, SIZE, lines=3)
    fade = [cv2.addWeighted(unfinished, 1 - s, FIRST, s, 0) for s in np.linspace(0, 1, 25)]
    frames = [unfinished] * (GROUP + 35) + fade + [FIRST] * 40 + [SECOND] * GROUP
    clip = write_clip(tmp_path / "clip.mp4", dressed(frames), codec_options=X264)

    assert any(6.2 <= time_s < 8 for time_s in times_of_stills(clip))


def test_a_constant_bit_rate_hides_no_passer(tmp_path):
    frames = [scene(1, SIZE)] * (3 * GROUP)
    for step, left in enumerate(range(0, 440, 8)):
        box = (left, 120), (left + 40, 180)
        frames[GROUP + 35 + step] = cv2.rectangle(frames[0].copy(), *box, (255, 255, 255), -1)
    constant = "nal-hrd=cbr:bitrate=300:vbv-maxrate=300:vbv-bufsize=300"
    options = {"crf": "-1", "g": str(GROUP), "x264-params": constant}
    clip = write_clip(tmp_path / "clip.mkv", frames, codec_options=options)

    assert any(5.4 <= time_s < 7.6 for time_s in times_of_stills(clip))


def test_a_lull_is_printed_like_any_still_picture(tmp_path):
    options = X264 | {"g": str(3 * GROUP)}
    clip = write_clip(tmp_path / "clip.mp4", [FIRST] * (6 * GROUP + 10), codec_options=options)

    extract(clip, tmp_path / "out", KeyframeOptions(), prints_file=tmp_path / "prints")

    times_s = np.fromfile(tmp_path / "prints", PRINT)["time_s"]
    assert np.diff([*times_s, 24]).max() <= LONGEST_PRINT_S + 0.5
