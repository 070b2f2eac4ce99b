"""Reads a picture as people have it, and reduces it as the frames of a video are."""

import io
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from crawler.errors import InvalidInputError
from crawler.media.keyframes.bars import content_box
from crawler.media.keyframes.fingerprints.printer import lit_box, tiny
from crawler.media.keyframes.fingerprints.prints import Pictures
from crawler.util.text import printable

_FORMATS = ("JPEG", "PNG", "WEBP")
_MOST_MEGAPIXELS = 80
_WORKING_SIZE = (640, 640)


def readings(image: Path | bytes) -> Pictures:
    """The picture with and without its dark margins, which may be bars or scenery."""
    grey = _grey(image)
    boxes = dict.fromkeys([(0, 0, grey.shape[1], len(grey)), content_box(grey), lit_box(grey)])
    return np.concatenate([tiny([grey], box) for box in boxes])


def _grey(image: Path | bytes) -> Pictures:
    name = "The picture" if isinstance(image, bytes) else printable(str(image))
    source = io.BytesIO(image) if isinstance(image, bytes) else image
    try:
        # Pillow warns of broken metadata, which does no harm here.
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(source, formats=_FORMATS) as opened,
        ):
            opened.draft("L", _WORKING_SIZE)  # a JPEG can be decoded at an eighth of its size
            if opened.width * opened.height > _MOST_MEGAPIXELS * 1e6:
                raise Image.DecompressionBombError
            picture = _opaque(ImageOps.exif_transpose(opened))
    except Image.DecompressionBombError:
        raise InvalidInputError(
            f"{name} has over {_MOST_MEGAPIXELS} megapixels; scale it down first."
        ) from None
    except (OSError, SyntaxError, ValueError):
        raise InvalidInputError(
            f"{name} is damaged, or is not a JPEG, PNG or WebP; save it as one of those."
        ) from None
    picture.thumbnail(_WORKING_SIZE)
    # Videos keep black at 16 and white at 235.
    return np.asarray(np.asarray(picture) * (219 / 255) + 16.5, np.uint8)


def _opaque(picture: Image.Image) -> Image.Image:
    """In grey, on black: a transparent margin then counts as a bar."""
    if picture.mode.startswith("I"):  # converting would clip 16 bits, not scale them
        return Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if not picture.has_transparency_data:
        return picture.convert("L")
    layers, black = picture.convert("RGBA"), Image.new("L", picture.size)
    return Image.composite(layers.convert("L"), black, layers.getchannel("A"))
