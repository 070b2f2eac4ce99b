"""Instagram: hashtags through the Graph API or the user's cookies, else web search."""

import re
from collections.abc import Iterator
from datetime import datetime
from string import ascii_lowercase, ascii_uppercase, digits
from urllib.parse import unquote, urlsplit

from crawler.errors import PermanentError
from crawler.models.candidates import Candidate
from crawler.models.plans import Criteria
from crawler.platforms.base import Info, Platform, Web
from crawler.platforms.shared.ordering import ordered_in_windows
from crawler.platforms.shared.parsing import moment
from crawler.platforms.shared.web_search import search_route, search_site
from crawler.platforms.sites.instagram import hashtags
from crawler.platforms.sites.instagram.hashtags import SITE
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
            found = hashtags.from_graph(_hashtag(query), criteria, web, self.settings)
        elif route == "cookies":
            found = hashtags.from_website(_hashtag(query), criteria, web)
        else:
            site = "instagram.com/reel"
            return search_site(
                site, query, criteria, web, settings=self.settings, video_at=self.video_at
            )
        videos = (v.completed_by(details) for url, details in found if (v := self.video_at(url)))
        return ordered_in_windows(videos, criteria)

    def browse(self, url: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        hashtags.require_no_login_page(url)  # where a share link may end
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
