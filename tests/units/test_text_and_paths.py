import re
from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.jobs.running.retries import backoff_s
from crawler.models.licenses import spdx_id
from crawler.storage.layout import video_stem
from crawler.util.text import one_line, redact


@given(st.text(), st.text(), st.text())
def test_a_videos_path_stays_inside_its_folder_and_is_its_own(platform, first, second):
    path = PurePosixPath(video_stem(platform, first))
    assert len(path.parts) == 2
    assert not any(part.startswith((".", "-", "/")) for part in path.parts)
    assert (str(path).lower() == video_stem(platform, second).lower()) == (first == second)


@given(st.text(st.characters()))
def test_text_from_sites_cannot_steer_a_terminal_or_upset_the_database(text):
    assert not re.search(rb"[\x00-\x1f\x7f]|\xc2[\x80-\x9f]", one_line(text).encode())


@pytest.mark.parametrize(
    "text",
    [
        "postgresql://me:s3cret@db/name",
        "redis://:s3cret@queue:6379/0",
        "redis://:s3@cret@queue",
        "postgresql:///name?host=db&password=s3cret",
        "GET https://api.example/v3?q=cats&access_token=s3cret failed",
    ],
)
def test_secrets_are_hidden(text):
    assert "cret" not in redact(text)


@pytest.mark.parametrize(
    ("words", "spdx"),
    [
        ("https://creativecommons.org/licenses/by-nc-sa/2.5/", "CC-BY-NC-SA-2.5"),
        ("CC BY-SA 4.0", "CC-BY-SA-4.0"),
        ("Creative Commons Attribution-NonCommercial-NoDerivs 3.0", "CC-BY-NC-ND-3.0"),
        ("CC0", "CC0-1.0"),
        ("Not in the public domain", "unknown"),
        ("Copyright 2026, all rights reserved", "unknown"),
    ],
)
def test_a_licence_is_named_only_when_the_site_states_it(words, spdx):
    assert spdx_id(words) == spdx


def test_backoff_grows_is_jittered_and_is_bounded():
    delays = {failures: {backoff_s(failures, 1) for _ in range(20)} for failures in (1, 3, 5000)}
    assert max(delays[1]) <= 1 < min(delays[3])
    assert len(delays[3]) > 1
    assert max(delays[5000]) <= 60
