"""What each still says about itself, the contact sheet, and the limits."""

import contextlib
import json
import signal
from pathlib import Path

import cv2
import numpy as np
import psutil
import pytest

from crawler import KeyframeOptions, extract_keyframes
from crawler.errors import PermanentError
from crawler.media.keyframes.bars import content_box
from crawler.media.keyframes.output.stills import MOST_TILES, ContactSheet
from crawler.util.text import clock
from tests.support.clips import scene, shot, write_clip
from tests.support.stack import Stack, eventually

SIZE = (320, 192)


@pytest.fixture
def still_of(tmp_path):
    def extract(picture, **options):
        clip = write_clip(tmp_path / "clip.mp4", [picture] * 3)
        (still,) = extract_keyframes(clip, tmp_path / "out", KeyframeOptions(**options)).keyframes
        return still

    return extract


def boxed(picture, rows=0, columns=0, level=0):
    return np.pad(picture, ((rows, rows), (columns, columns), (0, 0)), constant_values=level)


def card(background, ink):
    picture = np.full((SIZE[1], SIZE[0], 3), background, np.uint8)
    return cv2.putText(picture, "THE END", (70, 110), cv2.FONT_HERSHEY_SIMPLEX, 1.3, ink, 3)


def photograph(seed):
    shading = np.random.default_rng(seed).integers(0, 256, (24, 40, 3), np.uint8)
    return cv2.addWeighted(scene(seed, SIZE), 0.6, cv2.resize(shading, SIZE), 0.4, 0)


def bits_apart(first, second):
    return (int(first.phash, 16) ^ int(second.phash, 16)).bit_count()


def test_blur_and_darkness_show_in_the_measures(still_of):
    picture = photograph(1)
    plain = still_of(picture)

    assert still_of(cv2.blur(picture, (7, 7))).sharpness < plain.sharpness / 2
    assert still_of(picture // 2).brightness == pytest.approx(plain.brightness / 2, abs=0.02)


def test_text_on_a_plain_ground_is_a_card_and_a_photograph_is_not(still_of):
    assert still_of(card((0, 0, 0), (255, 255, 255))).text_card > 0.8
    assert still_of(card((240, 200, 40), (20, 20, 90))).text_card > 0.8
    assert still_of(photograph(1)).text_card < 0.2
    assert still_of(boxed(photograph(1), columns=200)).text_card < 0.2


@pytest.mark.parametrize(("rows", "columns", "level"), [(32, 0, 0), (0, 80, 16), (40, 64, 0)])
def test_bars_are_outside_the_box_and_do_not_change_the_hash(still_of, rows, columns, level):
    plain = still_of(photograph(1))
    framed = still_of(boxed(photograph(1), rows, columns, level))

    assert framed.content_box == (columns, rows, *SIZE)
    assert bits_apart(plain, framed) <= 4
    assert bits_apart(plain, still_of(photograph(2))) >= 16


def test_the_box_is_in_the_pixels_of_the_saved_still(still_of):
    picture = boxed(photograph(1), rows=32)
    assert still_of(picture, max_side=160).content_box == (0, 16, 160, 96)
    assert still_of(picture, crop_bars=True).content_box == (0, 0, *SIZE)


def test_a_title_on_black_has_no_bars():
    assert content_box(card((0, 0, 0), (255, 255, 255))[..., 0].copy()) == (0, 0, *SIZE)


@pytest.mark.parametrize("size", [(1, 1), (1, 50), (3, 2), (7, 7)])
def test_a_tiny_picture_is_its_own_box(size):
    assert content_box(np.full(size[::-1], 200, np.uint8)) == (0, 0, *size)


def test_the_sheet_shows_every_still_in_order(tmp_path):
    clip = write_clip(tmp_path / "clip.mp4", shot(1) + shot(2) + shot(3))
    extraction = extract_keyframes(clip, tmp_path / "out", KeyframeOptions(sheet=True))
    sheet = cv2.imread(extraction.sheet)

    places = []
    for frame in extraction.keyframes:
        likeness = cv2.matchTemplate(sheet, cv2.imread(frame.path), cv2.TM_CCOEFF_NORMED)
        _, best, _, (left, _) = cv2.minMaxLoc(likeness)
        assert best > 0.95
        places.append(left)
    assert places == sorted(set(places))
    assert [clock(s, 2) for s in (1.2, 59.999, 3723.5)] == ["0:01.20", "1:00.00", "1:02:03.50"]


def test_a_sheet_of_thousands_of_stills_stays_a_usable_size():
    sheet = ContactSheet()
    for number in range(10 * MOST_TILES):
        sheet.add(np.zeros((96, 160, 3), np.uint8), time_s=number, shot=number)
    assert sheet.draw().shape[0] < 4000


def test_a_video_past_the_limit_of_duration_is_refused_before_any_decoding(tmp_path, monkeypatch):
    clip = write_clip(
        tmp_path / "long.mkv", shot(1, 14), times_ms=range(0, 14 * 3_600_000, 3_600_000)
    )
    monkeypatch.delattr("crawler.media.video.decode.FrameDecoder.frames")

    with pytest.raises(PermanentError, match="12 hours") as refusal:
        extract_keyframes(clip, tmp_path / "out")
    assert refusal.value.error_type == "video_too_long"


def test_a_video_past_the_limit_of_size_is_refused_from_its_header(tmp_path):
    (clip := tmp_path / "huge.y4m").write_bytes(b"YUV4MPEG2 W12000 H9000 F25:1 C420\nFRAME\n")

    with pytest.raises(PermanentError, match="12000x9000") as refusal:
        extract_keyframes(clip, tmp_path / "out")
    assert refusal.value.error_type == "video_too_large"


def test_a_native_crash_fails_one_video_and_the_batch_goes_on(tmp_path, clip_file):
    # Joined transport streams play on, which makes a long decode without a long encode.
    (long_clip := tmp_path / "long.ts").write_bytes(
        write_clip(tmp_path / "part.ts", shot(1, 250)).read_bytes() * 200
    )
    stack = Stack(tmp_path)
    batch = stack.spawn("framecrawl", "keyframes", long_clip, clip_file, "--out", "out", "--json")

    def decoding_it():
        for child in psutil.Process(batch.pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                if str(long_clip) in [file.path for file in child.open_files()]:
                    return child
        return None

    eventually(decoding_it).send_signal(signal.SIGSEGV)
    crashed, fine = map(json.loads, batch.communicate()[0].splitlines())
    stack.close()

    assert (crashed["error"]["error_type"], batch.returncode) == ("crashed", 3)
    assert all(Path(frame["path"]).is_file() for frame in fine["keyframes"])
