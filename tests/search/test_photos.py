"""Reading a photo, and locating its object in a still."""

import io

import numpy as np
import pytest
from PIL import Image

from crawler import InvalidInputError
from crawler.models.requests import parse_request
from crawler.vision.keypoints import Features, locate
from crawler.vision.pictures import read_picture
from tests.support.clips import scene

STILL = Image.fromarray(scene(1, (640, 360)))


def saved(picture, kind="PNG", **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def test_a_turned_crop_on_a_white_ground_is_located_with_its_box():
    photo = STILL.crop((200, 60, 500, 300)).rotate(7, fillcolor="white").resize((450, 360))

    box = locate(Features(photo), Features(STILL)).in_pixels(1280, 720)

    assert np.allclose(box, [400, 120, 600, 480], atol=70)


def test_nothing_is_located_in_another_scene_or_from_a_blank():
    photo = Features(STILL.crop((200, 60, 500, 300)))
    others = [Image.fromarray(scene(seed, (640, 360))) for seed in range(2, 12)]

    assert not any(locate(photo, Features(other)) for other in others)
    for size in [(1, 1), (640, 2), (300, 300)]:
        assert locate(Features(Image.new("RGB", size)), Features(STILL)) is None


def test_a_photo_reads_the_same_however_it_was_saved():
    (exif := Image.Exif())[0x0112] = 6  # the camera was on its side
    files = [
        saved(STILL.rotate(90, expand=True), "JPEG", exif=exif, quality=95),
        saved(STILL.convert("CMYK"), "JPEG", quality=95),
        saved(STILL.convert("RGBA")),
        saved(STILL.convert("P", palette=Image.Palette.ADAPTIVE)),
        saved(STILL, "WEBP"),
    ]
    for file in files:
        assert np.abs(np.asarray(read_picture(file, side=640), int) - STILL).mean() < 4
    clear = read_picture(saved(Image.new("RGBA", (8, 8), (0, 0, 0, 0))), side=640)
    assert clear.getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: saved(STILL)[:2000], "damaged"),
        (lambda: b"", "damaged"),
        (lambda: saved(Image.new("1", (10_000, 9000))), "over 80 megapixels"),
    ],
)
def test_a_damaged_or_huge_picture_is_refused_with_the_cause(content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read_picture(content(), side=640)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"match": {"image": "/etc/passwd.jpg"}}, "base64"),
        ({"match": " "}, "give words"),
        ({"match": "tea", "index": False}, "needs the index"),
        ({"index": True, "job_type": "crawl"}, "makes no stills"),
    ],
)
def test_a_match_that_cannot_work_is_refused_and_text_is_never_a_path(fields, cause):
    with pytest.raises(InvalidInputError, match=cause):
        parse_request({"queries": ["tea"]} | fields)
