"""Passing over calm frames, and black bars, change nothing of what the extractor concludes."""

import av
import cv2
import numpy as np

from crawler.media.keyframes.measure import Sampler
from crawler.media.keyframes.moments.stage import Stage
from crawler.media.keyframes.selection.candidate import CandidateFrame
from crawler.media.keyframes.selection.rating import ranked
from crawler.media.keyframes.shots.finder import ShotFinder
from crawler.media.keyframes.thinning import thinned
from crawler.media.video.decode import Address, DecodedFrame
from tests.support.clips import FPS, scene
from tests.support.slides import slide


def decoded(pictures):
    for number, picture in enumerate(pictures):
        frame = av.VideoFrame.from_ndarray(picture, "rgb24").reformat(format="yuv420p")
        yield DecodedFrame(frame, number / FPS, 1 / FPS, Address(number, number))


def candidates(pictures):
    frames = enumerate(thinned(decoded(pictures), None))
    return [CandidateFrame.of(index, each, Sampler().sample(each)) for index, each in frames]


def between_bars(picture):
    return np.pad(picture, ((len(picture),) * 2, (0, 0), (0, 0)))


def test_a_slow_move_in_a_dim_picture_is_not_a_cut():
    dim = scene(1) // 8 + 30
    shifts = np.cumsum([0.0] * 50 + [1.0] * 6 + [0.0] * 50)
    finder = ShotFinder(0.5)

    for frame in thinned(decoded(np.roll(dim, int(x), axis=1) for x in shifts), None):
        finder.add(Sampler().sample(frame))

    assert len(finder.shots()) == 1


def test_black_bars_make_no_drawing_of_a_film_and_no_film_of_a_drawing():
    grain = np.random.default_rng(1).integers(0, 40, (96, 160, 3), np.uint8)

    assert not Stage(candidates([between_bars(cv2.add(scene(1), grain))] * 50)).is_drawn
    assert Stage(candidates([between_bars(slide(1, (640, 360)))] * 50)).is_drawn


def test_a_long_calm_outweighs_a_brief_flicker_in_what_is_usual():
    calm = scene(1) // 2 + 20
    flicker = [cv2.add(calm, (level,) * 3) for level in [60, 64] * 20]

    assert ranked(candidates([calm] * 8 * FPS + flicker))[0].time_s < 8
