"""The int8 encoders beside transformers, whose numbers came from scripts/bench/torch_peer.py."""

import pytest
from PIL import Image

from crawler.vision.encoders import Encoders
from crawler.vision.models import PHOTOS, WORDS
from tests.support.clips import scene

pytestmark = pytest.mark.slow

# The largest components of each unit vector, by their place.
PICTURE = {
    WORDS: {242: 0.567, 215: 0.495, 694: 0.146, 345: 0.143, 157: 0.141, 630: 0.117, 408: 0.114},
    PHOTOS: {279: -0.165, 288: -0.149, 324: -0.148, 207: -0.146, 242: -0.133, 183: 0.118},
}
PHRASES = {
    "Colourful circles": {653: -0.599, 4: 0.315, 626: 0.31, 434: -0.285, 401: 0.081, 172: -0.077},
    "Eine Tasse Kaffee": {653: -0.605, 626: 0.34, 434: -0.311, 4: 0.302, 753: 0.074, 520: -0.073},
}


def test_the_encoders_give_what_transformers_gives(models):
    encoders, picture = Encoders(models, print), Image.fromarray(scene(1, (320, 240)))

    for model, known in PICTURE.items():
        vector = encoders.picture(model, picture)
        assert {place: vector[place] for place in known} == pytest.approx(known, abs=0.025)
    for phrase, known in PHRASES.items():
        vector = encoders.text(phrase)
        assert {place: vector[place] for place in known} == pytest.approx(known, abs=0.01)
