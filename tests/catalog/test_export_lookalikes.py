"""An export leaves out a still only for another that shows the same picture."""

import itertools
import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from crawler.catalog.export import sieve
from crawler.storage.store import Store
from tests.support.clips import scene, write_clip
from tests.support.stock import Stock

SIZE = (480, 270)
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
RED, GREEN, GREY = (200, 40, 40), (40, 120, 40), (88, 88, 88)  # all the same in grey


def slide(*lines, ground=WHITE, ink=BLACK, number="", bar=100, speaker=None):
    image = np.full((*SIZE[::-1], 3), ground, np.uint8)
    cv2.rectangle(image, (0, 0), (480, 50), (0, 0, 128), cv2.FILLED)
    cv2.rectangle(image, (330, 180 - bar), (440, 180), (255, 165, 0), cv2.FILLED)
    for n, line in enumerate(["Results", *lines]):
        cv2.putText(image, line, (20, 35 + 48 * n), 0, 0.6, ink if n else WHITE, 1, cv2.LINE_AA)
    cv2.putText(image, number, (450, 258), 0, 0.5, ink, 1, cv2.LINE_AA)
    if speaker is not None:
        image[-70:, -120:] = np.roll(scene(5, (120, 70)), speaker, axis=1)
    return image


def page(words):
    image = slide(bar=0)
    for n in range(11):
        cv2.putText(
            image, (words * 4)[n : n + 55], (10, 70 + 18 * n), 0, 0.55, BLACK, 1, cv2.LINE_AA
        )
    return image


def card(word):
    return cv2.putText(np.zeros((*SIZE[::-1], 3), np.uint8), word, (190, 140), 0, 0.9, WHITE, 2)


def street(colour=None, *, radius=60, pan=0):
    image = scene(1, SIZE)
    if colour:
        cv2.circle(image, (240, 150), radius, colour, cv2.FILLED, cv2.LINE_AA)
    return np.roll(image, pan, axis=1)


def smaller(image):
    return cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def coarse(image):
    return cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 35])[1], 1)


def watermarked(image):
    marked = cv2.putText(image.copy(), "@reuploads", (350, 255), 0, 0.65, WHITE, 2)
    return cv2.addWeighted(image, 0.5, marked, 0.5, 0)


DARK = {"ground": (20, 24, 40), "ink": WHITE}
DIFFERENT = {
    "all lines": (slide("Quicksort", "Heaps"), slide("Dijkstra", "Flows")),
    "a page of text": (page("river stone market value "), page("growth of early paper ")),
    "a title card": (card("Spring"), card("Winter")),
    "a digit": (slide("Sales rose 43%"), slide("Sales rose 48%")),
    "a digit, at half the size": (slide("Sales rose 41%"), smaller(slide("Sales rose 40%"))),
    "a page number": (slide("Sales", number="3", **DARK), slide("Sales", number="8", **DARK)),
    "a last line": (slide("a", "b", "c", **DARK), slide("a", "b", "c", "and more", **DARK)),
    "a bar": (slide("Sales"), slide("Sales", bar=80)),
    "a word beside a speaker": (slide("It rose", speaker=0), slide("It fell", speaker=4)),
    "a colour": (street(RED), street(GREEN)),
    "a colour and none": (street(RED), street(GREY)),
    "a colour, at another moment": (street(RED), street(GREEN, pan=14)),
    "a small object's colour": (street(RED, radius=8), street(GREEN, radius=8)),
    "a small object": (street(), street(BLACK, radius=6)),
    "everything": (scene(1, SIZE), scene(2, SIZE)),
}
REUPLOADS = {
    "coarse": coarse,
    "smaller": smaller,
    "enlarged again": lambda image: cv2.resize(smaller(image), SIZE),
    "watermarked": watermarked,
    "brighter": lambda image: cv2.convertScaleAbs(image, alpha=0.92, beta=18),
    "between bars": lambda image: np.pad(image, ((105, 105), (0, 0), (0, 0))),
}


