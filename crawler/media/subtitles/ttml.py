"""Reads TTML, and DFXP, which is the same under an older namespace."""

import math
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from crawler.media.subtitles.webvtt import clock_seconds
from crawler.models.speech import Cue

ROOT = re.compile(r"<(?:\w+:)?tt[\s>]")
_OFFSET = re.compile(r"([\d.]+)(h|ms|m|s|f|t)")


def ttml_cues(text: str) -> Iterator[Cue]:
    root = fromstring(text)
    rates = {_plain(name): value for name, value in root.items()}
    times, over = map(int, rates.get("frameRateMultiplier", "1 1").split())
    frame_s = over / times / float(rates.get("frameRate", 30))
    tick_s = 1 / float(rates.get("tickRate", 1 / frame_s if "frameRate" in rates else 1))
    units = {"h": 3600, "m": 60, "s": 1, "ms": 0.001, "f": frame_s, "t": tick_s}

    def seconds(time: str) -> float:
        if offset := _OFFSET.fullmatch(time):
            return float(offset[1]) * units[offset[2]]
        fields = time.split(":")
        return clock_seconds(":".join(fields[:3])) + (
            float(fields[3]) * frame_s if fields[3:] else 0
        )

    def within(parent: Element, parent_start_s: float, parent_end_s: float) -> Iterator[Cue]:
        if parent.get("timeContainer") == "seq":
            raise ValueError("its parts are timed by one another")
        for element in parent:
            start_s, end_s = parent_start_s + seconds(element.get("begin", "0s")), parent_end_s
            if end := element.get("end"):
                end_s = parent_start_s + seconds(end)
            elif length := element.get("dur"):
                end_s = start_s + seconds(length)
            if _plain(element.tag) in ("p", "span") and end_s < math.inf:
                yield Cue(start_s, end_s, _said(element))
            else:
                yield from within(element, start_s, end_s)

    return within(root, 0, math.inf)


def _said(element: Element) -> str:
    if (name := _plain(element.tag)) not in ("p", "span"):
        return " " if name == "br" else ""
    return (element.text or "") + "".join(_said(child) + (child.tail or "") for child in element)


def _plain(name: str) -> str:
    return name.rpartition("}")[2]
