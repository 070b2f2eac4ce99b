from itertools import pairwise

import cv2
import numpy as np
import pytest

from crawler.media.keyframes.measure import THUMBNAIL_SIZE, Measures, Sample
from crawler.media.keyframes.shots.finder import BLOCK, MARGIN, ShotFinder
from tests.support.clips import FPS, blend, dissolve, flat, scene, shot

BLACK, WHITE = (0, 0, 0), (255, 255, 255)


def starts(extraction):
    return [round(found.start_s * FPS) for found in extraction.shots]


def subtitled(frame, text, colour=WHITE):
    origin = (10, len(frame) - 8)
    return cv2.putText(frame.copy(), text, origin, cv2.FONT_HERSHEY_SIMPLEX, 0.45, colour)


def sample(frame, time_s):
    small = cv2.resize(frame, THUMBNAIL_SIZE, interpolation=cv2.INTER_AREA)
    planes = cv2.cvtColor(small, cv2.COLOR_RGB2YUV).transpose(2, 0, 1).copy()
    luma = planes[0]
    sharpness = cv2.Laplacian(luma, cv2.CV_32F).std()
    return Sample(time_s, planes, Measures(luma.mean(), luma.std(), sharpness, checksum=0), luma)


def picks(extraction):
    return [round(keyframe.time_s * FPS) for keyframe in extraction.keyframes]


def test_cuts_fall_on_their_exact_frame_and_every_shot_gets_a_still(extract):
    result = extract(shot(1, 20, pan=1) + shot(2, 3) + shot(3, 27, pan=2))

    assert starts(result) == [0, 20, 23]
    assert all(a.end_s == b.start_s for a, b in pairwise(result.shots))
    assert result.shots[-1].end_s == result.duration_s == 2.0
    assert not result.partial
    assert [keyframe.shot for keyframe in result.keyframes] == [0, 1, 2]
    for keyframe, owner in zip(result.keyframes, result.shots, strict=True):
        assert owner.start_s <= keyframe.time_s < owner.end_s


