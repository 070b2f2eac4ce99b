"""`clean`, `distinct`, `max_per_video`, and splits that meet their shares."""

import itertools
import json
import os
import random
import subprocess
import sys
from bisect import bisect
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import pytest

from crawler import InvalidInputError
from crawler.catalog.export import balance
from crawler.media.assessing.assess import Assessor
from crawler.media.keyframes.output.describe import describe
from tests.support.clips import scene
from tests.support.stock import Stock

SIZE = (480, 270)
BENCHMARK = Path(__file__).parents[2] / "scripts" / "bench" / "choosing.py"


def plain(level):
    return np.full((SIZE[1], SIZE[0], 3), level, np.uint8)


def written(picture, text, at=(130, 145), scale=1.2, ink=(255, 255, 255)):
    return cv2.putText(picture.copy(), text, at, cv2.FONT_HERSHEY_SIMPLEX, scale, ink, 2)


def ball(colour, ground):
    """Lit from one side, with a soft rim."""
    y, x = np.mgrid[: SIZE[1], : SIZE[0]]
    cover = ((60 - np.hypot(x - 240, y - 135)) / 8).clip(0, 1)[..., None]
    light = (1 - np.hypot(x - 220, y - 115) / 130).clip(0, 1)[..., None]
    grain = np.random.default_rng(0).normal(1, 0.1, (*x.shape, 1))
    return (cover * light * grain * colour + (1 - cover) * ground).clip(0, 255).astype(np.uint8)


def assessed(*pictures):
    assessor = Assessor()
    for picture in pictures:
        box = 0, 0, *picture.shape[1::-1]
        assert assessor.add(cv2.imencode(".jpg", picture)[1].tobytes(), box)
    return assessor


@pytest.fixture
def chosen(stack, tmp_path):
    """The times that a list gives, page by page, and what an export of just those left out."""
    numbers = itertools.count()

    def choose(**filters):
        stills, cursor = [], None
        while cursor or not stills:
            page = stack.client.frames(collection="c", limit=2, cursor=cursor, **filters)
            stills, cursor = stills + page.frames, page.next.get("frames")
        out = tmp_path / str(next(numbers))
        export = stack.client.export(out, collection="c", format="jsonl", **filters)
        rows = map(json.loads, (out / "frames.jsonl").read_text().splitlines())
        assert {row["frame_id"] for row in rows} == {still.frame_id for still in stills}
        return [int(still.time_s) for still in stills], export.left_out

    return choose


def test_clean_keeps_the_best_of_each_picture_that_has_no_flaw(stack, chosen):
    pictures = [
        written(plain(0), "THE START"),
        scene(1, SIZE),
        cv2.GaussianBlur(scene(2, SIZE), (0, 0), 3),
        scene(3, SIZE),
        np.roll(scene(1, SIZE), 6, axis=1),
        written(plain(0), "@channel", at=(370, 25), scale=0.6),
    ]
    stills = [{"picture": picture, "sharpness": 10 + n} for n, picture in enumerate(pictures)]
    Stock(stack).video("a", *stills, {})[-1].write_bytes(b"damaged")

    flaws = {"blank": 1, "title_card": 1, "blurred": 1}
    assert chosen(clean=True) == ([3, 4, 6], flaws | {"look_alike": 1})
    assert chosen(distinct=True) == ([0, 2, 3, 4, 5, 6], {"look_alike": 1})
    stack.client.reject(stack.client.frames().frames[4].frame_id)
    assert chosen(clean=True) == ([1, 3, 6], flaws | {"rejected": 1})


def test_a_page_assesses_only_the_earlier_stills_that_it_reaches(stack):
    stock = Stock(stack)
    for name in "abcd":
        stock.video(name, {}, {})
    stock.video("black", {"picture": plain(0)}, title="black")

    assert [still.video_id for still in stack.client.frames(clean=True, limit=1).frames] == ["d"]
    assert len(stack.sql("SELECT id FROM extractions WHERE assessed_with IS NULL")) == 3
    stack.sql("UPDATE extractions SET assessed_with = NULL; UPDATE frames SET flaw = NULL")
    assert stack.client.search("black", clean=True).matches == []
    assert len(stack.client.videos(clean=True).videos) == 4


def test_max_per_video_spreads_over_the_time_of_what_passes(stack, chosen):
    times_s = [0, 1, 2, 3, 4, 5, 6, 7, 30, 50, 75, 90]
    stills = [{"time_s": time_s, "sharpness": 5 if time_s == 50 else 10} for time_s in times_s]
    Stock(stack).video("a", *stills)
    stack.sql("UPDATE extractions SET assessed_with = 0")

    assert chosen(max_per_video=3) == ([7, 50, 75], {"max_per_video": 9})
    assert chosen(max_per_video=3, min_sharpness=8)[0] == [7, 30, 75]
    assert [len(chosen(max_per_video=n)[0]) for n in (1, 9, 20)] == [1, 9, 12]
    with pytest.raises(InvalidInputError, match="max_per_video"):
        stack.client.frames(max_per_video=0)


