"""Reads a picture as people have it."""

import io
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from crawler.errors import InvalidInputError
from crawler.util.text import printable

_FORMATS = ("JPEG", "PNG", "WEBP")
_MOST_MEGAPIXELS = 80


def read_picture(image: Path | bytes, *, side: int, ground: str = "white") -> Image.Image:
    """Upright, in RGB and no longer than `side`. What is transparent shows `ground`."""
    name = "The picture" if isinstance(image, bytes) else printable(str(image))
    source = io.BytesIO(image) if isinstance(image, bytes) else image
    try:
        # Pillow warns of broken metadata, which does no harm here.
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(source, formats=_FORMATS) as opened,
        ):
            # A JPEG can be decoded at down to an eighth of its size.
            opened.draft("RGB", tuple(max(1, side * n // max(opened.size)) for n in opened.size))  # type: ignore[arg-type]
            if opened.width * opened.height > _MOST_MEGAPIXELS * 1e6:
                raise Image.DecompressionBombError
            picture = _opaque(ImageOps.exif_transpose(opened), ground)
    except Image.DecompressionBombError:
        raise InvalidInputError(
            f"{name} has over {_MOST_MEGAPIXELS} megapixels; scale it down first."
        ) from None
    except (OSError, SyntaxError, ValueError):
        raise InvalidInputError(
            f"{name} is damaged, or is not a JPEG, PNG or WebP; save it as one of those."
        ) from None
    picture.thumbnail((side, side))
    return picture


def _opaque(picture: Image.Image, ground: str) -> Image.Image:
    if picture.mode.startswith("I"):  # converting would clip 16 bits, not scale them
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    layers, result = picture.convert("RGBA"), Image.new("RGB", picture.size, ground)
    result.paste(layers, mask=layers)
    return result
