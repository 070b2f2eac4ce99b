"""What a job will do: its request with every default resolved, fixed at submission."""

from collections import defaultdict
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Self

from pydantic import (
    BaseModel,
    Field,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from crawler.models.keyframes import LenientKeyframeOptions
from crawler.models.requests import Choice, JobRequest, MatchRequest, UrlRow
from crawler.models.rows import ListRow
from crawler.util.credentials import without_credentials_in
from crawler.util.text import one_line
from crawler.util.times import Range
from crawler.util.urls import short_hash

DEFAULT_CAP = 10
DEFAULT_PLATFORM = "youtube"


class Criteria(Choice):
    """What each search or listing is asked for."""

    cap: int = DEFAULT_CAP
    published_after: datetime | None = None


class WatchScope(BaseModel):
    """The watch that fired a crawl, what it fills, and when it was added."""

    name: str
    collection: str
    since: datetime
    extracts: bool


class Target(BaseModel):
    """One thing to crawl: a query on a platform, or a URL."""

    text: str
    platform: str | None = Field(default=None, description="Of a query")
    rows: list[ListRow] = Field(default=[], description="Those of a list that name it")

    @model_validator(mode="before")
    @classmethod
    def _from_bare_url(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value

    @model_serializer(mode="wrap")
    def _as_bare_url(self, in_full: SerializerFunctionWrapHandler) -> Any:
        """A plan may hold 100,000 of them."""
        return in_full(self) if self.platform or self.rows else self.text


class StillPlan(BaseModel):
    """Which stills are made, and what follows. A job hands it on to its children."""

    keyframes: LenientKeyframeOptions
    index: bool = False
    match: MatchRequest | None = None

    @property
    def recipe(self) -> dict[str, Any]:
        """What tells two children of one kind apart."""
        recipe = self.keyframes.recipe
        if self.keyframes.ranges:  # an index holds only so much
            recipe["ranges"] = short_hash(self.keyframes.ranges)
        return recipe

    def within(self, ranges: list[Range]) -> Self:
        keyframes = self.keyframes.model_copy(update={"ranges": ranges})
        return self.model_copy(update={"keyframes": keyframes})


class CrawlPlan(StillPlan):
    queries: dict[str, list[str]]
    query_extra: dict[str, dict[str, str]] = {}
    urls: list[Target]
    criteria: Criteria
    collection: str | None = None
    watch: WatchScope | None = None

    @property
    def targets(self) -> list[Target]:
        rows = {query: [ListRow(extra=extra)] for query, extra in self.query_extra.items()}
        return [
            Target(text=query, platform=platform, rows=rows.get(query, []))
            for platform, queries in self.queries.items()
            for query in queries
        ] + self.urls

    @cached_property
    def has_rows(self) -> bool:
        return bool(self.query_extra) or any(target.rows for target in self.urls)

    @property
    def for_each_video(self) -> "VideoPlan":
        return VideoPlan(keyframes=self.keyframes, index=self.index, match=self.match)


class UserFile(BaseModel):
    """A user's own file, and how it looked when its content was hashed."""

    path: str
    size: int
    modified_ns: int
    changed_ns: int | None = None


class VideoPlan(StillPlan):
    """Of any job that is about one video."""

    file: UserFile | None = None
    subtitles: list[str] = []
    collection: str | None = None
    renews: str | None = Field(default=None, description="The collection that moves to its stills")
    extraction_id: int | None = Field(default=None, description="The stills that it follows")

    @property
    def recipe(self) -> dict[str, Any]:
        looks_out = self.match if self.extraction_id else None
        recipe = super().recipe | ({"match": looks_out.model_dump()} if looks_out else {})
        is_extraction = self.extraction_id is None
        return recipe | ({"subtitles": self.subtitles} if is_extraction and self.subtitles else {})


def still_plan(request: JobRequest, *, index_setting: bool) -> dict[str, Any]:
    """The fields of a `StillPlan`."""
    index = index_setting if request.index is None else request.index
    index = request.job_type != "crawl" and (index or request.match is not None)
    return {"keyframes": request.keyframes, "index": index, "match": request.match}


def resolved_cap(request: JobRequest, cap_setting: int | None) -> int:
    return min(filter(None, (request.num_videos, cap_setting)), default=DEFAULT_CAP)


def stored_type(crawl: JobRequest) -> str:
    return "full" if crawl.job_type == "full" and not crawl.split else "crawl"


def crawl_label(plan: CrawlPlan) -> str:
    first, *rest = dict.fromkeys(target.text for target in plan.targets)
    more = f" and {len(rest):,} more" if rest else ""
    return one_line(without_credentials_in(first), 120) + more


def _targets_of(urls: list[str | UrlRow]) -> list[Target]:
    """One for each URL, however many rows name it."""
    rows: defaultdict[str, list[ListRow]] = defaultdict(list)
    for entry in urls:
        if not isinstance(entry, str):
            rows[entry.url].append(entry)
    for entry in urls:
        if isinstance(entry, str) and entry in rows:
            rows[entry].append(ListRow())
    texts = dict.fromkeys(entry if isinstance(entry, str) else entry.url for entry in urls)
    return [Target(text=text, rows=rows.get(text, [])) for text in texts]


def plan_crawl(
    request: JobRequest, *, cap_setting: int | None, now: datetime, index_setting: bool = False
) -> CrawlPlan:
    queries = dict.fromkeys(request.platforms or [DEFAULT_PLATFORM], request.queries)
    queries |= request.platform_queries
    criteria = Criteria(
        **request.model_dump(include=set(Choice.model_fields)),
        cap=resolved_cap(request, cap_setting),
        published_after=now - timedelta(request.recency_days) if request.recency_days else None,
    )
    return CrawlPlan(
        queries={platform: phrases for platform, phrases in queries.items() if phrases},
        query_extra=request.query_extra,
        urls=_targets_of(request.urls),
        criteria=criteria,
        collection=request.collection,
        **still_plan(request, index_setting=index_setting),
    )


class ExportPlan(BaseModel):
    filters: dict[str, Any]
    options: dict[str, Any]

    @property
    def recipe(self) -> dict[str, Any]:
        return {}