@pytest.fixture
def publish(stack):
    """Adds a video, later than the last, whose one still is in the one copy group."""
    stock, years = Stock(stack), itertools.count(2000)

    def add(name, picture, group=1):
        stock.video(
            name, {"group": group, "picture": picture}, published_at=f"{next(years)}-01-01Z"
        )

    return add


@pytest.fixture
def export(stack, tmp_path):
    numbers = itertools.count()

    def write(**options):
        out = tmp_path / f"export-{next(numbers)}"
        result = stack.client.export(out, collection="c", format="jsonl", **options)
        lines = Path(out, "frames.jsonl").read_text().splitlines() if result.out else []
        return {row["video_id"]: row for row in map(json.loads, lines)}

    return write


@pytest.mark.slow
def test_different_pictures_in_one_group_are_all_kept(publish, export):
    for group, (name, (first, second)) in enumerate(DIFFERENT.items(), 1):
        publish(f"before {name}", first, group)
        publish(name, second, group)

    assert DIFFERENT.keys() - export().keys() == set()


@pytest.mark.slow
def test_reuploads_are_still_left_out(publish, export):
    originals = {"street": street(RED), "light": slide("Sales rose"), "dark": slide("Up", **DARK)}
    for group, (name, original) in enumerate(originals.items(), 1):
        publish(name, original, group)
        for alteration, alter in REUPLOADS.items():
            publish(f"{name}, {alteration}", alter(original), group)
    publish("another moment", street(RED, pan=14))

    assert export().keys() == originals.keys()


def test_each_picture_of_a_chained_group_is_kept_once(publish, export):
    between = cv2.addWeighted(street(RED), 0.5, street(GREEN), 0.5, 0)
    for name, picture in [("red", street(RED)), ("link", between), ("green", street(GREEN))]:
        publish(name, smaller(picture))
    publish("green again", smaller(street(GREEN)))

    rows = export(keep_duplicates=True)
    assert rows["green"]["duplicate_of"] is None
    assert rows["green again"]["duplicate_of"] == rows["green"]["frame_id"]


def test_since_last_gives_a_lookalike_and_looks_at_no_still_twice(publish, export, monkeypatch):
    publish("red", smaller(street(RED)))
    export()
    publish("green", smaller(street(GREEN)))
    publish("red again", smaller(street(RED)))
    assert list(export(since_last=True)) == ["green"]

    monkeypatch.delattr(Store, "open")
    assert export(since_last=True) == {}


@pytest.mark.slow
def test_the_work_for_a_still_does_not_grow_with_its_group(publish, export, monkeypatch):
    compared, same_picture = [], sieve.same_picture
    monkeypatch.setattr(
        sieve, "same_picture", lambda *two: compared.append(1) or same_picture(*two)
    )
    for again, number in itertools.product(("", " again"), range(20)):
        publish(f"{number}{again}", slide(f"Question {number}"))

    assert list(export()) == [str(number) for number in range(20)]
    assert len(compared) <= 3 * 40


def test_one_extraction_keeps_its_own_repeats(stack, export):
    Stock(stack).video("a", {"group": 1}, {"group": 1})
    assert export()["a"]["shot"] == 1


def test_a_damaged_still_stands_for_no_other(stack, publish, export):
    publish("damaged", smaller(street()))
    publish("whole", smaller(street()))
    (stack.data_dir / "frames/web/damaged/recipe/0.jpg").write_bytes(b"junk")

    assert "whole" in export()


@pytest.mark.slow
def test_videos_marked_as_copies_keep_their_different_stills(stack, tmp_path, export):
    pictures = [*DIFFERENT["all lines"], *DIFFERENT["a colour"], watermarked(street(RED))]
    stack.worker("extract")
    for n, picture in enumerate(pictures):
        file = write_clip(tmp_path / f"{n}.mp4", [picture] * 25)
        stack.wait(stack.client.extract(file, collection="c")[0].job_id)
        file.unlink()

    assert all(frame.copy_group for frame in stack.client.frames().frames)
    assert len(export()) == 4
