import pytest

from crawler import extract_keyframes
from crawler.models.keyframes import KeyframeOptions
from tests.support.clips import write_clip


@pytest.fixture
def extract(tmp_path):
    def run(frames, **options):
        clip = write_clip(tmp_path / "clip.mp4", frames)
        return extract_keyframes(clip, tmp_path / "out", KeyframeOptions(**options))

    return run
