"""Turns a decoded frame into the 8-bit BGR picture that a player would show."""

from collections.abc import Callable
from fractions import Fraction

import cv2
import numpy as np
from av.filter import Graph
from av.video.frame import VideoFrame
from av.video.reformatter import Interpolation, VideoReformatter

from crawler.media.arrays import Image
from crawler.media.keyframes.transparency import flattened
from crawler.media.video.geometry import Geometry
from crawler.media.video.planes import has_alpha, pixels

SMALLEST_DEINTERLACED_SIDE = 4

# Code points of ITU-T H.273.
MATRIX_BT709, MATRIX_UNSPECIFIED, MATRIX_BT601, MATRIX_BT2020 = 1, 2, 6, 9
TRANSFER_PQ, TRANSFER_HLG = 16, 18
PRIMARIES_BT709 = 1
RANGE_FULL = 2
# The weights of red and blue in luma. Code 5 is the 625-line twin of BT.601.
LUMA_WEIGHTS = {MATRIX_BT709: (0.2126, 0.0722), MATRIX_BT601: (0.299, 0.114), 5: (0.299, 0.114)}

HDR_WHITE_NITS = 203.0
HDR_PEAK_NITS = 1000.0
# Light up to this share of white is left alone; the rest is squeezed in above it.
KNEE = 0.5
DISPLAY_GAMMA = 2.2
BT2020_LUMINANCE = np.array([[0.2627, 0.6780, 0.0593]], np.float32)
BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)
STRIP_ROWS = 128
ACCURATE = Interpolation.BICUBIC | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT


def render(frame: VideoFrame, geometry: Geometry) -> Image:
    """Return upright BGR with square pixels."""
    if frame.interlaced_frame and min(frame.width, frame.height) >= SMALLEST_DEINTERLACED_SIDE:
        frame = _deinterlace(frame)
    image = to_bgr(frame)
    if geometry.transpose:
        image = cv2.transpose(image)
    if geometry.flip_x:
        image = cv2.flip(image, 1)
    if geometry.flip_y:
        image = cv2.flip(image, 0)
    return resize(image, geometry.width, geometry.height)


def _deinterlace(frame: VideoFrame) -> VideoFrame:
    graph = Graph()
    graph.threads = 1
    source = graph.add_buffer(
        width=frame.width, height=frame.height, format=frame.format, time_base=Fraction(1)
    )
    graph.link_nodes(source, graph.add("yadif"), graph.add("buffersink")).configure()
    graph.vpush(frame)
    graph.vpush(None)
    return graph.vpull()


def resize(image: Image, width: int, height: int) -> Image:
    if image.shape[:2] == (height, width):
        return image
    shrinks = width * height < image.shape[0] * image.shape[1]
    method = cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC
    return cv2.resize(image, (width, height), interpolation=method)


def to_bgr(frame: VideoFrame) -> Image:
    to_nits = HDR_TRANSFERS.get(frame.color_trc)
    if frame.colorspace == MATRIX_UNSPECIFIED and not frame.format.is_rgb:
        frame.colorspace = MATRIX_BT2020 if to_nits else _customary_matrix(frame)
    if to_nits is None:
        if has_alpha(frame):
            return flattened(_convert(frame, "bgra"))
        return _from_planes(frame) if _is_plain_yuv(frame) else _convert(frame, "bgr24")
    signal = _convert(frame, "rgb48le")
    image = np.empty(signal.shape, np.uint8)
    # Strips keep the floating-point copies small.
    for top in range(0, len(signal), STRIP_ROWS):
        rows = slice(top, top + STRIP_ROWS)
        light = to_nits(signal[rows].astype(np.float32) / 65535) / HDR_WHITE_NITS
        if frame.color_primaries != PRIMARIES_BT709:
            light = np.maximum(cv2.transform(light, BT2020_TO_BT709), 0)
        image[rows] = np.rint(255 * _roll_off(light) ** (1 / DISPLAY_GAMMA))[..., ::-1]
    return image


def _customary_matrix(frame: VideoFrame) -> int:
    """Players take untagged video for BT.709 if it is high definition; FFmpeg never does."""
    return MATRIX_BT709 if frame.width >= 1280 or frame.height > 576 else MATRIX_BT601


def _is_plain_yuv(frame: VideoFrame) -> bool:
    return (
        frame.format.name in ("yuv420p", "yuvj420p")
        and frame.colorspace in LUMA_WEIGHTS
        and all(plane.line_size > 0 for plane in frame.planes)
    )


def _from_planes(frame: VideoFrame) -> Image:
    """The commonest format, at a quarter of the cost of FFmpeg's accurate conversion."""
    luma, *chroma = map(pixels, frame.planes)
    doubled = [
        cv2.resize(plane, None, fx=2, fy=2)[: frame.height, : frame.width] for plane in chroma
    ]
    red, blue = LUMA_WEIGHTS[frame.colorspace]
    green = 1 - red - blue
    matrix = np.array(
        [
            [1, 2 * (1 - blue), 0],
            [1, -2 * blue * (1 - blue) / green, -2 * red * (1 - red) / green],
            [1, 0, 2 * (1 - red)],
        ]
    )
    zero = [0, 128, 128]
    if frame.color_range != RANGE_FULL and frame.format.name != "yuvj420p":
        matrix *= [255 / 219, 255 / 224, 255 / 224]
        zero[0] = 16
    return cv2.transform(cv2.merge([luma, *doubled]), np.column_stack([matrix, -matrix @ zero]))


def _convert(frame: VideoFrame, pixel_format: str) -> Image:
    converted = VideoReformatter().reformat(
        frame, format=pixel_format, interpolation=ACCURATE, threads=1
    )
    return converted.to_ndarray()


def _pq_to_nits(signal: Image) -> Image:
    """The SMPTE ST 2084 curve."""
    power = signal ** (1 / 78.84375)
    ratio = np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)
    return np.asarray(10000 * ratio ** (1 / 0.1593017578125))


def _hlg_to_nits(signal: Image) -> Image:
    """The ITU-R BT.2100 hybrid log-gamma curve, on its reference display."""
    bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    scene = np.where(signal <= 0.5, signal**2 / 3, bright)
    luminance = cv2.transform(scene, BT2020_LUMINANCE)[..., None]
    return np.asarray(HDR_PEAK_NITS * scene * luminance**0.2)


def _roll_off(light: Image) -> Image:
    """Fit highlights under white, scaling the channels together so that hues stay."""
    peak = np.maximum(light.max(axis=2, keepdims=True), KNEE)
    excess = (peak - KNEE) / (1 - KNEE)
    return np.asarray(light * (KNEE + (1 - KNEE) * excess / (1 + excess)) / peak)


HDR_TRANSFERS: dict[int, Callable[[Image], Image]] = {
    TRANSFER_PQ: _pq_to_nits,
    TRANSFER_HLG: _hlg_to_nits,
}
