"""What is transparent is not shown, and what is opaque stays visible."""

import av
import cv2
import numpy as np
import pytest

from crawler import extract_keyframes
from tests.support.clips import SIZE, scene

FORMATS = {
    "vp9.webm": ("libvpx-vp9", "yuva420p"),
    "png.mov": ("png", "rgba"),
    "prores.mov": ("prores_ks", "yuva444p10le"),
}
DISC = cv2.circle(np.zeros(SIZE[::-1], np.uint8), (80, 48), 30, 255, cv2.FILLED)


@pytest.fixture(params=FORMATS)
def still_of(request, tmp_path):
    def run(colours):
        codec, pixel_format = FORMATS[request.param]
        with av.open(tmp_path / request.param, "w") as container:
            stream = container.add_stream(codec, rate=25)
            (stream.width, stream.height), stream.pix_fmt = SIZE, pixel_format
            for _ in range(10):
                frame = av.VideoFrame.from_ndarray(np.dstack([colours, DISC]), "rgba")
                container.mux(stream.encode(frame.reformat(format=pixel_format)))
            container.mux(stream.encode())
        (still,) = extract_keyframes(tmp_path / request.param, tmp_path / "out").keyframes
        return cv2.imread(still.path).astype(int)

    return run


@pytest.mark.parametrize("level", [0, 255])
def test_a_logo_stands_out_from_its_ground(still_of, level):
    still = still_of(np.full((*DISC.shape, 3), level, np.uint8))

    assert still[48, 80] == pytest.approx([level] * 3, abs=8)
    assert still[5, 5] == pytest.approx([255 - level] * 3, abs=8)


def test_a_cut_out_does_not_show_its_hidden_background(still_of):
    still = still_of(scene(1))

    assert still[:, :40].min() > 240
    assert still[30:66, 62:98].std() > 20
