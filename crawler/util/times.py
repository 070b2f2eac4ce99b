"""Positions in a video as people and datasets write them."""

import re

from crawler.util.text import clock, one_line

END_S = 12 * 3600.0
"""No video is longer, so a range that ends here runs to the end of any."""

Range = tuple[float, float]
WHOLE: Range = (0.0, END_S)

_CLOCK = re.compile(
    r"(?:(?:(\d+):(?=[0-5]?\d:))?(\d+):(?=[0-5]?\d(?!\d)))?(\d+(?:[.,]\d*)?|[.,]\d+)"
)
_THOUSANDS = re.compile(r"(\d\d?)([,. '\xa0\u202f])(\d{3})(?!\2)[.,](\d+)")
_EXPONENT = re.compile(r"\d(\.\d+)?[eE][+-]\d\d?")  # as numpy and spreadsheets write it
_UNIT = re.compile(r"(?i)\s*(s|secs?|seconds?)$")
_PAST_MIDNIGHT = re.compile(r"(?i)^12(:.*:.*?)\s*AM$")  # a spreadsheet's way to show 0:01:05
_BETWEEN = re.compile(r"(?<=[\ds\s])(?:-->|[-\u2013\u2014]|to\b|\.\.)")


def read_time(value: object, unit_s: float = 1) -> float:
    """Seconds, `M:SS` or `H:MM:SS.mmm`; raises `ValueError`. A plain number counts `unit_s`."""
    text = f"{value:f}" if isinstance(value, float) else str(value).strip()
    if grouped := _THOUSANDS.fullmatch(text):
        text = f"{grouped[1]}{grouped[3]}.{grouped[4]}"
    elif _EXPONENT.fullmatch(text):
        text = f"{float(text):f}"
    if not (found := _CLOCK.fullmatch(_PAST_MIDNIGHT.sub(r"0\1", _UNIT.sub("", text[:40])))):
        raise ValueError(
            f"'{one_line(text, 40)}' is not a time; write seconds, M:SS or H:MM:SS.mmm"
        )
    hours, minutes, seconds = (float(part.replace(",", ".")) for part in found.groups("0"))
    time_s = 3600 * hours + 60 * minutes + seconds * (1 if found[2] else unit_s)
    if time_s > END_S:
        raise ValueError(
            f"'{one_line(text, 40)}' is past the 12 hours that a video may last; "
            "write seconds, M:SS or H:MM:SS.mmm"
        )
    return round(time_s, 6)


def read_range(value: object) -> Range:
    """From `1:05-1:20` or a pair. A missing side is the video's start or end."""
    sides = _BETWEEN.split(value, 1) if isinstance(value, str) else value
    if not (isinstance(sides, list | tuple) and len(sides) == 2):
        raise ValueError(f"'{one_line(str(value), 40)}' is not a range, such as 1:05-1:20")
    start, end = (None if side is None or not str(side).strip() else side for side in sides)
    start_s, end_s = read_time(start or 0), END_S if end is None else read_time(end)
    if start_s >= end_s:
        raise ValueError(f"the range {spelled((start_s, end_s))} does not end after its start")
    return start_s, end_s


def spelled(span: Range) -> str:
    start, end = (clock(time_s, 3).rstrip("0").rstrip(".") for time_s in span)
    return f"{start}-{'end' if span[1] == END_S else end}"


def few_spelled(spans: list[Range]) -> str:
    more = f" and {len(spans) - 5:,} more" if len(spans) > 5 else ""
    return ", ".join(map(spelled, spans[:5])) + more


def past_the_end(spans: list[Range], duration_s: float) -> str:
    return (
        f"The video ends at {clock(duration_s, 1)}, so there is nothing in {few_spelled(spans)}; "
        "correct the times."
    )
