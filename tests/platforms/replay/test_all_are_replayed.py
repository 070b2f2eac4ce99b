from fnmatch import fnmatch
from pathlib import Path

from tests.support.recordings import recordings

NOT_REPLAYED = {
    "captions/*": "tests/speech reads them",
    "peertube/video_captions.json": "tests/speech reads it",
    "lists/*": "tests/units/test_dataset_lists.py reads them",
    "tiktok/oembed.json": "neither framecrawl nor yt-dlp asks for TikTok's oEmbed",
}


def test_every_recording_is_replayed_or_left_out_for_a_reason():
    tests = "".join(file.read_text() for file in Path(__file__).parent.glob("test_replay_*.py"))
    unused = {name for name in recordings() if f'"{name}"' not in tests}

    assert {n for n in unused if not any(fnmatch(n, listed) for listed in NOT_REPLAYED)} == set()
    assert all(any(fnmatch(name, listed) for name in unused) for listed in NOT_REPLAYED)
