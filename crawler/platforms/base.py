"""What a platform provides, and what it is given to reach its site."""

import json
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from crawler.errors import PermanentError, TransientError
from crawler.models.candidates import Candidate
from crawler.models.plans import Criteria
from crawler.platforms.refusals import throttled
from crawler.settings import Settings
from crawler.util.urls import host_of

Info = dict[str, Any]
"""A result of one of yt-dlp's extractors."""

WEB_SEARCH = "web search"
"""Stands for the hosts of the search engines, which are paced and paused as one."""


@dataclass(frozen=True)
class Page:
    url: str
    content_type: str
    body: bytes
    status: int = 200
    retry_after_s: float | None = None

    def json(self) -> dict[str, Any]:
        try:
            document = json.loads(self.body)
        except ValueError:
            document = None
        if not isinstance(document, dict):
            if self.status == 429:
                reason = f"{host_of(self.url)} answered with HTTP 429"
                raise throttled(reason, retry_after_s=self.retry_after_s)
            raise TransientError(
                f"{host_of(self.url)} did not answer with the expected JSON; "
                "check that the address is right and that the site is up.",
                error_type="bad_response",
            )
        return document


class Web(Protocol):
    """The network. Every request is paced, guarded and proxied, and errors arrive classified."""

    def get(
        self,
        url: str,
        params: Mapping[str, Any] | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        tolerate: Container[int] = (),
    ) -> Page:
        """Fetch a document. Parameters that are None are left out.

        An error status in `tolerate` is returned, for sites that give their reason in the body.
        """

    def post(
        self,
        url: str,
        params: Mapping[str, Any] | None = None,
        *,
        json: Any = None,
        form: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        tolerate: Container[int] = (),
    ) -> Page:
        """Like `get`, with a JSON or a form body."""

    def cookie(self, url: str, name: str) -> str | None:
        """The cookie that a request to `url` would carry."""

    def extract(self, url: str, extractor: Any = None) -> Info:
        """Run yt-dlp's extractor for `url`, or the given instance, without downloading."""

    def entries(self, playlist: Info) -> Iterator[Info]:
        """Page lazily through an extracted playlist."""

    def take_turn(self, host: str) -> None:
        """For a library that makes its own connections: wait until `host` may be contacted."""

    def proxy_for(self, url: str) -> str | None:
        """For such a library too: the proxy that it has to use."""


class Platform:
    """One site.

    The methods that take `web` run in a child process and may block. They yield lazily, since
    the caller stops reading, and so stops the paging, once it has enough.
    """

    name: ClassVar[str]
    min_gap_s: ClassVar[float] = 0
    """The least time between requests to one host, where the site wants more than the default."""
    hourly_limit: ClassVar[int] = 0
    """How many downloads may start in any hour; 0 for no limit."""
    many_hosts: ClassVar[bool] = False
    """Its hosts are unrelated, so a refusal pauses the one host and not the platform."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @property
    def route(self) -> str | None:
        """How a keyword search is done with these settings; None where there is none."""
        return None if type(self).search is Platform.search else "api"

    @property
    def advice(self) -> str | None:
        """One sentence on what the user could still set to get more from this platform."""
        return None

    def is_short_link(self, url: str) -> bool:
        """Whether a claimed URL only redirects to the real one."""
        return False

    def claims(self, url: str) -> bool:
        """Whether `url` belongs here, judged by its spelling alone."""
        return False

    def video_at(self, url: str) -> Candidate | None:
        """The one video that a claimed URL names, under its normalized id; None for a listing."""
        return None

    def id_at(self, url: str) -> str | None:
        """The id that a claimed URL spells out, even where it takes a lookup to get the video."""
        video = self.video_at(url)
        return video.video_id if video else None

    def search(self, query: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        """Yield the results for a keyword. The caller checks the criteria again."""
        raise PermanentError(
            f"The platform '{self.name}' has no keyword search; give it URLs instead.",
            error_type="search_unsupported",
        )

    def browse(self, url: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        """Yield the videos of a channel, playlist or feed."""
        raise PermanentError(
            f"{url} is not a video or a listing that '{self.name}' knows; give a video's URL.",
            error_type="unsupported_url",
        )

    def extract(self, video: Candidate, web: Web) -> Info:
        """Find the video's formats, just before it is downloaded."""
        return web.extract(video.download_url)
