from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from crawler import InvalidInputError, JobRequest
from crawler.models.plans import plan_crawl
from crawler.models.requests import parse_request

NOW = datetime(2026, 3, 31, tzinfo=UTC)


def plan(cap_setting=None, **fields):
    return plan_crawl(parse_request(fields), cap_setting=cap_setting, now=NOW)


@pytest.mark.parametrize(
    ("asked", "setting", "cap"), [(None, None, 10), (30, None, 30), (None, 20, 20), (30, 4, 4)]
)
def test_the_cap_is_the_smaller_of_what_is_set(asked, setting, cap):
    assert plan(setting, queries=["a"], num_videos=asked).criteria.cap == cap


def test_queries_go_to_youtube_unless_platforms_are_named():
    assert plan(queries=["a"]).queries == {"youtube": ["a"]}
    assert plan(platforms=["X", "y"], queries=["a"], platform_queries={"y": ["b"]}).queries == {
        "x": ["a"],
        "y": ["b"],
    }


def test_recency_counts_from_submission():
    assert plan(queries=["a"], recency_days=30).criteria.published_after == NOW.replace(day=1)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"queries": [" "]}, "nothing to do"),
        ({"queries": "cats"}, "queries: should be a valid list"),
        ({"queries": ["a"], "num_videos": 0}, "num_videos"),
        ({"queries": ["a"], "num_videos": True}, "num_videos"),
        ({"queries": ["a"], "job_id": "x" * 201}, "job_id"),
        ({"queries": ["a"], "keyframes": {"quality": 0}}, "keyframes.quality"),
        ({"urls": ["file:///video.mp4"]}, "http"),
        ({"urls": ["https://me:secret@example.org/a.mp4"]}, "password"),
        ({"job_type": "extract"}, "needs a source"),
        ({"job_type": "extract", "source": {"path": "a", "job_id": "b"}}, "one of"),
    ],
)
def test_a_bad_request_is_told_what_is_wrong(fields, complaint):
    with pytest.raises(InvalidInputError, match=complaint) as refusal:
        parse_request(fields)
    assert "secret" not in str(refusal.value)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from(list(JobRequest.model_fields)), JSON, max_size=2))
def test_any_json_is_refused_clearly_or_survives_being_stored(fields):
    try:
        request = parse_request({"queries": ["a"]} | fields)
    except InvalidInputError:
        return
    stored = request.model_dump_json()
    assert "\\u0000" not in stored
    assert JobRequest.model_validate_json(stored) == request


MANY = dict.fromkeys(map(str, range(20_000)), 1)


@pytest.mark.parametrize(
    "fields",
    [
        MANY,
        *({name: MANY} for name in ("platform_queries", "keyframes", "source", "exclude")),
        *({name: [1] * 1000} for name in ("queries", "urls", "licenses", "exclude")),
        {"platforms": [1] * 50},
        {"platform_queries": {"a": [1] * 1000}},
    ],
)
def test_a_wrong_list_or_mapping_makes_one_error_however_long_it_is(fields):
    with pytest.raises(ValidationError) as refusal:
        JobRequest.model_validate({"queries": ["a"]} | fields)
    assert refusal.value.error_count() <= 2  # a list in `exclude` stands for two
