"""Checks against real files, which cannot be shipped: set FOOTAGE_DIR to run them."""

import json
import os
from pathlib import Path

import pytest

from crawler import extract_keyframes
from crawler.errors import PermanentError
from crawler.media.keyframes.output.stills import validate_stills
from crawler.media.video.probe import probe_video

FOOTAGE = Path(os.environ["FOOTAGE_DIR"]) if os.environ.get("FOOTAGE_DIR") else None
AWKWARD = json.loads((FOOTAGE / "awkward.json").read_text()) if FOOTAGE else {}

pytestmark = pytest.mark.skipif(FOOTAGE is None, reason="FOOTAGE_DIR is not set")


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_files_come_out_as_a_player_shows_them(name, tmp_path):
    file, expected = FOOTAGE / "awkward" / name, AWKWARD[name]
    if expected.get("error"):
        with pytest.raises(PermanentError):
            extract_keyframes(file, tmp_path)
        return

    result = extract_keyframes(file, tmp_path)

    validate_stills(result)
    assert not result.partial
    for picture in (probe_video(file), *result.keyframes):
        assert picture.width / picture.height == pytest.approx(expected["aspect"], rel=0.01)
    if (last_s := expected["last_frame_s"]) is not None:
        assert result.keyframes[-1].time_s - 0.001 <= last_s < result.duration_s <= last_s + 2


def test_the_probe_accepts_every_ordinary_clip():
    files = [*FOOTAGE.glob("edited/*"), *FOOTAGE.glob("single/*")]

    assert files
    assert all(probe_video(file).width > 0 for file in files)
