"""Converts the makers' weights, since neither publishes ONNX files. It reads a tensor at a time."""

import shutil
from pathlib import Path

import cv2
import numpy as np
from safetensors import safe_open

from crawler.vision.graph import Array, Block, Graph, Linear
from crawler.vision.models import PHOTOS, WORDS

_LAYERS = 12
_VOCABULARY = 256_000
_TOKENS_AT_ONCE = 8000
_SIGLIP_BLOCK = (
    *("layer_norm1", "self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    *("self_attn.out_proj", "layer_norm2", "mlp.fc1", "mlp.fc2"),
)
_DINO_BLOCK = (
    *("norm1", "attention.attention.query", "attention.attention.key", "attention.attention.value"),
    *("attention.output.dense", "norm2", "mlp.fc1", "mlp.fc2"),
)


class _Weights:
    def __init__(self, file: Path, prefix: str = "") -> None:
        self._file, self._prefix = file, prefix

    def get(self, name: str, rows: slice = slice(None)) -> Array:
        # Opened each time, or all that has been read would stay mapped.
        with safe_open(self._file, "np") as tensors:
            return np.asarray(tensors.get_slice(self._prefix + name)[rows])

    def linear(self, name: str) -> Linear:
        weight = self.get(f"{name}.weight")
        flat = weight.reshape(len(weight), -1) if weight.ndim > 2 else weight  # of a convolution
        return Linear(flat, self.get(f"{name}.bias"))

    def block(self, name: str, parts: tuple[str, ...]) -> Block:
        return Block(*(self.linear(f"{name}.{part}") for part in parts))


def _siglip(files: dict[str, Path], folder: Path) -> None:
    _siglip_images(_Weights(files["model.safetensors"], "vision_model."), folder / "image.onnx")
    text = _Weights(files["model.safetensors"], "text_model.")
    _siglip_text(text, folder / "text.onnx")
    shutil.copyfile(files["tokenizer.model"], folder / "tokenizer.model")
    # Most of the download. A query reads only its own rows.
    with (folder / "tokens.f16").open("wb") as table:
        for start in range(0, _VOCABULARY, _TOKENS_AT_ONCE):
            rows = slice(start, start + _TOKENS_AT_ONCE)
            table.write(text.get("embeddings.token_embedding.weight", rows).astype("<f2").data)


def _siglip_images(weights: _Weights, path: Path) -> None:
    graph = Graph(14 * 14, 3 * 16 * 16, "FastGelu")
    x = graph.exact("x", weights.linear("embeddings.patch_embedding"))
    x = graph.op("Add", x, weights.get("embeddings.position_embedding.weight"))
    for layer in range(_LAYERS):
        x = graph.block(x, weights.block(f"encoder.layers.{layer}", _SIGLIP_BLOCK))
    x = graph.norm(x, weights.linear("post_layernorm"))
    packed = (np.split(weights.get(f"head.attention.in_proj_{p}"), 3) for p in ("weight", "bias"))
    query, key, value = map(Linear, *packed)
    probe = weights.get("head.probe") @ query.weight.T + query.bias
    x = graph.attention(probe, graph.exact(x, key), graph.exact(x, value), WORDS.dimensions)
    x = graph.exact(x, weights.linear("head.attention.out_proj"))
    head = (weights.linear(f"head.{part}") for part in ("layernorm", "mlp.fc1", "mlp.fc2"))
    graph.save(graph.mlp(x, *head), path)


def _siglip_text(weights: _Weights, path: Path) -> None:
    positions = weights.get("embeddings.position_embedding.weight")
    graph = Graph(len(positions), WORDS.dimensions, "FastGelu")
    x = graph.op("Add", "x", positions)
    for layer in range(_LAYERS):
        block = weights.block(f"encoder.layers.{layer}", _SIGLIP_BLOCK)
        x = graph.block(x, block, only=-1 if layer == _LAYERS - 1 else None)
    x = graph.norm(x, weights.linear("final_layer_norm"))
    graph.save(graph.exact(x, weights.linear("head")), path)


def _dino(files: dict[str, Path], folder: Path) -> None:
    weights, graph = _Weights(files["model.safetensors"]), Graph(16 * 16, 3 * 14 * 14, "Gelu")
    positions = weights.get("embeddings.position_embeddings")[0]
    # The table is for 518 pixels, and is shrunk for 224.
    planes = positions[1:].T.reshape(-1, 37, 37)
    grid = np.stack([cv2.resize(p, (16, 16), interpolation=cv2.INTER_CUBIC) for p in planes], -1)
    x = graph.exact("x", weights.linear("embeddings.patch_embeddings.projection"))
    x = graph.op("Add", x, grid.reshape(16 * 16, -1))
    x = graph.op("Concat", weights.get("embeddings.cls_token") + positions[0], x, axis=1)
    for layer in range(_LAYERS):
        block = weights.block(name := f"encoder.layer.{layer}", _DINO_BLOCK)
        first, second = (weights.get(f"{name}.layer_scale{n}.lambda1") for n in (1, 2))
        block = block._replace(out=block.out.scaled(first), fc2=block.fc2.scaled(second))
        x = graph.block(x, block, only=0 if layer == _LAYERS - 1 else None)
    graph.save(graph.norm(x, weights.linear("layernorm")), folder / "image.onnx")


CONVERTERS = {WORDS.name: _siglip, PHOTOS.name: _dino}
