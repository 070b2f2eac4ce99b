"""Downloads one video into an empty folder, and verifies it."""

import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from crawler.download.manifests import Manifest, manifest_of, read_manifest
from crawler.download.session import WebSession
from crawler.download.verify import periods_cannot_be_joined, verify_file
from crawler.errors import PermanentError, TransientError
from crawler.models.candidates import NOTHING_LARGER, Candidate, Details, Download, first_id
from crawler.platforms.base import Info, Platform
from crawler.platforms.shared.parsing import details_of
from crawler.platforms.shared.site_ids import id_of_player
from crawler.platforms.ytdlp_private import site_extractor_knows
from crawler.settings import Settings
from crawler.storage.folders import VIDEO_SUFFIXES
from crawler.util.urls import file_name

# The others are storyboards, or need a program whose connections the guard would not see.
_PROTOCOLS = "https?|m3u8(_native)?|http_dash_segments(_generator)?|f4m|ism|bunnycdn|soopvod"


class _NotAFileError(Exception):
    """An address that looked like a video file led to a web page."""


def download_options(settings: Settings, resolution: int) -> dict[str, Any]:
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
        # Sorting, unlike a filter on height, also accepts portrait and unlabelled formats.
        "format": f"bv*[protocol~='^({_PROTOCOLS})$']",
        "format_sort": [f"res:{resolution}", "vcodec:h264", "fps:30", "proto"],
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

    def run(self, platform: Platform, video: Candidate) -> Download:
        session = self._session
        session.ydl.after_page = self._note_manifest
        session.ydl.params["match_filter"] = self._note_format
        session.ydl.add_progress_hook(self._note_length)
        if video.direct and not site_extractor_knows(video.download_url):
            # Extraction would request the file once just to learn that it is a file.
            session.ydl.after_request = _refuse_pages
            try:
                return self._save(_as_file(video.download_url), video)
            except _NotAFileError:
                session.ydl.after_request = None
                video = video.model_copy(update={"direct": False})
        info = platform.extract(video.with_id(first_id(video.video_id)), session)
        if info.get("entries") is not None:
            info = {
                "extractor": info.get("extractor"),
                **session.followed(self._entry(info, video)),
            }
        return self._save(info, video)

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
        file = self._fetch(info)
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
        return Download(file=file, video=video, facts=facts)

    def _fetch(self, info: Info) -> Path:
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
        if not saved or not saved[0].is_file():
            raise TransientError("The download left no file.", error_type="site_error")
        return saved[0].resolve()

    def _note_manifest(self, urls: set[str], page: bytes) -> Manifest | None:
        if manifest := read_manifest(page):
            self._manifests |= dict.fromkeys(urls, manifest)
        return manifest

    def _note_format(self, chosen: Info, *, incomplete: object) -> None:
        if not incomplete:
            self._chosen = dict(chosen)
            side = min(filter(None, (chosen.get("width"), chosen.get("height"))), default=0)
            if self._larger_than and side <= self._larger_than:
                raise PermanentError("No larger format is offered.", error_type=NOTHING_LARGER)

    def _note_length(self, progress: dict[str, Any]) -> None:
        if progress["status"] == "downloading" and progress.get("total_bytes"):
            self._had_length = True


def _as_file(url: str) -> Info:
    name = file_name(url)
    return {
        "id": "video",
        "title": name.stem or None,
        "url": url,
        "protocol": url.partition(":")[0].lower(),
        "ext": name.suffix.lower()[1:] if name.suffix.lower() in VIDEO_SUFFIXES else "mp4",
        "direct": True,
        "extractor": "generic",
    }


def _refuse_pages(response: Any) -> None:
    content_type = response.headers.get("Content-Type", "").lower()
    if any(kind in content_type for kind in ("html", "mpegurl", "dash+xml")):
        response.close()
        raise _NotAFileError
