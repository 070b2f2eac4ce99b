"""Makes re-uploads of a clip: its opening as it is, and five altered copies of that."""

from contextlib import ExitStack
from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np

from crawler.media.keyframes.output.render import render
from crawler.media.video.geometry import display_geometry

ORIGINAL = "original"
ALTERATIONS = ("re-encoded", "resized", "letterboxed", "watermarked", "combined")
OPENING_S = 10
LONGEST_SIDE = 480
WATERMARK_OPACITY = 0.5


def versions(clip: Path, cache_folder: Path) -> dict[str, Path]:
    folder = cache_folder / clip.stem
    files = {name: folder / f"{name}.mp4" for name in ALTERATIONS}
    files[ORIGINAL] = folder / f"{ORIGINAL}{clip.suffix}"
    if not (folder / "done").exists():
        folder.mkdir(parents=True, exist_ok=True)
        _cut_opening(clip, files[ORIGINAL])
        _alter(files)
        (folder / "done").touch()
    return files


def _cut_opening(clip: Path, target: Path) -> None:
    with av.open(clip) as source:
        if source.duration <= (OPENING_S + 1) * av.time_base or clip.suffix == ".avi":
            target.write_bytes(clip.read_bytes())
            return
        with av.open(target, "w") as output:
            stream = source.streams.video[0]
            copy = output.add_stream_from_template(stream, opaque=True)
            for packet in source.demux(stream):
                if not packet.size:
                    continue
                if (packet.pts - (stream.start_time or 0)) * stream.time_base > OPENING_S:
                    break
                packet.stream = copy
                output.mux(packet)


def _alter(files: dict[str, Path]) -> None:
    with av.open(files[ORIGINAL]) as source, ExitStack() as stack:
        outputs = {name: stack.enter_context(av.open(files[name], "w")) for name in ALTERATIONS}
        stream, first_s, last_ms = source.streams.video[0], None, -1
        for frame in source.decode(stream):
            first_s = frame.time if first_s is None else first_s
            last_ms = max(last_ms + 1, round((frame.time - first_s) * 1000))
            for name, planes in _altered(_upright_planes(stream, frame)).items():
                if not outputs[name].streams:
                    _add_stream(outputs[name], planes[0].shape, stream.guessed_rate, name)
                packed = np.concatenate([plane.ravel() for plane in planes])
                copy = av.VideoFrame.from_ndarray(packed.reshape(-1, planes[0].shape[1]), "yuv420p")
                copy.pts, copy.time_base = last_ms, Fraction(1, 1000)
                outputs[name].mux(outputs[name].streams[0].encode(copy))
        for output in outputs.values():
            output.mux(output.streams[0].encode())


def _add_stream(output, shape: tuple[int, int], rate: Fraction, name: str) -> None:
    crf = "32" if name in ("re-encoded", "combined") else "26"
    stream = output.add_stream("libx264", rate=rate, options={"preset": "ultrafast", "crf": crf})
    stream.height, stream.width = shape
    stream.codec_context.time_base, stream.codec_context.thread_count = Fraction(1, 1000), 1


def _upright_planes(stream, frame: av.VideoFrame) -> list[np.ndarray]:
    shown = display_geometry(stream, frame)
    if shown.transpose or shown.flip_x or shown.flip_y:
        frame = av.VideoFrame.from_ndarray(render(frame, shown), "bgr24")
    scale = min(1, LONGEST_SIDE / max(shown.width, shown.height))
    width, height = (round(side * scale / 4) * 4 for side in (shown.width, shown.height))
    packed = frame.reformat(width, height, "yuv420p", threads=1).to_ndarray()
    return [packed[:height], *packed[height:].reshape(2, height // 2, width // 2)]


def _altered(planes: list[np.ndarray]) -> dict[str, list[np.ndarray]]:
    marked = _watermarked(planes)
    is_wide = planes[0].shape[1] > planes[0].shape[0]
    return {
        "re-encoded": planes,
        "resized": _halved(planes),
        "letterboxed": _boxed(planes, 1),
        "watermarked": marked,
        "combined": _boxed(_halved(marked), 9 / 16 if is_wide else 16 / 9),
    }


def _halved(planes: list[np.ndarray]) -> list[np.ndarray]:
    return [cv2.resize(p, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for p in planes]


def _boxed(planes: list[np.ndarray], aspect: float) -> list[np.ndarray]:
    height, width = planes[0].shape
    down = max(0, round((width / aspect - height) / 4))
    across = max(0, round((height * aspect - width) / 4))
    return [
        cv2.copyMakeBorder(plane, *[n * down] * 2, *[n * across] * 2, cv2.BORDER_CONSTANT, value=v)
        for plane, n, v in zip(planes, (2, 1, 1), (16, 128, 128), strict=True)
    ]


def _watermarked(planes: list[np.ndarray]) -> list[np.ndarray]:
    luma, where = planes[0].copy(), _lettering(planes[0].shape)
    luma[where] = luma[where] * (1 - WATERMARK_OPACITY) + 235 * WATERMARK_OPACITY
    return [luma, *planes[1:]]


@cache
def _lettering(shape: tuple[int, int]) -> tuple[np.ndarray, ...]:
    """A name in the lower right corner, a quarter of the picture wide."""
    height, width = shape
    mask, corner = np.zeros(shape, np.uint8), (int(width * 0.71), int(height * 0.93))
    cv2.putText(mask, "@reuploads", corner, cv2.FONT_HERSHEY_SIMPLEX, width / 720, 255, 2)
    return np.nonzero(mask)
