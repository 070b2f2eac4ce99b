import os
import random
import subprocess
import sys
import tracemalloc

import av
import pytest

from crawler import extract_keyframes
from crawler.errors import PermanentError, TransientError
from crawler.media.video.probe import VideoProbe, probe_video
from tests.support.clips import shot, write_audio, write_clip

TWO_SHOTS = shot(1, pan=1) + shot(2, pan=1)


@pytest.fixture(params=["probe", "extract"])
def refusal(request, tmp_path):
    """The `error_type` with which each entry point turns a file down."""

    def run(file):
        arguments = [file] if request.param == "probe" else [file, tmp_path / "out"]
        with pytest.raises(PermanentError, match=file.name) as caught:
            (probe_video if request.param == "probe" else extract_keyframes)(*arguments)
        assert not (tmp_path / "out").exists()
        return caught.value.error_type

    return run


def cut_short(file):
    os.truncate(file, file.stat().st_size * 7 // 10)
    return file


def starts_s(extraction):
    return [found.start_s for found in extraction.shots]


def test_only_regular_files_are_opened(refusal, tmp_path):
    os.mkfifo(tmp_path / "pipe.mp4")

    for file in (tmp_path / "missing.mp4", tmp_path / "pipe.mp4", tmp_path):
        assert refusal(file) == "file_not_found"


@pytest.mark.parametrize(
    "content",
    [b"", b"<html>Not found</html>" * 50, random.Random(0).randbytes(50_000)],
    ids=["empty", "page", "noise"],
)
def test_junk_is_an_invalid_video(refusal, tmp_path, content):
    (tmp_path / "junk.mp4").write_bytes(content)

    assert refusal(tmp_path / "junk.mp4") == "invalid_video"


@pytest.mark.parametrize("cover_art", [False, True])
def test_audio_is_not_video(refusal, tmp_path, cover_art):
    assert refusal(write_audio(tmp_path / "song.mp4", cover_art=cover_art)) == "no_video_stream"


def test_an_unknown_codec_is_named_as_the_cause(refusal, tmp_path):
    clip = write_clip(tmp_path / "clip.mkv", shot(1, 3))
    clip.write_bytes(clip.read_bytes().replace(b"V_MPEG4/ISO/AVC", b"V_NOBODY/KNOWS_"))

    assert refusal(clip) == "unsupported_codec"


@pytest.mark.parametrize(
    "script",
    [
        "ffconcat version 1.0\nfile other.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{other}\n#EXT-X-ENDLIST\n",
    ],
    ids=["concat", "playlist"],
)
@pytest.mark.parametrize("name", ["script.mp4", "script.m3u8"])
def test_a_script_cannot_pull_in_another_file(refusal, tmp_path, monkeypatch, script, name):
    monkeypatch.chdir(tmp_path)
    other = write_clip(tmp_path / "other.ts", shot(1, 3))
    (tmp_path / name).write_text(script.format(other=other))

    assert refusal(tmp_path / name) == "invalid_video"


@pytest.mark.parametrize("name", ["no extension", "wrong.jpg", "concat:a|b %03d.txt"])
def test_the_name_of_a_file_does_not_matter(tmp_path, name):
    clip = write_clip(tmp_path / "clip.mp4", TWO_SHOTS).rename(tmp_path / name)

    assert probe_video(clip) == VideoProbe(duration_s=2.0, width=160, height=96)
    assert starts_s(extract_keyframes(clip, tmp_path)) == [0, 1]


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("clip.mp4", {"movflags": "faststart"}),
        ("clip.mp4", {"movflags": "frag_keyframe+empty_moov"}),
        ("clip.mkv", {}),
        ("clip.avi", {}),
        ("clip.flv", {}),
    ],
)
def test_a_file_cut_short_fails_the_probe_but_gives_what_decodes(tmp_path, name, flags):
    clip = write_clip(tmp_path / name, TWO_SHOTS, container_options=flags)
    probe_video(clip)
    assert not extract_keyframes(clip, tmp_path).partial

    result = extract_keyframes(cut_short(clip), tmp_path)

    assert result.partial
    assert 0.5 < result.duration_s < 2
    with pytest.raises(TransientError) as caught:
        probe_video(clip)
    assert caught.value.error_type == "truncated"


