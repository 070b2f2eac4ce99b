"""`metadata` comes back as it was sent."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler import ConflictError, InvalidInputError
from crawler.models.requests import parse_request

REQUEST = {"urls": ["http://127.0.0.1:9/a.mp4"]}
TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8)
NUMBERS = st.integers() | st.floats(allow_nan=False, allow_infinity=False)
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=4,
)


def test_any_object_comes_back_and_its_replay_is_no_conflict(stack):
    @settings(max_examples=10)
    @given(st.dictionaries(TEXT, VALUES, max_size=3))
    def check(metadata):
        metadata |= {"large": 1.5e300, "small": 1e-300, "nothing": None}
        job_id = stack.submit(**REQUEST, metadata=metadata)
        back = json.loads(stack.client.job(job_id).model_dump_json())["metadata"]
        assert as_doubles(back) == as_doubles(metadata)

    def as_doubles(value):
        return json.loads(json.dumps(value), parse_int=float)

    check()
    named = REQUEST | {"job_id": "a", "metadata": {"b": 1.5e300, "a": [None]}}
    assert [stack.client.submit(named).created for _ in range(2)] == [True, False]
    with pytest.raises(ConflictError):
        stack.client.submit(named | {"metadata": {}})
    assert len(stack.sql("SELECT DISTINCT plan, recipe FROM crawl_jobs")) == 1


def test_the_limit_counts_bytes_of_compact_json():
    fits = {"a": "é" * 2044}
    assert parse_request(REQUEST | {"metadata": fits}).metadata == fits
    with pytest.raises(InvalidInputError, match="metadata: should be at most 4,096 bytes"):
        parse_request(REQUEST | {"metadata": {"ab": "é" * 2044}})


@pytest.mark.parametrize(
    "metadata",
    [[], "a", {1: 2}, {"a": b"b"}, {"\ud800": 1}, {"a": json.loads("[" * 99 + "]" * 99)}],
    ids=["list", "text", "key", "bytes", "surrogate", "deep"],
)
def test_what_could_not_come_back_is_refused(metadata):
    with pytest.raises(InvalidInputError, match="metadata: should"):
        parse_request(REQUEST | {"metadata": metadata})
