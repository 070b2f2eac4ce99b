"""Builds the benchmark's videos from the footage, once, in the user's cache."""

import os
import random
import string
import subprocess
from pathlib import Path

import cv2
import numpy as np

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "framecrawl-bench"
# Enough of each clip that together they outlast three minutes.
EXCERPT_S = 7.5
SLIDES, SLIDE_S = 12, 15
ENCODERS = {
    "H.264": ("libx264",),
    "VP9": ("libvpx-vp9", "-crf", "32", "-b:v", "0", "-deadline", "realtime", "-cpu-used", "8"),
    "AV1": ("libsvtav1", "-crf", "35", "-preset", "12"),
}


def cost_video(footage: Path) -> Path:
    """Three minutes of 720p30 H.264 at x264's defaults, which include B-frames and CRF 23."""
    return _cached("720p.mp4", *_montage(footage, "1280:720", EXCERPT_S), "-t", "180")


def slides_video(footage: Path, codec: str = "H.264") -> Path:
    """Three minutes of 720p30 slides on one template, with a speaker in a corner."""
    CACHE.mkdir(parents=True, exist_ok=True)
    for number in range(SLIDES):
        _draw_slide(number, CACHE / f"slide_{number}.png")
    slides = ["-framerate", f"1/{SLIDE_S}", "-i", str(CACHE / "slide_%d.png")]
    speech = next(footage.glob("calm/speech*"))
    inset = _cached("inset.mp4", "-i", str(speech), "-an", "-vf", "fps=30,scale=256:144")
    graph = "[0:v]format=yuv420p,fps=30[slides];[slides][1:v]overlay=W-w-16:H-h-16"
    inputs = [*slides, "-stream_loop", "-1", "-i", str(inset), "-filter_complex", graph]
    length = ["-t", str(SLIDES * SLIDE_S)]
    return _cached(f"slides_{codec}.mp4", *inputs, *length, "-c:v", *ENCODERS[codec])


def _draw_slide(number: int, file: Path) -> None:
    rng = random.Random(number)
    slide = np.full((720, 1280, 3), 250, np.uint8)
    slide[:110] = (120, 60, 30)
    for line, y in enumerate((75, 210, 300, 390, 480)):
        words = ("".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 8))) for _ in "12345")
        ink = (40, 40, 40) if line else (255, 255, 255)
        cv2.putText(slide, " ".join(words), (70, y), cv2.FONT_HERSHEY_SIMPLEX, 1.3, ink, 2)
    cv2.imwrite(str(file), slide)


def memory_videos(footage: Path) -> tuple[Path, Path]:
    """Forty seconds of 1080p30 with many cuts, and the same ten times over."""
    short = _cached("1080p.mp4", *_montage(footage, "1920:1080", 1.5), "-preset", "veryfast")
    return short, _cached("1080p_x10.mp4", "-stream_loop", "9", "-i", str(short), "-c", "copy")


def _montage(footage: Path, size: str, excerpt_s: float) -> list[str]:
    clips = sorted((footage / "edited").iterdir())
    # Cropped to fill the frame, because black bars cost a decoder next to nothing.
    fit = f"fps=30,scale={size}:force_original_aspect_ratio=increase,crop={size},setsar=1"
    fitted = "".join(f"[{n}:v:0]{fit},format=yuv420p[v{n}];" for n in range(len(clips)))
    joined = "".join(f"[v{n}]" for n in range(len(clips))) + f"concat=n={len(clips)}"
    inputs = [word for clip in clips for word in ("-t", str(excerpt_s), "-i", str(clip))]
    return [*inputs, "-filter_complex", fitted + joined, "-an", "-r", "30", "-c:v", "libx264"]


def _cached(name: str, *arguments: str) -> Path:
    video, draft = CACHE / name, CACHE / f"draft_{name}"
    if not video.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *arguments, draft], check=True)
        draft.replace(video)
    return video
