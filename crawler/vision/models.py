"""Which models there are. Importing this loads none of them."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import NamedTuple

from crawler.errors import missing_extra

_PACKAGES = ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "sentencepiece")
SIDE = 640
"""Pictures are read at this size at most."""
LEAST_CONFIDENT_COSINE = 0.10
"""Between words and a still that shows them."""


class HubFile(NamedTuple):
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Model:
    name: str
    """Recorded with each vector. It changes with anything that changes the vectors."""
    repository: str
    revision: str
    files: tuple[HubFile, ...]
    dimensions: int


WORDS = Model(
    name="siglip2-base-patch16-224-int8-1",
    repository="google/siglip2-base-patch16-224",
    revision="75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    files=(
        HubFile(
            "model.safetensors",
            1_500_800_904,
            "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
        ),
        HubFile(
            "tokenizer.model",
            4_241_003,
            "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2",
        ),
    ),
    dimensions=768,
)
PHOTOS = Model(
    name="dinov2-small-int8-1",
    repository="facebook/dinov2-small",
    revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
    files=(
        HubFile(
            "model.safetensors",
            88_249_960,
            "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
        ),
    ),
    dimensions=384,
)
MODELS = {model.name: model for model in (WORDS, PHOTOS)}


def require_packages(purpose: str) -> None:
    if not all(map(find_spec, _PACKAGES)):
        raise missing_extra("search", purpose)
