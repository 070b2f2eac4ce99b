from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler import KeyframeOptions, PermanentError, extract_keyframes
from crawler.media.keyframes.parts import stretches
from crawler.media.video.decode import FrameDecoder
from crawler.util.text import clock
from crawler.util.times import END_S, read_range, read_time
from tests.support.clips import FPS, scene, shot, write_clip

SECONDS = 30
FORMS = {
    "a.mp4": {},
    "a.mkv": {},
    "a.ts": {},
    "open.mp4": {"codec_options": {"x264-params": "open-gop=1:scenecut=0", "g": "30"}},
    "refresh.mp4": {"codec_options": {"x264-params": "intra-refresh=1:scenecut=0"}},
    "a.avi": {"codec": "mpeg4", "codec_options": {"qmax": "4", "b": "2M"}},
    "a.webm": {"codec": "libvpx-vp9", "codec_options": {"deadline": "realtime", "g": "40"}},
}


def a_scene_each_second(path, **options):
    return write_clip(path, (f for n in range(SECONDS) for f in shot(n)), **options)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return a_scene_each_second(tmp_path_factory.mktemp("ranges") / "a.mp4")


def second_shown(still):
    picture = cv2.imread(still.path)[..., ::-1].astype(int)
    return int(np.argmin([np.abs(picture - scene(n)).mean() for n in range(SECONDS)]))


@pytest.mark.parametrize("name", FORMS)
def test_stills_lie_in_their_ranges_and_show_that_time(name, tmp_path):
    file = a_scene_each_second(tmp_path / name, **FORMS[name])
    ranges = [(27.2, 27.8), (3, 5), (16.501, 16.502)]

    found = extract_keyframes(file, tmp_path / "out", KeyframeOptions(ranges=ranges))

    assert [int(still.time_s) for still in found.keyframes] == [3, 4, 16, 27]
    assert [second_shown(still) for still in found.keyframes] == [3, 4, 16, 27]
    for still in found.keyframes:
        assert any(start <= still.time_s < end for start, end in ranges)
        assert found.shots[still.shot].start_s <= still.time_s < found.shots[still.shot].end_s
    assert found.duration_s == pytest.approx(SECONDS, abs=0.1)


def test_little_else_is_decoded(video, tmp_path, monkeypatch):
    decoded, decode = [], FrameDecoder._decode
    monkeypatch.setattr(FrameDecoder, "_decode", lambda *a: decoded.append(1) or decode(*a))

    extract_keyframes(video, tmp_path, KeyframeOptions(ranges=["0:25-0:26"]))

    assert FPS <= len(decoded) < 3 * FPS


def test_every_range_gets_a_still_whatever_overlaps_or_limits(video, tmp_path):
    ranges = [(0, 20), (4.1, 4.3), (4.3, 4.5), (19, 22)]

    found = extract_keyframes(video, tmp_path, KeyframeOptions(ranges=ranges, max_frames=2))

    for start, end in ranges:
        assert any(start <= still.time_s < end for still in found.keyframes)


def test_max_frames_is_shared_among_ranges(video, tmp_path):
    options = KeyframeOptions(ranges=[(0, 4), (10, 30)], max_frames=8)

    times = [still.time_s for still in extract_keyframes(video, tmp_path, options).keyframes]

    assert (len(times), sum(time < 4 for time in times)) == (8, 2)


def test_a_frame_that_is_held_through_a_range_is_its_still(tmp_path):
    pictures = [scene(0), scene(1), scene(2)]
    file = write_clip(tmp_path / "a.mp4", pictures, times_ms=[0, 1000, 9000])

    found = extract_keyframes(file, tmp_path / "out", KeyframeOptions(ranges=[(4, 5), (6, 7)]))

    assert [(s.time_s, second_shown(s)) for s in found.keyframes] == [(4, 1), (6, 1)]


def test_a_spliced_stream_keeps_the_times_of_a_whole_pass(tmp_path):
    halves = [write_clip(tmp_path / f"{n}.ts", shot(n, 75) + shot(n + 1, 75)) for n in (0, 2)]
    (file := tmp_path / "a.ts").write_bytes(b"".join(map(Path.read_bytes, halves)))

    found = extract_keyframes(file, tmp_path / "out", KeyframeOptions(ranges=[(10, 11)]))

    assert [second_shown(still) for still in found.keyframes] == [3]


def test_packets_that_are_wrongly_marked_as_keyframes_are_no_place_to_start(tmp_path):
    options = {"x264-params": "scenecut=0:bframes=0", "g": "9999"}
    plain = a_scene_each_second(tmp_path / "plain.mkv", codec_options=options)
    with av.open(plain) as source, av.open(file := tmp_path / "a.nut", "w") as copy:
        stream = copy.add_stream_from_template(source.streams.video[0])
        for packet in (packet for packet in source.demux() if packet.size):
            packet.stream, packet.is_keyframe = stream, True
            copy.mux(packet)

    found = extract_keyframes(file, tmp_path / "out", KeyframeOptions(ranges=[(20.2, 20.8)]))

    assert [second_shown(still) for still in found.keyframes] == [20]


def test_ranges_beyond_the_end_are_named(video, tmp_path):
    found = extract_keyframes(video, tmp_path, KeyframeOptions(ranges=["29-40", "50-60", "29-"]))
    assert found.notes == [
        "The video ends at 0:30.0, so there is nothing in 0:50-1:00; correct the times.",
        "The video ends at 0:30.0, within 0:29-0:40.",
    ]

    with pytest.raises(PermanentError, match="nothing in 0:30-0:40") as raised:
        extract_keyframes(video, tmp_path, KeyframeOptions(ranges=[(30, 40)]))
    assert raised.value.error_type == "range_past_end"


@pytest.mark.parametrize(
    "text",
    ["65.5", "65,5", "1:05.5", "01:05,500", "0:01:05.500", " 65.5 s", "6.55E+01", "12:01:05.5 AM"],
)
def test_a_time_reads_the_same_in_every_spelling(text):
    assert read_time(text) == 65.5


@pytest.mark.parametrize("text", ["", "-1", "1:75", "1:75:00", "1,234,5", "nan", "1e3", "13:00:00"])
def test_what_is_no_time_is_refused(text):
    with pytest.raises(ValueError, match="write seconds"):
        read_time(text)


def test_a_mark_for_thousands_is_read_where_decimals_show_which_it_is():
    assert {*map(read_time, ["1,236.25", "1.236,25", "1 236,25"])} == {1236.25}


@given(st.integers(0, 40_000_000), st.integers(1, 1_000_000), st.sampled_from(["-", " \u2013 "]))
def test_a_range_comes_back_from_its_spelling(start_ms, length_ms, dash):
    span = start_ms / 1000, (start_ms + length_ms) / 1000
    assert read_range(dash.join(clock(time_s, 3) for time_s in span)) == span


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 5)), min_size=1))
def test_stretches_cover_the_ranges_once_and_nothing_else(pairs):
    ranges = [(start, start + length) for start, length in pairs]
    covered = [second for span in stretches(ranges) for second in range(*span)]
    assert covered == sorted({second for span in ranges for second in range(*span)})


def test_the_same_ranges_are_one_recipe():
    assert KeyframeOptions(ranges=["1:05-1:20", (1, 2), "1-2"]).recipe == {
        "ranges": [(1, 2), (65, 80)]
    }
    assert KeyframeOptions(ranges=[(0, END_S)]).recipe == {}
