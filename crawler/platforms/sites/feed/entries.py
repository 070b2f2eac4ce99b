"""Tells a feed's entries apart, where neither their guids nor their addresses can be trusted."""

import re
from collections import Counter
from collections.abc import Iterator

from crawler.models.candidates import Candidate
from crawler.platforms.shared.site_ids import is_from_address
from crawler.util.credentials import without_credentials
from crawler.util.urls import authority_of, digest, url_id

# These come with a token, and change with it.
_EXPIRY = re.compile(r"(?i)(?<=[?&])(e|exp|expir\w+|ts|timestamp|nonce)=[^&#]*")


def keyed(videos: list[Candidate], feed_url: str) -> Iterator[Candidate]:
    """Give entries their keys. On the way in, `guid` is as the feed spells it."""
    feed = _lasting_id(feed_url)
    guids = [without_credentials(video.guid or "") for video in videos]
    uses = Counter(guids)
    for video, own in zip(videos, guids, strict=True):
        guid, keys = None, []
        # One that repeats the file's address says nothing, least of all where a token names it.
        if own and uses[own] == 1 and own != without_credentials(video.download_url):
            guid = digest(feed, own)
            # The same entry in another feed, and the same entry under another token.
            keys.append(digest(video.video_id, video.title, own))
            keys.append(digest(_lasting_id(video.download_url), video.title, guid))
        else:
            keys.append(digest(video.video_id, video.title, video.published_at))
        yield video.model_copy(
            update={
                "guid": guid,
                "entry_keys": tuple(keys) if is_from_address(video.video_id) else (),
                "listed_on": authority_of(feed_url),
            }
        )


def current(videos: list[Candidate], taken: set[str]) -> list[Candidate]:
    """An address holds the video of its newest entry. `taken` has the ids of earlier pages."""
    newest: dict[str, Candidate] = {}
    for video in videos:
        rival = newest.setdefault(video.video_id, video)
        if video.published_at and rival.published_at and video.published_at > rival.published_at:
            newest[video.video_id] = video
    fresh = [video for video_id, video in newest.items() if video_id not in taken]
    taken.update(newest)
    return fresh


def _lasting_id(url: str) -> str:
    return url_id(_EXPIRY.sub("", without_credentials(url)))
