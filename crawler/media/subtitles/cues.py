"""Reads one track, in whichever format it is, and tidies its lines."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import av
import pysubs2
from av.subtitles.subtitle import AssSubtitle

from crawler.media.subtitles.ttml import ROOT, ttml_cues
from crawler.media.subtitles.webvtt import TIMING, webvtt_cues
from crawler.media.video.container import open_video
from crawler.media.video.excerpts import read_timeline
from crawler.models.speech import Cue
from crawler.util.text import one_line
from crawler.util.times import END_S

_LONGEST_CUE = 2000
_ROLLING_WORD = re.compile(r"\.\d{3}><c[.>]")
_DRAWING = re.compile(r"\\p[1-9]")
_FLASH_S = 0.02
_LINE_S = 5


def read_cues(text: str) -> list[Cue]:
    """Raises `ValueError` for what is no subtitles."""
    try:
        if (text := text.strip()).startswith("{"):
            return _tidy(_from_json(json.loads(text)))
        if text.startswith("<") and ROOT.search(text):
            return _tidy(ttml_cues(text))
        cues = [*(webvtt_cues(text) if TIMING.search(text) else _from_ass(text))]
    except Exception as error:  # a damaged file fails in any of the parsers, in any way
        raise ValueError("it is not SRT, WebVTT, ASS, TTML or a transcript in JSON") from error
    flashes = sum(cue.end_s - cue.start_s <= _FLASH_S for cue in cues)
    is_rolling = _ROLLING_WORD.search(text) or 5 * flashes > len(cues)
    return _tidy(_unrolled(cues) if is_rolling else cues)


def embedded_cues(file: Path, index: int) -> list[Cue]:
    origin_s, cues = read_timeline(file).origin_s, []
    with open_video(file) as video:
        stream = next(s for s in video.container.streams.subtitles if s.index == index)
        try:
            for packet in video.container.demux(stream):
                if packet.size and packet.pts is not None and packet.time_base:
                    start_s = float(packet.pts * packet.time_base) - origin_s
                    end_s = start_s + float((packet.duration or 0) * packet.time_base)
                    parts = (
                        part.dialogue
                        for part in packet.decode()
                        if isinstance(part, AssSubtitle)
                        and not _DRAWING.search(part.ass.decode(errors="replace"))
                    )
                    cues.append(Cue(start_s, end_s, b" ".join(parts).decode(errors="replace")))
        except av.FFmpegError as error:
            raise ValueError("it is damaged") from error
    return _tidy(cues)


def _from_ass(text: str) -> Iterator[Cue]:
    """pysubs2 knows some rarer formats too. Its own test for drawings is slow on long lines."""
    for event in pysubs2.SSAFile.from_string(text):
        if not event.is_comment and not _DRAWING.search(event.text):
            yield Cue(event.start / 1000, event.end / 1000, event.plaintext)


def _from_podcast(segments: list[dict[str, Any]]) -> list[Cue]:
    """A segment may be a single word, and a search sees only a line and the next."""
    lines: list[Cue] = []
    for part in segments:
        start_s, said = float(part["startTime"]), str(part["body"]).strip()
        cue = Cue(start_s, float(part.get("endTime") or start_s), said)
        is_open = lines and not lines[-1].text.endswith((".", "?", "!"))
        if is_open and " " not in said and 0 < cue.end_s - lines[-1].start_s <= _LINE_S:
            line = lines.pop()
            cue = Cue(line.start_s, cue.end_s, f"{line.text} {said}"[:_LONGEST_CUE])
        lines.append(cue)
    return lines


def _from_json(document: dict[str, list[dict[str, Any]]]) -> Iterator[Cue]:
    if "events" not in document:
        yield from _from_podcast(document["segments"])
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
