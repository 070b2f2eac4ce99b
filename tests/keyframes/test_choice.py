"""Which frames become stills."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from crawler.media.keyframes.measure import Measures
from crawler.media.keyframes.selection import shortlist, survey
from crawler.media.keyframes.selection.candidate import CandidateFrame
from crawler.media.keyframes.selection.rating import ranked
from crawler.media.keyframes.selection.shortlist import SecondPass
from crawler.media.video.decode import Address
from tests.support.clips import FPS, flat, scene, shot

MONTAGE = [frame for seed in range(12) for frame in shot(seed, 2 * FPS, pan=1)]


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr(shortlist, "BUDGET_BYTES", 0)


def view(*changes):
    """Nine alike frames, the middle ones with other measures."""
    usual = Measures(brightness=100, contrast=40, sharpness=10, checksum=0)
    measures = [usual] * 4 + [usual._replace(**change) for change in changes] + [usual] * 4
    look = np.zeros((24, 12), np.uint8)
    return [
        CandidateFrame(i, i / 5, Address(i, i), m, False, look, look)
        for i, m in enumerate(measures)
    ]


def test_a_sharper_frame_wins_unless_it_is_flashed_or_damaged():
    sharp, flashed = view({"sharpness": 15}), view({"sharpness": 15, "brightness": 160})
    assert ranked(sharp)[0].index == 4
    assert ranked(flashed)[0].index != 4

    sharp[4].damaged = True

    assert ranked(sharp)[0].index != 4


@pytest.mark.parametrize(
    "poor",
    [{"sharpness": 3, "brightness": 220}, {"sharpness": 0, "contrast": 0, "brightness": 16}],
    ids=["washed out", "blank"],
)
def test_poor_frames_lose_even_where_they_are_most_of_the_shot(poor):
    assert ranked(view(*[poor] * 12))[0].measures.sharpness == 10


def test_motion_blur_in_the_middle_of_a_shot_is_avoided(extract):
    frames = shot(1, 50, pan=1)
    for index in range(12, 40):
        frames[index] = cv2.blur(frames[index], (min(index - 10, 41 - index, 7), 1))

    assert all(not 14 <= k.time_s * FPS < 38 for k in extract(frames).keyframes)


def test_a_long_shot_gets_a_still_of_each_thing_it_shows(extract):
    panorama = np.hstack([scene(seed) for seed in range(4)])

    result = extract([panorama[:, left : left + 160] for left in range(480)])

    assert len(result.shots) == 1
    assert 3 <= len(result.keyframes) <= 6


@pytest.mark.usefixtures("little_memory")
def test_a_long_static_shot_gets_one_still(extract):
    assert len(extract(shot(1, 50 * FPS)).keyframes) == 1


@pytest.mark.usefixtures("little_memory")
def test_a_long_black_opening_gets_no_still(extract):
    result = extract(flat((0, 0, 0), 45 * FPS) + shot(1))

    assert [keyframe.time_s >= 45 for keyframe in result.keyframes] == [True]


@pytest.mark.usefixtures("little_memory")
@pytest.mark.parametrize("every_s", [None, 0.2])
def test_stills_saved_along_the_way_are_complete_and_in_order(extract, every_s):
    result = extract(MONTAGE, every_s=every_s)

    assert [found.start_s for found in result.shots] == list(range(0, 24, 2))
    assert {keyframe.shot for keyframe in result.keyframes} == set(range(12))
    times_s = [keyframe.time_s for keyframe in result.keyframes]
    assert times_s == sorted(set(times_s))
    assert {n / 5 for n in range(120)} <= set(times_s) if every_s else len(times_s) == 12
    for keyframe in result.keyframes:
        still = cv2.imread(keyframe.path)[..., ::-1].astype(int)
        index = round(keyframe.time_s * FPS)
        nearby = range(max(0, index - 2), min(len(MONTAGE), index + 3))
        assert min(nearby, key=lambda other: np.abs(still - MONTAGE[other]).sum()) == index


@pytest.mark.usefixtures("little_memory")
def test_max_frames_spreads_over_a_video_too_long_to_hold(extract):
    result = extract(MONTAGE, max_frames=4)

    assert [k.time_s for k in result.keyframes] == pytest.approx([3, 9, 15, 21], abs=1)
    assert len(list(Path(result.keyframes[0].path).parent.glob("[!.]*"))) == 4


def test_plain_shots_need_no_second_decode(extract, monkeypatch):
    monkeypatch.setattr(survey, "LONGEST_INTERVAL_FRAMES", 200)
    monkeypatch.delattr(SecondPass, "fetch")

    assert len(extract(MONTAGE).keyframes) == 12


def test_a_regular_still_stands_in_for_the_shots_own_a_moment_away(extract):
    result = extract(shot(1, 4 * FPS, pan=0), every_s=1)

    assert [keyframe.time_s for keyframe in result.keyframes] == [0, 1, 2, 3]


def test_a_blurred_regular_still_does_not_cost_the_shot_its_sharp_one(extract):
    frames = list(shot(1, 4 * FPS, pan=0))
    frames[::FPS] = [cv2.GaussianBlur(frame, (0, 0), 2) for frame in frames[::FPS]]

    times_s = {keyframe.time_s for keyframe in extract(frames, every_s=1).keyframes}

    assert times_s > {0, 1, 2, 3}
