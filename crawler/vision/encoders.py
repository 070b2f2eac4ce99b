"""Runs the models. Each is loaded at its first use, and every vector has length one."""

import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from crawler.errors import PermanentError
from crawler.vision.models import PHOTOS, WORDS, Model, require_packages
from crawler.vision.preparing import prepared
from crawler.vision.vectors import Vector

_SIDE = 224
# The side of a patch, and the mean and deviation of each colour in training.
_INPUTS = {
    WORDS: (16, 0.5, 0.5),
    PHOTOS: (14, np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])),
}
_TEXT_TOKENS, _END, _PAD = 64, 1, 0


class Encoders:
    """Safe in threads. `say` is told of a download."""

    def __init__(self, models_dir: Path, say: Callable[[str], None]) -> None:
        self._models_dir, self._say = models_dir, say
        self._loaded: dict[tuple[Model, str], Any] = {}
        self._loading = threading.Lock()

    def picture(self, model: Model, picture: Image.Image) -> Vector:
        """All of it is squeezed into the model's square, since a crop would lose the sides."""
        patch, mean, deviation = _INPUTS[model]
        square = picture.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR)
        pixels = ((np.asarray(square) / 255 - mean) / deviation).astype(np.float32)
        across = _SIDE // patch
        patches = pixels.reshape(across, patch, across, patch, 3).transpose(0, 2, 4, 1, 3)
        return self._run(model, "image.onnx", patches.reshape(across * across, -1))

    def text(self, text: str) -> Vector:
        ids = self._load(WORDS, "tokenizer.model", _tokenizer).encode(text.lower())
        ids = [*ids[: _TEXT_TOKENS - 1], _END, *[_PAD] * _TEXT_TOKENS][:_TEXT_TOKENS]
        table, size = self._load(WORDS, "tokens.f16", Path), WORDS.dimensions
        rows = {n: np.fromfile(table, "<f2", size, offset=2 * size * n) for n in set(ids)}
        return self._run(WORDS, "text.onnx", np.array([rows[n] for n in ids], np.float32))

    def _run(self, model: Model, name: str, tokens: Vector) -> Vector:
        (output,) = self._load(model, name, _session).run(None, {"x": tokens[None]})
        return np.asarray(output.ravel() / np.linalg.norm(output))

    def _load(self, model: Model, name: str, load: Callable[[Path], Any]) -> Any:
        with self._loading:
            if (model, name) not in self._loaded:
                require_packages("Searching what stills show")
                folder = prepared(model, self._models_dir, self._say)
                try:
                    self._loaded[model, name] = load(folder / name)
                except Exception:  # each library has errors of its own
                    raise PermanentError(
                        f"Cannot load {folder / name}; delete its folder, and it is fetched again.",
                        error_type="model_unavailable",
                    ) from None
            return self._loaded[model, name]


def _session(path: Path) -> Any:
    # Its builds report to their maker and write a device id, unless this precedes the import.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more workers are how more cores are used
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def _tokenizer(path: Path) -> Any:
    from sentencepiece import SentencePieceProcessor

    return SentencePieceProcessor(model_proto=path.read_bytes())
