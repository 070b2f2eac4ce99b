"""What the words of a failure mean. The first rule that matches wins."""

from dataclasses import dataclass

from crawler.errors import FramecrawlError, PermanentError, ThrottledError, TransientError


@dataclass(frozen=True)
class Rule:
    kind: type[FramecrawlError]
    error_type: str
    remedy: str
    pattern: str


_UPGRADE = "upgrade yt-dlp with `framecrawl update`"
_LATER = "Retry the job later."
CANNOT_JOIN = (
    "framecrawl cannot join parts that were encoded apart; save the video otherwise and give it "
    "the file."
)

THROTTLED = Rule(
    ThrottledError,
    "throttled",
    "If this keeps happening, raise CRAWL_DELAY_MIN_S, or set COOKIES_FILE or CRAWL_PROXY.",
    r"http error (429|412)|not a bot|try again later|rate-limited|exceeded the rate.limit"
    r"|rate.limit exceeded|too many requests|(captcha|anti-bot) challenge"
    r"|ip is likely being blocked|blocked by server|rejected by server \(352\)"
    r"|^(?!.*tls fingerprint).*your ip may be blocked",
)
UNKNOWN = Rule(
    TransientError, "site_error", f"If this persists, the site has changed: {_UPGRADE}.", ""
)

# Throttling can open with "Video unavailable", and both it and private videos mention cookies.
RULES = (
    THROTTLED,
    Rule(
        PermanentError,
        "needs_setup",
        f"The site admits only browsers: {_UPGRADE}, which brings curl-cffi too.",
        r"tls fingerprint|impersonate target.* not available|none of these impersonate targets",
    ),
    Rule(
        PermanentError,
        "not_yet_available",
        "Try again once the whole video is published.",
        r"live event (will begin|is scheduled)|premieres in|premiere will begin"
        r"|processing this video",
    ),
    Rule(
        PermanentError,
        "restricted",
        "It is not offered to this region or address; CRAWL_PROXY sets another route.",
        r"available in your country|blocked it in your country|geo restriction"
        r"|(restricted|available) in your (region|location)|status code 10231",
    ),
    # yt-dlp's words for TikTok's status 10204, which has both causes.
    Rule(
        PermanentError,
        "restricted",
        "TikTok also says this of a deleted video or a wrong id, so check the address; "
        "if it plays elsewhere, CRAWL_PROXY sets another route.",
        r"ip address is blocked from accessing this post",
    ),
    Rule(
        PermanentError,
        "restricted",
        "Protected videos cannot be downloaded.",
        r"drm protect|protected by a password",
    ),
    Rule(
        PermanentError,
        "restricted",
        "If your account may watch it, set COOKIES_FILE to that account's cookies.",
        r"private video|(video|account) is private|members.only|channel's members|supporter.only"
        r"|premium members|confirm your age|age.restricted|inappropriate for some users"
        r"|permission to view this post",
    ),
    Rule(
        PermanentError,
        "needs_credentials",
        "Set COOKIES_FILE to freshly exported cookies of a signed-in browser.",
        r"registered users|requiring login|log in for access|when logged.in|empty media response"
        r"|use --(cookies|username)|cookies are no longer valid|http error 401",
    ),
    # Only segments are retried inside a download, and a new extraction may name other ones.
    Rule(
        TransientError,
        "truncated",
        f"Part of the video did not arrive. {_LATER}",
        r"fragment \d+ not found|http error (404|410).*giving up after|not get any data blocks"
        r"|downloaded file is empty",
    ),
    # YouTube says this of videos made for children too, unless its JavaScript is run.
    Rule(
        PermanentError,
        "unavailable",
        "If it plays in a browser, check the JavaScript runtime with `framecrawl doctor`, "
        f"and {_UPGRADE}.",
        r"this video is not available",
    ),
    Rule(
        PermanentError,
        "unavailable",
        "Check the address.",
        r"(has been|was) (removed|terminated)|copyright (claim|grounds)|video (is )?unavailable"
        r"|no longer available|channel is not available|is unviewable|does not exist"
        r"|deleted or geo-restricted|http error (404|410|451)",
    ),
    Rule(
        PermanentError,
        "unsupported_url",
        "Give the address of a video, a playlist or a feed.",
        r"unsupported url|no suitable extractor|urls are disabled|is not a valid url",
    ),
    Rule(
        PermanentError,
        "no_video_stream",
        "It offers no picture that can be downloaded, as with a photo post or a sound file.",
        r"requested format is not available|no video formats found|no video in this post",
    ),
    Rule(
        PermanentError,
        "unsupported_stream",
        "framecrawl cannot download this kind of stream; save it otherwise and give it the file.",
        r"ffmpeg (could not be found|is not installed)",
    ),
    Rule(
        PermanentError,
        "unsupported_stream",
        f"The playlist has a second EXT-X-MAP. {CANNOT_JOIN}",
        r"initialization fragment found after media",
    ),
    Rule(
        TransientError,
        "disk_full",
        "Work resumes when space is freed.",
        r"no space left|dis[ck] quota exceeded",
    ),
    Rule(
        TransientError,
        "storage_error",
        "Check the free space and permissions of VIDEO_DIR.",
        r"unable to (open for writing|write data|rename file)",
    ),
    Rule(
        TransientError,
        "network_error",
        "Check CRAWL_PROXY, or the proxy in the environment.",
        r"proxyerror|(connect to|socks\w*) proxy|tunnel (connection )?failed|http error 407",
    ),
    Rule(
        TransientError,
        "timeout",
        "Retry the job later, or raise STALL_TIMEOUT_S.",
        r"timed out|operation too slow",
    ),
    Rule(TransientError, "http_error", _LATER, r"http error \d+"),
    Rule(
        TransientError,
        "network_error",
        "Check the address and the connection, then retry the job.",
        r"connect|resolve|name or service|more expected|expected \d+ bytes|incomplete|too short"
        r"|ended prematurely|ssl|certificate",
    ),
)
