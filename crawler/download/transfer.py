"""Downloads one video into an empty folder, and verifies it."""

import contextlib
import functools
import itertools
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any

from yt_dlp.utils import disposition_filename, smuggle_url

from crawler.download.formats import nearest_picture, picture_and_sound, side_of
from crawler.download.hindrances import Hindrance, hindrance_in
from crawler.download.manifests import Manifest, manifest_of, read_manifest
from crawler.download.session import WebSession
from crawler.download.subtitles import offers_in
from crawler.download.verify import periods_cannot_be_joined, verify_file
from crawler.errors import PermanentError, TransientError
from crawler.media.sound import join_sound
from crawler.models.candidates import (
    LARGER_WITHHELD,
    NOTHING_LARGER,
    Candidate,
    Details,
    Download,
    FileFacts,
    first_id,
)
from crawler.models.speech import Offer
from crawler.platforms.base import Info, Platform
from crawler.platforms.shared.parsing import details_of
from crawler.platforms.shared.site_ids import LinkingPlatform, id_of_player, is_plain_player
from crawler.platforms.ytdlp_private import site_extractor_knows
from crawler.settings import Settings
from crawler.storage.folders import VIDEO_SUFFIXES
from crawler.util.urls import file_name

_NOT_FILES = ("html", "mpegurl", "dash+xml")
_FALLBACK_SIDE = 360  # of the one format that YouTube still offers when it withholds the rest


class _NotAFileError(Exception):
    """An address that looked like a video file led to a web page."""


def download_options(settings: Settings, resolution: int, *, audio: bool = False) -> dict[str, Any]:
    def stop_when_too_large(progress: dict[str, Any]) -> None:
        size = max(progress.get("downloaded_bytes") or 0, progress.get("total_bytes") or 0)
        if size > settings.max_download_mb * 1e6:
            raise PermanentError(
                f"The video is over {settings.max_download_mb:g} MB; "
                "raise MAX_DOWNLOAD_MB, or ask for a lower resolution.",
                error_type="too_large",
            )

    return {
        "outtmpl": "video.%(ext)s",
        "format": functools.partial(picture_and_sound if audio else nearest_picture, resolution),
        "format_sort": ["vcodec:h264", "fps:30", "proto"],  # among those of one size
        "resolution": resolution,  # these two are not yt-dlp's, but read by `Transfer`
        "audio": audio,
        "hls_prefer_native": True,
        # Nothing says that a leftover holds the same content.
        "continuedl": False,
        "overwrites": True,
        "skip_unavailable_fragments": False,
        "fragment_retries": 2,
        "updatetime": False,
        "progress_hooks": [stop_when_too_large],
    }


