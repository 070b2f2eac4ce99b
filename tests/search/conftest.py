import cv2
import numpy as np
import pytest
from PIL import Image

from tests.support.clips import shot, write_clip

SIZE = (480, 270)


def red_circle():
    frame = np.full((SIZE[1], SIZE[0], 3), 255, np.uint8)
    return cv2.circle(frame, (240, 135), 90, (220, 0, 0), cv2.FILLED, cv2.LINE_AA)


@pytest.fixture(scope="session")
def shown(tmp_path_factory):
    """Two clips. The first has a red circle, and then the object of `photo.jpg`."""
    folder = tmp_path_factory.mktemp("shown")
    write_clip(folder / "wanted.mp4", [red_circle()] * 25 + (scene := shot(1, size=SIZE)))
    write_clip(folder / "other.mp4", shot(2, size=SIZE) + shot(3, size=SIZE))
    Image.fromarray(scene[0]).crop((120, 30, 400, 240)).save(folder / "photo.jpg")
    return folder
