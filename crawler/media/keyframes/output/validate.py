"""Checks the stills on disk against what an extraction says about them."""

from pathlib import Path

import cv2
import numpy as np

from crawler.errors import TransientError
from crawler.models.keyframes import Extraction, Keyframe

JPEG_START, JPEG_END = b"\xff\xd8", b"\xff\xd9"


def validate_stills(extraction: Extraction) -> None:
    """Raise `TransientError` unless every still exists, decodes and has its stated size."""
    for keyframe in extraction.keyframes:
        if fault := _fault(keyframe):
            raise TransientError(
                f"The still {keyframe.path} {fault}; extract the video again.",
                error_type="invalid_still",
            )


def _fault(keyframe: Keyframe) -> str | None:
    try:
        data = Path(keyframe.path).read_bytes()
    except OSError as error:
        return f"cannot be read ({error.strerror})"
    # A JPEG decoder may fill in a missing end with grey and report success.
    if not data or (data.startswith(JPEG_START) and not data.endswith(JPEG_END)):
        return "is incomplete"
    image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE)
    if image is None:
        return "does not decode"
    height, width = image.shape
    if (width, height) != (keyframe.width, keyframe.height):
        return f"is {width}x{height} instead of {keyframe.width}x{keyframe.height}"
    return None