class Transfer:
    """One download into the working directory, made once `approve` has seen the full details.

    With `larger_than`, only a format whose shorter side is above that is downloaded.
    """

    def __init__(
        self, session: WebSession, approve: Callable[[Candidate], None], larger_than: int = 0
    ) -> None:
        self._session, self._approve, self._larger_than = session, approve, larger_than
        self._manifests: dict[str, Manifest] = {}
        self._chosen: Info = {}
        self._had_length = False
        self._last_reply: Any = None
        self._expects_file = False
        self._may_look_inside = False
        self._offers: list[Offer] = []

    def offers(self, platform: Platform, video: Candidate) -> list[Offer]:
        """Of a video that is not to be downloaded."""
        if video.direct and not site_extractor_knows(video.download_url):
            return []
        if video.followed:
            self._session.begin_following()
        return offers_in(self._extracted(platform, video))

    def _extracted(self, platform: Platform, video: Candidate) -> Info:
        info = platform.extract(video.with_id(first_id(video.video_id)), self._session)
        return self._one_of(info, video)

    def run(self, platform: Platform, video: Candidate) -> Download:
        session = self._session
        session.ydl.after_page = self._note_manifest
        session.ydl.params["match_filter"] = self._note_format
        session.ydl.add_progress_hook(self._note_length)
        session.ydl.after_request = self._examine
        session.ydl.served = set()
        if video.followed:
            session.begin_following()
        if video.direct and not site_extractor_knows(video.download_url):
            # Extraction would request the file once just to learn that it is a file.
            self._expects_file = True
            try:
                return self._save(_as_file(video.download_url), video)
            except _NotAFileError:
                self._expects_file = False
                video = video.model_copy(update={"direct": False})
        info = self._extracted(platform, video)
        is_a_page = isinstance(platform, LinkingPlatform) and not info.get("direct")
        self._may_look_inside = is_a_page and is_plain_player(info)
        try:
            return self._save(info, video)
        except _NotAFileError:  # a source such as stream.php?id=7 was a manifest, or a page
            self._expects_file = self._may_look_inside = False
        referer = self._chosen["http_headers"].get("Referer")
        inner = session.extract(smuggle_url(self._chosen["url"], {"referer": referer}))
        inner = self._one_of(inner, video.model_copy(update={"entry": None}))
        return self._save(inner, video.completed_by(details_of(info)))

    def _one_of(self, info: Info, video: Candidate) -> Info:
        if info.get("entries") is None:
            return info
        entry = self._session.followed(self._entry(info, video))
        return {"extractor": info.get("extractor"), **entry}

    def _entry(self, page: Info, video: Candidate) -> Info:
        """By its address where that is its id, since a page's videos may have moved."""
        if isinstance(page["entries"], list):
            for entry in self._session.entries(page):
                if id_of_player(entry) == first_id(video.video_id):
                    return entry
        for entry in itertools.islice(self._session.entries(page), video.entry or 0, None):
            return entry
        raise PermanentError("The page has no such video now.", error_type="unavailable")

    def _save(self, info: Info, video: Candidate) -> Download:
        session, stated = self._session, details_of(info)
        video = video.completed_by(stated)
        self._approve(video)
        if session.ydl.params.get("writesubtitles"):
            self._offers += offers_in(info)

        def refuse_live() -> None:
            self._approve(video.model_copy(update={"live": True}))  # the worker may rather skip it
            raise PermanentError(
                "This is a live stream; try again once it has ended.",
                error_type="not_yet_available",
            )

        def check_playlist(urls: set[str], page: bytes) -> None:
            manifest = self._note_manifest(urls, page)
            if manifest and manifest.is_open and not stated.duration_s:
                refuse_live()

        if video.live:
            refuse_live()
        session.ydl.after_page = check_playlist
        file, *sounds = self._fetch(info)
        try:
            facts = verify_file(
                file,
                had_length=self._had_length,
                manifest=manifest_of(self._chosen, self._manifests),
                listed_s=stated.duration_s or video.duration_s,
            )
        except (PermanentError, TransientError) as error:
            # The file is about to be deleted, so its path would help nobody.
            message = str(error).replace(str(file), "The download")
            raise type(error)(message, error_type=error.error_type) from None
        video = video.completed_by(Details(duration_s=facts.duration_s))
        video = _as_served(video, self._last_reply) if info.get("direct") else video
        if session.ydl.ai_opt_out:
            video = video.model_copy(update={"ai_opt_out": True})
        hindrance = self._held_back_by(side_of(self._chosen) or facts.side)
        if hindrance:
            facts.notes.append(
                f"Only {facts.side}p was offered. {hindrance.cause}. "
                f"{hindrance.remedy}, then crawl it again for a larger picture."
            )
        if session.ydl.params["audio"] and not facts.has_sound:
            file = _with_sound(file, sounds, facts)
        return Download(
            file=file, video=video, facts=facts, offers=self._offers, is_stopgap=bool(hindrance)
        )

    def _held_back_by(self, side: int) -> Hindrance | None:
        ydl = self._session.ydl
        is_small = side <= _FALLBACK_SIDE and side < ydl.params["resolution"]
        return hindrance_in(ydl.warnings) if is_small else None

    def _examine(self, response: Any) -> None:
        content_type = response.headers.get("Content-Type", "").lower()
        if self._expects_file and any(kind in content_type for kind in _NOT_FILES):
            response.close()
            raise _NotAFileError
        self._last_reply = response

    def _fetch(self, info: Info) -> list[Path]:
        """The picture, and then any file for its sound."""
        info = {k: v for k, v in info.items() if k not in ("subtitles", "automatic_captions")}
        try:
            with self._session.classified():
                result = self._session.ydl.process_ie_result(info, download=True)
        except TransientError as error:
            manifest = manifest_of(self._chosen, self._manifests)
            if error.error_type == "truncated" and manifest and manifest.periods > 1:
                # yt-dlp asks for too many segments of a period that states only its start.
                cause = f"{error} If it fails again: {periods_cannot_be_joined(manifest)}"
                raise TransientError(cause, error_type=error.error_type) from None
            raise
        # yt-dlp can return without an error and without a file.
        saved = [Path(entry.get("filepath", "")) for entry in result.get("requested_downloads", [])]
        if not saved or not all(map(Path.is_file, saved)):
            raise TransientError("The download left no file.", error_type="site_error")
        return [file.resolve() for file in saved]

    def _note_manifest(self, urls: set[str], page: bytes) -> Manifest | None:
        if manifest := read_manifest(page):
            self._manifests |= dict.fromkeys(urls, manifest)
        return manifest

    def _note_format(self, chosen: Info, *, incomplete: object) -> None:
        if not (incomplete or chosen.get("is_sound")):
            self._chosen = dict(chosen)
            if self._larger_than and side_of(chosen) <= self._larger_than:
                kind = LARGER_WITHHELD if self._held_back_by(side_of(chosen)) else NOTHING_LARGER
                raise PermanentError("No larger format is offered.", error_type=kind)
            if self._may_look_inside and chosen["protocol"] in ("http", "https"):
                self._expects_file = not _is_a_video(file_name(chosen["url"]))

    def _note_length(self, progress: dict[str, Any]) -> None:
        self._session.ydl.is_receiving = True
        if progress["status"] == "downloading" and progress.get("total_bytes"):
            self._had_length |= not progress["info_dict"].get("is_sound")


