"""Feeds and pages link to sites, and call a site's video SITE-ID, which `forget` relies on."""

from collections.abc import Sequence

from crawler.models.candidates import LONGEST_VIDEO_ID, Candidate
from crawler.platforms.base import Platform
from crawler.settings import Settings
from crawler.util.urls import host_of


class LinkingPlatform(Platform):
    many_hosts = True

    def __init__(self, settings: Settings, sites: Sequence[Platform] = ()) -> None:
        super().__init__(settings)
        self._sites = sites

    def under_site_id(self, video: Candidate) -> Candidate:
        """`video` as it is, unless a site knows its address."""
        if video.entry is not None:  # the address is that of a page with several
            return video
        for site in self._sites:
            own_id = _id_on(site, video)
            if own_id and len(linked_id := f"{site.name}-{own_id}") <= LONGEST_VIDEO_ID:
                # The site's id already tells its videos apart.
                return video.model_copy(update={"video_id": linked_id, "entry_keys": ()})
        return video


def _id_on(site: Platform, video: Candidate) -> str | None:
    if site.claims(video.download_url) and (own_id := site.id_at(video.download_url)):
        return own_id
    # A site's own feed attaches the file, and links to the video's page.
    if host_of(video.url) == host_of(video.download_url) and site.claims(video.url):
        page = site.video_at(video.url)
        return page.video_id if page else None
    return None