def test_a_download_that_lost_its_index_is_worth_another_try(tmp_path):
    with pytest.raises(TransientError):
        probe_video(cut_short(write_clip(tmp_path / "clip.mp4", TWO_SHOTS)))


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv"])
def test_audio_that_comes_first_and_lasts_longer_changes_nothing(tmp_path, name):
    clip = write_clip(tmp_path / name, TWO_SHOTS, audio_s=5)
    probe_video(clip)

    result = extract_keyframes(clip, tmp_path)

    assert (starts_s(result), result.duration_s, result.partial) == ([0, 1], 2, False)


def test_decoding_carries_on_after_a_corrupt_packet(tmp_path):
    clip = write_clip(tmp_path / "clip.mp4", TWO_SHOTS)
    with av.open(clip) as container:
        position = list(container.demux())[5].pos
    with clip.open("r+b") as file:
        file.seek(position)
        file.write(b"\xff" * 8)

    result = extract_keyframes(clip, tmp_path)

    assert (starts_s(result)[-1], result.duration_s, result.partial) == (1, 2, False)


def test_times_follow_timestamps_and_count_from_the_first_frame(tmp_path):
    times_ms = [5000 + 20 * i for i in range(25)] + [8000 + 100 * i for i in range(25)]
    clip = write_clip(tmp_path / "clip.mkv", TWO_SHOTS, times_ms=times_ms)

    assert starts_s(extract_keyframes(clip, tmp_path)) == [0, 3]


def test_spliced_streams_keep_time_rising_and_their_own_sizes(tmp_path):
    first = write_clip(tmp_path / "a.ts", shot(1, 50))
    second = write_clip(tmp_path / "b.ts", shot(2, 50, size=(320, 240)))
    (tmp_path / "both.ts").write_bytes(first.read_bytes() + second.read_bytes())

    result = extract_keyframes(tmp_path / "both.ts", tmp_path)

    assert (starts_s(result), result.duration_s) == ([0, 2], 4)
    assert [(k.width, k.height) for k in result.keyframes] == [(160, 96), (320, 240)]


@pytest.mark.slow
def test_memory_does_not_grow_with_the_length_of_the_video(tmp_path):
    def peak_bytes(frames):
        # So far apart that each is measured, and enough of them to fill every buffer.
        pictures, times_ms = shot(1, 1, size=(32, 32)) * frames, range(0, 1250 * frames, 1250)
        clip = write_clip(tmp_path / "clip.mp4", pictures, times_ms=times_ms)
        tracemalloc.start()
        try:
            extract_keyframes(clip, tmp_path)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak_bytes(5400) < 1.1 * peak_bytes(2700)


def test_probing_loads_neither_opencv_nor_numpy(tmp_path):
    script = """
import pathlib, sys
import crawler.media.keyframes
assert "av" not in sys.modules
from crawler.media.video.probe import probe_video
probe_video(pathlib.Path(sys.argv[1]))
assert not {"cv2", "numpy"} & set(sys.modules)
"""
    clip = write_clip(tmp_path / "clip.mp4", shot(1, 3), rotation=90)

    subprocess.run([sys.executable, "-c", script, clip], check=True)


def test_tags_that_are_not_utf8_do_no_harm(tmp_path):
    file = write_clip(tmp_path / "clip.mp4", TWO_SHOTS)
    content = file.read_bytes()
    assert b"VideoHandler" in content
    file.write_bytes(content.replace(b"VideoHandler", b"Vid\xe9oHandl\xffr"))
    assert len(extract_keyframes(file, tmp_path / "out").keyframes) == 2