def test_about_says_how_to_index(stack):
    Stock(stack).video("a")
    with pytest.raises(InvalidInputError, match="1 still with no index; run `framecrawl index"):
        stack.client.frames(about="a cat")


def test_a_title_on_a_pattern_is_a_card_and_a_thing_in_the_dark_is_not():
    pattern = scene(1, SIZE) // 12 + 200
    title = written(pattern, "A short film", ink=(40, 40, 40))
    soft_title = cv2.GaussianBlur(written(plain(0), "Coming soon"), (0, 0), 1.5)
    lamp, dim = ball((250, 120, 60), 0), scene(2, SIZE) // 5

    flaws = assessed(title, soft_title, lamp, dim, plain(255), scene(3, SIZE)).flaws()

    assert flaws == ["title_card", "title_card", None, None, "blank", None]
    scores = [describe(cv2.cvtColor(p, cv2.COLOR_BGR2GRAY))["text_card"] for p in (title, lamp)]
    assert scores[0] >= 0.8 > scores[1]


def test_slides_and_things_on_one_backdrop_stay_apart():
    slides = [written(plain(250), f"Step {n} of 4", ink=(0, 0, 0)) for n in (1, 2, 3, 4, 2)]
    deck = assessed(*slides)
    assert (deck.looks(), deck.flaws()) == ([0, 1, 2, 3, 1], [None] * 5)

    red, blue = ball((40, 40, 220), 235), ball((220, 60, 40), 235)
    assert assessed(red, blue, np.roll(red, 5, axis=1)).looks() == [0, 1, 0]


def test_a_scene_at_rest_is_one_look_and_a_slow_pan_is_several():
    wide = np.hstack([scene(n, (160, 90)) for n in range(4)])

    assert set(assessed(*[wide[:, :160]] * 40).looks()) == {0}
    assert 3 <= len(set(assessed(*(wide[:, x : x + 160] for x in range(0, 480, 4))).looks())) <= 40


@pytest.mark.parametrize("shape", [(1, 1), (2, 300), (300, 5)])
def test_a_sliver_can_be_assessed(shape):
    sliver = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    assert assessed(sliver, sliver).looks() == [0, 0]


@pytest.mark.parametrize("shares", [(0.8, 0.2), (0.7, 0.2, 0.1)])
def test_a_split_meets_its_shares_whenever_the_sizes_allow(shares):
    chance, bounds = random.Random(1), [0, *itertools.accumulate(shares[:-1])]

    def error(sizes, sides):
        loads = Counter()
        for size, side in zip(sizes, sides, strict=True):
            loads[side] += size
        return max(abs(loads[side] / sum(sizes) - share) for side, share in enumerate(shares))

    for count in [*range(1, 8)] * 8 + [25, 60, 2000]:
        sizes = [int(chance.lognormvariate(2, 1.2)) + 1 for _ in range(count)]
        none = (0,) * len(shares)
        draws = balance.draws({str(n): size for n, size in enumerate(sizes)}, bounds, none, none)
        if error(sizes, [bisect(bounds, draws[str(n)]) - 1 for n in range(count)]) > 0.03 + 1e-9:
            assert count < 8
            every_way = itertools.product(range(len(shares)), repeat=count)
            assert all(error(sizes, sides) > 0.03 for sides in every_way)


def test_a_split_counts_the_stills_that_are_exported_and_moves_no_video(stack, tmp_path):
    stock = Stock(stack)
    stock.video("drawn", {}, draw=0.9)
    stock.video("mostly soft", {}, *[{"sharpness": 1}] * 9)
    stock.video("long", *[{}] * 6)
    stock.video("short", {}, {})

    def export(name, **options):
        options |= {"format": "jsonl", "splits": "80/20", "min_sharpness": 5}
        return stack.client.export(tmp_path / name, collection="c", **options).splits

    assert export("first") == {"train": 8, "test": 2}
    weeks = Counter()
    for week in range(5):
        stock.video(f"week {week}", {}, {})
        weeks.update(export(f"week {week}", since_last=True))
    assert weeks == {"train": 8, "test": 2}
    assert export("all") == {"train": 16, "test": 4}


@pytest.mark.slow
@pytest.mark.skipif(not os.environ.get("FOOTAGE_DIR"), reason="FOOTAGE_DIR is not set")
def test_clean_holds_its_floor_on_real_footage():
    subprocess.run([sys.executable, BENCHMARK], check=True)
