"""Within a calm shot, what changes or passes gets a still, and nothing else does."""

import string
from itertools import accumulate

import cv2
import numpy as np
import pytest

from crawler import KeyframeOptions, extract_keyframes
from crawler.media.keyframes.selection import choose, shortlist
from tests.support.clips import scene, shot, write_clip
from tests.support.slides import slide, with_speaker

SIZE = (320, 180)
RATE = 10


@pytest.fixture
def stills(tmp_path):
    def run(frames, times_ms=None, **options):
        times_ms = times_ms or [index * 1000 // RATE for index in range(len(frames))]
        clip = write_clip(tmp_path / "clip.mkv", frames, times_ms=times_ms)
        found = extract_keyframes(clip, tmp_path / "out", KeyframeOptions(**options))
        return [still.time_s for still in found.keyframes]

    return run


def held(picture, seconds):
    return [picture] * round(seconds * RATE)


def crossing(ground, seconds, colour=(230, 40, 40)):
    frames = []
    for left in np.linspace(-30, SIZE[0], round(seconds * RATE)).astype(int).tolist():
        frames.append(cv2.rectangle(ground.copy(), (left, 90), (left + 30, 130), colour, -1))
    return frames


def noisy(frames):
    noise = np.random.default_rng(1).normal(0, 4, (7, *frames[0].shape))
    return [np.clip(f + noise[i % 7], 0, 255).astype(np.uint8) for i, f in enumerate(frames)]


@pytest.mark.parametrize("dressed", [list, with_speaker, noisy])
def test_each_slide_of_one_template_gets_one_still(stills, dressed):
    frames = [frame for seed in range(6) for frame in held(slide(seed, SIZE), 3)]

    assert [time_s // 3 for time_s in stills(dressed(frames))] == list(range(6))


def test_each_slide_gets_a_still_where_it_is_a_single_frame(stills):
    frames = [slide(seed, SIZE) for seed in range(6)]

    assert stills(frames, list(range(0, 30_000, 5000))) == [0, 5, 10, 15, 20, 25]


@pytest.mark.parametrize("step_s", [2, 25])
def test_a_slide_gets_its_still_once_it_has_finished_building(stills, monkeypatch, step_s):
    monkeypatch.setattr(shortlist, "BUDGET_BYTES", 0)
    states = [slide(1, SIZE, lines=lines) for lines in range(1, 5)] + [slide(2, SIZE)]

    times_s = stills([frame for state in states for frame in held(state, step_s)])

    assert [time_s // step_s for time_s in times_s] == [3, 4]


def test_the_animation_after_a_slide_that_is_all_picture_gets_no_still(stills):
    blank = np.full((*SIZE[::-1], 3), 250, np.uint8)
    full = cv2.add(scene(1, SIZE), np.random.default_rng(1).integers(0, 60, blank.shape, np.uint8))

    times_s = stills(held(full, 4) + crossing(blank, 1.5) + held(slide(2, SIZE), 4))

    assert len(times_s) == 2
    assert not [time_s for time_s in times_s if 4 <= time_s < 5.5]


def test_short_shots_on_a_card_are_not_taken_for_a_slides_animations(stills):
    films = shot(1, 4 * RATE) + [f for seed in (2, 3, 4) for f in shot(seed, RATE, pan=3)]
    grain = np.random.default_rng(1).integers(0, 24, films[0].shape, np.uint8)
    frames = [cv2.copyMakeBorder(cv2.add(f, grain), 96, 96, 0, 0, 0) for f in films]

    assert [max(3, int(time_s)) for time_s in stills(frames)] == [3, 4, 5, 6]


def test_a_pointer_and_a_clock_get_no_still(stills):
    frames, rng = [], np.random.default_rng(2)
    for second in range(20):
        start, end = rng.integers(0, SIZE, (2, 2))
        for x, y in np.linspace(start, end, RATE if second % 3 else 1).astype(int).tolist():
            frame = cv2.circle(slide(1, SIZE), (x, y), 3, (0, 0, 0), -1)
            frames.append(cv2.putText(frame, string.digits[second % 10], (300, 172), 0, 0.4, 0))

    assert len(stills(frames)) == 1


def test_each_thing_that_passes_is_shown_well_in_view(stills):
    ground = scene(1, SIZE)
    frames = (held(ground, 6) + crossing(ground, 4)) * 3 + held(ground, 3)

    passing_s = [time_s for time_s in stills(noisy(frames)) if 6 <= time_s % 10 < 10]

    assert [time_s // 10 for time_s in passing_s] == [0, 1, 2]
    assert all(6.4 <= time_s % 10 <= 9.6 for time_s in passing_s)


def test_a_thing_that_is_left_gets_a_still(stills):
    ground = scene(1, SIZE)
    arriving = crossing(ground, 4)[:20]

    times_s = stills(noisy(held(ground, 6) + arriving + held(arriving[-1], 6)))

    assert len(times_s) == 2
    assert times_s[0] < 6.5 < 7.5 < times_s[1]


def test_leaves_in_the_wind_get_no_still(stills):
    ground, frames = scene(1, SIZE), []
    for sway in (3 * np.sin(np.arange(30 * RATE) / 3)).round().astype(int):
        frames.append(ground.copy())
        frames[-1][:70, :120] = np.roll(ground, sway, axis=1)[:70, :120]

    assert len(stills(noisy(frames))) == 1


def test_a_busy_street_gets_no_more_stills_than_it_earns(stills):
    ground = scene(1, SIZE)

    count = len(stills((held(ground, 1.5) + crossing(ground, 1.5)) * 60))

    assert choose.MOST_SAVED <= count <= choose.MOST_SAVED + 180 / choose.EARNING_S


def test_moments_and_regular_stills_come_in_order(stills):
    frames = [frame for seed in range(4) for frame in held(slide(seed, SIZE), 3)]

    times_s = stills(frames, every_s=5)

    assert times_s == sorted(set(times_s))
    assert {0, 5, 10} <= set(times_s)
    assert {time_s // 3 for time_s in times_s} == {0, 1, 2, 3}


def test_a_cut_after_a_held_frame_is_found(tmp_path):
    frames = [frame for seed in range(3) for frame in shot(seed, 20, pan=4)]
    times_ms = [0, *accumulate(([80] * 19 + [30_000]) * 3)][:-1]
    clip = write_clip(tmp_path / "clip.mkv", frames, times_ms=times_ms)

    found = extract_keyframes(clip, tmp_path / "out")

    assert [round(span.start_s * 1000) for span in found.shots] == times_ms[::20]
