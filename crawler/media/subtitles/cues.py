"""Reads one track. pysubs2 knows the formats of files; the two JSON formats are the sites' own."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import pysubs2
from av.subtitles.subtitle import AssSubtitle

from crawler.media.video.container import open_video
from crawler.media.video.excerpts import read_timeline
from crawler.models.speech import Cue
from crawler.util.text import one_line
from crawler.util.times import END_S

LARGEST_TRACK_MB = 20
_LONGEST_CUE = 2000
_WORD_TIME = re.compile(r"<(?:\d+:)?\d\d:\d\d\.\d+>")
# pysubs2 would take a cue's name, or a comment, for the text of the cue before.
_NOT_CUES = re.compile(r"(?m)(?<=\n\n)(?:NOTE\b.*(?:\n.+)*|(?!.*-->).+\n(?=[\d:.]+ +-->))")
_RUBY = re.compile(r"<rt>[^<]*</rt>")
_FLASH_S = 0.02


def read_cues(text: str) -> list[Cue]:
    """Raises `ValueError` for what is no subtitles."""
    try:
        if (text := text.strip()).startswith("{"):
            return _tidy(_from_json(json.loads(text)))
        if re.match(r"(?i)webvtt", text):
            text = "WEBVTT" + _NOT_CUES.sub("", _RUBY.sub("", text[6:]))
        events = pysubs2.SSAFile.from_string(_WORD_TIME.sub("", text)).get_text_events()
        cues = [Cue(e.start / 1000, e.end / 1000, html.unescape(e.plaintext)) for e in events]
    except Exception as error:  # a damaged file fails in any of the parsers, in any way
        raise ValueError("it is not SRT, WebVTT, ASS, TTML or a transcript in JSON") from error
    flashes = sum(cue.end_s - cue.start_s <= _FLASH_S for cue in cues)
    return _tidy(_unrolled(cues) if _WORD_TIME.search(text) or 5 * flashes > len(cues) else cues)


def embedded_cues(file: Path, index: int) -> list[Cue]:
    origin_s, cues = read_timeline(file).origin_s, []
    with open_video(file) as video:
        stream = next(s for s in video.container.streams.subtitles if s.index == index)
        try:
            for packet in video.container.demux(stream):
                if packet.size and packet.pts is not None and packet.time_base:
                    start_s = float(packet.pts * packet.time_base) - origin_s
                    end_s = start_s + float((packet.duration or 0) * packet.time_base)
                    parts = (p.dialogue for p in packet.decode() if isinstance(p, AssSubtitle))
                    cues.append(Cue(start_s, end_s, b" ".join(parts).decode(errors="replace")))
        except av.FFmpegError as error:
            raise ValueError("it is damaged") from error
    return _tidy(cues)


def _from_json(document: dict[str, list[dict[str, object]]]) -> Iterator[Cue]:
    if "events" not in document:  # a podcast's transcript
        for part in document["segments"]:
            yield Cue(float(str(part["startTime"])), float(str(part["endTime"])), str(part["body"]))
        return
    cues = []
    for event in document["events"]:
        words = event.get("segs")
        said = "".join(word.get("utf8", "") for word in words) if isinstance(words, list) else ""
        if said.strip():
            start_ms, length_ms = (float(str(event.get(k, 0))) for k in ("tStartMs", "dDurationMs"))
            cues.append(Cue(start_ms / 1000, (start_ms + length_ms) / 1000, said))
    # A line stays on screen beside the next, but has been said by then.
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        is_overtaken = following and cue.start_s < following.start_s < cue.end_s
        yield cue._replace(end_s=following.start_s) if following and is_overtaken else cue


def _unrolled(cues: list[Cue]) -> Iterator[Cue]:
    """Automatic captions show each line again, alone and then above the next."""
    shown = None
    for cue in cues:
        lines = [*filter(None, map(one_line, cue.text.splitlines()))]
        new = lines[1:] if lines[:1] == [shown] else lines
        shown = lines[-1] if lines else None
        yield cue._replace(text=" ".join(new))


def _tidy(cues: Iterable[Cue]) -> list[Cue]:
    lines = (
        Cue(round(max(start_s, 0), 3), round(min(end_s, END_S), 3), one_line(text, _LONGEST_CUE))
        for start_s, end_s, text in cues
        if max(start_s, 0) <= min(end_s, END_S)
    )
    distinct = dict.fromkeys(cue for cue in lines if cue.text)
    return sorted(distinct, key=lambda cue: cue.start_s)
