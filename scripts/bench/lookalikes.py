"""Makes pairs of videos that look alike in small and grey, and show different pictures."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from crawler.media.keyframes.output.render import render
from crawler.media.video.geometry import display_geometry

FRAMES, FPS, LONGEST_SIDE = 60, 20, 480
LEAST_CHROMA = 8  # turning the colours of a grey clip changes nothing
EDITS = ("all colours", "an object's colour", "a small object", "a caption's number")
SLIDE_EDITS = ("all lines", "a word", "a digit", "a line more", "a bar", "a colour", "a photo")
FULL_SLIDE_EDITS = ("a page of text", "a large figure", "a title card")
WORDS = "river stone market value growth early model paper signal garden winter number".split()  # noqa: SIM905

Pair = tuple[str, str, Path, Path]
"""The kind of footage, what differs, and the two files."""


def pairs(clip: Path, cache_folder: Path) -> list[Pair]:
    """The clip moving, a frame of it held, and slides that have it as their photos."""
    folder = cache_folder / clip.stem / "lookalikes"
    folder.mkdir(parents=True, exist_ok=True)
    frames, made = _opening(clip), []
    middle, seed = frames[len(frames) // 2], zlib.crc32(clip.name.encode())
    is_grey = np.abs(_ycc(middle)[..., 1:] - 128).max(axis=2).mean() < LEAST_CHROMA
    for kind, footage in (("moving", frames), ("held", [middle] * FRAMES)):
        for edit in EDITS[int(is_grey) :]:
            sides = [[(f, edit, seed, side) for f in footage] for side in (0, 1)]
            made.append((kind, edit, [(_edited(*given) for given in side) for side in sides]))
    for edit in SLIDE_EDITS:
        made.append(("slide", edit, [_slides(frames, edit, seed, side) for side in (0, 1)]))
    for edit in FULL_SLIDE_EDITS:
        made.append(("slide", edit, [_full_slides(frames, edit, seed, side) for side in (0, 1)]))
    return [
        (kind, edit, *(_write(folder / f"{kind} {edit} {n}.mp4", sides[n], n) for n in (0, 1)))
        for kind, edit, sides in made
    ]


def _opening(clip: Path) -> list[np.ndarray]:
    with av.open(clip) as source:
        stream, frames = source.streams.video[0], []
        for frame in islice(source.decode(stream), FRAMES):
            image = render(frame, display_geometry(stream, frame))
            scale = min(1, LONGEST_SIDE / max(image.shape))
            size = [round(side * scale / 2) * 2 for side in image.shape[1::-1]]
            frames.append(cv2.resize(image, size, interpolation=cv2.INTER_AREA))
    return frames


def _write(file: Path, frames: Iterable[np.ndarray], side: int) -> Path:
    """The second of a pair is shorter and coarser, so that its still is of another moment."""
    if not file.exists():
        with av.open(draft := file.with_suffix(".part"), "w", format="mp4") as output:
            options = {"preset": "ultrafast", "crf": str(22 + 4 * side), "threads": "1"}
            stream = output.add_stream("libx264", rate=FPS, options=options)
            for image in islice(frames, 3 * side, None):
                if not stream.codec_context.is_open:
                    stream.height, stream.width = image.shape[:2]
                output.mux(stream.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
            output.mux(stream.encode())
        draft.rename(file)
    return file


def _ycc(image: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb).astype(np.float32)


def _edited(frame: np.ndarray, edit: str, seed: int, side: int) -> np.ndarray:
    height, width = frame.shape[:2]
    chance, unit, image = np.random.default_rng(seed), (height * width) ** 0.5, frame.copy()
    place = (chance.uniform(0.3, 0.7, 2) * (width, height)).astype(int).tolist()
    if edit == "all colours" and side:
        turn = cv2.getRotationMatrix2D((128, 128), chance.uniform(60, 300), 1)
        levels = _ycc(frame)
        levels[..., 1:] = cv2.transform(levels[..., 1:], turn)
        image = cv2.cvtColor(levels.clip(0, 255).astype(np.uint8), cv2.COLOR_YCrCb2BGR)
    elif edit == "an object's colour":  # a hundredth of the picture, in two colours of one grey
        colours = chance.permutation([(40, 40, 200), (40, 120, 40), (200, 90, 40), (88, 88, 88)])
        cv2.circle(image, place, round(unit * 0.056), colours[side].tolist(), -1, cv2.LINE_AA)
    elif edit == "a small object" and side:  # a parcel, of a three-hundredth
        corner = [at + round(unit * 0.058) for at in place]
        cv2.rectangle(image, place, corner, chance.integers(30, 226, 3).tolist(), -1)
        cv2.rectangle(image, place, corner, (30, 30, 30), 1)
    elif edit == "a caption's number":
        text, at = f"Lap {chance.permutation(10)[side]} of 12", (width // 3, height * 3 // 4)
        cv2.putText(image, text, at, cv2.FONT_HERSHEY_SIMPLEX, unit / 450, (255, 255, 255), 2)
    return image


def _template(frames: list[np.ndarray], seed: int, chance: np.random.Generator):
    """A slide on a light, dark, shaded or photographic ground, a pen, and the colour for text."""
    ground = (
        np.full((1, 1, 3), 250, np.uint8),
        np.full((1, 1, 3), (50, 34, 28), np.uint8),
        np.array([[(250, 240, 225)], [(225, 185, 150)]], np.uint8),
        frames[0] // 2,
    )[seed % 4]
    slide = Image.fromarray(cv2.resize(ground, (960, 540)))
    pen = ImageDraw.Draw(slide)
    pen.rectangle((0, 0, 960, 90), tuple(chance.integers(0, 150, 3).tolist()))
    pen.text((30, 20), "Results for the year", "white", ImageFont.load_default(44))
    return slide, pen, "white" if seed % 2 else "black"


def _full_slides(frames: list[np.ndarray], edit: str, seed: int, side: int) -> Iterator[np.ndarray]:
    slide, pen, ink = _template(frames, seed, chance := np.random.default_rng(seed))
    size, own = int(chance.integers(20, 56)), np.random.default_rng([seed, side])
    if edit == "a page of text":
        for top in range(110, 520 - size, size * 5 // 4):
            line = " ".join(own.choice(WORDS, 260 // size))
            pen.text((40, top), line, ink, ImageFont.load_default(size))
    elif edit == "a title card":
        pen.rectangle((0, 0, 960, 540), "black" if seed % 2 else "white")
        title = f"{WORDS[(seed + side) % 12]} {own.integers(1000)}"
        pen.text((480, 270), title, ink, ImageFont.load_default(2 * size), "mm")
    else:
        for left in range(80, 880, 100):
            pen.rectangle((left, int(own.integers(120, 450)), left + 70, 500), (200, 120, 40))
    return _shown(slide, frames, seed)


def _slides(frames: list[np.ndarray], edit: str, seed: int, side: int) -> Iterator[np.ndarray]:
    chance, changed = np.random.default_rng(seed), edit if side else None
    slide, pen, ink = _template(frames, seed, chance)
    words, digits = chance.choice(WORDS, (2, 5, 3)), chance.permutation(10)
    lines = [" ".join(line) for line in words[int(changed == "all lines")]]
    lines[1] += f" 4{digits[int(changed == 'a digit')]}%"
    lines[2] += " falls" if changed == "a word" else " rises"
    font = ImageFont.load_default(int(chance.integers(18, 32)))
    for n, line in enumerate(lines[: 4 + (changed == "a line more")]):
        pen.text((40, 130 + 70 * n), line, ink, font)
    for n, size in enumerate((60, 110, 130 if changed == "a bar" else 90)):
        colour = (60, 160, 60) if changed == "a colour" and n == 1 else (40, 100, 220)
        pen.rectangle((560 + 50 * n, 480 - size, 595 + 50 * n, 480), colour)
    photo = frames[-1][::-1, ::-1] if changed == "a photo" else frames[-1]
    slide.paste(Image.fromarray(cv2.resize(photo, (200, 140))), (640, 130))
    return _shown(slide, frames, seed)


def _shown(slide: Image.Image, frames: list[np.ndarray], seed: int) -> Iterator[np.ndarray]:
    """At one of two sizes. A third have a speaker in a corner."""
    image = cv2.resize(np.asarray(slide), (960, 540) if seed % 5 < 2 else (640, 360), None, 0, 0, 3)
    width, height = image.shape[1] // 5, image.shape[0] // 4
    for frame in frames[:24]:
        if seed % 3 == 0:
            image[-height:, -width:] = cv2.resize(frame, (width, height), None, 0, 0, 3)
        yield image
