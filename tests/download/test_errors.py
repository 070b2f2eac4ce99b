"""Each failure gets the right class, the site's own reason, and a remedy of ours."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from yt_dlp.extractor.common import InfoExtractor
from yt_dlp.utils import ExtractorError

from crawler import Settings
from crawler.download.classify import classify, classify_message, parse_retry_after
from crawler.download.scrub import scrub
from crawler.errors import FramecrawlError, PermanentError, ThrottledError, TransientError
from crawler.util.text import one_line
from tests.support.site import Reply

HINT = InfoExtractor()._login_hint("cookies")
CASES = {
    (ThrottledError, "throttled"): [
        "Video unavailable. This content isn't available, try again later",
        f"Sign in to confirm you\u2019re not a bot. {HINT}",
        "Request is blocked by server (412), please wait and try later.",
        "Unable to download webpage: HTTP Error 412: Precondition Failed",
        "Request is rejected by server (352)",
        "You have exceeded the rate-limit for accessing posts anonymously",
        "Got HTTP Error 403. If you are using a data center IP, your IP may be blocked",
        "Got HTTP Error 403 caused by Cloudflare anti-bot challenge; try again with  "
        '--extractor-args "generic:impersonate"',
    ],
    (PermanentError, "needs_setup"): [
        "This request has been blocked due to its TLS fingerprint. Your IP may be blocked.",
        'Impersonate target "chrome" is not available. See --list-impersonate-targets for more.',
    ],
    (PermanentError, "not_yet_available"): ["Premieres in 3 hours"],
    (PermanentError, "restricted"): [
        "Join this channel to get access to members-only content like this video",
        f"Private video. Sign in if you've been granted access to this video. {HINT}",
        f"Sign in to confirm your age. {HINT}",
        "Video unavailable. The uploader has not made this video available in your country.\n"
        "You might want to use a VPN or a proxy server (with --proxy) to workaround.",
        "Your IP address is blocked from accessing this post",
        "Video not available, status code 10231",
        "This video is only available to Music Premium members",
        "This video may be inappropriate for some users.",
        "This video is not available in your region",
        "This video is protected by a password, use the --video-password option",
    ],
    (PermanentError, "needs_credentials"): [
        f"This video is only available for registered users. {HINT}",
        "Instagram sent an empty media response",
        f"You need to log in to access this content. {HINT}",
    ],
    (PermanentError, "unavailable"): [
        "This video may be deleted or geo-restricted",
        "This video is not available",
        "YouTube said: This channel was removed because it violated our Community Guidelines.",
        "YouTube said: This playlist type is unviewable.",
        "Video unavailable. It is gone due to a copyright claim by Not A Bot Records",
        "Unable to download webpage: HTTP Error 404: Not Found (caused by <HTTPError 404>)",
    ],
    (PermanentError, "no_video_stream"): [
        "There is no video in this post",
        "Requested format is not available. Use --list-formats for a list of available formats",
    ],
    (PermanentError, "unsupported_url"): ["Unsupported URL: https://a.example/rate-limited"],
    (TransientError, "http_error"): ["unable to download video data: HTTP Error 403: Forbidden"],
    (TransientError, "timeout"): ["Connection to members-only.example timed out."],
    (TransientError, "site_error"): [
        "Unexpected response from webpage request",
        "Video not available, status code 100004",
        "Unable to extract data; please report this issue on  https://github.com/yt-dlp/yt-dlp",
    ],
}
SAID = [(message, expected) for expected, messages in CASES.items() for message in messages]
TITLES = ["I am not a bot", "members-only", "Private video", "HTTP Error 429", "rate-limited"]


@pytest.mark.parametrize(("message", "expected"), SAID)
def test_a_failure_is_sorted_and_keeps_its_reason_but_no_command_line_advice(message, expected):
    error = classify_message(f"ERROR: [site] abc123: {message}")
    assert (type(error), error.error_type) == expected
    assert str(error).startswith(message[:15])
    assert not any(noise in str(error) for noise in ("--", "github.com", "caused by <"))


@pytest.mark.parametrize("title", TITLES)
def test_a_title_or_id_does_not_sway_the_class(title):
    for message, expected in SAID:
        for cause in (
            ExtractorError(message, video_id=title, ie="generic", expected=True),
            ExtractorError(f'"{title}": {message}', expected=True),
        ):
            error = classify(cause)
            assert (type(error), error.error_type) == expected


@pytest.mark.parametrize(
    ("message", "remedy"),
    [
        ("Your IP address is blocked from accessing this post", "deleted video.*CRAWL_PROXY"),
        ("Video unavailable. This video is not available", "JavaScript.*`framecrawl update`"),
        ("Blocked due to its TLS fingerprint", "`framecrawl update`"),
        ("Unable to extract data", "`framecrawl update`"),
    ],
)
def test_a_remedy_names_each_cause_and_the_command_that_upgrades(message, remedy):
    with pytest.raises(FramecrawlError, match=remedy):
        raise classify_message(message)


@pytest.mark.parametrize(
    "form", ["%a, %d %b %Y %H:%M:%S GMT", "%A, %d-%b-%y %H:%M:%S GMT", "%a %b %e %H:%M:%S %Y"]
)
def test_retry_after_is_read_in_each_form_of_http_date(form):
    header = time.strftime(form, time.gmtime(time.time() + 7200))
    assert parse_retry_after(header) == pytest.approx(7200, abs=300)


@given(st.text())
def test_any_text_is_classified_into_one_printable_line(text):
    assert one_line(message := str(classify_message(text))) == message
    assert 1 <= (parse_retry_after(text) or 1) <= 86_400


@pytest.mark.parametrize(
    ("reply", "error_type"),
    [
        (Reply("", 403, headers={"cf-mitigated": "challenge"}), "throttled"),
        (Reply("<html>Checking your browser before you go on</html>", 503), "throttled"),
        (Reply('<html><div class="g-recaptcha"></div></html>', 403), "throttled"),
        (Reply("<html><title>Making sure you&#39;re not a bot!</title></html>"), "throttled"),
        (Reply("<html>Forbidden</html>", 403), "http_error"),
        (Reply("<html>Down for maintenance</html>", 503), "http_error"),
    ],
)
def test_a_challenge_page_is_throttling_and_other_refusals_are_not(
    session_with, site, reply, error_type
):
    session, url = session_with(), site.route("/search", reply)
    for fetch in (session.get, session.extract):
        with pytest.raises(FramecrawlError) as raised:
            fetch(url)
        assert raised.value.error_type == error_type


def test_a_platform_can_read_a_refusal_unless_it_is_a_challenge(session_with, site):
    session = session_with()
    url = site.route("/api", Reply("No quota", 403), Reply("Solve this captcha", 403))
    assert session.get(url, tolerate=[403]).body == b"No quota"
    with pytest.raises(ThrottledError):
        session.get(url, tolerate=[403])
    assert session.get(site.route("/essay", Reply("<title>On the captcha</title>"))).status == 200


def test_a_secret_is_hidden_even_when_encoded_or_cut_off():
    settings = Settings(_env_file=None, vimeo_access_token="abcd/efgh+ijkl")
    assert scrub("Bad abcd%2Fefgh%2Bijkl, bad abcd/ef…", settings) == "Bad ***, bad ***…"
