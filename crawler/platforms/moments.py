"""Links that open a video at a given time."""

from urllib.parse import parse_qsl, urlencode, urlsplit

from crawler.util.credentials import without_credentials
from crawler.util.urls import is_on

_PARAMETERS = {
    "youtube.com": "t",
    "bilibili.com": "t",
    "dailymotion.com": "start",
    "archive.org": "start",
}
_PEERTUBE_PATHS = ("/videos/watch/", "/w/")


def moment_url(url: str | None, time_s: float) -> str | None:
    """Where a site has no way of its own, this adds the media fragment that browsers know."""
    if url is None:
        return None
    parts = urlsplit(without_credentials(url))
    name = next((name for site, name in _PARAMETERS.items() if is_on(url, site)), None)
    if name := name or ("start" if parts.path.startswith(_PEERTUBE_PATHS) else None):
        kept = [pair for pair in parse_qsl(parts.query, keep_blank_values=True) if pair[0] != name]
        return parts._replace(query=urlencode([*kept, (name, int(time_s))])).geturl()
    if is_on(url, "vimeo.com"):
        return parts._replace(fragment=f"t={int(time_s)}s").geturl()
    return parts._replace(fragment=f"t={round(time_s, 3):.10g}").geturl()
