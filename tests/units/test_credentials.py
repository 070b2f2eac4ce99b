"""What grants access is left out of what is shown, and only a signature out of an id."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.util.credentials import unsigned, without_credentials
from crawler.util.text import redact
from crawler.util.urls import url_id
from tests.support.addresses import SIGNED

TOKENS = [
    "/a.mp4?id=7&token=SECRET",
    "/a.mp4?access_token=SECRET&id=7",
    "/a.mp4?id=7&API_KEY=SECRET&password=SECRET",
    "/a.mp4?id=7&signature=SECRET",
    "/a.mp4?id=7#access_token=SECRET",
    "/a.mp4;jsessionid=SECRET?id=7",
    "/a.mp4?id=7&next=https%3A%2F%2Fb.example%2F%3Ftoken%3DSECRET",
]


@pytest.mark.parametrize("rest", SIGNED)
def test_a_signature_is_no_part_of_an_id(rest):
    assert unsigned(f"https://a.example{rest}") == "https://a.example/a.mp4?id=7"
    assert url_id(f"https://a.example{rest}") == url_id("https://a.example/a.mp4?id=7")


@pytest.mark.parametrize("name", ["token", "signature", "expires", "sig", "key", "md5", "se"])
def test_a_parameter_of_no_known_scheme_may_name_the_file(name):
    assert url_id(f"https://a.example/get?{name}=1") != url_id(f"https://a.example/get?{name}=2")


@pytest.mark.parametrize("rest", SIGNED + TOKENS)
def test_an_address_is_shown_without_its_credentials(rest):
    assert without_credentials(f"https://a.example{rest}") == "https://a.example/a.mp4?id=7"
    assert redact(f"No (https://a.example{rest}).") == "No (https://a.example/a.mp4?id=7)."


@pytest.mark.parametrize(
    "url",
    [
        "https://www.youtube.com/watch?v=dQw4w9WgXcQ&t=3",
        "https://player.vimeo.com/video/1?h=abc#t=3s",
        "https://a.example/search?keywords=monkey&author=me&design=1",
    ],
)
def test_an_address_with_no_credentials_is_shown_as_it_is(url):
    assert without_credentials(url) == url


@given(*[st.lists(st.text("ab/?%2F35", max_size=5), min_size=1, max_size=3)] * 2)
def test_paths_of_different_segments_get_different_ids(one, other):
    def address(segments):
        return "https://a.example/" + "/".join("".join(f"%{ord(c):x}" for c in s) for s in segments)

    assert (url_id(address(one)) == url_id(address(other))) == (one == other)
