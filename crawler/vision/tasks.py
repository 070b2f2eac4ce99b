"""What an index worker asks of its child, which keeps the models loaded."""

from base64 import b64decode, b64encode
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from PIL import Image

from crawler.errors import InvalidInputError
from crawler.util.processes.link import Link
from crawler.vision import vectors
from crawler.vision.encoders import Encoders
from crawler.vision.keypoints import Features, locate
from crawler.vision.models import LEAST_CONFIDENT_COSINE, MODELS, SIDE, WORDS
from crawler.vision.pictures import read_picture

Order = dict[str, Any]


def serve(models_dir: str, link: Link) -> None:
    encoders = Encoders(Path(models_dir), lambda news: link.ask("say", news))
    text_vector = lru_cache(16)(encoders.text)

    def encode(order: Order) -> Order:
        """Which of the stills could be read, and their vectors under each model."""
        pictures = {n: p for n, still in enumerate(order["stills"]) if (p := _picture(still))}
        packed = {
            name: vectors.pack(model, [encoders.picture(model, p) for p in pictures.values()])
            for name, model in MODELS.items()
            if name in order["models"]
        }
        return {
            "read": [*pictures],
            "vectors": {k: b64encode(v).decode() for k, v in packed.items()},
        }

    def match_text(order: Order) -> list[float | None]:
        records = vectors.unpack(WORDS, b64decode(order["vectors"]))
        cosines = vectors.cosines(records, text_vector(order["text"])).tolist()
        return [cosine if cosine >= LEAST_CONFIDENT_COSINE else None for cosine in cosines]

    def match_picture(order: Order) -> list[Order | None]:
        photo, results = _photo(order["picture"]), []
        for still, size in zip(order["stills"], order["sizes"], strict=True):
            place = (picture := _picture(still)) and locate(photo, Features(picture))
            results.append({"score": place.score, "box": place.in_pixels(*size)} if place else None)
        return results

    link.serve_orders({task.__name__: task for task in (encode, match_text, match_picture)})


def _picture(encoded: str | None) -> Image.Image | None:
    with suppress(InvalidInputError):
        return read_picture(b64decode(encoded or ""), side=SIDE)
    return None


@lru_cache(4)
def _photo(encoded: str) -> Features:
    return Features(read_picture(b64decode(encoded), side=SIDE))


def warm_up() -> None:
    """Nothing: the models belong to the child, so that killing it frees them."""


TASKS = {"serve": serve}
