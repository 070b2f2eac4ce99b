"""The size and orientation at which a player shows a frame."""

import struct
from dataclasses import dataclass

from av.sidedata.sidedata import Type
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

# Anything beyond this is a broken header, and would make a still of absurd size.
MAX_PIXEL_STRETCH = 8


@dataclass(frozen=True)
class Geometry:
    """Transpose the stored frame, flip it, then scale it to `width` by `height`."""

    width: int
    height: int
    transpose: bool
    flip_x: bool
    flip_y: bool


def display_geometry(stream: VideoStream, frame: VideoFrame) -> Geometry:
    width, height = frame.width, frame.height
    stretch = float(stream.sample_aspect_ratio or 1)
    if 1 / MAX_PIXEL_STRETCH <= stretch <= MAX_PIXEL_STRETCH:
        width = max(1, round(width * stretch))
    # The matrix shows the stored point (x, y) at (a*x + c*y, b*x + d*y).
    a, b, c, d = _display_matrix(frame)
    if abs(b) > abs(a):
        return Geometry(height, width, transpose=True, flip_x=c < 0, flip_y=b < 0)
    return Geometry(width, height, transpose=False, flip_x=a < 0, flip_y=d < 0)


def _display_matrix(frame: VideoFrame) -> tuple[int, int, int, int]:
    # `frame.rotation` cannot tell a mirrored picture from a turned one.
    matrix = frame.side_data.get(Type.DISPLAYMATRIX)
    if matrix is None:
        return 1, 0, 0, 1
    a, b, _, c, d = struct.unpack_from("=5i", bytes(matrix))
    return a, b, c, d
