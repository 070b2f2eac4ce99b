import errno
from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np
import pytest

from crawler import extract_keyframes
from crawler.errors import TransientError
from crawler.media.keyframes.output.stills import validate_stills
from crawler.models.keyframes import KeyframeOptions
from tests.support.clips import FPS, flat, scene, shot, write_clip


@pytest.fixture
def clip(tmp_path):
    return write_clip(tmp_path / "clip.mp4", shot(1) + shot(2) + shot(3))


def pixels(keyframe):
    return cv2.imread(keyframe.path)[..., ::-1].astype(int)


def only_still(clip, **options):
    result = extract_keyframes(clip, clip.parent / "out", KeyframeOptions(**options))
    validate_stills(result)
    (keyframe,) = result.keyframes
    return pixels(keyframe)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv", "clip.ts"])
def test_each_still_is_the_picture_shown_at_its_time(tmp_path, name, threads):
    frames = shot(1, 75, pan=4)
    clip = write_clip(tmp_path / name, frames, codec_options={"x264-params": "open-gop=1"})

    result = extract_keyframes(clip, tmp_path, KeyframeOptions(every_s=0.92), threads=threads)

    assert len(result.keyframes) >= 4
    for keyframe in result.keyframes:
        assert np.abs(pixels(keyframe) - frames[round(keyframe.time_s * FPS)]).mean() < 9


@pytest.mark.parametrize(
    ("rotation", "mirrored"), [(90, False), (180, False), (-90, False), (0, True), (90, True)]
)
def test_stills_are_turned_and_mirrored_as_a_player_would(tmp_path, rotation, mirrored):
    clip = write_clip(tmp_path / "clip.mp4", shot(1, 3), rotation=rotation, mirrored=mirrored)
    shown = np.rot90(scene(1), rotation // 90)

    assert np.abs(only_still(clip) - (shown[:, ::-1] if mirrored else shown)).mean() < 9


def test_pixels_are_made_square_before_turning(tmp_path):
    clip = write_clip(tmp_path / "clip.mp4", shot(1, 3), pixel_aspect=Fraction(2), rotation=90)

    assert only_still(clip).shape == (320, 96, 3)


@pytest.mark.parametrize("full_range", [False, True])
@pytest.mark.parametrize("matrix", ["ITU601", "ITU709"])
def test_colours_follow_the_matrix_and_range_of_the_file(tmp_path, matrix, full_range):
    colour = (220, 60, 30)
    clip = write_clip(tmp_path / "clip.mp4", flat(colour, 3), matrix=matrix, full_range=full_range)

    assert np.abs(only_still(clip, format="png") - colour).max() <= 3


def test_interlaced_stills_show_no_combing(tmp_path):
    woven = scene(1)
    woven[1::2] = np.roll(woven, 12, axis=1)[1::2]
    clip = write_clip(tmp_path / "clip.mp4", [woven] * 3, codec_options={"flags": "+ildct"})

    def combing(image):
        return np.abs(np.diff(image.astype(int).sum(axis=2), axis=0)).mean()

    assert combing(only_still(clip)) < combing(woven) / 2


def test_crop_bars_comes_before_max_side(tmp_path):
    boxed = np.pad(scene(1, (160, 64)), ((16, 16), (0, 0), (0, 0)))
    clip = write_clip(tmp_path / "clip.mp4", [boxed] * 3)

    assert only_still(clip, crop_bars=True).shape == (64, 160, 3)
    assert only_still(clip, crop_bars=True, max_side=80).shape == (32, 80, 3)
    assert only_still(clip, max_side=4000).shape == (96, 160, 3)


def test_crop_bars_keeps_a_dark_sky(tmp_path):
    night = np.pad(scene(1, (160, 48)), ((48, 0), (0, 0), (0, 0)))
    clip = write_clip(tmp_path / "clip.mp4", [night] * 3)

    assert only_still(clip, crop_bars=True).shape == (96, 160, 3)


def test_every_s_adds_regular_stills(clip, tmp_path):
    plain = extract_keyframes(clip, tmp_path)
    regular = extract_keyframes(clip, tmp_path, KeyframeOptions(every_s=0.6))

    # Each shot's own still is a moment from one of these, which stands in for it.
    assert [k.time_s for k in regular.keyframes] == [0, 0.6, 1.2, 1.8, 2.4]
    assert {k.shot for k in regular.keyframes} == {k.shot for k in plain.keyframes}


def test_max_frames_spreads_over_the_whole_video(clip, tmp_path):
    result = extract_keyframes(clip, tmp_path, KeyframeOptions(every_s=0.04, max_frames=3))

    assert [k.time_s for k in result.keyframes] == pytest.approx([0.5, 1.5, 2.5], abs=0.1)


@pytest.mark.parametrize("image_format", ["jpg", "webp"])
def test_lower_quality_gives_smaller_files(clip, tmp_path, image_format):
    def size(quality):
        options = KeyframeOptions(format=image_format, quality=quality)
        path = Path(extract_keyframes(clip, tmp_path, options).keyframes[0].path)
        assert path.suffix == f".{image_format}"
        return path.stat().st_size

    assert size(20) < size(95) / 2


def test_paths_are_absolute_and_a_second_run_writes_the_same_files(clip, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    first = extract_keyframes(clip.name, "new/földer")

    assert extract_keyframes(clip.name, "new/földer") == first
    assert first.file == str(clip)
    assert [Path(k.path) for k in first.keyframes] == sorted(
        (tmp_path / "new/földer").glob("[!.]*")
    )


def test_a_full_disk_is_an_error_and_leaves_no_half_still(clip, tmp_path, monkeypatch):
    def fill_disk(path, data):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_disk)

    with pytest.raises(OSError, match="No space"):
        extract_keyframes(clip, tmp_path / "out")
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize("image_format", ["jpg", "png", "webp"])
@pytest.mark.parametrize("fault", ["missing", "empty", "cut short", "other size"])
def test_validation_refuses_a_bad_still(clip, tmp_path, image_format, fault):
    result = extract_keyframes(clip, tmp_path, KeyframeOptions(format=image_format))
    validate_stills(result)
    path = Path(result.keyframes[-1].path)
    if fault == "missing":
        path.unlink()
    elif fault == "other size":
        cv2.imwrite(str(path), scene(1, (64, 48)))
    else:
        path.write_bytes(b"" if fault == "empty" else path.read_bytes()[:-500])

    with pytest.raises(TransientError, match=path.name) as caught:
        validate_stills(result)
    assert caught.value.error_type == "invalid_still"
