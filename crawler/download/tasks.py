"""What a yt-dlp child can be asked to do."""

import contextlib
import functools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from yt_dlp import YoutubeDL
from yt_dlp.utils import unified_timestamp

from crawler.download.network import certificate_options
from crawler.download.robots import Robots
from crawler.download.scrub import scrub
from crawler.download.session import WebSession
from crawler.download.subtitles import fetch_track
from crawler.download.transfer import Transfer, download_options
from crawler.download.verify import verify_file
from crawler.errors import FramecrawlError
from crawler.models.candidates import Candidate
from crawler.models.plans import Criteria
from crawler.models.speech import Offer
from crawler.platforms import ytdlp_private
from crawler.platforms.base import Platform
from crawler.platforms.refusals import unavailable
from crawler.platforms.registry import Registry
from crawler.platforms.shared.site_ids import LinkingPlatform
from crawler.settings import Settings
from crawler.util.processes.link import Link, Task

_NOWHERE = "https://warm-up.invalid/video"


@functools.cache
def _settings() -> Settings:
    return Settings(_env_file=None)  # the worker passed its own through the environment


@functools.cache
def _registry() -> Registry:
    return Registry(_settings())


def _session(platform: str, link: Link, order: dict[str, Any], **options: Any) -> WebSession:
    session = WebSession(_settings(), platform, functools.partial(link.ask, "turn"), **options)
    session.ydl.pace.watch(link.fail)
    if order["reads_robots"] and isinstance(_registry().get(platform), LinkingPlatform):
        session.ydl.robots = Robots(link.ask, session.ydl.read_out_of_turn, _goes_by_robots)
    return session


def _goes_by_robots(url: str) -> bool:
    """A site that has a platform is visited by that platform's rules, whoever links to it."""
    if not url.startswith(("http://", "https://")):
        return False
    site = _registry().claimant(url)
    return site is None or site.many_hosts


def warm_up() -> None:
    """Do once what every child would repeat: above all, compile each extractor's pattern."""
    ytdlp_private.keep_plugins_out()
    ytdlp_private.extractor_for(_NOWHERE)
    unified_timestamp("no date")  # tries every date format
    with contextlib.suppress(Exception):  # without it, downloads are only slower
        ytdlp_private.load_certificates(certificate_options())
    _registry()


@functools.cache
def warm_up_further() -> None:
    """Searching a page for videos imports every extractor, which other crawls can do without."""
    with contextlib.suppress(Exception):
        ydl = YoutubeDL({"quiet": True, "format": "best"}, auto_init=False)
        for kind in ytdlp_private.extractors().values():
            list(kind.extract_from_webpage(ydl, _NOWHERE, ""))
        ydl.get_info_extractor(ytdlp_private.GENERIC)
        # Last, since `re` keeps only its latest patterns, and these are what every page needs.
        (reader := ytdlp_private.GenericIE(lambda: None)).set_downloader(ydl)
        reader.embeds_in(_NOWHERE, "", {})
        video = {"id": "video", "title": "video", "url": f"{_NOWHERE}.mp4", "extractor": "generic"}
        ydl.prepare_filename(ydl.process_ie_result(video, download=False))


def identify(order: dict[str, Any], link: Link) -> dict[str, Any]:
    """Find out whether an unclaimed URL is a feed, a video file or a page."""
    url, head = order["url"], None
    if _registry().needs_a_look(url) or not ytdlp_private.site_extractor_knows(url):
        guess, _ = _registry().judge(url, None)
        try:
            head = _session(guess.name, link, order).head_of(url, 4096)
        except FramecrawlError:
            head = None  # its platform will meet the same error, and can retry or pause
    platform, video = _registry().judge(url, head)
    return {"platform": platform.name, "video": video and video.model_dump(mode="json")}


def list_videos(order: dict[str, Any], link: Link) -> None:
    """Offer candidates until the worker has enough."""
    platform = _registry().get(order["platform"])
    session, criteria = _session(platform.name, link, order), Criteria(**order["criteria"])
    if order["is_query"]:
        videos = platform.search(order["target"], criteria, session)
    else:
        videos = videos_at(order["target"], platform, criteria, session)
    for video in videos:
        # A feed or a page speaks for its videos, which a site's search does not.
        if session.ydl.ai_opt_out and isinstance(platform, LinkingPlatform):
            video = video.model_copy(update={"ai_opt_out": True})
        if not link.ask("offer", video.model_dump(mode="json")):
            return


def videos_at(
    url: str, platform: Platform, criteria: Criteria, session: WebSession
) -> Iterator[Candidate]:
    if platform.is_short_link(url):
        short_link, url = url, session.destination_of(url)
        if not platform.claims(url):
            raise unavailable(f"The short link {short_link} leads away from {platform.name}")
        if video := platform.video_at(url):
            return iter([video.model_copy(update={"named": True})])
    return platform.browse(url, criteria, session)


def download(order: dict[str, Any], link: Link) -> dict[str, Any]:
    os.chdir(order["folder"])  # yt-dlp would read `%`, `$` and `~` in a path as templates
    options = download_options(_settings(), order["resolution"], audio=order["audio"])
    options["writesubtitles"] = order["subtitles"]  # without it, some extractors list none
    platform, video = _registry().get(order["platform"]), Candidate(**order["video"])
    transfer = Transfer(
        _session(_registry().host_of(video, platform).name, link, order, **options),
        approve=lambda video: link.ask("approve", video.model_dump(mode="json")),
        larger_than=order["larger_than"],
    )
    return transfer.run(platform, video).model_dump(mode="json")


def subtitles(order: dict[str, Any], link: Link) -> dict[str, Any]:
    from crawler.media.subtitles.tracks import embedded, read_tracks  # which most crawls never need

    platform, video = _registry().get(order["platform"]), Candidate(**order["video"])
    session = _session(_registry().host_of(video, platform).name, link, order, writesubtitles=True)
    if order["offers"] is None:
        offers = Transfer(session, approve=lambda _: None).offers(platform, video)
    else:
        offers = [Offer(**fields) for fields in order["offers"]]
    offers += [*video.offers, *(embedded(Path(order["file"])) if order["file"] else ())]
    fetch = functools.partial(fetch_track, session)
    return read_tracks(offers, order["wanted"], fetch).model_dump()


def verify(order: dict[str, Any], _link: Link) -> dict[str, Any]:
    return verify_file(Path(order["file"]), listed_s=order["listed_s"]).model_dump()


def _discreet(task: Task) -> Task:
    def run(payload: Any, link: Link) -> Any:
        link.scrub = lambda text: scrub(text, _settings())
        return task(payload, link)

    return run


TASKS = {
    task.__name__: _discreet(task) for task in (identify, list_videos, download, subtitles, verify)
}
