"""Sorts yt-dlp's failures by what should happen next, and words them for our users."""

import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from crawler.download.rules import RULES, THROTTLED, UNKNOWN, Rule
from crawler.errors import FramecrawlError, ThrottledError, TransientError
from crawler.util.text import one_line

_LONGEST_MESSAGE = 4000
_NOTHING_FOUND = ("no_video_stream", "unsupported_url")
_VAGUE = ("site_error", "http_error")
_PREFIX = re.compile(r"^(ERROR: )?\s*(\[[^\]]+\] (\S+: )?)?(Got error: )?")
_SUFFIX = re.compile(r"\s*\(caused by .*|[;.]? please report this issue.*")
_ADVICE = re.compile(r"(?<!\S)--[a-z]|`-[a-z]|yt-dlp|^Giving up after|try replacing|^Install a")
_PYTHON_OBJECT = re.compile(r"<[\w.]+ object at 0x\w+>[:,] |HTTPS?Connection(Pool)?\(.*?\): ")
_ADDRESS = re.compile(r"\S*(://|\w\.\w|/\w)\S*")
# What uploaders and claimants chose: a leading id, a quoted title, a name.
_NAME = re.compile(
    r"""^\S+: |"[^"]*"|“[^”]*”|(?<!\w)'.*?'(?!\w)"""
    r"|(?<=copyright claim) by .*|(?<=content from) .*?, who|(?<=members on level:) [^.]*"
)

PEEK_BYTES = 2**16

_TITLE = re.compile(
    rb"(?i)<title[^>]*>\s*(just a moment(\.\.\.|\xe2\x80\xa6)|attention required! \| cloudflare"
    rb"|ddos-guard|making sure you.{1,6}re not a bot!?|vercel security checkpoint)\s*</title>"
)
# YouTube's captcha page comes in every language, under the site's usual title.
_FORM = re.compile(rb'<form\s[^>]{0,200}action="/das_captcha')
_WORDS = re.compile(
    rb"(?i)captcha|cf[-_]chl|checking your browser|unusual traffic|not a (ro)?bot"
    rb"|are you a (robot|human)|verify(ing)? (that )?you are (a )?human"
)


def classify_message(message: str, *, retry_after_s: float | None = None) -> FramecrawlError:
    said = _SUFFIX.sub("", _PREFIX.sub("", one_line(message, _LONGEST_MESSAGE)))
    rule = THROTTLED if retry_after_s is not None else _rule_for(said)
    text = f"{one_line(_without_advice(said), 400).rstrip('.;!')}. {rule.remedy}"
    if rule is THROTTLED:
        return ThrottledError(text, retry_after_s=retry_after_s)
    return rule.kind(text, error_type=rule.error_type)


def classify(error: BaseException) -> FramecrawlError:
    message, retry_after_s = str(error), None
    for cause in _causes(error):
        if isinstance(cause, FramecrawlError):
            return cause
        if video_id := getattr(cause, "video_id", None):  # it can be a file name, with spaces
            message = message.replace(f"{video_id}: ", "")
        response = getattr(cause, "response", None)
        if response is not None and (status := getattr(cause, "status", 0)) in (403, 429, 503):
            retry_after_s = parse_retry_after(response.headers.get("Retry-After"))
            if getattr(cause, "is_bot_check", False):
                return bot_check(status, retry_after_s)
    return classify_message(message, retry_after_s=retry_after_s)


def classify_after(failed_request: Exception | None, cause: Exception) -> FramecrawlError:
    """yt-dlp passes over some failed requests, and then reports only that it found nothing."""
    error, earlier = classify(cause), failed_request and classify(failed_request)
    if isinstance(earlier, ThrottledError):
        if isinstance(error, ThrottledError):
            error.retry_after_s = error.retry_after_s or earlier.retry_after_s
        elif error.error_type in _VAGUE:
            return earlier
    if isinstance(earlier, TransientError) and error.error_type in _NOTHING_FOUND:
        return earlier
    return error


def bot_check(status: int, retry_after_s: float | None = None) -> ThrottledError:
    return ThrottledError(
        f"The site answered with a bot check (HTTP {status}). {THROTTLED.remedy}",
        retry_after_s=retry_after_s,
    )


def parse_retry_after(header: str | None) -> float | None:
    """Read seconds or an HTTP date, up to a day."""
    try:
        seconds = float(int(header or ""))
    except (ValueError, OverflowError):
        try:
            date = parsedate_to_datetime(header or "")
            # The asctime form names no zone, and means GMT like the others.
            seconds = (date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
        except (ValueError, TypeError, OverflowError):
            return None
    return min(max(seconds, 1), 86_400)


def _rule_for(said: str) -> Rule:
    words = _ADDRESS.sub("", said.lower().replace("\u2019", "'"))
    own_words = _ADDRESS.sub("", _NAME.sub("", said.lower().replace("\u2019", "'")))
    for rule in RULES:
        # Network libraries quote their reasons, and any unknown failure is transient anyway.
        may_be_quoted = rule.error_type in ("timeout", "network_error")
        if re.search(rule.pattern, words if may_be_quoted else own_words):
            return rule
    return UNKNOWN


def _without_advice(said: str) -> str:
    """Drop what is meant for users of yt-dlp's command line."""
    first, *rest = re.split(r"(?<=[.;!])\s+", _PYTHON_OBJECT.sub("", said))
    first = re.sub(r",? (use|try) (the )?--[a-z].*", "", first)
    return " ".join([first, *(sentence for sentence in rest if not _ADVICE.search(sentence))])


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(20):
        if not isinstance(error, BaseException):
            return
        yield error
        error = getattr(error, "cause", None) or error.__cause__ or error.__context__


def is_bot_check(status: int, headers: Mapping[str, str], body: bytes) -> bool:
    """Whether this is a page that sites show to suspected bots. It is reported, never solved."""
    if "challenge" in (headers.get("cf-mitigated"), headers.get("x-amzn-waf-action")):
        return True
    if "html" not in headers.get("Content-Type", "").lower():
        return False
    # An ordinary page may well speak of captchas, so words count only in a refusal.
    head = body[:PEEK_BYTES]
    is_refusal = status in (403, 503) and _WORDS.search(head)
    return bool(is_refusal or _TITLE.search(head) or _FORM.search(head))
