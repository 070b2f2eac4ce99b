"""Both models in transformers with PyTorch, on one thread. `search.py` runs it in its own Python.

It prints the CPU seconds for each picture named, the pictures' vectors, and those of the phrases.
"""

import json
import sys
import time

import torch
from PIL import Image
from transformers import AutoModel, AutoTokenizer

SIGLIP, DINO = "google/siglip2-base-patch16-224", "facebook/dinov2-small"


def pixels(picture: Image.Image, mean: list[float], deviation: list[float]) -> torch.Tensor:
    square = picture.convert("RGB").resize((224, 224), Image.Resampling.BILINEAR)
    values = torch.frombuffer(bytearray(square.tobytes()), dtype=torch.uint8).view(1, 224, 224, 3)
    return ((values / 255 - torch.tensor(mean)) / torch.tensor(deviation)).permute(0, 3, 1, 2)


def unit(output: object) -> list[float]:
    return torch.nn.functional.normalize(output.pooler_output)[0].tolist()


@torch.inference_mode()
def main() -> None:
    order = json.load(sys.stdin)
    torch.set_num_threads(1)
    siglip, dino = AutoModel.from_pretrained(SIGLIP), AutoModel.from_pretrained(DINO)

    def encode(file: str) -> list[list[float]]:
        picture = Image.open(file)
        return [
            unit(siglip.vision_model(pixels(picture, [0.5] * 3, [0.5] * 3))),
            unit(dino(pixels(picture, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]))),
        ]

    encode(order["pictures"][0])
    began = time.process_time()
    pictures = [encode(file) for file in order["pictures"]]
    cpu_s = (time.process_time() - began) / len(pictures)
    tokenizer = AutoTokenizer.from_pretrained(SIGLIP)
    padded = {"padding": "max_length", "max_length": 64, "return_tensors": "pt"}
    tokens = (tokenizer(phrase.lower(), **padded).input_ids for phrase in order["phrases"])
    phrases = [unit(siglip.text_model(ids)) for ids in tokens]
    json.dump({"cpu_s": cpu_s, "pictures": pictures, "phrases": phrases}, sys.stdout)


if __name__ == "__main__":
    main()
