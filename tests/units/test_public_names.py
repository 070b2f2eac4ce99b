import pytest
from pydantic import ValidationError

import crawler
from crawler import JobRequest, KeyframeOptions, Settings
from crawler.jobs.submitting import parsed_with_warnings
from crawler.models.plans import VideoPlan
from crawler.models.requests import stored_request

TYPOS = {"queries": ["a"], "num_video": 3, "keyframes": {"max_frame": 3, "quality": 5}}


def test_every_public_name_is_listed_and_can_be_imported():
    assert [name for name in dir(crawler) if not name.startswith("_")] == sorted(crawler.__all__)
    assert [getattr(crawler, name).__name__ for name in crawler.__all__] == crawler.__all__


@pytest.mark.parametrize("build", [lambda fields: JobRequest(**fields), dict])
def test_a_typo_in_a_request_draws_one_warning(build, caplog):
    assert parsed_with_warnings(build(TYPOS)).keyframes == KeyframeOptions(quality=5)
    assert caplog.messages == ["Ignoring unknown request fields: num_video, keyframes.max_frame."]


def test_what_another_version_stored_loads_quietly(caplog):
    assert stored_request(TYPOS).keyframes.quality == VideoPlan(**TYPOS).keyframes.quality == 5
    assert caplog.messages == []


@pytest.mark.parametrize("model", [Settings, KeyframeOptions])
def test_an_unknown_keyword_is_refused(model):
    with pytest.raises(ValidationError, match="data_dri"):
        model(data_dri="elsewhere")