def _with_sound(picture: Path, sounds: list[Path], facts: FileFacts) -> Path:
    """The content's hash stays the picture's own, by which the video is known."""
    if not sounds:
        facts.notes.append("It has no sound.")
        return picture
    try:
        joined = join_sound(picture, sounds[0])
    except PermanentError as error:
        facts.notes.append(f"It was kept without sound. {error}".replace(str(sounds[0]), "That"))
        return picture
    facts.has_sound, facts.size_bytes = True, joined.stat().st_size
    return joined


def _as_file(url: str) -> Info:
    name = file_name(url)
    return {
        "id": "video",
        "title": name.stem or None,
        "url": url,
        "protocol": url.partition(":")[0].lower(),
        "ext": name.suffix.lower()[1:] if _is_a_video(name) else "mp4",
        "direct": True,
        "extractor": "generic",
    }


def _as_served(video: Candidate, reply: Any) -> Candidate:
    """The server's name for a file says more than its address, and less than a feed's title."""
    asked = file_name(video.download_url)
    stated = disposition_filename(reply.headers) or ""
    with contextlib.suppress(UnicodeError):  # many servers put UTF-8 where Latin-1 belongs
        stated = stated.encode("latin-1").decode()
    name = PurePosixPath(stated.replace("\\", "/"))
    if not stated and not _is_a_video(asked) and _is_a_video(file_name(reply.url)):
        name = file_name(reply.url)
    title = name.stem if _is_a_video(name) else name.name
    if title and video.title in (None, asked.stem):
        return Candidate(**dict(video) | {"title": title})
    return video


def _is_a_video(name: PurePosixPath) -> bool:
    return name.suffix.lower() in VIDEO_SUFFIXES
