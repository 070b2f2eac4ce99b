"""A small list in each published layout, of three videos with clips in their first 4 s."""

import json
from typing import NamedTuple

IDS = ("aB3dE5gH7jK", "-xY9_wV2uT4", "_Qw8-Er6Ty0")
WEBVID_HOST = "stock.example"


class Layout(NamedTuple):
    text: str
    flags: dict
    rows: list
    """For each video: (start, end, extra)."""


def watch_url(video_id):
    return f"https://www.youtube.com/watch?v={video_id}"


def _each(template):
    return "".join(template.replace("@ID", i).replace("@URL", watch_url(i)) + "\n" for i in IDS)


_HD_CLIPS = [
    {"clip_id": "c.1.mp4", "span": ["00:00:00.200", "00:00:00.900"]},
    {"clip_id": "c.2.mp4", "span": ["00:00:02.100", "00:00:03.000"]},
]
_PANDA = (
    """@ID,@URL,"[['0:00:00.200', '0:00:00.900'], ['0:00:02.100', '0:00:03.000']]","""
    """"[""It's a kite."", 'Rain, then sun.']","[0.5, 0.25]\""""
)

LAYOUTS = {
    "kinetics400.csv": Layout(
        "label,youtube_id,time_start,time_end,split,is_cc\n" + _each("yoga,@ID,1,3,val,0"),
        {},
        [(1, 3, {"label": "yoga", "split": "val", "is_cc": "0"})],
    ),
    "kinetics600.csv": Layout(
        "youtube_id,time_start,time_end,split\n" + _each("@ID,0,2,test"),
        {},
        [(0, 2, {"split": "test"})],
    ),
    "audioset.csv": Layout(
        "# Made on a Monday\n# num_ytids=3, num_segs=3\n"
        "# YTID, start_seconds, end_seconds, positive_labels\n"
        + _each('@ID, 2.000, 3.500, "/m/01,/m/02"'),
        {},
        [(2, 3.5, {"positive_labels": "/m/01,/m/02"})],
    ),
    "vggsound.csv": Layout(
        _each('@ID,3,"bell, ringing",train'),
        {"dataset": "vggsound"},
        [(3, 13, {"label": "bell, ringing", "split": "train"})],
    ),
    "vggsound_test.csv": Layout(
        _each("@ID_000002.mp4,owl hooting"),
        {"dataset": "VGGSound"},
        [(2, 12, {"label": "owl hooting"})],
    ),
    "howto100m.csv": Layout(
        "video_id,category_1,category_2,rank,task_id\n" + _each("@ID,Pets,Cats,4,007"),
        {},
        [(None, None, {"category_1": "Pets", "category_2": "Cats", "rank": "4", "task_id": "007"})],
    ),
    "panda70m.csv": Layout(
        "videoID,url,timestamp,caption,matching_score\n" + _each(_PANDA),
        {},
        [
            (0.2, 0.9, {"videoid": "@ID", "caption": "It's a kite.", "matching_score": "0.5"}),
            (2.1, 3, {"videoid": "@ID", "caption": "Rain, then sun.", "matching_score": "0.25"}),
        ],
    ),
    "hdvila.jsonl": Layout(
        _each(json.dumps({"video_id": "@ID", "url": "@URL", "clip": _HD_CLIPS})),
        {},
        [
            (0.2, 0.9, {"video_id": "@ID", "clip_id": "c.1.mp4"}),
            (2.1, 3, {"video_id": "@ID", "clip_id": "c.2.mp4"}),
        ],
    ),
    "webvid.csv": Layout(
        "videoid,name,duration,contentUrl\n"
        + _each(f'17,"Fog, at dawn",PT00H00M04S,https://{WEBVID_HOST}/@ID.mp4'),
        {},
        [(None, None, {"videoid": "17", "name": "Fog, at dawn", "duration": "PT00H00M04S"})],
    ),
}


def rows_of(name, video_id):
    return [
        (start, end, {key: value.replace("@ID", video_id) for key, value in extra.items()})
        for start, end, extra in LAYOUTS[name].rows
    ]
