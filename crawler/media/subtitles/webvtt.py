"""Reads WebVTT and SRT, which differ too little to be told apart."""

import html
import math
import re
from collections.abc import Iterator

from crawler.models.speech import Cue

_TIME = r"(?:\d+:)?\d\d?:\d\d?(?:[.,]\d+)?"
_GAP = r"[^\S\n]*"
TIMING = re.compile(rf"(?m)^{_GAP}(?:\d+ +)?(-?{_TIME}){_GAP}[^\w\s]+ ?>{_GAP}({_TIME}).*")
_NEXT_NUMBER = re.compile(r"\n *\d+ *\n\Z")
_NOT_SAID = re.compile(r"(?:NOTE|STYLE|REGION)\b")
_RUBY = re.compile(r"(?s)<r[tp]\b[^<>]*>.*?(?=</r[tp]>|</ruby>|\Z)")
# Tracks that were converted from ASS keep some of its codes.
_BREAK = re.compile(r"(?i:<br ?/?>)|\\[Nh]")
_MARKUP = re.compile(rf"</?[a-zA-Z][^<>]*>|< ?/? ?[biu] ?>|<{_TIME}>|\{{(?:\\|[yY]:)[^{{}}]*\}}")
_TICKS, _LOCAL = re.compile(r"MPEGTS:(\d+)"), re.compile(rf"LOCAL:({_TIME})")
_TICKS_PER_S = 90_000
_CLOCK_WRAPS_S = 2**33 / _TICKS_PER_S


def webvtt_cues(text: str) -> Iterator[Cue]:
    """The segments of a stream follow one another, each with a header that may set its clock."""
    first_clock_s = None
    for segment in text.split("\n\nWEBVTT"):
        header, *parts = TIMING.split(f"{segment}\n\n")
        shift_s = 0.0
        if (ticks := _TICKS.search(header)) and (local := _LOCAL.search(header)):
            clock_s = int(ticks[1]) / _TICKS_PER_S - clock_seconds(local[1])
            first_clock_s = clock_s if first_clock_s is None else first_clock_s
            shift_s = math.remainder(clock_s - first_clock_s, _CLOCK_WRAPS_S)
        for start, end, rest in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            yield Cue(clock_seconds(start) + shift_s, clock_seconds(end) + shift_s, _said(rest))


def clock_seconds(time: str) -> float:
    fields = time.removeprefix("-").replace(",", ".").split(":")
    size = math.fsum(float(field) * 60**n for n, field in enumerate(reversed(fields)))
    return -size if time.startswith("-") else size


def _said(rest: str) -> str:
    """`rest` runs up to the next cue's times, so its last block is that cue's name, or empty."""
    first, *others = _NEXT_NUMBER.sub("\n\n", rest).split("\n\n")
    text = "\n".join([first, *(b for b in others[:-1] if not _NOT_SAID.match(b.lstrip("\n")))])
    return html.unescape(_MARKUP.sub("", _BREAK.sub("\n", _RUBY.sub("", text))))
