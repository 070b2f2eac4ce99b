"""Instagram: hashtags through the Graph API or the user's cookies, else web search."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from crawler.errors import PermanentError
from crawler.models.candidates import Candidate, Details
from crawler.models.plans import Criteria
from crawler.platforms.base import Info, Platform, Web
from crawler.platforms.refusals import needs_credentials, site_error, throttled, unavailable
from crawler.platforms.shared.ordering import ordered_in_windows
from crawler.platforms.shared.parsing import dig, moment
from crawler.platforms.shared.web_search import search_route, search_site
from crawler.settings import Settings
from crawler.util.urls import is_on

_POST_PATH = re.compile(
    r"(?:/(?!share/)[\w.]+)?/(?:p|tv|reels?)/(?!audio(?:/|$))([\w-]{1,60})"
    r"(?:/embed(?:/captioned)?)?/?",
    re.ASCII,
)
_HASHTAG_PATH = re.compile(r"/explore/tags/([^/]+)/?")
_SESSION_COOKIE = re.compile(rb"(?m)^(#HttpOnly_)?(\S*\.)?instagram\.com\t.*\tsessionid\t\S")
_ALPHABET = ascii_uppercase + ascii_lowercase + digits + "-_"
_PRIVATE_SUFFIX = 28
_ID_EPOCH_MS = 1_314_220_021_721

SITE = "https://www.instagram.com"

_GRAPH = "https://graph.facebook.com"
_WEB_APP_ID = "936619743392459"
_EXPLAINED = (400, 401, 403)
# Photos are passed over here, unseen by the caller's own bound.
_MOST_PAGES = 40
_RATE_LIMITS = (4, 17, 32, 613, 80002)
_NOT_PERMITTED = (10, 100, 102, 190, *range(200, 300))
_TOO_MANY_HASHTAGS, _NO_SUCH_HASHTAG = 18, 24
_COOKIE_REMEDY = "Sign in with a browser and export its cookies to the cookie file again."


class Instagram(Platform):
    name = "instagram"
    min_gap_s = 9  # instaloader allows itself 75 requests in 11 minutes

    @property
    def route(self) -> str:
        if self.settings.instagram_access_token:
            return "graph_api"
        return "cookies" if self._is_signed_in() else search_route(self.settings)

    @property
    def advice(self) -> str | None:
        if self._is_signed_in():
            return None
        cookies = "Set PER_PLATFORM__INSTAGRAM__COOKIES_FILE to a signed-in browser's cookies"
        if self.settings.instagram_access_token:
            return f"{cookies}, since guests may download only a little."
        return f"{cookies}, or INSTAGRAM_ACCESS_TOKEN and INSTAGRAM_USER_ID, to search hashtags."

    def claims(self, url: str) -> bool:
        return is_on(url, "instagram.com", "instagr.am")

    def is_short_link(self, url: str) -> bool:
        return urlsplit(url).path.startswith("/share/")

    def video_at(self, url: str) -> Candidate | None:
        post = _POST_PATH.fullmatch(urlsplit(url).path)
        if post is None or not self.claims(url):
            return None
        code = post[1][:-_PRIVATE_SUFFIX] or post[1]
        return Candidate(
            video_id=code,
            url=f"{SITE}/p/{post[1]}/",
            published_at=_uploaded_at(code),
            date_is_rough=True,
        )

    def search(self, query: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        if (route := self.route) == "graph_api":
            found = _from_graph(_hashtag(query), criteria, web, self.settings)
        elif route == "cookies":
            found = _from_website(_hashtag(query), criteria, web)
        else:
            site = "instagram.com/reel"
            return search_site(
                site, query, criteria, web, settings=self.settings, video_at=self.video_at
            )
        videos = (v.completed_by(details) for url, details in found if (v := self.video_at(url)))
        return ordered_in_windows(videos, criteria)

    def browse(self, url: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        _require_no_login_page(url)  # where a share link may end
        if tag := _HASHTAG_PATH.fullmatch(urlsplit(url).path):
            return self.search(f"#{unquote(tag[1])}", criteria, web)
        raise PermanentError(
            "Instagram's profiles and stories cannot be listed; give a reel's or a hashtag's URL.",
            error_type="unsupported_url",
        )

    def extract(self, video: Candidate, web: Web) -> Info:
        post = web.extract(video.url)
        # A carousel mixes photos and videos; its first video stands for it.
        for part in post.get("entries") or [post]:
            if part.get("formats"):
                own_words = {"title": post.get("description"), "uploader": post.get("channel")}
                whole = {key: post[key] for key in post.keys() - {"_type", "entries"}}
                return {**whole, **part, **{k: v for k, v in own_words.items() if v}}
        raise PermanentError(
            "This Instagram post has only photos, so there is no video to take stills from.",
            error_type="no_video_stream",
        )

    def _is_signed_in(self) -> bool:
        """A cookie file that is set for all platforms may hold nothing for this one."""
        file = self.settings.on(self.name).cookies_file
        try:
            return bool(file and _SESSION_COOKIE.search(file.read_bytes()))
        except OSError:
            return False


def _hashtag(query: str) -> str:
    # Not \W, which would also strip the vowel signs of many scripts.
    if tag := re.sub(r"[\s!-/:-@\[-^`{-~]", "", query).lower():
        return tag
    raise PermanentError(
        "Instagram searches by hashtag; give a query with letters or digits in it.",
        error_type="search_unsupported",
    )


def _uploaded_at(code: str) -> datetime | None:
    """A code spells a number whose upper bits are a time, except in the site's first posts."""
    if not 9 <= len(code) <= 11:
        return None
    number = 0
    for digit in code:
        number = number * 64 + _ALPHABET.index(digit)
    return moment(((number >> 23) + _ID_EPOCH_MS) // 1000)


def _from_graph(
    tag: str, criteria: Criteria, web: Web, settings: Settings
) -> Iterator[tuple[str, Details]]:
    lookup = _ask_graph("ig_hashtag_search", {"q": tag}, web, settings)
    if (tag_id := dig(lookup, "data", 0, "id")) is None:
        return
    edges = ["top_media", "recent_media"]  # the second covers 24 hours
    since = criteria.published_after
    if criteria.order == "newest" or (since and datetime.now(UTC) - since < timedelta(2)):
        edges.reverse()
    for edge in edges:
        for media in _graph_pages(f"{tag_id}/{edge}", web, settings):
            if dig(media, "media_type") == "VIDEO":
                published_at = moment(media.get("timestamp"))
                details = Details(title=media.get("caption"), published_at=published_at)
                yield str(media.get("permalink")), details


def _graph_pages(path: str, web: Web, settings: Settings) -> Iterator[Any]:
    parameters = {"fields": "id,media_type,permalink,caption,timestamp", "limit": 50}
    previous = None
    for _ in range(_MOST_PAGES):
        reply = _ask_graph(path, parameters, web, settings)
        # The cursor may stay the same from page to page, so only the content shows a loop.
        if (media := reply.get("data")) == previous:
            return
        yield from media or ()
        if not dig(reply, "paging", "next"):
            return
        previous, parameters["after"] = media, dig(reply, "paging", "cursors", "after")


def _ask_graph(
    path: str, parameters: dict[str, Any], web: Web, settings: Settings
) -> dict[str, Any]:
    reply = web.get(
        f"{_GRAPH}/{path}",
        {"user_id": settings.instagram_user_id, **parameters},
        headers={"Authorization": f"Bearer {settings.instagram_access_token}"},
        tolerate=_EXPLAINED,
    ).json()
    code = dig(reply, "error", "code")
    if "data" in reply or code == _NO_SUCH_HASHTAG:
        return reply
    reason = f"Instagram's Graph API says: {dig(reply, 'error', 'message')}"
    if code in _RATE_LIMITS:
        raise throttled(reason)
    if code == _TOO_MANY_HASHTAGS:
        raise unavailable(reason, "An account may search 30 different hashtags in 7 days.")
    if code in _NOT_PERMITTED:
        remedy = "Check INSTAGRAM_ACCESS_TOKEN and INSTAGRAM_USER_ID, and that the app is reviewed."
        raise needs_credentials(reason, remedy)
    raise site_error(reason)


def _from_website(tag: str, criteria: Criteria, web: Web) -> Iterator[tuple[str, Details]]:
    wants_recent = criteria.order == "newest" or criteria.published_after
    form: dict[str, Any] = {
        "tab": "recent" if wants_recent else "top",
        "surface": "grid",
        "include_persistent": 0,
    }
    for _ in range(_MOST_PAGES):
        reply = _ask_website(f"tags/{quote(tag, safe='')}/sections/", form, web)
        for section in reply.get("sections") or ():
            for tile in _tiles(dig(section, "layout_content")):
                if dig(tile, "media", "video_versions"):
                    yield f"{SITE}/p/{tile['media'].get('code')}/", _details(tile["media"])
        if not (reply.get("more_available") or reply.get("has_more")):
            return
        form |= {"max_id": reply.get("next_max_id"), "page": reply.get("next_page")}


def _tiles(layout: Any) -> list[Any]:
    """A section is a plain grid, or a tall tile of reels with small ones beside it."""
    places = (("medias",), ("one_by_two_item", "clips", "items"), ("fill_items",))
    return [tile for place in places for tile in dig(layout, *place) or ()]


def _details(media: dict[str, Any]) -> Details:
    return Details(
        title=dig(media, "caption", "text"),
        creator=dig(media, "user", "username"),
        duration_s=media.get("video_duration"),
        view_count=media.get("play_count") or media.get("view_count"),
        published_at=moment(media.get("taken_at")),
    )


def _ask_website(path: str, form: dict[str, Any], web: Web) -> dict[str, Any]:
    from yt_dlp.utils.networking import std_headers

    headers = {
        "X-IG-App-ID": _WEB_APP_ID,
        "X-CSRFToken": web.cookie(SITE, "csrftoken") or "",
        "Referer": f"{SITE}/",
        "User-Agent": std_headers["User-Agent"],  # as in this same session's downloads
    }
    page = web.post(f"{SITE}/api/v1/{path}", form=form, headers=headers, tolerate=_EXPLAINED)
    _require_no_login_page(page.url)
    if page.status in (401, 403) and "json" not in page.content_type:
        raise needs_credentials(
            f"Instagram refused the cookies (HTTP {page.status})", _COOKIE_REMEDY
        )
    reply = page.json()
    if "sections" in reply:
        return reply
    reason = f"Instagram says: {reply.get('message')}"
    if re.search(r"wait a few minutes|feedback_required|rate_limit", reason):
        if reply.get("require_login"):  # a session that has ended gets the same words
            raise throttled(reason, f"If waiting does not help: {_COOKIE_REMEDY}")
        raise throttled(reason)
    is_signed_out = re.search(r"(login|checkpoint|challenge)_required|CSRF", reason)
    if is_signed_out or reply.get("require_login"):
        raise needs_credentials(reason, _COOKIE_REMEDY)
    raise site_error(reason)


def _require_no_login_page(url: str) -> None:
    if urlsplit(url).path.startswith(("/accounts/login", "/challenge/")):
        raise needs_credentials("Instagram asks for a sign-in", _COOKIE_REMEDY)
