"""Stored vectors, and the order that they give."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from crawler.catalog.search.index import Ranking, VectorIndex, unpack_ids
from crawler.db.catalog.still_query import StillFilters
from crawler.db.connection import Database
from crawler.db.search import vectors as stored
from crawler.vision import vectors
from crawler.vision.models import PHOTOS
from tests.support.stock import Stock


def unit_vectors(seed, count):
    drawn = np.random.default_rng(seed).normal(size=(count, PHOTOS.dimensions)).astype("f4")
    return drawn / np.linalg.norm(drawn, axis=1, keepdims=True)


@given(st.integers(0, 2**32))
def test_a_stored_vector_keeps_its_cosines(seed):
    query, *stills = unit_vectors(seed, 4)
    records = vectors.unpack(PHOTOS, vectors.pack(PHOTOS, stills))

    assert np.allclose(vectors.cosines(records, query), stills @ query, atol=0.003)


@given(st.lists(st.integers(0, 5), max_size=30), st.integers(1, 7))
def test_a_ranking_hands_out_each_still_once_and_the_best_first(scores, count):
    places = np.arange(len(scores))
    ranking, taken = Ranking(np.array(scores, "f4"), places * 0, places), []
    while some := ranking.take(count):
        taken += [position for _, _, position in some]

    assert taken == sorted(places, key=lambda position: -scores[position])


async def test_only_vectors_of_the_same_model_and_of_held_stills_are_compared(stack):
    drawn, index = unit_vectors(1, 9).reshape(3, 3, -1), VectorIndex(PHOTOS)
    db = Database(stack.env["DATABASE_URL"])
    await db.open()
    for number, model in enumerate([PHOTOS.name, PHOTOS.name, "an-older-model"]):
        Stock(stack).video(f"v{number}", {}, {}, {})
        async with db.transaction() as tx:
            await stored.record(
                tx, number + 1, model, [0, 1, 2], vectors.pack(PHOTOS, drawn[number])
            )

    async def ranked(query):
        held = await stored.searchable(db, StillFilters(), PHOTOS.name)
        ranking = await index.rank(db, unpack_ids(held["ids"]), lambda: query)
        return [place[1:] for place in ranking.take(9)], held["not_indexed"]

    exact = [4, 0, 5, 2, 1, 3]  # with cosines further apart than rounding can move them
    query = np.arange(6, 0, -1, dtype="f4") @ drawn[:2].reshape(6, -1)[exact]
    assert await ranked(query) == ([(1 + n // 3, n % 3) for n in exact], 3)
    await db.run("DELETE FROM extractions WHERE id = 2")
    assert {extraction for extraction, _ in (await ranked(drawn[1, 2]))[0]} == {1}
    await db.close()
