"""How each extractor is run, and how its findings are put in the form that the scorer reads."""

import csv
import json
import re
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Any

from usage import Command, measure

from crawler.client.updating import find_uv

Result = dict[str, Any]

SCENEDETECT = "scenedetect==0.7.3"
BARE_DECODE = """
import sys, av
with av.open(sys.argv[1]) as container:
    container.streams.video[0].codec_context.thread_count = 1
    for _ in container.decode(video=0):
        pass
"""


def framecrawl(videos: list[Path], out: Path) -> Command:
    program = Path(sys.executable).with_name("framecrawl")
    return [program, "keyframes", *videos, "--out", out, "--json"]


def scenedetect(video: Path, out: Path, *actions: str) -> Command:
    return [_scenedetect_program(), "-q", "-i", video, "-o", out, "detect-adaptive", *actions]


def ffmpeg(video: Path, out: Path) -> Command:
    select = ["-vf", "select='gt(scene,0.3)',showinfo", "-fps_mode", "vfr", "-an"]
    # Without a full-range format, a video with no cut fails to open the JPEG encoder.
    return ["ffmpeg", "-y", "-i", video, *select, "-pix_fmt", "yuvj420p", out / "%05d.jpg"]


def bare_decode(video: Path) -> Command:
    return [sys.executable, "-c", BARE_DECODE, video]


def framecrawl_results(videos: list[Path], out: Path) -> list[Result]:
    return [json.loads(line) for line in measure(framecrawl(videos, out)).output.splitlines()]


def scenedetect_result(video: Path, out: Path) -> Result:
    """Its one still for each shot is the middle frame."""
    measure(scenedetect(video, out, "list-scenes", "--skip-cuts", "-f", "scenes.csv"))
    with (out / "scenes.csv").open() as file:
        rows = list(csv.DictReader(file))
    spans = [(float(r["Start Time (seconds)"]), float(r["End Time (seconds)"])) for r in rows]
    return _result(video, [start for start, _ in spans], [sum(span) / 2 for span in spans])


def ffmpeg_result(video: Path, out: Path) -> Result:
    """Its stills are the first frames of the shots; it is given the video's first as well."""
    log = measure(ffmpeg(video, out)).output
    starts_s = [0.0, *map(float, re.findall(r"pts_time:(\S+)", log))]
    return _result(video, starts_s, starts_s)


def _result(video: Path, starts_s: list[float], stills_s: list[float]) -> Result:
    return {
        "file": str(video),
        "shots": [{"start_s": start_s} for start_s in starts_s],
        "keyframes": [{"time_s": time_s} for time_s in stills_s],
    }


@cache
def _scenedetect_program() -> Path:
    """Install it in an environment of its own, so that uv's time is not counted as its time."""
    locate = ["python", "-c", "import sys; print(sys.executable)"]
    packages = ["--from", SCENEDETECT, "--with", "opencv-python-headless"]
    command = [find_uv() or "uv", "tool", "run", "--compile-bytecode", *packages]
    python = subprocess.run([*command, *locate], check=True, stdout=subprocess.PIPE, text=True)
    return Path(python.stdout.strip()).with_name("scenedetect")
