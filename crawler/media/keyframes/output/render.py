"""Turns a decoded frame into the picture that a player would show."""

from fractions import Fraction

import cv2
from av.filter import Graph
from av.video.frame import VideoFrame

from crawler.media.keyframes.arrays import Image
from crawler.media.keyframes.output.colour import to_bgr
from crawler.media.video.geometry import Geometry

SMALLEST_DEINTERLACED_SIDE = 4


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
