"""A site's own RSS or Atom feed, whose videos stay that platform's."""

from collections.abc import Iterator

from crawler.models.candidates import Candidate, Details
from crawler.models.plans import Criteria
from crawler.platforms.base import Platform, Web
from crawler.platforms.sites.feed import Feed


def videos_in_own_feed(
    platform: Platform, url: str, criteria: Criteria, web: Web
) -> Iterator[Candidate]:
    for entry in Feed(platform.settings).browse(url, criteria, web):
        # The player's address comes first, since it has the key of an unlisted video.
        if video := platform.video_at(entry.download_url) or platform.video_at(entry.url):
            yield video.completed_by(Details(**dict(entry)))
