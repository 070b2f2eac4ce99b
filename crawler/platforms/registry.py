"""Finds the platform for a name or a URL. The pipeline knows sites only through this."""

import difflib
import re
from collections.abc import Iterator
from importlib.metadata import EntryPoint, entry_points

from crawler.errors import PermanentError
from crawler.models.candidates import Candidate
from crawler.platforms.base import Page, Platform
from crawler.platforms.shared.site_ids import LinkingPlatform
from crawler.platforms.sites.archive import InternetArchive
from crawler.platforms.sites.bilibili import Bilibili
from crawler.platforms.sites.commons import WikimediaCommons
from crawler.platforms.sites.dailymotion import Dailymotion
from crawler.platforms.sites.feed import Feed, starts_like_a_feed
from crawler.platforms.sites.instagram import Instagram
from crawler.platforms.sites.peertube import PeerTube, is_from_an_instance, may_be_listing
from crawler.platforms.sites.tiktok import TikTok
from crawler.platforms.sites.vimeo import Vimeo
from crawler.platforms.sites.web import AnyWebsite, video_file
from crawler.platforms.sites.youtube import YouTube
from crawler.settings import Settings

ENTRY_POINT_GROUP = "framecrawl.platforms"

SITES: tuple[type[Platform], ...] = (
    YouTube,
    TikTok,
    Instagram,
    Bilibili,
    Dailymotion,
    Vimeo,
    InternetArchive,
    WikimediaCommons,
    PeerTube,  # last, since it claims URLs on any host
)
CATCH_ALLS: tuple[type[LinkingPlatform], ...] = (Feed, AnyWebsite)
BUILT_IN_NAMES = frozenset(kind.name for kind in (*SITES, *CATCH_ALLS))

_TAKEN = {"local", *BUILT_IN_NAMES}


class Registry:
    def __init__(self, settings: Settings) -> None:
        self.broken: dict[str, str] = {}
        """Why each of the other packages' platforms that could not be loaded was not."""
        self._platforms = {kind.name: kind(settings) for kind in SITES}
        for entry in entry_points(group=ENTRY_POINT_GROUP):
            try:
                self._platforms[entry.name] = _load(entry, settings)
            except Exception as error:
                self.broken[entry.name] = (
                    f"The platform '{entry.name}' ({entry.value}) cannot be loaded: {error}; "
                    "mend or uninstall its package."
                )
        sites = list(self._platforms.values())
        self._platforms |= {kind.name: kind(settings, sites) for kind in CATCH_ALLS}

    def __iter__(self) -> Iterator[Platform]:
        return iter(self._platforms.values())

    def get(self, name: str) -> Platform:
        if name in self._platforms:
            return self._platforms[name]
        if name in self.broken:
            raise PermanentError(self.broken[name], error_type="unknown_platform")
        close = difflib.get_close_matches(name, self._platforms, n=1)
        guess = f" (did you mean '{close[0]}'?)" if close else ""
        raise PermanentError(
            f"There is no platform '{name}'{guess}; use one of {', '.join(self._platforms)}.",
            error_type="unknown_platform",
        )

    def claimant(self, url: str) -> Platform | None:
        """The platform that the URL's spelling points to; None when it takes a look."""
        return next((p for p in self._platforms.values() if p.claims(url)), None)

    def host_of(self, video: Candidate, listed_on: Platform) -> Platform:
        """Whose limits, cookies and proxy apply: a feed may link to a site that has its own."""
        site = self.claimant(video.download_url) if type(listed_on) in CATCH_ALLS else None
        return listed_on if site is None or site.many_hosts else site

    def is_catch_all(self, name: str) -> bool:
        """Whether `judge` can give URLs to this platform."""
        return name == PeerTube.name or any(kind.name == name for kind in CATCH_ALLS)

    def needs_a_look(self, url: str) -> bool:
        """Whether only its content tells which platform an unclaimed URL belongs to."""
        return may_be_listing(url)

    def judge(self, url: str, head: Page | None) -> tuple[Platform, Candidate | None]:
        """Place an unclaimed URL by its first bytes, or by a guess where there are none."""
        if head is None:
            is_feed = bool(re.search(r"(?i)[/=.](feeds?|rss2?|atom)\b", url.partition("://")[2]))
        else:
            is_feed = starts_like_a_feed(head.body)
        if head and may_be_listing(url) and is_from_an_instance(head):
            return self.get(PeerTube.name), None
        if is_feed:
            return self.get(Feed.name), None
        is_file = head is not None and head.content_type.lower().startswith("video/")
        return self.get(AnyWebsite.name), video_file(url) if is_file else None


def _load(entry: EntryPoint, settings: Settings) -> Platform:
    if entry.name in _TAKEN or not re.fullmatch(r"[a-z][a-z0-9]{0,31}", entry.name):
        raise ValueError("its name is taken, or is not made of small letters and digits")
    platform = entry.load()(settings)
    if not isinstance(platform, Platform) or platform.name != entry.name:
        raise TypeError("it should be a subclass of Platform with the entry point's name")
    return platform