@pytest.mark.parametrize("length", [7, 15, 31])
def test_a_dissolve_is_split_in_its_middle_and_gives_no_blended_still(extract, length):
    result = extract(shot(1) + dissolve(1, 2, length) + shot(2))

    assert starts(result) == pytest.approx([0, FPS + length // 2], abs=2)
    assert picks(result)[0] < FPS
    assert picks(result)[1] >= FPS + length


@pytest.mark.parametrize("colour", [BLACK, WHITE])
def test_a_fade_through_a_blank_is_one_boundary(extract, colour):
    blank = flat(colour, 6)
    fade = blend(scene(1), blank[0], 10) + blank + blend(blank[0], scene(2), 10)

    assert starts(extract(shot(1) + fade + shot(2))) == pytest.approx([0, FPS + 13], abs=2)


def test_fading_in_and_out_adds_no_shot_and_no_dark_still(extract):
    black = flat(BLACK, 10)
    fade_in = black + blend(black[0], scene(1), 10)

    result = extract(fade_in + shot(1, 10) + fade_in[::-1])

    assert starts(result) == [0]
    assert 20 <= picks(result)[0] < 30


@pytest.mark.parametrize("boost", [120, 255])
def test_a_flash_is_neither_a_cut_nor_the_still(extract, boost):
    frames = shot(1, 30)
    frames[14:16] = [cv2.add(frames[0], np.full_like(frames[0], boost))] * 2

    result = extract(frames)

    assert starts(result) == [0]
    assert picks(result)[0] not in (14, 15)


def test_a_fast_pan_is_one_shot(extract):
    assert starts(extract(shot(1, 50, pan=9))) == [0]


def test_plain_colour_cards_are_shots(extract):
    cards = flat((200, 30, 30)) + flat((30, 160, 30)) + flat((30, 30, 200))

    assert starts(extract(cards)) == [0, FPS, 2 * FPS]


@pytest.mark.parametrize("frames", [flat(BLACK), shot(1, 1)], ids=["black", "one frame"])
def test_any_video_gives_a_still(extract, frames):
    result = extract(frames)

    assert (len(result.shots), len(result.keyframes)) == (1, 1)


def test_the_sharpest_frame_is_chosen(extract):
    frames = [cv2.GaussianBlur(scene(1), (0, 0), 0.3 + abs(i - 7) / 2) for i in range(FPS)]

    assert picks(extract(frames)) == [7]


@pytest.mark.parametrize("offset", [-1, 0, 1])
def test_a_cut_on_the_seam_between_two_blocks_is_found_once(extract, offset):
    cut = BLOCK + MARGIN + offset
    size = (64, 48)

    assert starts(extract(shot(1, cut, size=size) + shot(2, 150, size=size))) == [0, cut]


def test_higher_sensitivity_finds_subtler_cuts(extract):
    frames = shot(1) + [cv2.addWeighted(scene(1), 0.75, scene(2), 0.25, 0)] * FPS

    assert starts(extract(frames, sensitivity=0)) == [0]
    assert starts(extract(frames, sensitivity=1)) == [0, FPS]


def test_a_jump_cut_before_a_fixed_camera_is_found(extract):
    def speaker_at(x):
        frame = scene(1)
        frame[25:85, x : x + 40] = scene(2)[25:85, :40]
        return [frame] * FPS

    assert starts(extract(speaker_at(30) + speaker_at(70))) == [0, FPS]


def test_a_run_of_three_frame_shots_is_found(extract):
    frames = [frame for seed in range(2, 7) for frame in shot(seed, 3)]

    assert starts(extract(shot(1) + frames + shot(7))) == [0, *range(FPS, FPS + 16, 3)]


@pytest.mark.parametrize("pattern", ["edge", "iris", "tiles"])
def test_a_wipe_is_one_boundary_and_gives_no_mixed_still(extract, pattern):
    y, x = np.mgrid[0:1:96j, 0:1:160j]
    order = {
        "edge": x,
        "iris": np.hypot(x - 0.5, y - 0.5) * 2**0.5,
        "tiles": np.kron(np.random.default_rng(0).random((6, 10)), np.ones((16, 16))),
    }[pattern][..., None]
    wipe = [np.where(order < step / 16, scene(2), scene(1)) for step in range(1, 16)]

    result = extract(shot(1) + wipe + shot(2))

    assert starts(result) == pytest.approx([0, FPS + 7], abs=3)
    assert not set(picks(result)) & set(range(FPS, FPS + 15))


def test_a_push_is_one_boundary(extract):
    both = np.hstack([scene(1), scene(2)])
    push = [both[:, x : x + 160].copy() for x in range(20, 160, 20)]

    assert starts(extract(shot(1) + push + shot(2))) == pytest.approx([0, FPS + 3], abs=3)


def test_a_fade_under_a_subtitle_is_one_boundary(extract):
    black = flat(BLACK, 1)
    fade = blend(scene(1), black[0], 10) + black + blend(black[0], scene(2), 10)
    frames = [subtitled(frame, "still talking") for frame in shot(1) + fade + shot(2)]

    assert starts(extract(frames)) == pytest.approx([0, FPS + 10], abs=2)


def test_boundaries_inside_a_captioned_frame_are_found(extract):
    frames = shot(1, pan=1) + shot(2) + dissolve(2, 3) + shot(3)
    card = [np.pad(f, ((96, 96), (0, 0), (0, 0)), constant_values=255) for f in frames]

    result = extract([subtitled(frame, "wait for it", BLACK) for frame in card])

    assert starts(result) == pytest.approx([0, FPS, 2 * FPS + 7], abs=2)


def test_a_new_subtitle_is_not_a_cut(extract):
    lines = [subtitled(scene(1), text) for text in ("", "Who goes there?", "Only me.")]

    assert starts(extract([line for line in lines for _ in range(FPS)])) == [0]


def test_a_lamp_is_not_a_cut(extract):
    dim = (scene(1) * np.linspace(0.2, 0.6, 160)[:, None]).astype(np.uint8)

    assert starts(extract([dim] * FPS + shot(1))) == [0]


def test_a_passing_hand_is_not_a_cut(extract):
    passing = [
        cv2.circle(scene(1), (x, 48), 70, (200, 150, 120), cv2.FILLED) for x in range(-70, 231, 25)
    ]

    assert starts(extract(shot(1) + passing + shot(1))) == [0]


@pytest.mark.parametrize("held", [2, 3])
def test_animation_that_holds_its_drawings_is_one_shot(extract, held):
    assert starts(extract([f for f in shot(1, 20, pan=8) for _ in range(held)])) == [0]


def test_a_garbled_frame_is_not_a_cut(extract):
    assert starts(extract(shot(1) + shot(2, 1) + shot(1))) == [0]


@pytest.mark.parametrize("seed", range(3))
def test_unevenly_spaced_samples_give_the_same_shots(seed):
    frames = shot(1, 50, pan=3) + shot(2) + dissolve(2, 3) + shot(3)
    gaps = np.random.default_rng(seed).integers(1, 5, len(frames))
    kept = [0, *(index for index in np.cumsum(gaps).tolist() if index < len(frames))]
    finder = ShotFinder(sensitivity=0.5)
    for index in kept:
        finder.add(sample(frames[index], index / FPS))

    _, second, third = finder.shots()

    assert kept[second.frames.start - 1] < 50 <= kept[second.frames.start]
    assert kept[second.clean[-1]] < 75 <= kept[third.frames.start] <= 90 <= kept[third.clean[0]]


def test_a_black_opening_with_a_watermark_is_not_a_shot(extract):
    def marked(frame):
        return cv2.putText(frame.copy(), "@name", (120, 90), 0, 0.35, (130, 130, 130))

    result = extract([*map(marked, flat(BLACK, 10) + shot(1))])

    assert starts(result) == [0]
    assert min(picks(result)) >= 10
